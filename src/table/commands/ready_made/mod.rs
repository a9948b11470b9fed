//! Characters and encounters that come with the bot, so that a first fight needs no typing.

mod newcomers;

use std::sync::LazyLock;

use serde::Deserialize;

pub use self::newcomers::{Newcomer, join_as_new, offer_characters};
use crate::rules::game::{Games, set_weapon};
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::GameId;
use crate::rules::model::state::Encounter;
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::{Name, Typed};

/// In an example that is made from a game's defaults.
const MOST_EXAMPLE_STATS: usize = 12;

static STARTER_SETS: LazyLock<Vec<StarterSet>> = LazyLock::new(|| {
    let file: StarterFile = toml::from_str(include_str!("starter_sets.toml")).unwrap_or_default();
    file.game
});

#[derive(Default, Deserialize)]
struct StarterFile {
    game: Vec<StarterSet>,
}

/// One game's ready-made encounter, and the characters that players may choose from.
#[derive(Deserialize)]
pub struct StarterSet {
    system: GameId,
    pub encounter: Name,
    /// The NPCs are obstacles, which take no turn.
    #[serde(default)]
    are_objects: bool,
    npcs: Vec<StarterCharacter>,
    characters: Vec<StarterCharacter>,
}

/// A character, as a user would type them.
#[derive(Deserialize)]
struct StarterCharacter {
    name: Name,
    /// A few words for a player who is choosing.
    about: Option<Typed>,
    /// How many there are of an NPC.
    count: Option<usize>,
    stats: Typed,
    weapon: Option<StarterWeapon>,
}

#[derive(Clone, Deserialize)]
struct StarterWeapon {
    name: Name,
    stats: Typed,
}

impl StarterSet {
    pub fn all() -> &'static [Self] {
        &STARTER_SETS
    }

    pub fn of(game: &GameId) -> Option<&'static Self> {
        STARTER_SETS.iter().find(|set| set.system == *game)
    }

    /// With the caller as the owner of its NPCs.
    pub fn make_encounter(&self, table: &OpenTable) -> Result<Encounter> {
        let mut npcs = Vec::new();
        for npc in &self.npcs {
            let sheet = Sheet::blank_npc(table.caller.user, npc.name.clone(), self.system.clone());
            npcs.push((npc.fill_in(sheet, &table.games)?, npc.count.unwrap_or(1)));
        }
        Ok(Encounter::against(self.encounter.clone(), self.system.clone(), npcs, self.are_objects)?)
    }
}

impl StarterCharacter {
    /// A game's first character is the model for those that players make in the form.
    fn model_for(game: &GameId) -> Option<&'static Self> {
        StarterSet::of(game)?.characters.first()
    }

    fn sheet_for_the_caller(&self, table: &OpenTable, game: &GameId) -> Result<Sheet> {
        let sheet = Sheet::blank(table.caller.user, self.name.clone(), game.clone());
        self.fill_in(sheet, &table.games)
    }

    /// Gives a blank sheet this character's statistics and weapon.
    fn fill_in(&self, mut sheet: Sheet, games: &Games) -> Result<Sheet> {
        let game = games.get(&sheet.system)?;
        game.read_stats(&self.stats, &mut sheet.stats)?;
        if let Some(weapon) = &self.weapon {
            set_weapon(game, &mut sheet, &weapon.name, Some(&weapon.stats))?;
        }
        Ok(sheet)
    }
}

/// Statistics that make a sheet in the game that is played here.
pub fn example_stats(table: &OpenTable) -> Result<Typed> {
    let spec = table.rules()?.spec;
    if let Some(model) = StarterCharacter::model_for(&spec.id) {
        return Ok(model.stats.clone());
    }

    let mut defaults = Vec::new();
    for stat in &spec.stats {
        if let Some(value) = stat.default {
            defaults.push(format!("{} {value}", stat.name.as_str()));
        }
    }
    defaults.truncate(MOST_EXAMPLE_STATS);
    Ok(defaults.join(", ").into())
}
