//! Writes sheets as a TOML or JSON roster. The fields of the types here are the file's keys.

use std::collections::BTreeMap;

use serde::Serialize;

use super::VERSION;
use crate::files::spelling::{spell_avatar, spell_stat};
use crate::files::{RosterError, SheetToExport, effect};
use crate::report::plain;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::Term;
use crate::text::Typed;

pub fn write_json(exports: &[SheetToExport]) -> Result<Vec<u8>, RosterError> {
    serde_json::to_vec_pretty(&ExportedRoster::of(exports)).map_err(RosterError::syntax)
}

pub fn write_toml(exports: &[SheetToExport]) -> Result<Vec<u8>, RosterError> {
    let text = toml::to_string(&ExportedRoster::of(exports)).map_err(RosterError::syntax)?;
    Ok(text.into_bytes())
}

#[derive(Serialize)]
struct ExportedRoster<'a> {
    version: u32,
    characters: Vec<ExportedCharacter<'a>>,
}

#[derive(Serialize)]
struct ExportedCharacter<'a> {
    name: &'a str,
    system: &'a str,
    npc: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    avatar: Option<String>,
    stats: BTreeMap<String, i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    unhealed: &'a BTreeMap<Term, i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    weapons: BTreeMap<&'a Term, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    abilities: BTreeMap<&'a Term, ExportedAbility<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    saved_rolls: &'a BTreeMap<Term, Typed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lasting_effects: Vec<String>,
}

#[derive(Serialize)]
struct ExportedAbility<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<&'a str>,
}

impl<'a> ExportedRoster<'a> {
    fn of(exports: &[SheetToExport<'a>]) -> Self {
        let characters = exports.iter().copied().map(ExportedCharacter::of).collect();
        Self { version: VERSION, characters }
    }
}

impl<'a> ExportedCharacter<'a> {
    fn of(SheetToExport { game, sheet }: SheetToExport<'a>) -> Self {
        // Every field is named, so that a new one cannot be forgotten. A sheet's id and its owner
        // are those of whoever imports it.
        let Sheet {
            id: _,
            owner: _,
            name,
            system,
            npc,
            avatar,
            stats,
            weapons,
            abilities,
            rolls,
            harm,
            effects,
        } = sheet;

        let mut exported_weapons = BTreeMap::new();
        for (name, weapon) in weapons {
            exported_weapons.insert(name, plain(&game.describe_weapon(weapon)));
        }
        let mut exported_abilities = BTreeMap::new();
        for (name, ability) in abilities {
            let speed = ability.speed.as_ref().map(|speed| speed.as_str());
            exported_abilities.insert(name, ExportedAbility { text: ability.text.as_str(), speed });
        }

        Self {
            name: name.as_str(),
            system: system.0.as_str(),
            npc: *npc,
            avatar: avatar.as_ref().map(spell_avatar),
            stats: stats.0.iter().map(|(name, value)| (spell_stat(game, name), *value)).collect(),
            unhealed: harm,
            weapons: exported_weapons,
            abilities: exported_abilities,
            saved_rolls: &rolls.0,
            lasting_effects: effects.iter().map(effect::write).collect(),
        }
    }
}
