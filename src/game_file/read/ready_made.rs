//! Reading `[characters]` and `[encounters]`. Whether each sheet can be made is checked later.

use super::MOST_FAULTS;
use super::key::{Key, Table};
use super::names::{NamedKey, TakenNames};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::Ruleset;
use crate::rules::model::character::MOST_ACTORS;
use crate::rules::model::spec::{ReadyMade, ReadyMadeCharacter, ReadyMadeEncounter, ReadyMadeNpc};
use crate::text::{Name, Typed};

/// Each is a button on one message.
const MOST_CHARACTERS: usize = 20;
const SHEET_KEYS: &[&str] = &["stats", "weapons", "abilities"];

pub fn ready_made(top: &Table, ruleset: &Ruleset) -> ReadyMade {
    let mut ready_made = ReadyMade::default();
    let characters = top.get("characters").map(|key| key.keys_up_to(MOST_CHARACTERS));
    for (name, key) in named(characters.unwrap_or_default()) {
        let table = key.table(&[SHEET_KEYS, &["about"]].concat());
        ready_made.characters.push(character(name, key, &table));
    }
    for (name, key) in named(top.keys_of("encounters")) {
        if key.count_faults() > MOST_FAULTS {
            key.fault(FileProblem::TooManyFaults);
            break;
        }
        ready_made.encounters.push(encounter(name, key, ruleset));
    }
    ready_made
}

fn named(keys: Vec<Key<'_>>) -> Vec<(Name, Key<'_>)> {
    let with_its_name =
        |NamedKey { name, key }| Some((Name::new(&name.as_str().into()).ok()?, key));
    TakenNames::default().take(keys).into_iter().filter_map(with_its_name).collect()
}

fn character(name: Name, key: Key, table: &Table) -> ReadyMadeCharacter {
    ReadyMadeCharacter {
        name,
        line: key.line(),
        about: table.get("about").and_then(Key::prose),
        stats: table.get("stats").and_then(Key::prose).unwrap_or_default(),
        weapons: items(table.keys_of("weapons")),
        abilities: items(table.keys_of("abilities")),
    }
}

fn items(keys: Vec<Key>) -> Vec<(Name, Typed)> {
    named(keys).into_iter().filter_map(|(name, key)| Some((name, key.prose()?))).collect()
}

fn encounter(name: Name, key: Key, ruleset: &Ruleset) -> ReadyMadeEncounter {
    let keys = key.table(&["npcs"]).need("npcs").map(Key::keys).unwrap_or_default();
    let npcs: Vec<_> = named(keys).into_iter().map(|(name, key)| npc(name, key, ruleset)).collect();
    if npcs.iter().map(|npc| npc.count).sum::<usize>() > MOST_ACTORS {
        key.fault(FileProblem::TooManyNpcs { encounter: quoted(key.written), most: MOST_ACTORS });
    }
    ReadyMadeEncounter { name, npcs }
}

/// It is a table, or else how many there are of the entry of its name.
fn npc(name: Name, key: Key, ruleset: &Ruleset) -> ReadyMadeNpc {
    if key.is_a_table() {
        let table = key.table(&[SHEET_KEYS, &["count", "object"]].concat());
        return ReadyMadeNpc {
            character: character(name, key, &table),
            count: table.get("count").map_or(1, count),
            is_an_object: table.flag("object"),
        };
    }

    if ruleset.catalogue.find(key.written).is_none_or(|feature| feature.is_an_effect()) {
        let entries = ruleset.catalogue.entries().map(|entry| entry.name.as_str());
        key.fault(FileProblem::unknown(NameKind::AnEntry, key.written, entries));
    }
    let character = ReadyMadeCharacter { name, line: key.line(), ..ReadyMadeCharacter::default() };
    ReadyMadeNpc { character, count: count(key), is_an_object: false }
}

fn count(key: Key) -> usize {
    key.number(1..=MOST_ACTORS as i32).map_or(1, |count| count as usize)
}
