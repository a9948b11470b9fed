//! The pictures that the bot draws.

mod canvas;
pub mod chart;
mod decoding;
pub mod map;
pub mod portrait;
