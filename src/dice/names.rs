//! The names in a game's formulas, which can say more than a player's statistics do: `target.AC`,
//! `self.[Hit points]`, `count(6)`, or `weapon.damage`, which stands for dice.

use super::Notation;
use crate::text::{Typed, fold};

/// What the grammar asks about the names of one formula, from left to right.
pub trait Names {
    /// Whether a word is a name, though it could be read as notation: a statistic called `DIS`.
    fn claims(&self, word: &str) -> bool;

    /// `None` stops the reading.
    fn look_up(&mut self, name: &str) -> Option<Operand>;
}

/// What a name stands for.
pub enum Operand {
    /// The label is what the working calls it.
    Number { label: Typed, value: i64 },
    /// Notation, such as `2d6+1`.
    Dice(String),
}

/// The name at the very start of `text`, if there is one.
pub fn leading_name<'a>(text: &'a str, names: &dyn Names) -> Option<&'a str> {
    let word = leading_word(text);
    // The name `count(6)` takes in its bracket.
    if word.eq_ignore_ascii_case("count")
        && text[word.len()..].trim_start().starts_with('(')
        && let Some(close) = text.find(')')
    {
        return Some(&text[..=close]);
    }

    let is_bracketed = word.starts_with('[');
    let is_a_word = word.starts_with(char::is_alphabetic);
    if is_bracketed || (is_a_word && (names.claims(word) || !is_notation(word))) {
        return Some(word);
    }
    None
}

/// Letters, digits and whatever is in square brackets, joined by dots.
fn leading_word(text: &str) -> &str {
    let mut is_in_brackets = false;
    for (index, letter) in text.char_indices() {
        match letter {
            '[' => is_in_brackets = true,
            ']' if is_in_brackets => is_in_brackets = false,
            '.' | '_' => {}
            _ if is_in_brackets || letter.is_alphanumeric() => {}
            _ => return &text[..index],
        }
    }
    text
}

/// Whether a word is the dice notation's own, by itself (`d6`) or after dice (`adv`).
pub fn is_notation(word: &str) -> bool {
    Notation::parse_without_statistics(word).is_ok()
        || Notation::parse_without_statistics(&format!("d6 {word}")).is_ok()
        || matches!(fold(word).as_str(), "min" | "max")
}
