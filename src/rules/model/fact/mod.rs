//! What the rules have to say, and who may hear it.
//!
//! The rules write no prose. Each thing that happens is a [`Fact`], which `report` later words:
//! briefly in a summary, or in full in a reply or the log.
//!
//! - The common facts have types of their own, such as [`Performance`] and [`Speech`]. Any other is
//!   a [`Remark`]: a key, and the [`Value`]s that go with it. Remarks are made from the long enums
//!   [`Notice`], [`Phrase`] and [`Refusal`], and from each game's own.
//! - A command leaves [`Event`]s for its table. Most are an [`Entry`]: a fact as the log keeps it.
//! - A secret is marked on the field that holds it. An [`Audience`] is the one filter that takes
//!   secrets out, and [`Lurkers`] marks what would give a hidden NPC away.
//! - Users' words are `Authored`, with their author's id. Erasing a user's data goes by that id.

mod counterparts;
mod entry;
mod erasure;
mod event;
mod keepers;
mod landing;
mod lurkers;
mod notice;
mod performance;
mod phrase;
mod refusal;
mod remark;
mod secret_filter;
mod seen;
mod side_roll;
mod speech;
mod summary;
mod told_action;
mod value;

pub use counterparts::counterparts;
pub use entry::{CharacterTurn, Entry, LoggedRoll, Validity};
pub use event::Event;
pub use keepers::{SecretKeepers, Tenure};
pub use landing::Landing;
pub use lurkers::Lurkers;
pub use notice::Notice;
pub use performance::{Performance, Progress};
pub use phrase::Phrase;
pub use refusal::{Refusal, Result};
pub(crate) use remark::worded;
pub use remark::{Remark, Signature};
pub use seen::{Audience, Seen};
use serde::{Deserialize, Serialize};
pub use side_roll::SideRoll;
pub use speech::{Speech, Voice};
pub use summary::{DescribedMap, Section, Summary};
pub use told_action::{DeclarationKind, ToldAction};
pub use value::Value;

use super::action::Verb;
use crate::ids::{Identity, UserId};
use crate::text::Name;

/// Something that happened. It is made of ids, terms and numbers, with the names of the moment, so
/// it can be told long afterwards without the state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fact {
    /// Someone wrote in character.
    Spoken(Box<Speech>),
    /// A character declared an action, or changed or withdrew one.
    Declared { who: Named, kind: DeclarationKind, action: Box<ToldAction> },
    /// A character performed an action.
    Acted(Box<Performance>),
    /// A target defended.
    Answered { defence: Box<Performance>, attacker: Named, attack_verb: Verb },
    /// Someone rolled outside the turns.
    Rolled(Box<SideRoll>),
    /// Changes took effect on these characters.
    Landed(Vec<Landing>),
    /// One of many turns that passed at once.
    TurnEnded { title: Remark, story: Vec<Fact>, effects: Vec<Value> },
    /// A step was undone.
    Undone { first_fact: Box<Fact>, remark: Remark },
    /// Anything else that the table is told.
    Notice(Remark),
    /// Book-keeping, which a brief channel leaves to the details.
    Aside(Remark),
    /// Nobody but the GM is to know that there is anything to tell.
    Private(Remark),
    /// Finished Markdown, as format 1 logged it.
    Text {
        for_the_table: String,
        for_the_gm: Option<String>,
        for_the_roller: Option<(UserId, String)>,
    },
}

/// A character, with their name at the time of a fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Named(pub Identity, pub Name);

impl Fact {
    pub fn aside(remark: impl Into<Remark>) -> Self {
        Self::Aside(remark.into())
    }
}

impl<R: Into<Remark>> From<R> for Fact {
    fn from(remark: R) -> Self {
        Self::Notice(remark.into())
    }
}

impl Named {
    pub fn identity(&self) -> Identity {
        self.0
    }

    pub fn name(&self) -> &Name {
        &self.1
    }
}
