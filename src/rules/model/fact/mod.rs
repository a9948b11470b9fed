//! What the rules have to say, and who may hear it.

mod entry;
mod event;
mod keepers;
mod landing;
mod lurkers;
mod notice;
mod performance;
mod phrase;
mod refusal;
mod remark;
mod seen;
mod side_roll;
mod speech;
mod summary;
mod told_action;
mod value;

pub use entry::{Entry, Rolled, TurnOf, Validity};
pub use event::Event;
pub use keepers::{Keepers, Tenure};
pub use landing::Landing;
pub use lurkers::Lurkers;
pub use notice::Notice;
pub use performance::{Performance, Progress};
pub use phrase::Phrase;
pub use refusal::{Refusal, Result};
pub(crate) use remark::worded;
pub use remark::{Remark, Signature};
pub use seen::{Audience, Seen};
pub use side_roll::SideRoll;
pub use speech::{Speech, Voice};
pub use summary::{Picture, Section, Summary};
pub use told_action::{Manner, Told};
pub use value::Value;

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, UserId};
use crate::rules::model::Verb;
use crate::text::Name;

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

impl Fact {
    pub fn aside(notice: impl Into<Remark>) -> Self {
        Self::Aside(notice.into())
    }
}

/// A character, with their name at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Named(pub Identity, pub Name);

impl<R: Into<Remark>> From<R> for Fact {
    fn from(notice: R) -> Self {
        Self::Notice(notice.into())
    }
}
