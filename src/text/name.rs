//! A name that has been tidied and checked.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::folding::with_single_spaces;
use super::typed::check_length;
use super::{Escaped, TextError, Typed, excerpt, fold};

/// The name of a character, a team or a conflict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub struct Name(String);

impl Name {
    /// In characters.
    pub const MOST_CHARACTERS: usize = 40;
    /// A Korean syllable folds into three letters, and one Arabic ligature into 18.
    pub const MOST_FOLDED: usize = 3 * Self::MOST_CHARACTERS;

    pub fn new(typed: &Typed) -> Result<Self, TextError> {
        let is_kept = |character: &char| character.is_whitespace() || !character.is_control();
        let composed: String = typed.as_str().chars().filter(is_kept).nfc().collect();
        let name = with_single_spaces(&composed);

        check_length("name", &name, Self::MOST_CHARACTERS)?;
        if fold(&name).chars().count() > Self::MOST_FOLDED {
            return Err(TextError::TooWide);
        }
        Ok(Self(name))
    }

    /// One of the bot's own names, such as a default team.
    pub fn fixed(name: &'static str) -> Self {
        Self(name.to_owned())
    }

    /// `Guard 2`, shortened if the number would not fit.
    pub fn numbered(&self, number: usize) -> Self {
        let suffix = format!(" {number}");
        Self(excerpt(&self.0, Self::MOST_CHARACTERS - suffix.len()) + &suffix)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.0).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_taken_out_of_a_name_leaves_no_space() {
        assert_eq!(Name::new(&"\0 a \u{202e}\nb \u{1}".into()).unwrap().as_str(), "a b");
    }

    #[test]
    fn names_are_tidied_and_limited() {
        let name = |text: &str| Name::new(&text.into());
        assert_eq!(name("  Old \n Tom\u{202e} ").unwrap().as_str(), "Old Tom");
        for blank in ["\u{200b} ", "\u{3164}", "\u{2800}", "\u{e000}", "\u{e0041}", "\u{ffa0}"] {
            assert_eq!(name(blank), Err(TextError::Blank("name")));
        }
        assert_eq!(name(&"\u{fdfa}".repeat(7)), Err(TextError::TooWide));
        assert!(name(&"한".repeat(40)).is_ok());
        assert!(name(&"é".repeat(40)).is_ok());
        assert!(matches!(name(&"x".repeat(41)), Err(TextError::TooLong { found: 41, .. })));
    }

    #[test]
    fn a_numbered_name_still_fits() {
        let name = Name::new(&"x".repeat(40).into()).unwrap().numbered(12);
        assert_eq!(name.as_str(), format!("{}… 12", "x".repeat(36)));
    }
}
