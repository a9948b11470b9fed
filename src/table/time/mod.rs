//! Deadlines, absence, and the clock that brings the bot to a table unasked.
//!
//! `timers` works out what is due and when, `timekeeper` wakes a table at that time, and `deadlines`
//! acts there. `moment`, `period` and `time_options` read the times that people type.

pub mod away;
pub mod deadline_settings;
pub mod deadlines;
mod departures;
mod moment;
pub mod period;
pub mod time_options;
pub mod timekeeper;
pub mod timers;
