//! Deadlines, absence, and the clock that brings the bot to a table unasked.

pub mod away;
pub mod deadline_settings;
pub mod deadlines;
pub mod departures;
pub mod moment;
pub mod period;
pub mod timekeeper;
