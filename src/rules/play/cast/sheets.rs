//! The conflict's copies of the sheets, and how changes pass between them and the saved ones.

use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::{lodge_petition, requested_sheet};

/// Once the conflict has begun, a player's new sheet waits for the GM.
pub fn ask_to_edit(now: &mut Situation, id: ActorId, to: Sheet, cx: &mut Context) -> Result {
    let old = now.cast[id].sheet.clone();
    // A second request adds to one that is still waiting.
    let mut sheet = requested_sheet(now, id).unwrap_or(&old).clone();
    Edit { from: old.clone(), to }.apply(&mut sheet);
    check_name(now, id, &sheet)?;
    cx.say_of(
        &old,
        Notice::AsksForASheet {
            name: old.name.clone(),
            changes: sheet_changes(now.rules.game, &old, &sheet),
        },
    );
    lodge_petition(now, &old, Plea::Edit(id, Box::new(sheet)), cx);
    Ok(())
}

pub fn replace_sheet(now: &mut Situation, id: ActorId, sheet: Sheet, cx: &mut Context) -> Result {
    check_name(now, id, &sheet)?;
    let sheet = now.cast[id].disguise(sheet);
    let old = &now.cast[id].sheet;
    let sheet = sheet.faring_as(old);
    let changes = sheet_changes(now.rules.game, old, &sheet);
    cx.say_of(&sheet, Notice::NewSheet { name: old.name.clone(), changes });
    cx.traces.edits.push(Edit { from: old.clone(), to: sheet.clone() });
    now.change_sheet(id, sheet);
    Ok(())
}

fn check_name(now: &Situation, id: ActorId, sheet: &Sheet) -> Result {
    match now.cast.named(&sheet.name) {
        Some(other) if other != id && sheet.name != *now.cast[id].name() => {
            Err(Refusal::NameTaken(now.name_of(other)))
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
            let (old, new) = (&actor.sheet.effects, &sheet.effects);
            let lost = old.iter().filter(|effect| !new.contains(effect)).cloned().map(Change::Lose);
            let gained =
                new.iter().filter(|effect| !old.contains(effect)).cloned().map(Change::Gain);
            let changes = Vec::from_iter(lost.chain(gained));
            actor.sheet = actor.disguise(sheet.clone());
            actor.copied_with.iter_mut().for_each(|harm| harm.clone_from(&sheet.harm));
            if !changes.is_empty() {
                now.impose(Impact::all(id, changes), cx);
            }
        }
    }
    for id in now.cast.ids() {
        let actor = &now.cast[id];
        let tracks = now.mode.enter(&actor.sheet, now.settings).tracks;
        now.impose(Impact::all(id, moves(&actor.start, tracks)), cx);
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

/// The character, if they are here in a kind of conflict that can hurt them.
pub fn hurt_here(now: &Situation, sheet: &Sheet) -> Option<ActorId> {
    now.playing(sheet).filter(|&id| now.mode.harm(&now.cast[id]).is_some())
}

/// What takes some tracks from where they were to where they are to be.
pub fn moves(from: &BTreeMap<Term, i32>, to: BTreeMap<Term, i32>) -> Vec<Change> {
    to.into_iter()
        .map(|(it, then)| Change::Move(it.clone(), then - from.get(&it).unwrap_or(&0)))
        .collect()
}

/// Writes the tracks that outlast a conflict to the sheets, and takes off the effects that have ended.
pub fn record_harm(now: &mut Situation, cx: &mut Context) {
    if now.is_gathering() {
        return;
    }
    for id in now.cast.ids() {
        let Actor { sheet, condition, .. } = &now.cast[id];
        // A counted effect is the same one as its count runs down.
        let is_it = |it: &Effect, given: &Effect| {
            it.what == given.what
                || given.what.name().is_some_and(|name| it.what.name() == Some(name))
        };
        let goes_on = |given: &&Effect| condition.effects.iter().any(|it| is_it(it, given));
        if !sheet.effects.iter().all(|it| goes_on(&it)) {
            let (from, effects) =
                (sheet.clone(), sheet.effects.iter().filter(goes_on).cloned().collect());
            now.cast[id].sheet.effects = effects;
            cx.traces.edits.push(Edit { from, to: now.cast[id].sheet.clone() });
        }
        let Some(mut harm) = now.mode.harm(&now.cast[id]) else { continue };
        harm.extend(now.cast[id].condition.has(Shared::Dead).then(|| (Shared::Dead.term(), 1)));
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
        cx.say_of(&now.cast[id].sheet, Notice::Brought(now.name_of(id)));
    }
    Ok(())
}
