//! The rules engine: state + command + dice → new state + facts, or a refusal.
//!
//! It runs every game's turns: declare, lock, roll, defend, end. It does no I/O, reads no clock and
//! writes no prose.
//!
//! - [`model`] is the data, and questions about it. It knows no game.
//! - [`game`] has the two traits that a game implements, and what a game is given to work with.
//! - [`play`] has the commands and all that follows from them. Its `step` is the only way in.
//! - [`games`] has the games that are written in Rust. They and `play` never import each other.

pub mod game;
pub mod games;
pub mod model;
pub mod play;
#[cfg(test)]
pub(crate) mod tests;
