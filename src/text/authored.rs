//! A user's own words, kept with their id so that they can be erased.

use serde::{Deserialize, Serialize};

use super::typed::check_length;
use super::{AbilityText, TextError, Typed, inline_rolls};
use crate::ids::UserId;

/// A description, reason, label or note, in a fact, an action, an order or a draft. It is never
/// copied into another string, so that erasing by its author's id finds it wherever it has got to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authored {
    pub by: UserId,
    /// Empty once it has been erased.
    pub text: Typed,
}

impl Authored {
    /// The most characters in a post.
    pub const MOST_PROSE: usize = 4000;
    /// The most inline rolls in a post.
    pub const MOST_ROLLS: usize = 20;

    /// A post is what a character says or does. Only what a user wrote has a limit.
    pub fn check_as_a_post(&self) -> Result<(), TextError> {
        if !self.has_an_author() {
            return Ok(());
        }
        check_length("post", self.text.as_str(), Self::MOST_PROSE)?;
        let roll_count = self.rolls().len();
        if roll_count > Self::MOST_ROLLS {
            return Err(TextError::TooManyRolls(roll_count));
        }
        Ok(())
    }

    /// A copy of the words, if there are any, once they have passed as a post.
    pub fn checked_as_a_post(words: Option<&Self>) -> Result<Option<Self>, TextError> {
        if let Some(words) = words {
            words.check_as_a_post()?;
        }
        Ok(words.cloned())
    }

    /// Checks the words as a label, a reason or a trigger.
    pub fn checked_as_a_label(words: Option<&Self>) -> Result<Option<Self>, TextError> {
        if let Some(words) = words
            && words.has_an_author()
        {
            AbilityText::new(&words.text)?;
        }
        Ok(words.cloned())
    }

    /// What stands in each of its `[[…]]`.
    pub fn rolls(&self) -> Vec<&str> {
        inline_rolls(self.text.as_str())
    }

    /// Whether one reads as a mended copy of the other: half of their pairs of letters are shared.
    pub fn resembles(&self, other: &Self) -> bool {
        strsim::sorensen_dice(self.text.as_str(), other.text.as_str()) >= 0.5
    }

    /// Erased words have none. They are blank, and must still pass when their command is replayed.
    fn has_an_author(&self) -> bool {
        self.by != UserId::default()
    }
}
