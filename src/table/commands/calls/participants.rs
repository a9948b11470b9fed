//! Finding those who take part in a call, who need not be in any conflict. Each is a
//! [`Participant`]: a sheet, and the player who answers for it.

use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::rules::model::state::{Conflict, Participant};
use crate::store::ListedCharacter;
use crate::table::commands::party::{means_the_party, party_sheets};
use crate::table::error::{Result, TableError};
use crate::table::input::candidates::{Candidates, FoundCharacter, Nearness};
use crate::table::input::lookup::{candidates_for, sheet_of};
use crate::table::open::OpenTable;
use crate::table::open::access::SheetAccess;
use crate::text::{Name, Typed, closest, fold, list_items, same_name};

/// Everyone whom a list names, of all who have been at this table.
pub fn parties_named(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Vec<Participant>> {
    parties_within(table, typed, Nearness::Visitor)
}

pub fn parties_within(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    furthest: Nearness,
) -> Result<Vec<Participant>> {
    if table.conflict().is_err() && means_the_party(typed) && table.campaign.is_some() {
        let sheets = party_sheets(table)?;
        return Ok(sheets.into_iter().map(|sheet| party_with_sheet(table, sheet)).collect());
    }

    let candidates = candidates_for(table, typed, furthest)?;
    let named = match table.conflict() {
        Ok(conflict) => characters_or_groups(conflict, candidates, typed)?,
        Err(_) => candidates.several(typed)?,
    };
    named.into_iter().map(|known| party_known_as(table, known)).collect()
}

/// In a conflict, a list may also name its teams and other groups.
fn characters_or_groups(
    conflict: &Conflict,
    mut candidates: Candidates,
    typed: &Typed,
) -> Result<Vec<FoundCharacter>> {
    // Nobody outside the conflict can take a word that means a group in it.
    let groups: Vec<String> = list_items(typed.as_str())
        .filter(|piece| conflict.cast.is_a_group(piece))
        .map(fold)
        .collect();
    let starts_like_a_group =
        |label: &Typed| groups.iter().any(|group| fold(label.as_str()).starts_with(group));
    candidates.0.retain(|candidate| {
        candidate.nearness == Nearness::InTheConflict || !starts_like_a_group(&candidate.label)
    });

    match candidates.several(typed) {
        Err(TableError::Miss(miss)) if !miss.is_ambiguous() => {
            let ids = conflict.cast.find_characters(typed).map_err(|_| miss)?;
            Ok(ids.into_iter().map(FoundCharacter::Here).collect())
        }
        named => named,
    }
}

pub fn party_known_as(table: &mut OpenTable<'_>, known: FoundCharacter) -> Result<Participant> {
    let sheet = sheet_of(table, known)?;
    Ok(party_with_sheet(table, sheet))
}

pub fn party_with_sheet(table: &OpenTable, sheet: Sheet) -> Participant {
    if let Ok(conflict) = table.conflict()
        && let Some(id) = conflict.present_seat_of(&sheet)
    {
        return Participant { player: conflict.cast[id].player, sheet };
    }
    let is_a_gms_npc = sheet.npc && table.record.gms.contains(&sheet.owner);
    let player = if is_a_gms_npc { None } else { Some(sheet.owner) };
    Participant { player, sheet }
}

/// Whom an Opposed Action is against. A name that means nobody is a bystander, whom the GM plays.
pub fn find_opposer(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Participant> {
    let furthest = if table.conflict().is_ok() { Nearness::Regular } else { Nearness::Visitor };
    let candidates = candidates_for(table, typed, furthest)?;
    let found = candidates.one(typed);

    let comes_before_npcs = found
        .as_ref()
        .is_ok_and(|candidate| candidate.nearness <= Nearness::Own && candidate.goes_by(typed));
    if !comes_before_npcs && let Some(npc) = gms_saved_npc(table, typed)? {
        return Ok(npc);
    }

    let opposer = match found {
        Ok(candidate) => party_known_as(table, candidate.character)?,
        Err(TableError::Miss(miss))
            if !miss.is_ambiguous() && !is_a_typo(table, typed, &candidates) =>
        {
            return bystander(table, typed);
        }
        Err(error) => return Err(error),
    };
    // Whoever is GM here could read a hidden sheet's statistics from the roll.
    if opposer.player.is_some() && table.table_games().hides(&opposer.sheet) {
        return Err(Denial::NoOpposer(typed.clone()).into());
    }
    Ok(opposer)
}

/// A name that the GM has spoken under is meant as it is, however like another it looks.
fn is_a_typo(table: &OpenTable, typed: &Typed, candidates: &Candidates) -> bool {
    let labels = candidates.0.iter().map(|candidate| candidate.label.as_str());
    table.record.voice(typed).is_none() && closest(typed.as_str(), labels).is_some()
}

fn bystander(table: &OpenTable, typed: &Typed) -> Result<Participant> {
    let is_a_name = !typed.as_str().contains(|c: char| c.is_ascii_digit() || ",@".contains(c));
    match table.record.gms.first() {
        Some(&gm) if is_a_name => {
            let sheet = Sheet::blank_npc(gm, Name::new(typed)?, table.game(None)?);
            Ok(Participant { sheet, player: None })
        }
        _ => Err(Denial::NoOpposer(typed.clone()).into()),
    }
}

/// A GM's saved NPC answers only to their whole name, and as a blank sheet until their owner
/// has brought them here.
pub fn gms_saved_npc(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Option<Participant>> {
    let is_meant =
        |listed: &&ListedCharacter| listed.npc && same_name(listed.name.as_str(), typed.as_str());
    for gm in table.record.gms.clone() {
        let characters = table.tx.characters_of(table.caller.server, gm)?;
        let Some(npc) = characters.iter().find(is_meant) else { continue };

        let mut sheet = sheet_of(table, FoundCharacter::Saved(npc.id))?;
        if !table.may(SheetAccess::Change, &sheet) {
            sheet = Sheet::blank_npc(gm, sheet.name, sheet.system);
        }
        return Ok(Some(Participant { sheet, player: None }));
    }
    Ok(None)
}
