//! Dice notation: text → [`Notation`] → [`Rolled`] → [`Working`], or → [`Spread`]. It knows no game.

mod advice;
mod arithmetic;
mod doubt;
mod error;
mod grammar;
mod mods;
mod names;
mod notation;
mod odds;
mod pool;
mod rolled;
mod source;
mod spread;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod working;

pub use arithmetic::Arithmetic;
pub use doubt::Doubt;
pub use error::DiceError;
pub use mods::Mods;
pub use names::{Names, Operand, is_notation, leading_name};
pub use notation::Notation;
pub use pool::Pool;
#[cfg(any(test, feature = "practice"))]
pub use source::Loaded;
pub use source::{Dice, KeptDie, Ones, Random, Tape};
pub use spread::Spread;
pub use working::Working;

const MOST_CHARACTERS: usize = 200;
const MOST_BRACKETS: usize = 20;
const MOST_DICE: u32 = 1000;
const MOST_SIDES: u32 = 10_000;
const MOST_REPEATS: u32 = 50;
