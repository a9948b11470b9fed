//! The pictures that the bot draws.

mod canvas;
pub mod chart;
pub mod map;
pub mod portrait;
