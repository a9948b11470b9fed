//! What waits in a conflict for the GM's word: a new character, a new sheet, a change of plan, or a
//! result that the bot cannot apply.

use serde::{Deserialize, Serialize};

use super::{Debt, Entrant, Owed, RulingSubject, Seat};
use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::action::Action;
use crate::rules::model::character::{ActorId, Sheet};
use crate::rules::model::fact::Value;
use crate::text::Name;

/// Something about one character on which the GM has yet to rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Petition {
    /// That of the GM's debt.
    pub ticket: Ticket,
    pub who: Identity,
    pub name: Name,
    #[serde(rename = "plea")]
    pub kind: PetitionKind,
}

/// What a petition asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PetitionKind {
    /// To come into the conflict.
    Join(Box<Entrant>),
    /// To play on with this sheet.
    Edit { actor: ActorId, sheet: Box<Sheet> },
    /// To do this in place of the actions that are locked.
    Change { actor: ActorId, action: Box<Action> },
    /// To settle this part of an ability or an outcome, which the bot could not apply.
    Unread { actor: ActorId, words: Value },
}

impl Petition {
    /// Whether the turn cannot end until the GM has ruled.
    pub fn holds_the_turn(&self) -> bool {
        matches!(self.kind, PetitionKind::Change { .. })
    }

    pub fn debt(&self) -> Debt {
        let matter = match self.kind {
            PetitionKind::Join(_) => RulingSubject::Joining,
            PetitionKind::Edit { .. } => RulingSubject::Sheet,
            PetitionKind::Change { .. } => RulingSubject::Action,
            PetitionKind::Unread { .. } => RulingSubject::Result,
        };
        Debt::new(self.ticket, Owed::Ruling(matter), Seat::Gm, (self.who, &self.name))
    }

    /// Whether it is this user's request to join, or is about one of `their_actors`.
    pub fn is_from(&self, user: UserId, their_actors: &[ActorId]) -> bool {
        match &self.kind {
            PetitionKind::Join(entrant) => entrant.sheet.owner == user,
            PetitionKind::Edit { actor, .. }
            | PetitionKind::Change { actor, .. }
            | PetitionKind::Unread { actor, .. } => their_actors.contains(actor),
        }
    }

    /// Who is asking to join, if it is a request to join.
    pub fn entrant(&self) -> Option<&Entrant> {
        if let PetitionKind::Join(entrant) = &self.kind { Some(entrant) } else { None }
    }

    pub fn changes_action_of(&self, id: ActorId) -> bool {
        matches!(self.kind, PetitionKind::Change { actor, .. } if actor == id)
    }
}

impl PetitionKind {
    /// Whether this is a second try at an `earlier` request, and takes its place.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Join(entrant), Self::Join(other)) => entrant.sheet.id == other.sheet.id,
            (Self::Edit { actor, .. }, Self::Edit { actor: other, .. }) => actor == other,
            (Self::Change { actor, .. }, Self::Change { actor: other, .. }) => actor == other,
            _ => self == earlier,
        }
    }
}
