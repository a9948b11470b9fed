//! Deadlines, absence, and the clock that brings the bot to a table unasked.

pub mod away;
pub mod deadline_settings;
pub mod deadlines;
mod departures;
mod moment;
pub mod period;
pub mod time_options;
pub mod timekeeper;
pub mod timers;
