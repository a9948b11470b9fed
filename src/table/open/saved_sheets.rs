//! What a table writes to saved sheets, and whether it can still take that back.

use std::collections::BTreeMap;

use crate::store::Healing;
use crate::table::commands::characters::require_a_free_name;
use crate::table::prelude::*;

/// The sheet that an edit is for, unless it is gone, or has been given away since the table knew it.
fn edited(table: &mut OpenTable<'_>, edit: &Edit) -> Result<Option<(CharacterId, Sheet)>> {
    let Some(id) = edit.to.id.saved() else { return Ok(None) };
    let Some(sheet) = table.tx.character(id)? else { return Ok(None) };
    let is_still_here = sheet.owner == edit.to.owner || table.is_in_the_party(&sheet);
    Ok(is_still_here.then_some((id, sheet)))
}

/// Returns the edits that would undo these, in the order for that.
pub fn save_edits(table: &mut OpenTable<'_>, edits: &[Edit]) -> Result<Vec<Edit>> {
    let mut reverse = Vec::new();
    for edit in edits {
        let Some((id, old)) = edited(table, edit)? else { continue };
        let mut new = old.clone();
        edit.apply(&mut new);
        if new.name != old.name {
            match require_a_free_name(table, &new) {
                Err(TableError::Store(error)) => return Err(error.into()),
                // Another character has taken it in the meantime.
                Err(_) => new.name = old.name.clone(),
                Ok(()) => {}
            }
        }
        table.tx.save_character(id, &new)?;
        reverse.insert(0, Edit { from: new, to: old });
    }
    Ok(reverse)
}

/// Those whom a step has healed, by the edits that would undo it.
pub fn healed_by(undoing: &[Edit]) -> Vec<CharacterId> {
    let healing = undoing.iter().filter(|&edit| edit.clone().reversed().heals());
    healing.filter_map(|edit| edit.to.id.saved()).collect()
}

/// `fight` is the conflict as the step began.
pub fn note_healings(
    table: &mut OpenTable<'_>,
    undoing: &[Edit],
    fight: Option<&Conflict>,
) -> Result {
    for id in healed_by(undoing) {
        let is_in = |fight: &&Conflict| {
            fight.cast.present().any(|(_, actor)| actor.sheet.id == Identity::Saved(id))
        };
        let conflict = fight.filter(is_in).map(|fight| fight.ticket);
        table.tx.note_healing(id, Healing { channel: table.caller.channel, conflict })?;
    }
    Ok(())
}

/// The first of those whose harm these edits move, and who have been healed `since`. A healing that
/// is being played again does not count.
pub fn first_healed(
    table: &mut OpenTable<'_>,
    edits: &[Edit],
    since: HealingId,
    replayed: Option<Healing>,
) -> Result<Option<Sheet>> {
    for edit in edits.iter().filter(|edit| edit.moves_harm()) {
        let Some((id, sheet)) = edited(table, edit)? else { continue };
        if table.tx.healings_after(id, since)?.into_iter().any(|it| Some(it) != replayed) {
            return Ok(Some(sheet));
        }
    }
    Ok(None)
}

/// The first sheet on which these edits would overwrite something later.
pub fn first_changed(table: &mut OpenTable<'_>, edits: &[Edit]) -> Result<Option<Sheet>> {
    let mut sheets = BTreeMap::new();
    for edit in edits {
        let Some((id, saved)) = edited(table, edit)? else { continue };
        let sheet = sheets.entry(id).or_insert(saved);
        if !edit.fits(sheet) {
            return Ok(Some(sheet.clone()));
        }
        edit.apply(sheet);
    }
    Ok(None)
}
