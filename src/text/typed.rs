//! Users' text: as typed, and checked as a name or a description.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Escaped, excerpt, fold, is_an_override};
use crate::ids::UserId;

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

fn within(what: &'static str, most: usize, text: String) -> Result<String, TextError> {
    match text.chars().count() {
        found if found > most => Err(TextError::TooLong { what, most, found }),
        _ if fold(&text).is_empty() => Err(TextError::Blank(what)),
        _ => Ok(text),
    }
}

/// Whatever a user typed, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typed(String);

impl Typed {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<T: AsRef<str>> From<T> for Typed {
    fn from(text: T) -> Self {
        let text = text.as_ref().replace(is_an_override, "");
        Self(text.trim().replace("\r\n", "\n").replace('\r', "\n"))
    }
}

impl Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.0).fmt(f)
    }
}

/// The name of a character, a team or a conflict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub struct Name(String);

impl Name {
    pub const MOST: usize = 40;
    /// A Korean syllable folds into three letters, and one Arabic ligature into 18.
    pub const MOST_FOLDED: usize = 3 * Self::MOST;

    pub fn new(typed: &Typed) -> Result<Self, TextError> {
        let is_kept = |c: &char| c.is_whitespace() || !c.is_control();
        let kept: String = typed.0.chars().filter(is_kept).nfc().collect();
        let name =
            within("name", Self::MOST, kept.split_whitespace().collect::<Vec<_>>().join(" "))?;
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
        Self(excerpt(&self.0, Self::MOST - suffix.len()) + &suffix)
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

/// An ability's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prose(String);

impl Prose {
    pub const MOST: usize = 1000;

    pub fn new(typed: &Typed) -> Result<Self, TextError> {
        within("description", Self::MOST, typed.0.clone()).map(Self)
    }

    pub fn optional(typed: Option<&Typed>) -> Result<Option<Self>, TextError> {
        typed.map(Self::new).transpose()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.0).fmt(f)
    }
}

/// A description, reason, label or note. It is never copied into another string, so that it can
/// be erased wherever it has got to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authored {
    pub by: UserId,
    /// Empty once it has been erased.
    pub text: Typed,
}

impl Authored {
    pub const MOST_PROSE: usize = 4000;
    pub const MOST_ROLLS: usize = 20;

    /// What a character says or does.
    pub fn prose(words: Option<&Self>) -> Result<Option<Self>, TextError> {
        let Some(words) = words.filter(|it| it.by != UserId::default()) else {
            return Ok(words.cloned());
        };
        within("post", Self::MOST_PROSE, words.text.0.clone())?;
        match words.rolls().len() {
            count if count > Self::MOST_ROLLS => Err(TextError::TooManyRolls(count)),
            _ => Ok(Some(words.clone())),
        }
    }

    /// Whether one reads as a mended copy of the other.
    pub fn resembles(&self, other: &Self) -> bool {
        strsim::sorensen_dice(self.text.as_str(), other.text.as_str()) >= 0.5
    }

    pub fn rolls(&self) -> Vec<&str> {
        super::inline_rolls(self.text.as_str())
    }

    /// A label, a reason or a trigger.
    pub fn checked(words: Option<&Self>) -> Result<Option<Self>, TextError> {
        Prose::optional(words.filter(|it| it.by != UserId::default()).map(|it| &it.text))?;
        Ok(words.cloned())
    }
}

impl Typed {
    /// What lies between these marks, where anything does.
    pub fn parts<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = Self> + 'a {
        text.split(marks).map(Self::from).filter(|part| !part.as_str().is_empty())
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
    fn nothing_that_is_typed_keeps_a_direction_override() {
        assert_eq!(Typed::from("\u{2067} a\u{202e}b").as_str(), "ab");
    }

    #[test]
    fn every_kind_of_line_break_is_the_same() {
        assert_eq!(Typed::from("a\r\nb\rc\n").as_str(), "a\nb\nc");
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
