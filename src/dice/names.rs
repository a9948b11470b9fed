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

    /// They have none while a formula is only being checked.
    fn have_values(&self) -> bool {
        true
    }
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

    if opens_a_size(text) {
        return None;
    }

    let is_bracketed = word.starts_with('[');
    let is_a_word = word.starts_with(char::is_alphabetic);
    if is_bracketed || (is_a_word && (names.claims(word) || !is_notation(word))) {
        return Some(word);
    }
    None
}

/// The `d` of `d(Die)` is no name.
fn opens_a_size(text: &str) -> bool {
    text.starts_with("d(") || text.starts_with("D(")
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

/// The text, with each name in it replaced by what `value_of` gives. `None` if that is ever `None`.
pub fn with_names_written_out(
    text: &str,
    mut value_of: impl FnMut(&str) -> Option<String>,
) -> Option<String> {
    let mut written = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let word = leading_word(rest);

        let is_a_name = word.starts_with('[')
            || (word.starts_with(char::is_alphabetic) && !is_notation(word) && !opens_a_size(rest));
        let length = word.len().max(next.len_utf8());
        if is_a_name {
            written += &format!("({})", value_of(word)?);
        } else {
            written += &rest[..length];
        }
        rest = &rest[length..];
    }
    Some(written)
}
