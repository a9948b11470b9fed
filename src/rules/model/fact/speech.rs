use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::rules::model::{Named, apply, stored};
use crate::text::{Authored, Name};

/// What someone has written in character.
#[apply(stored!)]
pub struct Speech {
    pub who: Named,
    pub words: Authored,
    pub voice: Voice,
    /// What its inline rolls were made for, if the words have been mended since.
    pub first_words: Option<Authored>,
    /// Only its author, its hearers and the GM may read it.
    pub is_secret: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Voice {
    Aloud,
    /// In a message of the author's own, with a link to it.
    Posted(String),
    /// To these characters, whom these people play.
    Whispered(Vec<Name>, Vec<UserId>),
    /// Filed for an action that never came.
    Unused,
}

impl Speech {
    pub fn new(who: Named, words: Authored, voice: Voice) -> Self {
        let is_secret = matches!(voice, Voice::Whispered(..) | Voice::Unused);
        Self { who, words, voice, first_words: None, is_secret }
    }

    pub fn hearers(&self) -> &[UserId] {
        if let Voice::Whispered(_, hearers) = &self.voice { hearers } else { &[] }
    }
}
