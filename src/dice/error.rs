use super::{MOST_BRACKETS, MOST_CHARACTERS, MOST_DICE, MOST_REPEATS, MOST_SIDES};
use crate::text::Typed;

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
    #[error("That divides by zero.")]
    DivisionByZero,
    #[error("That number is too large to work out.")]
    Overflow,
}
