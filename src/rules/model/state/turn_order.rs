use serde::{Deserialize, Serialize};

use crate::rules::model::{ActorId, Cast, Impact, TeamId};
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
