use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::model::{
    Action, ActorId, Branch, Exchange, Grade, Modifier, Roll, Verb, apply, stored,
};

/// A declared action.
#[apply(stored!)]
#[derive(Default)]
pub struct DeclaredAction {
    pub ticket: Ticket,
    pub actor: ActorId,
    pub action: Action,
    pub stage: Stage,
    /// What the GM has added, and the cost of a change of plan.
    pub modifiers: Vec<Modifier>,
    pub roll: Option<Roll>,
    pub grade: Option<Grade>,
    pub exchanges: Vec<Exchange>,
    /// Set when it is a held action that has fired, and so no part of its actor's own turn.
    pub reaction: Option<Reaction>,
    /// The action that set it off.
    pub cause: Option<Ticket>,
    /// It is a step of a routine, which goes on by itself if its target falls.
    pub is_routine: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    Interrupting(ActorId),
    Fired,
}

impl DeclaredAction {
    pub fn new(ticket: Ticket, actor: ActorId, action: Action) -> Self {
        Self { ticket, actor, action, ..Self::default() }
    }

    pub fn can_be_withdrawn(&self) -> bool {
        self.stage != Stage::Done || self.action.verb == Verb::PASS
    }

    /// Whether anything about it is still to be done or answered.
    pub fn is_open(&self) -> bool {
        self.stage != Stage::Done || self.exchanges.iter().any(Exchange::is_open)
    }

    /// The part of its plan that its outcome chose.
    pub fn branch(&self) -> Option<&Branch> {
        let outcome = &self.grade.as_ref()?.outcome;
        self.action.plan.branches.iter().find(|branch| branch.outcome == *outcome)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum Stage {
    /// Waiting for the GM's approval.
    Proposed,
    /// Waiting for the others to declare, or for its place among its actor's actions.
    #[default]
    Declared,
    /// What needs no roll has happened.
    Begun,
    /// Locked, and waiting for its roll.
    Due(Ticket),
    Done,
}
