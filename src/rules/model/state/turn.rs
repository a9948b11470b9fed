//! A turn: who has yet to declare, and what has been declared.
//!
//! Every game's turns go the same way: declare, lock, roll, defend, end. In a team's turn, everyone
//! declares and then everyone rolls. In an individual's, each action is performed as it is
//! declared.

use serde::{Deserialize, Serialize};

use super::{DeclaredAction, Exchange, ExchangeIndex, Moment, Stage};
use crate::ids::Ticket;
use crate::rules::model::action::Verb;
use crate::rules::model::character::ActorId;
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};

/// The turn that is being played.
#[apply(stored!)]
#[derive(Default)]
pub struct Turn {
    pub ticket: Ticket,
    /// Its round, and its first place in the order.
    pub moment: Moment,
    /// How many further places in the order share this turn.
    #[serde(rename = "further")]
    pub further_slots: usize,
    /// The last declaration has come in. An action that is handed back does not unlock the others.
    pub locked: bool,
    pub undeclared: Vec<Undeclared>,
    pub actions: Vec<DeclaredAction>,
    /// Those who left after dice were thrown. They still count in this turn's verdict.
    pub leavers: Vec<ActorId>,
    /// Those for whom the bot finishes the turn. Each is here once for every time that the bot has
    /// declared for them.
    #[serde(rename = "covered")]
    pub played_by_the_bot: Vec<ActorId>,
    /// The Instant abilities that have gone off, once for each time.
    pub gone_off: Vec<(ActorId, Term)>,
    /// Declared actions whose actors were put out before they could finish.
    pub stopped: Vec<(ActorId, Verb)>,
}

/// A character whose declaration the turn is waiting for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undeclared {
    /// That of the debt.
    pub ticket: Ticket,
    pub actor: ActorId,
    /// A locked action was handed back, so the next is a change of plan.
    pub changed_plan: bool,
}

impl Turn {
    // Declarations.

    /// Has the turn wait for a character to declare, under a new ticket.
    pub fn wait_for(&mut self, actor: ActorId, ticket: Ticket, changed_plan: bool) {
        self.excuse(actor);
        self.undeclared.push(Undeclared { ticket, actor, changed_plan });
    }

    /// Stops waiting for a character to declare.
    pub fn excuse(&mut self, actor: ActorId) {
        self.undeclared.retain(|undeclared| undeclared.actor != actor);
    }

    /// Whether a character has yet to declare.
    pub fn awaits(&self, actor: ActorId) -> bool {
        self.undeclared.iter().any(|undeclared| undeclared.actor == actor)
    }

    // Actions.

    /// What a character has declared in their own turn. A held action that has fired is left out.
    pub fn actions_of(&self, actor: ActorId) -> impl Iterator<Item = &DeclaredAction> {
        self.actions
            .iter()
            .filter(move |declared| declared.actor == actor && declared.reaction.is_none())
    }

    /// The index of the first action that is wanted.
    pub fn position(&self, is_wanted: impl Fn(&DeclaredAction) -> bool) -> Option<usize> {
        self.actions.iter().position(is_wanted)
    }

    // Exchanges.

    /// Every exchange of the turn, with where it is and the attack that it belongs to.
    pub fn exchanges(&self) -> impl Iterator<Item = (ExchangeIndex, &DeclaredAction, &Exchange)> {
        self.actions.iter().enumerate().flat_map(|(action_index, attack)| {
            attack.exchanges.iter().enumerate().map(move |(exchange_index, exchange)| {
                (ExchangeIndex { action: action_index, exchange: exchange_index }, attack, exchange)
            })
        })
    }

    /// The exchanges whose attack has been made, and whose defence has not.
    pub fn live_exchanges(
        &self,
    ) -> impl Iterator<Item = (ExchangeIndex, &DeclaredAction, &Exchange)> {
        self.exchanges()
            .filter(|(_, attack, exchange)| attack.stage == Stage::Done && exchange.is_open())
    }

    pub fn exchange(&self, index: ExchangeIndex) -> &Exchange {
        &self.actions[index.action].exchanges[index.exchange]
    }

    pub fn exchange_mut(&mut self, index: ExchangeIndex) -> &mut Exchange {
        &mut self.actions[index.action].exchanges[index.exchange]
    }
}
