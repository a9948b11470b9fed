//! The rules engine: state + command + dice → new state + facts, or a refusal.
//!
//! It does no I/O, reads no clock and writes no prose.

pub mod game;
pub mod games;
pub mod model;
pub mod play;
#[cfg(test)]
pub(crate) mod tests;
