//! What a table writes to saved sheets, and whether it can still take that back.
//!
//! An edit is applied as a difference, so harm from one table adds to whatever another has done to
//! the same sheet. A healing is noted, because the harm before it can then no longer be taken back
//! truly.

use std::collections::BTreeMap;

use super::OpenTable;
use crate::ids::{CharacterId, HealingId, Identity};
use crate::rules::model::character::{Sheet, SheetEdit};
use crate::rules::model::state::Conflict;
use crate::store::Healing;
use crate::table::Stored;
use crate::table::commands::characters::require_a_free_name;
use crate::table::error::{Result, TableError};

/// Returns the edits that would undo these, in the order for that.
pub fn save_edits(table: &mut OpenTable<'_>, edits: &[SheetEdit]) -> Result<Vec<SheetEdit>> {
    let mut undoing_edits = Vec::new();
    for edit in edits {
        let Some((id, old)) = sheet_to_edit(table, edit)? else { continue };
        let mut new = old.clone();
        edit.apply(&mut new);
        // Another character may have taken the new name in the meantime.
        if new.name != old.name && !has_a_free_name(table, &new)? {
            new.name = old.name.clone();
        }

        table.tx.save_character(id, &new)?;
        undoing_edits.push(SheetEdit { from: new, to: old });
    }
    undoing_edits.reverse();
    Ok(undoing_edits)
}

/// The saved sheet that an edit is for, unless it is gone, or has been given away since the table
/// knew it.
fn sheet_to_edit(
    table: &mut OpenTable<'_>,
    edit: &SheetEdit,
) -> Result<Option<(CharacterId, Sheet)>> {
    let Some(id) = edit.to.id.saved() else { return Ok(None) };
    let Some(sheet) = table.tx.character(id)? else { return Ok(None) };
    if sheet.owner != edit.to.owner && !table.is_in_the_party(&sheet) {
        return Ok(None);
    }
    Ok(Some((id, sheet)))
}

fn has_a_free_name(table: &mut OpenTable<'_>, sheet: &Sheet) -> Stored<bool> {
    match require_a_free_name(table, sheet) {
        Ok(()) => Ok(true),
        Err(TableError::Store(error)) => Err(error),
        Err(_) => Ok(false),
    }
}

/// Those whom a step has healed, found from the edits that would undo the step.
pub fn healed_by(undoing_edits: &[SheetEdit]) -> Vec<CharacterId> {
    let healings = undoing_edits.iter().filter(|&edit| edit.clone().reversed().heals());
    healings.filter_map(|edit| edit.to.id.saved()).collect()
}

/// Notes each healing of a step's, with the conflict that the healed character was in as it began.
pub fn note_healings(
    table: &mut OpenTable<'_>,
    undoing_edits: &[SheetEdit],
    conflict_before: Option<&Conflict>,
) -> Result {
    let channel = table.caller.channel;
    for id in healed_by(undoing_edits) {
        let conflict = match conflict_before {
            Some(conflict) if is_present(id, conflict) => Some(conflict.ticket),
            _ => None,
        };
        table.tx.note_healing(id, Healing { channel, conflict })?;
    }
    Ok(())
}

fn is_present(id: CharacterId, conflict: &Conflict) -> bool {
    conflict.cast.present().any(|(_, actor)| actor.sheet.id == Identity::Saved(id))
}

/// The first of those whose harm these edits move, and who have been healed `since`. A healing that
/// is being `replayed` does not count.
pub fn first_healed(
    table: &mut OpenTable<'_>,
    edits: &[SheetEdit],
    since: HealingId,
    replayed: Option<Healing>,
) -> Result<Option<Sheet>> {
    for edit in edits.iter().filter(|edit| edit.moves_harm()) {
        let Some((id, sheet)) = sheet_to_edit(table, edit)? else { continue };
        let later_healings = table.tx.healings_after(id, since)?;
        if later_healings.into_iter().any(|healing| Some(healing) != replayed) {
            return Ok(Some(sheet));
        }
    }
    Ok(None)
}

/// The first sheet on which these edits would overwrite something later.
pub fn first_changed(table: &mut OpenTable<'_>, edits: &[SheetEdit]) -> Result<Option<Sheet>> {
    // Each edit is tried on a copy that has had the earlier ones.
    let mut copies = BTreeMap::new();
    for edit in edits {
        let Some((id, saved)) = sheet_to_edit(table, edit)? else { continue };
        let copy = copies.entry(id).or_insert(saved);
        if !edit.fits(copy) {
            return Ok(Some(copy.clone()));
        }
        edit.apply(copy);
    }
    Ok(None)
}
