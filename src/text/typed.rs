//! Text as a user typed it, and the checks that every kind of text must pass.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{Authored, Escaped, Name, fold, is_a_direction_override};

/// Whatever a user typed, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typed(String);

impl Typed {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Splits text at any of the separators, and leaves out the parts that are empty.
    pub fn parts<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = Self> + 'a {
        text.split(separators).map(Self::from).filter(|part| !part.as_str().is_empty())
    }
}

impl<T: AsRef<str>> From<T> for Typed {
    /// Trims the text, takes out overrides of its direction, and makes every line break a `\n`.
    fn from(text: T) -> Self {
        let text = text.as_ref().replace(is_a_direction_override, "");
        Self(text.trim().replace("\r\n", "\n").replace('\r', "\n"))
    }
}

impl Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.0).fmt(f)
    }
}

/// An ability's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbilityText(String);

impl AbilityText {
    /// In characters.
    pub const MOST_CHARACTERS: usize = 1000;

    pub fn new(typed: &Typed) -> Result<Self, TextError> {
        check_length("description", typed.as_str(), Self::MOST_CHARACTERS)?;
        Ok(Self(typed.as_str().to_owned()))
    }

    pub fn optional(typed: Option<&Typed>) -> Result<Option<Self>, TextError> {
        typed.map(Self::new).transpose()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Display for AbilityText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.0).fmt(f)
    }
}

/// Why some text was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("A {0} needs at least one visible character.")]
    Blank(&'static str),
    #[error("A {what} can have at most {most} characters, and that one has {found}.")]
    TooLong { what: &'static str, most: usize, found: usize },
    #[error(
        "A name can have at most {} letters once its ligatures are written out.",
        Name::MOST_FOLDED
    )]
    TooWide,
    #[error("A post can have at most {most} inline rolls, and that one has {0}.", most = Authored::MOST_ROLLS)]
    TooManyRolls(usize),
}

/// Refuses text that has more than `most` characters, or none that can be seen. `what` is the kind
/// of text, for the error.
pub(super) fn check_length(what: &'static str, text: &str, most: usize) -> Result<(), TextError> {
    let found = text.chars().count();
    if found > most {
        return Err(TextError::TooLong { what, most, found });
    }
    if fold(text).is_empty() {
        return Err(TextError::Blank(what));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_is_typed_keeps_a_direction_override() {
        assert_eq!(Typed::from("\u{2067} a\u{202e}b").as_str(), "ab");
    }

    #[test]
    fn every_kind_of_line_break_is_the_same() {
        assert_eq!(Typed::from("a\r\nb\rc\n").as_str(), "a\nb\nc");
    }
}
