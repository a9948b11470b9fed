//! Who acts when.
//!
//! Rounds are counted from 1. Round 0 is the Surprise Round, which has an order of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Conflict;
use crate::rules::model::character::{ActorId, Cast, Impact, TeamId, Until};
use crate::rules::model::fact::{Phrase, Value};
use crate::text::Name;

/// The order that a game gives as a conflict begins.
#[derive(Clone, Debug, Default)]
pub struct TurnOrder {
    /// What befalls anyone at the start, such as being surprised.
    pub impacts: Vec<Impact>,
    /// The order of the Surprise Round, if there is one.
    pub surprise: Vec<Slot>,
    /// The order of every other round.
    pub rounds: Vec<Slot>,
    /// What each character rolled for their place, if they did.
    pub totals: BTreeMap<ActorId, i64>,
}

/// A place in the turn order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    Team(TeamId),
    Actor(ActorId),
}

/// A point in a conflict: the start of one place's turn in one round. Later ones are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub round: u32,
    /// An index into that round's order.
    pub slot: usize,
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

    /// Whether this is a character's place, or their team's.
    pub fn holds(self, actor: ActorId, cast: &Cast) -> bool {
        self == Self::Actor(actor) || self == Self::Team(cast[actor].team)
    }
}

impl Conflict {
    pub fn order_of(&self, round: u32) -> &[Slot] {
        if round == 0 { &self.surprise } else { &self.order }
    }

    /// The place at `first`, and so many further places after it.
    pub fn slots_at(&self, first: Moment, further: usize) -> &[Slot] {
        self.order_of(first.round).get(first.slot..=first.slot + further).unwrap_or_default()
    }

    /// The places in the order whose turn this is.
    pub fn slots(&self) -> &[Slot] {
        self.slots_at(self.turn.moment, self.turn.further_slots)
    }

    /// Whether this is a character's turn.
    pub fn is_up(&self, id: ActorId) -> bool {
        self.slots().iter().any(|slot| slot.holds(id, &self.cast))
    }

    /// Whose turn the players are told that it is.
    pub fn who_is_up(&self) -> Value {
        if self.only_lurkers_are_up() {
            return Phrase::TheGm.into();
        }
        let known = self.slots().iter().filter(|&&slot| !self.cast.has_only_lurkers(slot));
        Value::list(known.map(|slot| slot.name(&self.cast)))
    }

    pub fn only_lurkers_are_up(&self) -> bool {
        !self.slots().is_empty()
            && self.slots().iter().all(|&slot| self.cast.has_only_lurkers(slot))
    }

    /// The end of an effect that lasts so many rounds from now.
    pub fn until_rounds_from_now(&self, rounds: u32) -> Until {
        self.rounds_from(self.turn.moment.slot, rounds)
    }

    /// The same, for an effect that lands only as this turn ends.
    pub fn until_rounds_from_end_of_turn(&self, rounds: u32) -> Until {
        let next_slot = self.turn.moment.slot + self.turn.further_slots + 1;
        self.rounds_from(next_slot, rounds)
    }

    fn rounds_from(&self, slot: usize, rounds: u32) -> Until {
        if !self.has_turns() {
            return Until::Removed;
        }
        // The Surprise Round's places never come again, so it counts as the start of round 1.
        let start = match self.round() {
            0 => Moment { round: 1, slot: 0 },
            round => Moment { round, slot },
        };
        Until::Moment(Moment { round: start.round.saturating_add(rounds), ..start })
    }
}
