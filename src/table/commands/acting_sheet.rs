//! Which sheet the caller rolls and speaks as: the one that `as` names, or else their usual one.

use crate::ids::CharacterId;
use crate::rules::model::character::Sheet;
use crate::rules::model::state::Seat;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::input::candidates::FoundCharacter;
use crate::table::input::lookup::{own_to_play, sheet_of};
use crate::table::open::OpenTable;
use crate::text::{Typed, same_name};

/// The character that `as` names, if the caller may act for them.
pub fn sheet_to_roll_as(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    if let Some(id) = named_in_the_scene(table, typed) {
        return sheet_of(table, FoundCharacter::Saved(id));
    }
    if let Ok(conflict) = table.conflict()
        && let Some(unseen) = conflict.cast.find_by_true_name(typed)
    {
        return Ok(conflict.cast[unseen].sheet.clone());
    }

    // Only the whole name of a saved character comes before someone in the conflict.
    let saved = own_to_play(table, typed).map(|sheet| as_played_here(table, sheet));
    let is_whole_name =
        saved.as_ref().is_ok_and(|sheet| same_name(sheet.name.as_str(), typed.as_str()));
    if !is_whole_name
        && let Ok(conflict) = table.conflict()
        && conflict.cast.find(typed).is_ok()
    {
        let id = table.named_actor(typed)?;
        return Ok(conflict.cast[id].sheet.clone());
    }
    saved
}

/// The character of that name in the scene, if the caller may speak for them.
fn named_in_the_scene(table: &OpenTable, typed: &Typed) -> Option<CharacterId> {
    if table.conflict().is_ok() {
        return None;
    }
    let scene = table.record.state.ongoing_scene().ok()?;
    let player = scene.cast.iter().find(|player| {
        let may_speak_for_them = table.is_gm() || table.answers_for_seat(Seat::Player(player.user));
        may_speak_for_them && same_name(player.name.as_str(), typed.as_str())
    })?;
    Some(player.who)
}

/// The caller's one character in this conflict, or else their usual saved one.
pub fn usual_sheet(table: &mut OpenTable<'_>) -> Result<Option<Sheet>> {
    if let Ok(conflict) = table.conflict() {
        let mut ids = table.own_actors();
        if ids.len() > 1 {
            let own_seat = Seat::Player(table.caller.user);
            ids.retain(|&id| conflict.cast[id].seat() == own_seat);
        }
        if let [only] = ids[..] {
            return Ok(Some(conflict.cast[only].sheet.clone()));
        }
    }
    Ok(usual_saved_sheet(table)?.map(|sheet| as_played_here(table, sheet)))
}

/// The caller's character in this scene or this party; or else whom they last played here, if that
/// is for this game; or else their active one.
pub fn usual_saved_sheet(table: &mut OpenTable<'_>) -> Result<Option<Sheet>> {
    let Caller { server, channel, user, .. } = *table.caller;
    let members = own_in_the_scene_or_party(table);
    let last_played = table.tx.last_played(channel, user)?;
    let game = table.game(None)?;

    if let Some(&first_member) = members.first() {
        let last_id = last_played.as_ref().and_then(|sheet| sheet.id.saved());
        if last_id.is_some_and(|id| members.contains(&id)) {
            return Ok(last_played);
        }
        return Ok(table.tx.character(first_member)?);
    }
    match last_played {
        Some(sheet) if sheet.system == game => Ok(Some(sheet)),
        _ => Ok(table.tx.active_character(server, user)?),
    }
}

fn own_in_the_scene_or_party(table: &OpenTable) -> Vec<CharacterId> {
    let user = table.caller.user;
    let mut ids = Vec::new();
    if let Ok(scene) = table.record.state.ongoing_scene() {
        ids.extend(scene.cast.iter().filter(|player| player.user == user).map(|player| player.who));
    }
    if ids.is_empty()
        && let Some(campaign) = &table.campaign
    {
        ids.extend(campaign.played_by(user));
    }
    ids
}

/// Once a conflict has begun, its own copy of a sheet is played, which an edit elsewhere does not
/// reach. Someone unseen is played from the copy at once, since the saved sheet has their true
/// name.
pub fn as_played_here(table: &OpenTable, saved: Sheet) -> Sheet {
    if let Ok(conflict) = table.conflict()
        && let Some(id) = conflict.present_seat_of(&saved)
        && (conflict.is_underway() || conflict.cast[id].true_identity.is_some())
    {
        return conflict.cast[id].sheet.clone();
    }
    saved
}
