use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::model::{Action, ActorId, Grade, Roll, apply, stored};

/// One target's side of a contested action.
#[apply(stored!)]
pub struct Exchange {
    pub target: ActorId,
    pub answer: Answer,
    /// What the GM has added to the defence.
    #[serde(default, skip_serializing_if = "Mods::is_none")]
    pub granted: Mods,
    pub roll: Option<Roll>,
    pub grade: Option<Grade>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Owed(Ticket),
    /// Waiting for the GM's approval.
    Proposed(Ticket, Action),
    /// Chosen for an attack whose time has not come. It is checked again then.
    Ready(Ticket, Action),
    Given(Action),
    Unable,
}

impl Exchange {
    pub fn new(target: ActorId, answer: Answer) -> Self {
        Self { target, answer, granted: Mods::NONE, roll: None, grade: None }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.answer, Answer::Owed(_) | Answer::Proposed(..) | Answer::Ready(..))
    }

    pub fn defence(&self) -> Option<&Action> {
        match &self.answer {
            Answer::Given(action) => Some(action),
            _ => None,
        }
    }
}

/// Where an exchange is in the turn. It holds for the length of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExchangeAt {
    pub action: usize,
    pub exchange: usize,
}
