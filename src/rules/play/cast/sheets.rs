//! The conflict's copies of the sheets, and how changes pass between them and the saved ones.

use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::{lodge_petition, requested_sheet};

/// Once the conflict has begun, a player's new sheet waits for the GM.
pub fn edit_sheet(
    now: &mut Situation,
    id: ActorId,
    sheet: Sheet,
    by_gm: bool,
    cx: &mut Context,
) -> Result {
    if by_gm || now.is_gathering() {
        return replace_sheet(now, id, sheet, cx);
    }
    let old = &now.cast[id].sheet;
    // A second request adds to one that is still waiting.
    let edit = Edit { from: old.clone(), to: sheet };
    let mut sheet = requested_sheet(now, id).unwrap_or(old).clone();
    edit.apply(&mut sheet);
    check_name(now, id, &sheet)?;
    let changes = sheet_changes(now.rules.game, old, &sheet);
    cx.say_of(old, Notice::AsksForASheet(old.name.clone(), changes));
    lodge_petition(now, &old.clone(), Plea::Edit(id, Box::new(sheet)), cx);
    Ok(())
}

pub fn replace_sheet(now: &mut Situation, id: ActorId, sheet: Sheet, cx: &mut Context) -> Result {
    check_name(now, id, &sheet)?;
    let old = &now.cast[id].sheet;
    let sheet = Sheet { harm: old.harm.clone(), ..sheet };
    cx.say_of(
        &sheet,
        Notice::NewSheet(old.name.clone(), sheet_changes(now.rules.game, old, &sheet)),
    );
    cx.traces.edits.push(Edit { from: old.clone(), to: sheet.clone() });
    now.change_sheet(id, sheet);
    Ok(())
}

fn check_name(now: &Situation, id: ActorId, sheet: &Sheet) -> Result {
    match now.cast.named(&sheet.name) {
        Some(other) if other != id && sheet.name != *now.cast[id].name() => {
            Err(Refusal::NameTaken(now.cast[other].name().clone()))
        }
        _ => Ok(()),
    }
}

/// Takes up what has changed in sheets and settings since people joined. What the GM has
/// adjusted stays, and becomes part of the starting values.
pub fn refresh(now: &mut Situation, saved: &[Sheet], cx: &mut Context) {
    for sheet in saved {
        if let Some(id) = now.playing(sheet).filter(|&id| check_name(now, id, sheet).is_ok()) {
            let actor = &mut now.cast[id];
            actor.sheet = sheet.clone();
            actor.copied_with.iter_mut().for_each(|harm| harm.clone_from(&sheet.harm));
        }
    }
    let ids: Vec<ActorId> = now.cast.everyone_ever().map(|(id, _)| id).collect();
    for id in ids {
        let actor = &now.cast[id];
        let tracks = now.mode.enter(&actor.sheet, now.settings).tracks;
        let moves = tracks.into_iter().map(|(track, usual)| {
            let by = usual - actor.start.get(&track).unwrap_or(&0);
            Impact(id, Change::Move(track, by))
        });
        now.impose(Vec::from_iter(moves), cx);
        now.cast[id].start = now.cast[id].condition.tracks.clone();
    }
}

/// Ties a copy to its saved sheet, which gets the harm that the copy has taken.
pub fn bring(now: &mut Situation, id: ActorId, cx: &mut Context) {
    let actor = &mut now.cast[id];
    if let Some(harm) = actor.copied_with.take() {
        let to = actor.sheet.clone();
        cx.traces.edits.push(Edit { from: Sheet { harm, ..to.clone() }, to });
    }
}

/// Whether the character is here, in a kind of conflict that can hurt them.
pub fn keeps_harm_of(now: &Situation, sheet: &Sheet) -> bool {
    now.playing(sheet).is_some_and(|id| now.mode.harm(&now.cast[id]).is_some())
}

/// Writes the tracks that outlast a conflict to the sheets.
pub fn record_harm(now: &mut Situation, cx: &mut Context) {
    if now.is_gathering() {
        return;
    }
    for id in now.cast.everyone_ever().map(|(id, _)| id).collect::<Vec<_>>() {
        let Some(mut harm) = now.mode.harm(&now.cast[id]) else { continue };
        harm.retain(|_, amount| *amount != 0);
        if harm != now.cast[id].sheet.harm {
            let actor = &mut now.cast[id];
            let from = actor.sheet.clone();
            actor.sheet.harm = harm;
            cx.traces.edits.push(Edit { from, to: actor.sheet.clone() });
        }
    }
}

pub fn bring_copies(now: &mut Situation, ids: &[ActorId], cx: &mut Context) -> Result {
    for &id in ids {
        bring(now, id, cx);
        cx.say_of(&now.cast[id].sheet, Notice::Brought(now.cast[id].name().clone()));
    }
    Ok(())
}
