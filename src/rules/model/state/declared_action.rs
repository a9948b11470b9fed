//! An action in a turn, and how far it has got.

use serde::{Deserialize, Serialize};

use super::Exchange;
use crate::ids::Ticket;
use crate::rules::model::action::{Action, Branch, Chosen, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::roll::{Grade, Modifier, Roll};
use crate::rules::model::{apply, stored};

/// An action that a character has declared in this turn, with all that has come of it so far.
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
    /// `None` until it is rolled, and for an action that is graded against each target apart.
    pub grade: Option<Grade>,
    /// For an attack that is settled for each target apart, one for each.
    pub exchanges: Vec<Exchange>,
    /// Set when it is a held action that has fired, and so no part of its actor's own turn.
    pub reaction: Option<Reaction>,
    /// The action that set it off.
    pub cause: Option<Ticket>,
    /// It is a step of a routine, which goes on by itself if its target falls.
    pub is_routine: bool,
    /// The rolls of its helpers, in their order.
    pub helpers_rolls: Vec<Roll>,
    /// The offers that were taken after its roll, if it has no exchanges.
    pub chosen: Vec<Chosen>,
    /// Dice have fallen for the amounts of its ability.
    pub has_thrown_amounts: bool,
}

/// How far a declared action has got. An action skips the stages that it does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum Stage {
    /// Waiting for the GM's approval.
    Proposed,
    /// Waiting for the others to declare, or for its place among its actor's actions.
    #[default]
    Declared,
    /// The part of it that needs no roll has happened.
    Begun,
    /// Locked, and waiting for its roll, which is the debt with this ticket.
    Due(Ticket),
    /// Its actor has done their part. Its targets may have yet to answer.
    Done,
}

/// Why an action is being performed outside its actor's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    /// This character's action met its trigger.
    Interrupting(ActorId),
    /// The GM fired it.
    Fired,
    /// It can be done at any time, and its player has chosen this one.
    AtWill,
    /// The rules set it off.
    SetOff,
}

impl DeclaredAction {
    pub fn new(ticket: Ticket, actor: ActorId, action: Action) -> Self {
        Self { ticket, actor, action, ..Self::default() }
    }

    /// Whether nothing has come of it yet.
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
