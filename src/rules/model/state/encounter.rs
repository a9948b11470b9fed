//! A conflict's NPCs, teams, map and goal, kept to start from again.

use serde::{Deserialize, Serialize};

use crate::rules::model::{Cast, GameId, Goal, Map, ModeId, Place, Ruleset, Sheet, TeamId};
use crate::text::Name;

#[derive(Debug, Serialize, Deserialize)]
pub struct Encounter {
    pub name: Name,
    pub rules: Ruleset,
    /// Every team, with its alliances, and nobody in it.
    pub teams: Cast,
    /// In the order of their ids in a conflict that starts from this.
    pub npcs: Vec<(Sheet, TeamId, Option<Place>)>,
    pub map: Option<Map>,
    pub goal: Goal,
}

impl Encounter {
    pub fn game(&self) -> (GameId, ModeId) {
        (self.rules.system, self.rules.kind())
    }

    pub fn has_a_map(&self) -> bool {
        self.map.is_some()
    }
}
