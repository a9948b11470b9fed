//! A turn: who has yet to declare, and how far each declared action has got.

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::model::*;
use crate::text::Name;

/// A place in the turn order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    Team(TeamId),
    Actor(ActorId),
}

impl Slot {
    pub fn name(self, cast: &Cast) -> &Name {
        match self {
            Self::Team(team) => &cast[team].name,
            Self::Actor(actor) => cast[actor].name(),
        }
    }

    pub fn actor(self) -> Option<ActorId> {
        if let Self::Actor(id) = self { Some(id) } else { None }
    }

    pub fn holds(self, actor: ActorId, cast: &Cast) -> bool {
        self == Self::Actor(actor) || self == Self::Team(cast[actor].team)
    }
}

/// Who acts when.
#[derive(Clone, Debug, Default)]
pub struct TurnOrder {
    /// What holds as the conflict begins.
    pub impacts: Vec<Impact>,
    /// Round 0, if there is one.
    pub surprise: Vec<Slot>,
    pub rounds: Vec<Slot>,
    /// What each character rolled for their place, if they did.
    pub totals: std::collections::BTreeMap<ActorId, i64>,
}

/// A point in a conflict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub round: u32,
    pub slot: usize,
}

#[apply(stored!)]
#[derive(Default)]
pub struct Turn {
    pub ticket: Ticket,
    pub moment: Moment,
    /// How many further places in the order share this turn.
    pub further: usize,
    /// The last declaration has come in. One that is handed back does not unlock the others.
    pub locked: bool,
    pub undeclared: Vec<Undeclared>,
    pub actions: Vec<DeclaredAction>,
    /// Those who left after dice were thrown. They still count in this turn's verdict.
    pub leavers: Vec<ActorId>,
    /// Those for whom the bot finishes the turn, once more for each time that it has declared for them.
    pub covered: Vec<ActorId>,
    /// The Instant abilities that have gone off.
    pub gone_off: Vec<(ActorId, Term)>,
    /// Declared actions whose actors were put out before they could finish.
    pub stopped: Vec<(ActorId, Verb)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undeclared {
    pub ticket: Ticket,
    pub actor: ActorId,
    /// A locked action was handed back, so the next is a change of plan.
    pub changed_plan: bool,
}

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

impl Turn {
    pub fn exchanges(&self) -> impl Iterator<Item = (ExchangeAt, &DeclaredAction, &Exchange)> {
        self.actions.iter().enumerate().flat_map(|(at, declared)| {
            let exchanges = declared.exchanges.iter().enumerate();
            exchanges.map(move |(index, exchange)| {
                (ExchangeAt { action: at, exchange: index }, declared, exchange)
            })
        })
    }

    /// Those of attacks that have been made, and that still wait for their answer.
    pub fn live_exchanges(&self) -> impl Iterator<Item = (ExchangeAt, &DeclaredAction, &Exchange)> {
        self.exchanges().filter(|(_, attack, it)| attack.stage == Stage::Done && it.is_open())
    }

    pub fn exchange(&self, at: ExchangeAt) -> &Exchange {
        &self.actions[at.action].exchanges[at.exchange]
    }

    pub fn exchange_mut(&mut self, at: ExchangeAt) -> &mut Exchange {
        &mut self.actions[at.action].exchanges[at.exchange]
    }

    pub fn actions_of(&self, actor: ActorId) -> impl Iterator<Item = &DeclaredAction> {
        self.actions
            .iter()
            .filter(move |declared| declared.actor == actor && declared.reaction.is_none())
    }

    pub fn position(&self, wanted: impl Fn(&DeclaredAction) -> bool) -> Option<usize> {
        self.actions.iter().position(wanted)
    }

    pub fn wait_for(&mut self, actor: ActorId, ticket: Ticket, changed_plan: bool) {
        self.excuse(actor);
        self.undeclared.push(Undeclared { ticket, actor, changed_plan });
    }

    pub fn excuse(&mut self, actor: ActorId) {
        self.undeclared.retain(|undeclared| undeclared.actor != actor);
    }

    pub fn awaits(&self, actor: ActorId) -> bool {
        self.undeclared.iter().any(|undeclared| undeclared.actor == actor)
    }
}
