//! A conflict's NPCs, teams, map and goal, kept to start from again.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::Name;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Encounter {
    pub name: Name,
    pub game_id: GameId,
    pub mode_id: ModeId,
    /// Every team, with its alliances, and nobody in it.
    pub teams: Cast,
    /// In the order of their ids in a conflict that starts from this.
    pub npcs: Vec<(Sheet, TeamId, Option<Place>)>,
    /// Which of them are objects, and which start unseen.
    #[serde(default)]
    pub objects: Vec<ActorId>,
    #[serde(default)]
    pub unseen: Vec<ActorId>,
    pub map: Option<Map>,
    pub goal: Goal,
}
