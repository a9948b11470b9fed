//! The ready-made characters and encounters of bundled games that have none in a file of their own.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::rules::model::spec::{
    GameId, ReadyMade, ReadyMadeCharacter, ReadyMadeEncounter, ReadyMadeNpc,
};
use crate::text::{Name, Typed};

static STARTER_SETS: LazyLock<Vec<(GameId, ReadyMade)>> = LazyLock::new(|| {
    let file: StarterFile = toml::from_str(include_str!("starter_sets.toml")).unwrap_or_default();
    file.game.into_iter().map(|set| (set.system.clone(), set.into())).collect()
});

pub fn starter_set(game: &GameId) -> Option<&'static ReadyMade> {
    let (_game, set) = STARTER_SETS.iter().find(|(other, _set)| other == game)?;
    Some(set)
}

#[derive(Default, Deserialize)]
struct StarterFile {
    game: Vec<StarterSet>,
}

#[derive(Deserialize)]
struct StarterSet {
    system: GameId,
    encounter: Name,
    #[serde(default)]
    are_objects: bool,
    npcs: Vec<StarterCharacter>,
    characters: Vec<StarterCharacter>,
}

#[derive(Deserialize)]
struct StarterCharacter {
    name: Name,
    about: Option<Typed>,
    /// How many there are of an NPC.
    count: Option<usize>,
    stats: Typed,
    weapon: Option<StarterWeapon>,
}

#[derive(Deserialize)]
struct StarterWeapon {
    name: Name,
    stats: Typed,
}

impl From<StarterSet> for ReadyMade {
    fn from(set: StarterSet) -> Self {
        let mut npcs = Vec::new();
        for npc in set.npcs {
            let count = npc.count.unwrap_or(1);
            npcs.push(ReadyMadeNpc { character: npc.into(), count, is_an_object: set.are_objects });
        }
        Self {
            characters: set.characters.into_iter().map(Into::into).collect(),
            encounters: vec![ReadyMadeEncounter { name: set.encounter, npcs }],
        }
    }
}

impl From<StarterCharacter> for ReadyMadeCharacter {
    fn from(StarterCharacter { name, about, stats, weapon, .. }: StarterCharacter) -> Self {
        let weapons = weapon.into_iter().map(|weapon| (weapon.name, weapon.stats)).collect();
        Self { name, about, stats, weapons, ..Self::default() }
    }
}
