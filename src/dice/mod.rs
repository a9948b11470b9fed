//! Dice notation: reading it, rolling it, and its exact odds. It knows no game.
//!
//! `grammar` reads text into a [`Notation`]. Rolling that with some [`Dice`] gives a total and its
//! [`Working`], which shows each face. Its odds are a [`Spread`], the chance of each total.
//!
//! This folder lies below `report`, so it words its own refusals and hints. They are in `error`,
//! `doubt` and `advice`.

mod advice;
mod arithmetic;
mod doubt;
mod error;
mod grammar;
mod group;
mod hands;
mod mods;
mod names;
mod notation;
mod odds;
mod plain_working;
mod pool;
mod rolled;
mod source;
mod spread;
#[cfg(test)]
mod tests;
mod words;
mod working;

pub use arithmetic::Arithmetic;
pub use doubt::Doubt;
pub use error::DiceError;
pub use mods::Mods;
pub use names::{Names, Operand, is_notation, leading_name, with_names_written_out};
pub use notation::Notation;
pub use plain_working::in_plain_notation;
pub use pool::DicePool;
pub use rolled::RolledFace;
#[cfg(fuzzing)]
pub use source::CyclingDice;
#[cfg(any(test, feature = "practice"))]
pub use source::LoadedDice;
pub use source::{Dice, HighestFaces, KeptDie, Ones, Random, Tape};
pub use spread::Spread;
pub use working::Working;

/// The length of an expression, without its label.
const MOST_CHARACTERS: usize = 200;
/// How deep brackets can be nested.
const MOST_BRACKETS: usize = 20;
/// Over all the rolls of one expression, with rerolls and explosions.
const MOST_DICE: u32 = 1000;
const MOST_SIDES: u32 = 10_000;
/// Over all the rolls of one expression.
const MOST_REPEATS: u32 = 50;
