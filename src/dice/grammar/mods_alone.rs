//! Reads modifiers that are given apart from any roll, as in the option `mods`.

use winnow::Parser;
use winnow::ascii::space0;
use winnow::combinator::{alt, opt};
use winnow::token::one_of;

use super::cursor::TextCursor;
use super::normalise;
use super::tokens::{self, Scanned};
use crate::dice::advice::MODIFIER_EXPECTED;
use crate::dice::{DiceError, Mods};
use crate::text::Typed;

impl Mods {
    /// Reads modifiers alone, such as `a1 n2`. `+2` means `b2`, and `-2` means `n2`.
    pub fn parse(text: &Typed) -> Result<Self, DiceError> {
        let (text, dice) = Self::take_dice(text)?;
        if !dice.is_empty() {
            return Err(DiceError::DiceInMods);
        }

        let mut cursor = TextCursor::new(text.as_str());
        let mut total = Self::NONE;
        while !cursor.is_at_end() {
            let separator = one_of([',', ';', '+']).value(Self::NONE);
            let next = alt((tokens::modifier, counted_advantage, bare_number, separator));
            let Some(mods) = cursor.take(next) else {
                return Err(cursor.refusal(MODIFIER_EXPECTED));
            };
            total = total + mods;
        }
        Ok(total)
    }

    /// Parts the dice, such as `+d4`, `-d4` or `1d4`, from some modifiers. It gives the text that
    /// is left, and then the dice, each with its sign.
    pub fn take_dice(typed: &Typed) -> Result<(Typed, String), DiceError> {
        let text = normalise(typed.as_str())?;
        let mut rest = text.as_str();
        let mut mods = String::new();
        let mut dice = String::new();
        while let Some(next) = rest.chars().next() {
            // In `a1d2`, the digit belongs to the modifier before it.
            let is_within_a_word = mods.ends_with(char::is_alphanumeric);
            if let Ok((after, found)) = signed_dice.parse_peek(rest) {
                dice.push_str(found);
                mods.push(' ');
                rest = after;
            } else if !is_within_a_word && let Ok((after, found)) = counted_dice.parse_peek(rest) {
                dice.push('+');
                dice.push_str(found);
                mods.push(' ');
                rest = after;
            } else {
                mods.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        Ok((mods.into(), dice))
    }
}

/// `2 adv`
fn counted_advantage(input: &mut &str) -> Scanned<Mods> {
    let (steps, _, direction) = (tokens::size, space0, tokens::advantage_word).parse_next(input)?;
    Ok(Mods::advantage(direction * steps))
}

/// `2`, `+2` or `-2`
fn bare_number(input: &mut &str) -> Scanned<Mods> {
    let (sign, _, size) = (opt(one_of(['+', '-'])), space0, tokens::size).parse_next(input)?;
    Ok(Mods { bonus: if sign == Some('-') { -size } else { size }, ..Mods::NONE })
}

/// `+d4` or `-2d4`
fn signed_dice<'a>(input: &mut &'a str) -> Scanned<&'a str> {
    let sign = one_of(['+', '-']);
    (sign, space0, opt(tokens::count), tokens::die_other_than_d1).take().parse_next(input)
}

/// `1d4`
fn counted_dice<'a>(input: &mut &'a str) -> Scanned<&'a str> {
    (tokens::count, tokens::die_other_than_d1).take().parse_next(input)
}
