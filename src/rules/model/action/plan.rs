//! What an action will do.
//!
//! A game works this out twice. First, as the action is declared, against a copy of the conflict in
//! which the character's earlier actions have gone well. Then again when its time comes, against
//! the conflict as it really is.

use serde::{Deserialize, Serialize};

use super::Cue;
use crate::rules::model::character::{Change, Impact};
use crate::rules::model::fact::Value;
use crate::rules::model::map::Place;
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};

/// What a game has worked out that an action will do.
#[apply(stored!)]
#[derive(Default)]
pub struct Plan {
    /// What the table is told after the verb: `to C4 (6 m of 10)`.
    pub told: Value,
    /// What happens to the actor before any roll.
    #[serde(rename = "sure")]
    pub before_the_roll: Vec<Change>,
    /// What happens to the actor on each outcome, best first.
    pub branches: Vec<Branch>,
    /// What it gives its targets, if it works.
    #[serde(rename = "bestows")]
    pub for_targets: Vec<Change>,
    /// What others' held actions can see in it, and be set off by.
    pub cues: Vec<Cue>,
    /// What it gives its actor or their team, if it works.
    #[serde(rename = "also")]
    pub for_own_side: Vec<Impact>,
    /// It has a requirement or a cost that only the GM can judge.
    pub needs_a_ruling: bool,
    /// What its roll gets from things that may no longer hold once it has begun.
    pub modifiers: Vec<Modifier>,
    /// Each of its helpers makes its roll too.
    pub helpers_roll: bool,
    /// `told` leaves out what happens before the roll, which is therefore told with its results.
    pub tells_all_its_changes: bool,
    /// Nobody does it: it happens to its actor.
    pub is_a_trigger: bool,
}

/// What happens to an action's own actor on one outcome of its roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub outcome: Term,
    pub changes: Vec<Change>,
    /// What the table is told of it.
    pub told: Value,
}

impl Plan {
    /// All that it gives anyone, if it works.
    pub fn gifts_mut(&mut self) -> impl Iterator<Item = &mut Change> {
        let for_own_side = self.for_own_side.iter_mut().map(|Impact(_, change)| change);
        self.for_targets.iter_mut().chain(for_own_side)
    }

    /// Where it is sure to leave its actor, if it moves them on a map.
    pub fn destination(&self) -> Option<Place> {
        self.before_the_roll.iter().find_map(|change| match change {
            Change::Place(place) => *place,
            _ => None,
        })
    }
}
