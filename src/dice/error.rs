//! Why a roll cannot be read, made or weighed, in the words that the player is shown.

use super::{MOST_BRACKETS, MOST_CHARACTERS, MOST_DICE, MOST_REPEATS, MOST_SIDES};
use crate::text::Typed;

/// A `position` counts characters from 1. The sentences for `advice` are in the module of that
/// name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    #[error("I can't read “{found}” at position {position}. {advice}")]
    Unreadable { position: usize, found: Typed, advice: String },
    #[error("The roll stops short at position {position}. {advice}")]
    Unfinished { position: usize, advice: &'static str },
    #[error("A dice expression can have at most {MOST_CHARACTERS} characters.")]
    TooLong,
    #[error("Brackets can go at most {MOST_BRACKETS} deep.")]
    TooDeep,
    #[error("One roll can use at most {MOST_DICE} dice, counting rerolls and explosions.")]
    TooManyDice,
    #[error("A die has from 1 to {MOST_SIDES} sides.")]
    Sides,
    #[error("A roll can be repeated from 1 to {MOST_REPEATS} times.")]
    Repeats,
    #[error("Every face of that die would be rolled again, so it would never stop.")]
    Endless,
    #[error("Advantage and Disadvantage need dice to act on, as in `3d6 a1`.")]
    NoDice,
    #[error("That has no dice. To roll a statistic, put it in `stat`, or add it to dice with `+`.")]
    OnlyStatistic,
    #[error(
        "Those dice can fall in too many ways for me to count. Try fewer dice, or fewer sides."
    )]
    TooInvolved,
    #[error("That could be 1 to 100, which is `d%`, or the tens die alone, which is `(d10-1)*10`.")]
    DoubleZero,
    #[error(
        "After dice, a comparison counts the dice that succeed, and none of these ever could. For a total that must be reached, put the number in the option `against`. To count, give a face that the die has."
    )]
    NoFacePasses,
    #[error(
        "That picks among two values or more, as in `max(1, d4-2)`. For the highest die, write as in `4d6kh1`."
    )]
    OneToPickFrom,
    #[error(
        "Braces hold only dice, as in `{{2d6, 2d8}}kh2`. To pick among sums, write as in `max(d20+5, d20+3)`."
    )]
    MixOfSums,
    #[error(
        "A die cannot be a modifier of this roll. Roll it by itself, and give what it shows as a number."
    )]
    DiceInMods,
    #[error("Each of those rolls has odds of its own. Ask for one at a time.")]
    Several,
    #[error("That divides by zero.")]
    DivisionByZero,
    #[error("That number is too large to work out.")]
    Overflow,
    #[error("It depends on itself.")]
    Circular,
}
