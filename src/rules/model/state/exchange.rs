//! One target's side of an attack.

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::model::action::{Action, Chosen};
use crate::rules::model::character::ActorId;
use crate::rules::model::roll::{Grade, Roll};
use crate::rules::model::{apply, stored};

/// What passes between an attack and one of its targets.
#[apply(stored!)]
pub struct Exchange {
    pub target: ActorId,
    pub answer: Answer,
    /// What the GM has added to the defence.
    #[serde(default, skip_serializing_if = "Mods::is_none")]
    pub granted: Mods,
    /// The defence's roll.
    pub roll: Option<Roll>,
    /// How the attack went against this target.
    pub grade: Option<Grade>,
    /// The offers that either side took after the rolls.
    pub chosen: Vec<Chosen>,
}

/// How far a target has got with their defence. Each ticket is that of the debt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// They have yet to choose.
    Owed(Ticket),
    /// Waiting for the GM's approval.
    Proposed {
        ticket: Ticket,
        defence: Action,
    },
    /// Chosen for an attack whose time has not come. It is checked again then.
    Ready {
        ticket: Ticket,
        defence: Action,
    },
    Given(Action),
    /// They have no defence to make, and are not asked.
    Unable,
}

/// Where an exchange is in the turn, as two indices. They hold for the length of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExchangeIndex {
    pub action: usize,
    pub exchange: usize,
}

impl Exchange {
    pub fn is_owed_under(&self, ticket: Ticket) -> bool {
        matches!(self.answer, Answer::Owed(owed) if owed == ticket)
    }

    pub fn new(target: ActorId, answer: Answer) -> Self {
        Self { target, answer, granted: Mods::NONE, roll: None, grade: None, chosen: Vec::new() }
    }

    /// Whether its defence is still to be made.
    pub fn is_open(&self) -> bool {
        matches!(self.answer, Answer::Owed(_) | Answer::Proposed { .. } | Answer::Ready { .. })
    }

    /// The defence that was made.
    pub fn defence(&self) -> Option<&Action> {
        if let Answer::Given(defence) = &self.answer { Some(defence) } else { None }
    }
}
