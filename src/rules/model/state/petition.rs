//! What waits for the GM's word: a new character, a new sheet, or a change of plan.

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, Ticket, UserId};
use crate::rules::model::{Action, ActorId, Debt, Entrant, Matter, Owed, Seat, Sheet, Value};
use crate::text::Name;

/// A player's request for something that needs permission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Petition {
    pub ticket: Ticket,
    pub who: Identity,
    pub name: Name,
    pub plea: Plea,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plea {
    Join(Box<Entrant>),
    Edit(ActorId, Box<Sheet>),
    Change(ActorId, Box<Action>),
    /// The part of an ability or an outcome that the bot could not apply.
    Unread(ActorId, Value),
}

impl Petition {
    pub fn holds_the_turn(&self) -> bool {
        matches!(self.plea, Plea::Change(..))
    }

    pub fn debt(&self) -> Debt {
        let matter = match self.plea {
            Plea::Join(_) => Matter::Joining,
            Plea::Edit(..) => Matter::Sheet,
            Plea::Change(..) => Matter::Action,
            Plea::Unread(..) => Matter::Result,
        };
        Debt::new(self.ticket, Owed::Ruling(matter), Seat::Gm, (self.who, &self.name))
    }

    pub fn is_from(&self, user: UserId, theirs: &[ActorId]) -> bool {
        match &self.plea {
            Plea::Join(entrant) => entrant.sheet.owner == user,
            Plea::Edit(id, _) | Plea::Change(id, _) | Plea::Unread(id, _) => theirs.contains(id),
        }
    }

    pub fn entrant(&self) -> Option<&Entrant> {
        if let Plea::Join(entrant) = &self.plea { Some(entrant) } else { None }
    }

    pub fn changes_action_of(&self, id: ActorId) -> bool {
        matches!(self.plea, Plea::Change(actor, _) if actor == id)
    }
}

impl Plea {
    /// Whether this is a second try at `other`.
    pub fn supersedes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Join(a), Self::Join(b)) => a.sheet.id == b.sheet.id,
            (Self::Edit(a, _), Self::Edit(b, _)) | (Self::Change(a, _), Self::Change(b, _)) => {
                a == b
            }
            _ => self == other,
        }
    }
}
