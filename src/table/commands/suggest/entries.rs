//! Choices among a game's entries, each with its group beside it.

use super::{FilledOptions, term_choices};
use crate::rules::game::{Game, entries_of};
use crate::rules::model::action::Choice;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::{EntryKind, EntrySpec};
use crate::table::commands::characters::sheet_to_equip;
use crate::table::error::Result;
use crate::table::open::OpenTable;

/// The sheet's own and then, unless one is being removed, all that it could take.
pub fn weapons(table: &mut OpenTable<'_>, filled: FilledOptions) -> Result<Vec<Choice>> {
    let sheet = sheet_to_equip(table, filled.character)?;
    let entries =
        entries_for(table, &sheet, &[EntryKind::Weapon, EntryKind::Other], filled.is_a_removal)?;
    Ok([term_choices(sheet.weapons.keys()), entries].concat())
}

/// The same.
pub fn abilities(table: &mut OpenTable<'_>, filled: FilledOptions) -> Result<Vec<Choice>> {
    let sheet = sheet_to_equip(table, filled.character)?;
    let entries =
        entries_for(table, &sheet, &[EntryKind::Other, EntryKind::Creature], filled.is_a_removal)?;
    Ok([term_choices(sheet.abilities.keys()), entries].concat())
}

/// What `/conflict add` can bring in by its name alone.
pub fn creatures(table: &OpenTable) -> Result<Vec<Choice>> {
    Ok(of_kinds(table.rules()?.game, &[EntryKind::Creature]).into_iter().map(choice).collect())
}

/// Those that the sheet has come first.
fn entries_for(
    table: &OpenTable,
    sheet: &Sheet,
    kinds: &[EntryKind],
    is_a_removal: bool,
) -> Result<Vec<Choice>> {
    let game = table.games.get(&sheet.system)?;
    let taken = entries_of(game, sheet);
    let (mut entries, others): (Vec<_>, Vec<_>) =
        of_kinds(game, kinds).into_iter().partition(|entry| taken.contains(&entry.name));
    if !is_a_removal {
        entries.extend(others);
    }
    Ok(entries.into_iter().map(choice).collect())
}

/// In the order of the kinds.
fn of_kinds<'a>(game: &'a dyn Game, kinds: &[EntryKind]) -> Vec<&'a EntrySpec> {
    let mut entries = Vec::new();
    for &kind in kinds {
        entries.extend(game.spec().entries.iter().filter(|entry| entry.kind == kind));
    }
    entries
}

fn choice(entry: &EntrySpec) -> Choice {
    Choice::noted(entry.name.as_str(), entry.group.clone())
}
