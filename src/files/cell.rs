//! What a file says about one character, whatever its format.

use std::sync::Arc;

use super::effect;
use crate::ids::PortraitId;
use crate::report::plain;
use crate::rules::game::Game;
use crate::rules::model::{Avatar, Sheet, Stats, Term};
use crate::text::{Typed, fold};

#[derive(Clone, Debug)]
pub struct Row {
    /// `Row 3`, or `Character 3`.
    pub(super) place: String,
    /// None is blank.
    pub(super) cells: Vec<Cell>,
}

impl Row {
    /// Without the cells that only say that there is nothing to say. A weapon or an ability goes only whole.
    pub(super) fn without_placeholders(&self) -> Self {
        let is_blank = |it: &Cell| {
            ["n/a", "n.a.", "na", "-", "--", "---", "#n/a"]
                .contains(&fold(it.text.as_str()).as_str())
        };
        let item = |it: &Cell| match it.column {
            Column::Weapon(number, _) => Some(Column::Weapon(number, Part::Name)),
            Column::Ability(number, _) => Some(Column::Ability(number, Part::Name)),
            Column::Roll(number, _) => Some(Column::Roll(number, Part::Name)),
            _ => None,
        };
        let is_none = |it: &Cell| is_blank(it) || fold(it.text.as_str()) == "none";
        let stays = |cell: &&Cell| match (&cell.column, item(cell)) {
            (Column::Name, _) => true,
            (Column::Weapon(_, Part::Text) | Column::Ability(_, Part::Speed), _) | (_, None) => {
                !is_blank(cell)
            }
            (_, of) => self.cells.iter().any(|it| item(it) == of && !is_none(it)),
        };
        Self {
            place: self.place.clone(),
            cells: self.cells.iter().filter(stays).cloned().collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub column: Column,
    /// Markdown for where it is in its row.
    pub place: Arc<str>,
    pub text: Typed,
}

/// In the order in which they are written. Those with a number count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    Name,
    System,
    Npc,
    Avatar,
    /// Several, typed as for `/character create`.
    Stats,
    /// With its place among the game's statistics, for writing.
    Stat(usize, Arc<str>),
    Unhealed(Arc<str>),
    Weapon(usize, Part),
    Ability(usize, Part),
    Roll(usize, Part),
    Effect(usize),
    /// The user's own notes.
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Name,
    Text,
    Speed,
}

impl Column {
    pub fn of(heading: &str) -> Self {
        let heading = heading.replace('_', " ");
        let folded = fold(&heading.replace([':', '?'], " "));
        let words: Vec<&str> = folded.split(' ').collect();
        let item = |number: &str, rest: &[&str]| {
            let (number, rest) = match (number, rest) {
                ("", [number, rest @ ..]) if number.parse::<usize>().is_ok() => (*number, rest),
                ("", rest) => ("1", rest),
                other => other,
            };
            let part = match rest {
                [] | ["name"] => Part::Name,
                ["stats" | "text" | "dice"] => Part::Text,
                ["speed"] => Part::Speed,
                _ => return None,
            };
            Some((number.parse().ok()?, part))
        };
        let known = match words[..] {
            _ if folded.starts_with('#') => Some(Self::Skipped),
            ["name" | "character"] | ["character", "name"] => Some(Self::Name),
            ["system" | "game"] => Some(Self::System),
            ["npc"] => Some(Self::Npc),
            ["avatar"] => Some(Self::Avatar),
            ["stats" | "statistics"] => Some(Self::Stats),
            ["unhealed", ref track @ ..] => Some(Self::Unhealed(track.join(" ").into())),
            ["saved", "roll", ref rest @ ..] => {
                item("", rest).map(|(number, part)| Self::Roll(number, part))
            }
            ["lasting", "effect", number] => number.parse().ok().map(Self::Effect),
            [first, ref rest @ ..] => {
                match (first.strip_prefix("weapon"), first.strip_prefix("ability")) {
                    (Some(number), _) => {
                        item(number, rest).map(|(number, part)| Self::Weapon(number, part))
                    }
                    (_, Some(number)) => {
                        item(number, rest).map(|(number, part)| Self::Ability(number, part))
                    }
                    _ => None,
                }
            }
            [] => None,
        };
        known.unwrap_or_else(|| Self::Stat(0, heading.trim().into()))
    }

    /// Whether a heading can stand for `Name` where none says so plainly.
    pub fn could_be_the_name(heading: &str) -> bool {
        let folded = fold(&heading.replace(['_', ':', '-'], " "));
        let is_anothers = ["player", "user", "real", "discord", "campaign", "#"]
            .iter()
            .any(|it| folded.contains(it))
            && !folded.contains("char");
        let is_a_name = folded.split(' ').any(|it| it.ends_with("name") || it == "names")
            || ["pc", "hero", "who", "characters", "combatant", "creature", "monster"]
                .contains(&folded.as_str());
        is_a_name && !is_anothers && matches!(Self::of(heading), Self::Stat(..))
    }

    pub fn heading(&self) -> String {
        match self {
            Self::Name => "Name".to_owned(),
            Self::System => "System".to_owned(),
            Self::Npc => "NPC".to_owned(),
            Self::Avatar => "Avatar".to_owned(),
            Self::Stats => "Stats".to_owned(),
            Self::Skipped => "#".to_owned(),
            Self::Stat(_, name) => name.to_string(),
            Self::Unhealed(track) => format!("Unhealed {track}"),
            Self::Weapon(number, Part::Name) => format!("Weapon {number}"),
            Self::Weapon(number, _) => format!("Weapon {number} stats"),
            Self::Ability(number, Part::Name) => format!("Ability {number}"),
            Self::Ability(number, Part::Text) => format!("Ability {number} text"),
            Self::Ability(number, Part::Speed) => format!("Ability {number} speed"),
            Self::Roll(number, Part::Name) => format!("Saved roll {number}"),
            Self::Roll(number, _) => format!("Saved roll {number} dice"),
            Self::Effect(number) => format!("Lasting effect {number}"),
        }
    }
}

/// All that a sheet holds. Its id and its owner are those of whoever imports it.
pub(super) fn cells_of((game, sheet): (&dyn Game, &Sheet)) -> Vec<(Column, String)> {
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
    let mut cells = vec![
        (Column::Name, name.as_str().to_owned()),
        (Column::System, system.0.as_str().to_owned()),
        (Column::Npc, if *npc { "yes" } else { "no" }.to_owned()),
    ];
    if let Some(avatar) = avatar {
        cells.push((Column::Avatar, spell_avatar(avatar)));
    }
    // A skill can be called `Game` or `Weapon`, and then cannot head a column.
    let mut unheaded = Vec::new();
    for (name, value) in &stats.0 {
        let spelt = spell_stat(game, name);
        if matches!(Column::of(&spelt), Column::Stat(..)) {
            let place = game.spec().stats.iter().position(|spec| spec.name == *name);
            cells
                .push((Column::Stat(place.unwrap_or(usize::MAX), spelt.into()), value.to_string()));
        } else {
            unheaded.push(format!("{spelt} {value}"));
        }
    }
    if !unheaded.is_empty() {
        cells.push((Column::Stats, unheaded.join(", ")));
    }
    for (track, amount) in harm {
        cells.push((Column::Unhealed(track.as_str().into()), amount.to_string()));
    }
    for ((name, weapon), number) in weapons.iter().zip(1..) {
        cells.push((Column::Weapon(number, Part::Name), name.as_str().to_owned()));
        cells.push((Column::Weapon(number, Part::Text), plain(&game.describe_weapon(weapon))));
    }
    for ((name, ability), number) in abilities.iter().zip(1..) {
        cells.push((Column::Ability(number, Part::Name), name.as_str().to_owned()));
        cells.push((Column::Ability(number, Part::Text), ability.text.as_str().to_owned()));
        if let Some(speed) = &ability.speed {
            cells.push((Column::Ability(number, Part::Speed), speed.as_str().to_owned()));
        }
    }
    for ((name, dice), number) in rolls.0.iter().zip(1..) {
        cells.push((Column::Roll(number, Part::Name), name.as_str().to_owned()));
        cells.push((Column::Roll(number, Part::Text), dice.as_str().to_owned()));
    }
    for (effect, number) in effects.iter().zip(1..) {
        cells.push((Column::Effect(number), effect::write(effect)));
    }
    cells.sort();
    cells
}

/// An uploaded portrait has no address, and goes by its number.
pub(super) fn spell_avatar(avatar: &Avatar) -> String {
    match avatar.portrait() {
        Some(id) => format!("portrait {}", id.0),
        None => avatar.as_str().to_owned(),
    }
}

pub(super) fn portrait_in(text: &Typed) -> Option<PortraitId> {
    fold(text.as_str()).strip_prefix("portrait ")?.parse().ok().map(PortraitId)
}

/// A skill whose name would be read back as something else is marked as a skill.
pub(super) fn spell_stat(game: &dyn Game, name: &Term) -> String {
    let mut read_back = Stats::default();
    let is_read = game.read_stats(&format!("{} 1", name.as_str()).into(), &mut read_back).is_ok();
    let is_clear = !game.spec().takes_any_skill || (is_read && read_back.get(name).is_some());
    format!("{}{}", if is_clear { "" } else { "skill " }, name.as_str())
}
