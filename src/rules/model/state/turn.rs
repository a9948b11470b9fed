//! A turn: who has yet to declare, and how far each declared action has got.

use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::model::{
    ActorId, DeclaredAction, Exchange, ExchangeAt, Moment, Stage, Term, Verb, apply, stored,
};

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
