//! Crossroads, a Discord bot that runs tabletop conflicts for play-by-post groups.
//!
//! The library is the program: its one public item is [`main`]. `docs/architecture.md` explains
//! how the modules fit together.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod cli;
mod clock;
mod config;
mod dice;
mod discord;
mod document;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game_file;
mod ids;
#[cfg(feature = "practice")]
mod practice;
mod report;
mod rules;
mod store;
mod sync;
mod table;
#[cfg(test)]
mod testing;
mod text;

pub use cli::main;
