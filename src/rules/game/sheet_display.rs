//! Tells what is on a sheet, and what an edit has changed, in its game's words.

use std::collections::BTreeMap;

use super::Game;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Audience, Phrase, Section, Value};
use crate::rules::model::spec::{StatSpec, Stats, Term};

/// The part of a sheet that its game words.
pub struct ShownSheet {
    /// Of its numbers.
    pub lines: Vec<Value>,
    pub weapons: BTreeMap<Term, Value>,
    /// Those of the tracks in its lines that are not at their start.
    pub changed_tracks: Vec<Phrase>,
    /// The harm that its lines do not show.
    pub unhealed: BTreeMap<Term, i32>,
}

impl ShownSheet {
    /// For a game in which a sheet states all that it has, and keeps its harm apart.
    pub fn as_it_is_stated(game: &(impl Game + ?Sized), sheet: &Sheet) -> Self {
        let stats = &game.spec().stats;
        let lines = vec![
            statistic_line(&sheet.stats, stats.iter().filter(|stat| stat.is_rolled)),
            statistic_line(&sheet.stats, stats.iter().filter(|stat| !stat.is_rolled)),
            game.describe_stats(sheet),
        ];
        let weapons = sheet.weapons.iter();
        Self {
            lines,
            weapons: weapons
                .map(|(name, weapon)| (name.clone(), game.describe_weapon(weapon)))
                .collect(),
            changed_tracks: Vec::new(),
            unhealed: sheet.harm.clone(),
        }
    }
}

/// A whole sheet, as far as the audience may see it. `tracks` are its character's in a conflict.
pub fn sheet_card(
    game: &dyn Game,
    sheet: &Sheet,
    tracks: Option<&BTreeMap<Term, i32>>,
    audience: Audience,
) -> Vec<Section> {
    if !audience.sees_sheet(sheet) {
        return vec![Section::wide(Phrase::Statistics, [Phrase::KnownToTheGm])];
    }

    let ShownSheet { lines, weapons, unhealed, .. } = game.show_sheet(sheet, tracks);
    let mut items = described_items(game, sheet);
    let weapons = weapons.iter().filter(|(name, _)| !sheet.abilities.contains_key(name));
    items.extend(weapons.map(|(name, text)| (name, text.clone())));
    let items = items.into_iter().map(|(name, text)| labelled(name, text));
    let saved_rolls = sheet.rolls.0.iter().map(|(name, dice)| labelled(name, dice.into()));
    let unhealed = unhealed
        .iter()
        .map(|(track, &amount)| Phrase::Labelled { name: track.into(), value: amount.into() });

    vec![
        Section::wide(Phrase::Statistics, lines),
        Section::wide(Phrase::Items, items),
        Section::wide(Phrase::SavedRolls, saved_rolls),
        Section::wide(Phrase::Unhealed, unhealed),
        Section::wide(Phrase::Effects, sheet.effects.iter().cloned()),
    ]
}

fn statistic_line<'a>(numbers: &Stats, stats: impl Iterator<Item = &'a StatSpec>) -> Value {
    let mut pairs = Vec::new();
    for stat in stats {
        let Some(number) = numbers.get(&stat.name).or(stat.default) else { continue };
        let value = if stat.is_signed { Value::signed(number) } else { number.into() };
        pairs.push(Phrase::Pair { name: stat.name.clone(), value });
    }
    Phrase::Dotted(pairs.into()).into()
}

fn labelled(name: &Term, value: Value) -> Phrase {
    Phrase::Labelled { name: Phrase::Bold(name.into()).into(), value }
}

/// What the table may know of the differences between two versions of a sheet.
pub fn sheet_changes(game: &dyn Game, old: &Sheet, new: &Sheet) -> Value {
    let mut changes = Vec::new();
    if old.name != new.name {
        changes.push(Phrase::NowCalled(new.name.clone()));
    }
    if old.avatar != new.avatar {
        changes.push(Phrase::NewAvatar { replaces: old.avatar.is_some() });
    }
    if old.rolls != new.rolls {
        changes.push(Phrase::OtherRolls);
    }

    if Audience::Table.sees_sheet(old) {
        changes.extend(changes_to_items_and_numbers(game, old, new));
    } else if old.stats != new.stats || described_items(game, old) != described_items(game, new) {
        changes.push(Phrase::OtherGear);
    }
    changes.into()
}

/// What is gone, then the items that are new or changed, and then the numbers that have moved.
fn changes_to_items_and_numbers(game: &dyn Game, old: &Sheet, new: &Sheet) -> Vec<Phrase> {
    let old_items = described_items(game, old);
    let new_items = described_items(game, new);
    let mut changes = Vec::new();

    let lost_items = old_items.keys().copied().filter(|name| !new_items.contains_key(name));
    let lost_numbers = old.stats.0.keys().filter(|name| new.stats.get(name).is_none());
    changes.extend(lost_items.chain(lost_numbers).cloned().map(Phrase::Without));

    for (name, description) in new_items {
        if old_items.get(name) != Some(&description) {
            changes.push(Phrase::Item { name: name.clone(), description });
        }
    }
    for (name, &to) in &new.stats.0 {
        let from = game.spec().stat_if_given(old, name);
        if from != Some(to) {
            changes.push(Phrase::Shift { name: name.clone(), from, to });
        }
    }
    changes
}

/// Each weapon and ability, by name, as its game describes it.
fn described_items<'a>(game: &dyn Game, sheet: &'a Sheet) -> BTreeMap<&'a Term, Value> {
    let mut items = BTreeMap::new();
    for (name, weapon) in &sheet.weapons {
        items.insert(name, game.describe_weapon(weapon));
    }
    for (name, ability) in &sheet.abilities {
        items.insert(name, game.describe_ability(ability).unwrap_or_else(Value::from));
    }
    items
}
