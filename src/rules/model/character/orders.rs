//! Standing orders: what a character does without being asked. They are no part of the game's
//! state, so an undo leaves them alone.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::*;
use crate::text::Typed;

/// Of defences, and of fallbacks, for one character.
const MOST_ORDERS: usize = 10;

/// What one table's absent people have left behind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OrderBook(Vec<(Holder, Orders)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    /// Every character whom the GM plays, after any orders of their own.
    Npcs,
    #[serde(untagged)]
    Character(Identity),
}

#[apply(stored!)]
#[derive(Default)]
pub struct Orders {
    pub autoroll: Option<bool>,
    pub orders: Vec<StandingOrder>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingOrder {
    /// The kind of conflict that it was given in, and holds for.
    pub kind: ModeId,
    pub duty: Duty,
    pub input: ActionInput,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    Defence,
    DefenceAtTheDeadline,
    Fallback,
}

impl Holder {
    pub fn of(actor: &Actor) -> Self {
        Self::Character(actor.sheet.id)
    }
}

impl OrderBook {
    pub const EMPTY: &Self = &Self(Vec::new());

    pub fn get(&self, holder: &Holder) -> Option<&Orders> {
        self.0.iter().find(|(whose, _)| whose == holder).map(|(_, orders)| orders)
    }

    pub fn set(&mut self, holder: Holder, orders: Orders) {
        self.0.retain(|(whose, _)| *whose != holder);
        self.0.push((holder, orders));
    }

    /// A new conflict has new characters.
    pub fn keep_the_gms(&mut self) {
        self.retain(|holder| *holder == Holder::Npcs);
        self.0.iter_mut().for_each(|(_, orders)| *orders = orders.lasting());
    }

    pub fn layers<'a>(&'a self, actor: &Actor) -> impl Iterator<Item = &'a Orders> + use<'a> {
        self.get(&Holder::of(actor))
            .into_iter()
            .chain(self.get(&Holder::Npcs).filter(|_| actor.seat() == Seat::Gm))
    }

    pub fn autorolls(&self, actor: &Actor) -> bool {
        self.layers(actor).find_map(|orders| orders.autoroll).unwrap_or(false)
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut StandingOrder> {
        self.0.iter_mut().flat_map(|(_, it)| &mut it.orders)
    }

    pub fn holders_mut(&mut self) -> impl Iterator<Item = &mut Holder> {
        self.0.iter_mut().map(|(holder, _)| holder)
    }

    pub fn retain(&mut self, keep: impl Fn(&Holder) -> bool) {
        self.0.retain(|(holder, _)| keep(holder));
    }
}

impl Orders {
    /// It takes the place of one with the same conditions. Those with more conditions come first.
    pub fn add(&mut self, order: StandingOrder) -> Result {
        let is_alike = |other: &StandingOrder| {
            (other.kind, other.is_a_defence()) == (order.kind, order.is_a_defence())
        };
        // One that names a target lasts for one conflict, so it stands before a lasting one.
        let is_outdone = |other: &StandingOrder| {
            other.requirements == order.requirements
                && (other.has_a_target() || !order.has_a_target())
        };
        self.orders.retain(|other| !(is_alike(other) && is_outdone(other)));
        if self.orders.iter().filter(|other| is_alike(other)).count() >= MOST_ORDERS {
            return Err(Refusal::TooManyOrders(MOST_ORDERS));
        }
        self.orders.push(order);
        self.orders.sort_by_key(|order| {
            (!order.is_a_defence(), Reverse(order.requirements.len()), !order.has_a_target())
        });
        Ok(())
    }

    /// What still makes sense in another conflict.
    pub fn lasting(&self) -> Self {
        let orders = self.orders.iter().filter(|order| !order.has_a_target());
        Self { autoroll: self.autoroll, orders: orders.cloned().collect() }
    }
}

impl StandingOrder {
    fn has_a_target(&self) -> bool {
        !self.input.targets.is_empty()
    }

    pub fn is_a_defence(&self) -> bool {
        self.duty != Duty::Fallback
    }

    /// The things that `with` lists, which are taken in turn.
    pub fn means(&self) -> Vec<Typed> {
        self.input.with.iter().flat_map(|it| Typed::parts(it.as_str(), &[',', ';'])).collect()
    }
}
