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

impl Encounter {
    /// A fight with so many of each of these, on one team and with no map.
    pub fn against(
        name: Name,
        game_id: GameId,
        foes: Vec<(Sheet, usize)>,
        are_objects: bool,
    ) -> Result<Self> {
        let (mut teams, mut npcs) = (Cast::default(), Vec::new());
        let team = teams.team(&Name::fixed(Entrant::OPPONENTS))?;
        for (sheet, count) in foes {
            for number in 1..=count {
                let name = if count > 1 { sheet.name.numbered(number) } else { sheet.name.clone() };
                npcs.push((Sheet { name, ..sheet.clone() }, team, None));
            }
        }
        let objects =
            (0..).map(ActorId::nth).take(if are_objects { npcs.len() } else { 0 }).collect();
        let (unseen, map, goal) = Default::default();
        Ok(Self { name, game_id, mode_id: ModeId::Combat, teams, npcs, objects, unseen, map, goal })
    }
}
