//! A conflict's NPCs, teams, map and goal, kept to start from again.

use serde::{Deserialize, Serialize};

use super::{Entrant, Goal};
use crate::rules::model::character::{ActorId, Cast, Sheet, TeamId};
use crate::rules::model::fact::Result;
use crate::rules::model::map::{Map, Place};
use crate::rules::model::spec::{GameId, ModeId};
use crate::text::Name;

/// The GM's side of a conflict, prepared ahead of time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Encounter {
    pub name: Name,
    pub game_id: GameId,
    pub mode_id: ModeId,
    /// Every team, with its alliances, and nobody in it.
    pub teams: Cast,
    /// Each with their team, and their place on the map. They are in the order of their ids in a
    /// conflict that starts from this.
    pub npcs: Vec<(Sheet, TeamId, Option<Place>)>,
    /// Which of the NPCs are objects.
    #[serde(default)]
    pub objects: Vec<ActorId>,
    /// Which of the NPCs start hidden from the players.
    #[serde(default)]
    pub unseen: Vec<ActorId>,
    pub map: Option<Map>,
    pub goal: Goal,
}

/// So many copies of one sheet.
pub struct Foes {
    pub sheet: Sheet,
    pub count: usize,
    pub are_objects: bool,
}

impl Encounter {
    /// A fight with these foes, all on one team and with no map.
    pub fn against(name: Name, game_id: GameId, foes: Vec<Foes>) -> Result<Self> {
        let mut teams = Cast::default();
        let team = teams.find_or_add_team(&Name::fixed(Entrant::OPPONENTS))?;

        let mut npcs = Vec::new();
        let mut objects = Vec::new();
        for Foes { sheet, count, are_objects } in foes {
            for number in 1..=count {
                if are_objects {
                    objects.push(ActorId::nth(npcs.len()));
                }
                let name = if count > 1 { sheet.name.numbered(number) } else { sheet.name.clone() };
                npcs.push((Sheet { name, ..sheet.clone() }, team, None));
            }
        }

        Ok(Self {
            name,
            game_id,
            mode_id: ModeId::Combat,
            teams,
            npcs,
            objects,
            unseen: Vec::new(),
            map: None,
            goal: Goal::default(),
        })
    }
}
