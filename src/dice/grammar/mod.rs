//! Reads text into a [`Notation`]. Letter case and spaces between parts do not matter.
//!
//! ```text
//! rolls   = roll {";" roll} ["#" label]
//! roll    = [count ("x" | "#")] {mod} sum {clamp}
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = {"+" | "-"} value {["+" | ","] mod}
//! value   = dice | number | name | "[" name "]" | "(" sum ")" | ("min" | "max") "(" sum {"," sum} ")"
//!         | "{" dice {"," dice} "}" {select} [test]
//! dice    = [count | "(" sum ")"] "d" (sides | "%" | "F") {select | again | clamp | test | mod}
//! select  = ("kh" | "kl" | "k" | "dh" | "dl") [count]
//! again   = "!" | "!!" | ("ro" | "rr") [test | face]
//! clamp   = ("min" | "max") number
//! test    = (">=" | "<=" | ">" | "<" | "=") face
//! mod     = ("a" | "d" | "b" | "n" | "p") count | ("adv" | "dis") [count]
//! ```
//!
//! This file reads `rolls`. The parser descends through the rest in `parser` and `dice_groups`, and
//! `tokens` has the parts that need no state. `mods_alone` reads a `mods` option.

mod cursor;
mod dice_groups;
mod mods_alone;
mod parser;
mod tokens;

use self::cursor::TextCursor;
use self::parser::{LoneStatistic, NotationParser};
use super::{DiceError, Doubt, MOST_CHARACTERS, MOST_REPEATS, Names, Notation, advice};
use crate::text::{Typed, plain_sign};

/// Gives a statistic's proper name and value, or advice on what to type instead.
pub type StatisticLookup<'a> = &'a dyn Fn(&Typed) -> Result<(Typed, i64), String>;

const NO_STATISTICS: StatisticLookup = &|_| Err(String::new());

/// Whether the refusal of text that is left over after a roll says what to type instead.
#[derive(Clone, Copy)]
enum Advising {
    On,
    Off,
}

impl Notation {
    /// Reads what a player typed: one roll or several, and a label.
    pub fn parse(text: &Typed, statistics: StatisticLookup<'_>) -> Result<Self, DiceError> {
        read_with_label(text.as_str(), statistics, Advising::On)
    }

    /// Advice is tried out by reading it, so it must not be advised on in its turn.
    pub(super) fn parse_without_advice(
        text: &str,
        statistics: StatisticLookup<'_>,
    ) -> Result<Self, DiceError> {
        read_with_label(text, statistics, Advising::Off)
    }

    /// Reads rolls that name no statistic.
    pub fn parse_without_statistics(text: &str) -> Result<Self, DiceError> {
        Self::parse_without_advice(text, NO_STATISTICS)
    }

    /// Reads one roll and no more, which may be a bare statistic.
    pub fn parse_formula(text: &str, statistics: StatisticLookup<'_>) -> Result<Self, DiceError> {
        let text = normalise(text)?;
        read_one_roll(NotationParser::new(&text, statistics))
    }

    /// Reads one roll and no more, with a game's own names in it.
    pub fn parse_with_names(text: &str, names: &mut dyn Names) -> Result<Self, DiceError> {
        let text = normalise(text)?;
        let mut parser = NotationParser::new(&text, NO_STATISTICS);
        parser.names = Some(names);
        read_one_roll(parser)
    }

    /// Adds the dice that [`Mods::take_dice`](super::Mods::take_dice) took, such as `+d4-d6`.
    pub fn add_dice(&mut self, signed_dice: &str) -> Result<(), DiceError> {
        let mut parser = NotationParser::new(signed_dice, NO_STATISTICS);
        parser.groups = std::mem::take(&mut self.groups);
        self.expression = parser.rest_of_sum(self.expression.clone())?;
        self.groups = parser.groups;
        Ok(())
    }
}

fn read_with_label(
    text: &str,
    statistics: StatisticLookup<'_>,
    advising: Advising,
) -> Result<Notation, DiceError> {
    let (rolls, label) = text.split_once('#').unwrap_or((text, ""));

    // In `3#d6`, the mark repeats the roll and begins no label.
    let is_a_count = rolls.trim().parse::<u32>().is_ok();
    if is_a_count && is_a_roll_of_dice(label, statistics) {
        return read_with_label(&text.replacen('#', "x", 1), statistics, advising);
    }

    let mut notation = read_rolls(&normalise(rolls)?, statistics, advising)?;

    let mut after_semicolons = label.split(';').skip(1).take(MOST_REPEATS as usize);
    if after_semicolons.any(|part| is_a_roll_of_dice(part, statistics)) {
        notation.doubts.push(Doubt::DiceInTheLabel);
    }
    let label = Typed::from(label);
    if !label.as_str().is_empty() {
        notation.label = Some(label);
    }
    Ok(notation)
}

/// Looks only at what comes before any `#`.
fn is_a_roll_of_dice(text: &str, statistics: StatisticLookup<'_>) -> bool {
    let unlabelled = text.split('#').next().unwrap_or_default();
    Notation::parse_without_advice(unlabelled, statistics).is_ok_and(|roll| roll.has_dice())
}

fn read_rolls(
    text: &str,
    statistics: StatisticLookup<'_>,
    advising: Advising,
) -> Result<Notation, DiceError> {
    let mut parser = NotationParser::new(text, statistics);
    let mut notation = parser.roll(LoneStatistic::Refused)?;
    while parser.cursor.skip(';') && !parser.cursor.is_at_end() {
        notation.later_rolls.push(parser.roll(LoneStatistic::Refused)?);
    }

    if !parser.cursor.is_at_end() {
        return Err(refuse_leftover(parser.cursor, statistics, advising));
    }
    if notation.rolls().map(|roll| roll.repeats).sum::<u32>() > MOST_REPEATS {
        return Err(DiceError::Repeats);
    }
    notation.doubts = parser.doubts;
    Ok(notation)
}

fn refuse_leftover(
    cursor: TextCursor<'_>,
    statistics: StatisticLookup<'_>,
    advising: Advising,
) -> DiceError {
    let advice = match advising {
        Advising::On => advice::on_leftover(cursor.already_read(), cursor.rest(), statistics),
        Advising::Off => String::new(),
    };
    let found = cursor.next_word().unwrap_or_default().into();
    DiceError::Unreadable { position: cursor.position(), found, advice }
}

fn read_one_roll(mut parser: NotationParser<'_>) -> Result<Notation, DiceError> {
    let roll = parser.roll(LoneStatistic::Allowed)?;
    parser.cursor.expect_end()?;
    if roll.repeats > 1 {
        return Err(DiceError::Several);
    }
    Ok(roll)
}

/// Refuses a text that is too long, and makes its spaces and signs plain. Each is swapped for one
/// character, so that positions still match what was typed.
fn normalise(text: &str) -> Result<String, DiceError> {
    if text.trim().chars().count() > MOST_CHARACTERS {
        return Err(DiceError::TooLong);
    }
    let plain = |letter: char| if letter.is_whitespace() { ' ' } else { plain_sign(letter) };
    Ok(text.chars().map(plain).collect())
}
