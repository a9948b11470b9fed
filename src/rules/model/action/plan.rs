use serde::{Deserialize, Serialize};

use crate::rules::model::{Change, Cue, Impact, Modifier, Place, Term, Value, apply, stored};

/// What a game has worked out that an action will do. It is worked out again when its time comes.
#[apply(stored!)]
#[derive(Default)]
pub struct Plan {
    /// Follows the verb: `to C4 (6 m of 10)`.
    pub told: Value,
    /// What happens to the actor before any roll.
    pub sure: Vec<Change>,
    /// What happens to the actor on each outcome, best first.
    pub branches: Vec<Branch>,
    /// What it gives its targets, if it works.
    pub bestows: Vec<Change>,
    pub cues: Vec<Cue>,
    /// What it gives its actor or their team, if it works.
    pub also: Vec<Impact>,
    /// It has a condition or a cost that only the GM can judge.
    pub needs_a_ruling: bool,
    /// What its roll gets from things that may no longer hold once it has begun.
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub outcome: Term,
    pub changes: Vec<Change>,
    pub told: Value,
}

impl Plan {
    /// Where it is sure to leave its actor, if it moves them on a map.
    pub fn destination(&self) -> Option<Place> {
        self.sure.iter().find_map(|it| if let Change::Place(at) = it { *at } else { None })
    }
}
