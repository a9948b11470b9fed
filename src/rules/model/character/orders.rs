//! Standing orders: what a character does without their player being asked.
//!
//! They are part of a table's record and not of its game's state, so an undo leaves them alone.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Actor;
use crate::ids::Identity;
use crate::rules::model::action::ActionInput;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Seat;
use crate::rules::model::{apply, stored};
use crate::text::Typed;

/// Of defences, and of fallbacks, for one character in one kind of conflict.
const MOST_ORDERS: usize = 10;

/// All the standing orders at one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OrderBook(Vec<(OrderHolder, Orders)>);

/// Whose orders they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OrderHolder {
    /// Every character whom the GM plays, after any orders of their own.
    Npcs,
    #[serde(untagged)]
    Character(Identity),
}

/// One holder's standing orders.
#[apply(stored!)]
#[derive(Default)]
pub struct Orders {
    /// Whether the bot makes the rolls that they owe. `None` if nobody has said.
    pub autoroll: Option<bool>,
    /// In the order in which they are tried.
    pub orders: Vec<StandingOrder>,
}

/// One instruction, such as "Dodge, if the attack is ranged".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingOrder {
    /// The kind of conflict that it was given in, and holds for.
    pub kind: ModeId,
    pub duty: OrderKind,
    /// The action or the defence, as it was typed.
    pub input: ActionInput,
    /// It is followed only if all of these hold.
    pub requirements: Vec<Requirement>,
}

/// When a standing order is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OrderKind {
    /// As soon as the character is attacked.
    Defence,
    /// Once the player has had their time to answer an attack.
    DefenceAtTheDeadline,
    /// When the bot takes the character's turn for them.
    Fallback,
    /// Whenever the choice that it names is offered after a roll.
    Choice,
}

impl OrderBook {
    pub const EMPTY: &Self = &Self(Vec::new());

    pub fn get(&self, holder: &OrderHolder) -> Option<&Orders> {
        let (_, orders) = self.0.iter().find(|(other, _)| other == holder)?;
        Some(orders)
    }

    pub fn set(&mut self, holder: OrderHolder, orders: Orders) {
        self.retain(|other| *other != holder);
        self.0.push((holder, orders));
    }

    pub fn retain(&mut self, keep: impl Fn(&OrderHolder) -> bool) {
        self.0.retain(|(holder, _)| keep(holder));
    }

    /// Keeps only the lasting orders for all NPCs, since a new conflict has new characters.
    pub fn keep_only_npc_orders(&mut self) {
        self.retain(|holder| *holder == OrderHolder::Npcs);
        for (_, orders) in &mut self.0 {
            *orders = orders.lasting();
        }
    }

    /// The orders that a character follows: first their own, and then any for all NPCs.
    pub fn orders_for<'a>(&'a self, actor: &Actor) -> impl Iterator<Item = &'a Orders> + use<'a> {
        let their_own = self.get(&OrderHolder::of(actor));
        let for_all_npcs =
            if actor.seat() == Seat::Gm { self.get(&OrderHolder::Npcs) } else { None };
        their_own.into_iter().chain(for_all_npcs)
    }

    pub fn autorolls(&self, actor: &Actor) -> bool {
        self.orders_for(actor).find_map(|orders| orders.autoroll).unwrap_or(false)
    }

    /// Every order of every holder.
    pub fn orders_mut(&mut self) -> impl Iterator<Item = &mut StandingOrder> {
        self.0.iter_mut().flat_map(|(_, orders)| &mut orders.orders)
    }

    pub fn holders_mut(&mut self) -> impl Iterator<Item = &mut OrderHolder> {
        self.0.iter_mut().map(|(holder, _)| holder)
    }
}

impl OrderHolder {
    pub fn of(actor: &Actor) -> Self {
        Self::Character(actor.sheet.id)
    }
}

impl Orders {
    /// Adds an order, in place of any that it replaces.
    pub fn add(&mut self, new_order: StandingOrder) -> Result {
        self.orders.retain(|order| !new_order.replaces(order));
        let rivals = self.orders.iter().filter(|order| order.has_the_same_use_as(&new_order));
        if rivals.count() >= MOST_ORDERS {
            return Err(Refusal::TooManyOrders(MOST_ORDERS));
        }

        self.orders.push(new_order);
        // Defences come first, then orders with more requirements, then those that name a target.
        self.orders.sort_by_key(|order| {
            Reverse((order.is_a_defence(), order.requirements.len(), order.has_a_target()))
        });
        Ok(())
    }

    /// Those that still make sense in another conflict, since they name no target.
    pub fn lasting(&self) -> Self {
        let orders = self.orders.iter().filter(|order| !order.has_a_target());
        Self { autoroll: self.autoroll, orders: orders.cloned().collect() }
    }
}

impl StandingOrder {
    pub fn is_a_defence(&self) -> bool {
        matches!(self.duty, OrderKind::Defence | OrderKind::DefenceAtTheDeadline)
    }

    /// The things that its `with` lists, which are taken in turn.
    pub fn with_choices(&self) -> Vec<Typed> {
        let Some(list) = &self.input.with else { return Vec::new() };
        Typed::parts(list.as_str(), &[',', ';']).collect()
    }

    fn has_a_target(&self) -> bool {
        !self.input.targets.is_empty()
    }

    /// Whether both are defences, both fallbacks or both choices, in one kind of conflict.
    fn has_the_same_use_as(&self, other: &Self) -> bool {
        let are_alike = self.duty == other.duty || (self.is_a_defence() && other.is_a_defence());
        self.kind == other.kind && are_alike
    }

    fn replaces(&self, older: &Self) -> bool {
        // An order that names a target ends with its conflict, so the lasting one must stay.
        let is_outlasted = self.has_a_target() && !older.has_a_target();
        if self.duty == OrderKind::Choice {
            return self.has_the_same_use_as(older) && self.input.action == older.input.action;
        }
        self.has_the_same_use_as(older) && self.requirements == older.requirements && !is_outlasted
    }
}
