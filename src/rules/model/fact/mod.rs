//! What the rules have to say, and who may hear it.

mod entry;
mod keepers;
mod lurkers;
mod notice;
mod phrase;
mod refusal;
mod remark;
mod seen;

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, RollNumber, UserId};
use crate::rules::model::*;
use crate::text::{Authored, Name};

pub use entry::*;
pub use keepers::{Keepers, Tenure};
pub use lurkers::Lurkers;
pub use notice::*;
pub use phrase::*;
pub use refusal::*;
pub use remark::*;
pub use seen::*;

/// Something that happened. It is made of ids, terms and numbers, and reads without the state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fact {
    Spoken(Box<Speech>),
    Declared(Named, Manner, Box<Told>),
    Acted(Box<Performance>),
    /// A target's answer to an attacker's verb.
    Answered(Box<Performance>, Named, Verb),
    Rolled(Box<SideRoll>),
    Landed(Vec<Landing>),
    /// One of many turns that passed at once: its title, its story and what took effect.
    TurnEnded(Remark, Vec<Fact>, Vec<Value>),
    /// What an undone step began with, and what is left to say of it.
    Undone(Box<Fact>, Remark),
    Notice(Remark),
    /// Book-keeping, which a brief channel leaves to the details.
    Aside(Remark),
    /// Nobody but the GM is to know that there is anything to tell.
    Private(Remark),
    /// Finished Markdown: for the table, for the GM, and for the roller of a secret roll.
    Text(String, Option<String>, Option<(UserId, String)>),
}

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

impl Fact {
    pub fn aside(notice: impl Into<Remark>) -> Self {
        Self::Aside(notice.into())
    }
}

/// A character, with their name at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Named(pub Identity, pub Name);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Manner {
    Declares,
    Changes,
    AsksToChange,
    Passes,
    PassesTheRest,
    ProposesToAnswer(Named),
    /// It was declared, and will not be done after all.
    Withdraws,
}

/// An action or a defence, as the table hears of it.
#[apply(stored!)]
pub struct Told {
    pub verb: Verb,
    pub targets: Vec<Named>,
    pub nature: Nature,
    pub with: Option<Term>,
    /// Its aim, its plan and its trigger.
    pub course: Vec<Value>,
    /// The mods that were stated, and what may be absorbed.
    pub numbers: Value,
    /// Only where the turn is retold. The log has them as a [`Speech`].
    pub words: Option<Authored>,
    /// It is its game's ordinary attack, which its weapon is enough to name.
    pub is_plain: bool,
}

/// How far an action or a defence has got, and what came of it.
#[apply(stored!)]
#[derive(Default)]
pub struct Performance {
    pub who: Named,
    /// `None` for a target who has no answer.
    pub action: Option<Told>,
    pub progress: Progress,
    pub roll: Option<Roll>,
    pub grade: Option<Grade>,
    /// What its outcome means.
    pub branch: Value,
    /// Whether it hit or missed, or else its outcome.
    pub verdict: Value,
    pub landed: Vec<Landing>,
    pub waiting: Vec<Landing>,
    /// How it has left those whom it touched.
    pub after: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Progress {
    Owed,
    Proposed,
    Declared,
    /// Made, with a target yet to answer.
    Unanswered,
    #[default]
    Done,
    Held,
    OutOfTurn,
    /// One of several targets of an attack that takes no answer.
    AimedAt,
}

/// What falls on one character.
#[apply(stored!)]
pub struct Landing {
    pub on: Named,
    pub changes: Vec<Change>,
    /// Only the GM may know their armour, and how far their tracks move.
    pub is_hidden: bool,
    /// It has left them Out of Action.
    pub is_out: bool,
}

/// A roll outside the turns.
#[apply(stored!)]
#[derive(Default)]
pub struct SideRoll {
    pub number: RollNumber,
    pub heading: Remark,
    pub throws: Vec<(Throw, Option<Grade>)>,
    pub after: Vec<Value>,
    /// Only they and the GM may know more than that it was made.
    pub secret_of: Option<UserId>,
    /// It stands in the prose just before it.
    pub is_inline: bool,
    /// It stands there between spoiler bars, and so is told between them everywhere.
    pub is_a_spoiler: bool,
    /// Those to whom that was whispered, who share the secret.
    pub hearers: Vec<UserId>,
}

impl<R: Into<Remark>> From<R> for Fact {
    fn from(notice: R) -> Self {
        Self::Notice(notice.into())
    }
}
