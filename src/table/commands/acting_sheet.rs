//! Which sheet the caller rolls and speaks as.

use crate::table::input::finding::{Known, own_to_play, sheet_of};
use crate::table::prelude::*;

/// Once a conflict has begun, the sheet is its copy, which an edit elsewhere does not reach. So is
/// that of someone unseen, from the start, since the saved one has their name.
pub fn as_played_here(table: &OpenTable, saved: Sheet) -> Sheet {
    if let Ok(conflict) = table.conflict()
        && let Some(id) = conflict.playing(&saved)
        && (conflict.is_underway() || conflict.cast[id].unseen.is_some())
    {
        return conflict.cast[id].sheet.clone();
    }
    saved
}

/// The character of that name in the scene, if the caller may speak for them.
fn in_the_scene(table: &OpenTable, typed: &Typed) -> Option<CharacterId> {
    let scene = table.record.state.scene().ok().filter(|_| table.conflict().is_err())?;
    let mut open =
        scene.cast.iter().filter(|it| table.is_gm() || table.sits(Seat::Player(it.user)));
    Some(open.find(|it| same(it.name.as_str(), typed.as_str()))?.who)
}

pub fn sheet_to_roll_as(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    if let Some(id) = in_the_scene(table, typed) {
        return sheet_of(table, Known::Saved(id));
    }
    if let Ok(conflict) = table.conflict()
        && let Some(unseen) = conflict.cast.unseen(typed)
    {
        return Ok(conflict.cast[unseen].sheet.clone());
    }
    let saved = own_to_play(table, typed).map(|sheet| as_played_here(table, sheet));
    let is_exact = saved.as_ref().is_ok_and(|sheet| same(sheet.name.as_str(), typed.as_str()));
    match table.conflict() {
        Ok(conflict) if !is_exact && conflict.cast.find(typed).is_ok() => {
            Ok(conflict.cast[table.named_actor(typed)?].sheet.clone())
        }
        _ => saved,
    }
}

/// The caller's one character in this conflict, or else their usual one.
pub fn usual_sheet(table: &mut OpenTable<'_>) -> Result<Option<Sheet>> {
    if let Ok(conflict) = table.conflict() {
        let own = Seat::Player(table.caller.user);
        let mut ids: Vec<ActorId> = table.own_actors();
        if ids.len() > 1 {
            ids.retain(|&id| conflict.cast[id].seat() == own);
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
    let cast = table.record.state.scene().into_iter().flat_map(|it| &it.cast);
    let mut own = Vec::from_iter(cast.filter(|it| it.user == user).map(|it| it.who));
    if own.is_empty() {
        own.extend(table.campaign.iter().flat_map(|it| it.played_by(user)));
    }
    let last = table.tx.last_played(channel, user)?;
    let is_among_them = |it: &Sheet| it.id.saved().is_some_and(|id| own.contains(&id));
    let game = table.game(None)?;
    Ok(match (own.first(), last) {
        (Some(&id), last) if !last.as_ref().is_some_and(is_among_them) => table.tx.character(id)?,
        (Some(_), last) => last,
        (None, Some(last)) if last.system == game => Some(last),
        (None, _) => table.tx.active_character(server, user)?,
    })
}
