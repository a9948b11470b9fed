//! TOML and JSON, which share one shape: a version, and a list of characters.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cell::{Cell, Column, Part, Row, spell_avatar, spell_stat};
use super::effect;
use super::{
    Format, LONGEST_HEADING, MOST_CHARACTERS, MOST_LISTED, MOST_TABLES, MOST_TOKENS, RosterError,
    syntax,
};
use crate::document::{Content, Node, PartSize, Property};
use crate::report::plain;
use crate::rules::game::Game;
use crate::rules::model::{Sheet, Term};
use crate::text::{Escaped, Typed, excerpt, fold};

const VERSION: u32 = 1;
/// The list, a character, their abilities and one of those, in the file's own table.
const DEEPEST: usize = 5;

/// The TOML parser builds its whole tree before any of it can be refused.
fn is_too_intricate(text: &str) -> bool {
    use toml_parser::lexer::TokenKind::{Dot, LeftCurlyBracket, LeftSquareBracket};
    let tokens = || toml_parser::Source::new(text).lex();
    let mut tables =
        tokens().filter(|it| matches!(it.kind(), Dot | LeftCurlyBracket | LeftSquareBracket));
    tables.nth(MOST_TABLES).is_some() || tokens().nth(MOST_TOKENS).is_some()
}

fn check_size(size: PartSize) -> Result<(), String> {
    match size {
        PartSize::Depth(depth) if depth > DEEPEST => {
            Err(format!("a roster is nested at most {DEEPEST} deep"))
        }
        PartSize::ListLength(length) if length > MOST_CHARACTERS => {
            Err(format!("a roster lists at most {MOST_CHARACTERS} characters"))
        }
        PartSize::Key(key) if key.chars().count() > LONGEST_HEADING && !key.starts_with('#') => {
            Err(format!("a key has at most {LONGEST_HEADING} characters"))
        }
        _ => Ok(()),
    }
}

fn entries(properties: Box<[Property]>) -> Vec<(String, Content)> {
    properties.into_iter().map(|Property { key, node }| (key, node.content)).collect()
}

pub fn read(format: Format, text: &str) -> Result<Vec<Row>, RosterError> {
    let top = match format {
        Format::Json => Node::from_json_within(text, check_size).map_err(syntax)?,
        _ if is_too_intricate(text) => return Err(RosterError::TooIntricate),
        _ => {
            let mut top = Node::from_toml_within(text, check_size)
                .map_err(|error| syntax(format!("{} at line {}", error.message, error.line)))?;
            top.sort_keys();
            top
        }
    };
    let (mut characters, mut unknown) = (Vec::new(), Vec::new());
    let parts = match top.content {
        Content::Table(parts) => entries(parts),
        list => vec![("characters".to_owned(), list)],
    };
    for (key, node) in parts {
        match (fold(&key).as_str(), node) {
            ("characters" | "character", Content::List(list)) => characters.extend(list),
            ("version", Content::Integer(version)) if version == i64::from(VERSION) => {}
            ("version", Content::Float(version)) if version == f64::from(VERSION) => {}
            ("version", _) => {
                return Err(syntax(format!("`version` must be the number {VERSION}")));
            }
            _ => unknown.push(key),
        }
    }
    if let Some(key) = unknown.first().filter(|_| characters.is_empty()) {
        return Err(syntax(format!(
            "a roster holds `version` and a list of `characters`, and “{key}” is neither"
        )));
    }
    let row = |(node, number): (Node, usize)| {
        let mut row = Row { place: format!("Character {number}"), cells: Vec::new() };
        let shape = flatten(node, &mut row.cells).map_err(|key| {
            format!(
                "{}, {key}: that does not have the form that `/help topic:Rosters` shows.",
                row.place
            )
        });
        shape.map(|()| row).map_err(|fault| RosterError::Faults(vec![fault]))
    };
    let mut rows: Vec<Row> = characters
        .into_iter()
        .zip(1..)
        .take(MOST_CHARACTERS + 1)
        .map(row)
        .collect::<Result<_, _>>()?;
    rows.iter_mut()
        .take(1)
        .for_each(|it| it.cells.extend(unknown.iter().take(MOST_LISTED).map(|key| skipped(key))));
    Ok(rows)
}

fn skipped(key: &str) -> Cell {
    Cell {
        column: Column::Skipped,
        place: format!("“{}”", Escaped(&excerpt(key, 40))).into(),
        text: key.into(),
    }
}

/// Fails with the key whose value has the wrong shape.
fn flatten(character: Node, cells: &mut Vec<Cell>) -> Result<(), String> {
    let Content::Table(parts) = character.content else { return Err("as a whole".to_owned()) };
    let mut put = |column, key: &str, node| {
        let place = format!("“{}”", Escaped(&excerpt(key, 40)));
        let text = match node {
            Content::Null => String::new(),
            Content::Flag(flag) => flag.to_string(),
            Content::Integer(number) => number.to_string(),
            Content::Float(number) => number.to_string(),
            Content::Text(text) => text,
            Content::List(_) | Content::Table(_) | Content::Other => return Err(place),
        };
        cells.extend((!fold(&text).is_empty()).then(|| Cell {
            column,
            place: place.into(),
            text: text.into(),
        }));
        Ok(())
    };
    // Past any number that a key such as `weapon 1` would give.
    let mut number = 1000;
    for (key, node) in entries(parts) {
        let is_ours = !matches!(Column::of(&key), Column::Stat(..) | Column::Skipped)
            || ["weapons", "abilities", "saved_rolls"].contains(&fold(&key).as_str());
        let inner = match node {
            Content::List(effects) if fold(&key) == "lasting_effects" => {
                for (effect, number) in effects.into_iter().zip(1..) {
                    put(Column::Effect(number), &format!("{key} {number}"), effect.content)?;
                }
                continue;
            }
            Content::Table(inner) if is_ours => entries(inner),
            Content::List(_) | Content::Table(_) | Content::Other if !is_ours => {
                put(Column::Skipped, &key, Content::Text(key.clone())).map(|()| Vec::new())?
            }
            node => {
                put(Column::of(&key), &key, node)?;
                continue;
            }
        };
        for (name, node) in inner {
            number += 1;
            let item = match fold(&key).as_str() {
                "weapons" => Column::Weapon,
                "abilities" => Column::Ability,
                "saved_rolls" => Column::Roll,
                "stats" | "statistics" => {
                    put(Column::Stat(0, name.replace('_', " ").into()), &name, node)?;
                    continue;
                }
                "unhealed" => {
                    put(Column::Unhealed(name.as_str().into()), &name, node)?;
                    continue;
                }
                _ => return Err(format!("“{}”", Escaped(&excerpt(&key, 40)))),
            };
            put(item(number, Part::Name), &name, Content::Text(name.clone()))?;
            let details = if let Content::Table(details) = node {
                entries(details)
            } else {
                vec![("text".to_owned(), node)]
            };
            for (detail, node) in details {
                match fold(&detail).as_str() {
                    "text" | "stats" | "dice" => put(item(number, Part::Text), &name, node)?,
                    "speed" => put(item(number, Part::Speed), &name, node)?,
                    _ => put(Column::Skipped, &detail, Content::Text(detail.clone()))?,
                }
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Roster<'a> {
    version: u32,
    characters: Vec<Character<'a>>,
}

#[derive(Serialize)]
struct Character<'a> {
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
    abilities: BTreeMap<&'a Term, Ability<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    saved_rolls: &'a BTreeMap<Term, Typed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lasting_effects: Vec<String>,
}

#[derive(Serialize)]
struct Ability<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<&'a str>,
}

fn character<'a>(&(game, sheet): &(&dyn Game, &'a Sheet)) -> Character<'a> {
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
    let mut character = Character {
        name: name.as_str(),
        system: system.0.as_str(),
        npc: *npc,
        avatar: avatar.as_ref().map(spell_avatar),
        stats: stats.0.iter().map(|(name, value)| (spell_stat(game, name), *value)).collect(),
        unhealed: harm,
        weapons: BTreeMap::new(),
        abilities: BTreeMap::new(),
        saved_rolls: &rolls.0,
        lasting_effects: effects.iter().map(effect::write).collect(),
    };
    for (name, weapon) in weapons {
        character.weapons.insert(name, plain(&game.describe_weapon(weapon)));
    }
    for (name, ability) in abilities {
        let speed = ability.speed.as_ref().map(|speed| speed.as_str());
        character.abilities.insert(name, Ability { text: ability.text.as_str(), speed });
    }
    character
}

pub fn write(format: Format, sheets: &[(&dyn Game, &Sheet)]) -> Result<Vec<u8>, RosterError> {
    let roster = Roster { version: VERSION, characters: sheets.iter().map(character).collect() };
    match format {
        Format::Json => serde_json::to_vec_pretty(&roster).map_err(syntax),
        _ => toml::to_string(&roster).map(String::into_bytes).map_err(syntax),
    }
}
