//! Prose: what users write in character.
//!
//! Its inline rolls are made as the command ends, and are logged just after it. What was typed for
//! one is never shown in the prose, since it may hold a hidden number.

use serde::{Deserialize, Serialize};

use super::Named;
use crate::ids::UserId;
use crate::rules::model::{apply, stored};
use crate::text::{Authored, Name};

/// What someone has written in character.
#[apply(stored!)]
pub struct Speech {
    pub who: Named,
    pub words: Authored,
    pub voice: Voice,
    /// The words that its inline rolls were made for, if they have been edited since.
    pub first_words: Option<Authored>,
    /// Only its author, its hearers and the GM may read it.
    pub is_secret: bool,
}

/// How a speech reaches its readers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Voice {
    /// The bot posts it for everyone.
    Aloud,
    /// Its author posted it in a message of their own, to which this is a link.
    Posted(String),
    /// It is only for these characters, whom these people play.
    Whispered { names: Vec<Name>, hearers: Vec<UserId> },
    /// It was filed with an action whose time never came.
    Unused,
}

impl Speech {
    pub fn new(who: Named, words: Authored, voice: Voice) -> Self {
        let is_secret = matches!(voice, Voice::Whispered { .. } | Voice::Unused);
        Self { who, words, voice, first_words: None, is_secret }
    }

    /// Those to whom it was whispered.
    pub fn hearers(&self) -> &[UserId] {
        if let Voice::Whispered { hearers, .. } = &self.voice { hearers } else { &[] }
    }
}
