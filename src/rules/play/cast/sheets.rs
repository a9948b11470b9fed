//! The conflict's copies of the sheets, and how changes pass between them and the saved ones.
//!
//! The rules never write to a saved sheet. They leave an `SheetEdit` in the command's traces, which
//! the table applies as a difference.

use std::collections::BTreeMap;

use crate::rules::game::{Context, Situation, sheet_changes};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{Actor, ActorId, Change, Effect, Impact, Sheet, SheetEdit};
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::spec::{Term, Vocabulary};
use crate::rules::model::state::{Conflict, PetitionKind};
use crate::rules::play::gm::ruling::{lodge_petition, requested_sheet};

/// Once the conflict has begun, a player's new sheet waits for the GM.
pub fn ask_to_edit(
    situation: &mut Situation,
    id: ActorId,
    edited: Sheet,
    context: &mut Context,
) -> Result {
    let old = situation.cast[id].sheet.clone();
    // A second request adds to one that is still waiting.
    let mut requested = requested_sheet(situation, id).unwrap_or(&old).clone();
    SheetEdit { from: old.clone(), to: edited }.apply(&mut requested);
    require_a_free_name(situation, id, &requested)?;

    let changes = sheet_changes(situation.rules.game, &old, &requested);
    context.say_of(&old, Notice::AsksForASheet { name: old.name.clone(), changes });
    lodge_petition(
        situation,
        &old,
        PetitionKind::Edit { actor: id, sheet: Box::new(requested) },
        context,
    );
    Ok(())
}

/// Gives a character a new sheet, here and where it is saved. Their harm stays.
pub fn replace_sheet(
    situation: &mut Situation,
    id: ActorId,
    sheet: Sheet,
    context: &mut Context,
) -> Result {
    require_a_free_name(situation, id, &sheet)?;
    let disguised = situation.cast[id].disguise(sheet);
    let old = &situation.cast[id].sheet;
    let new = disguised.with_harm_and_effects_of(old);

    let changes = sheet_changes(situation.rules.game, old, &new);
    context.say_of(&new, Notice::NewSheet { name: old.name.clone(), changes });
    context.traces.edits.push(SheetEdit { from: old.clone(), to: new.clone() });
    situation.change_sheet(id, new);
    Ok(())
}

fn require_a_free_name(conflict: &Conflict, id: ActorId, new_sheet: &Sheet) -> Result {
    let is_renamed = new_sheet.name != *conflict.cast[id].name();
    match conflict.cast.find_lookalike(&new_sheet.name) {
        Some(other) if is_renamed && other != id => {
            Err(Refusal::NameTaken(conflict.name_of(other)))
        }
        _ => Ok(()),
    }
}

/// As a conflict begins, takes up what has changed in sheets and settings since people joined. What
/// the GM has adjusted stays, and becomes part of the starting values.
pub fn refresh_sheets(situation: &mut Situation, saved_sheets: &[Sheet], context: &mut Context) {
    for saved in saved_sheets {
        if let Some(id) = situation.present_seat_of(saved)
            && require_a_free_name(situation, id, saved).is_ok()
        {
            take_up_saved_sheet(situation, id, saved, context);
        }
    }
    for id in situation.cast.ids() {
        let actor = &situation.cast[id];
        let new_start = situation.mode.enter(&actor.sheet, situation.settings).tracks;
        let changes = track_moves_between(&actor.starting_tracks, new_start);
        situation.impose(Impact::all_on(id, changes), context);
        situation.cast[id].starting_tracks = situation.cast[id].condition.tracks.clone();
    }
}

fn take_up_saved_sheet(
    situation: &mut Situation,
    id: ActorId,
    saved: &Sheet,
    context: &mut Context,
) {
    let actor = &mut situation.cast[id];
    let old_effects = &actor.sheet.effects;
    let lost = old_effects.iter().filter(|effect| !saved.effects.contains(effect));
    let gained = saved.effects.iter().filter(|effect| !old_effects.contains(effect));
    let mut changes: Vec<Change> = lost.cloned().map(Change::Lose).collect();
    changes.extend(gained.cloned().map(Change::Gain));

    actor.sheet = actor.disguise(saved.clone());
    if actor.is_a_copy() {
        actor.harm_when_copied = Some(saved.harm.clone());
    }
    if !changes.is_empty() {
        situation.impose(Impact::all_on(id, changes), context);
    }
}

/// The changes that take some tracks from where they were to where they are to be.
pub fn track_moves_between(from: &BTreeMap<Term, i32>, to: BTreeMap<Term, i32>) -> Vec<Change> {
    let mut changes = Vec::new();
    for (track, new_value) in to {
        let old_value = from.get(&track).copied().unwrap_or(0);
        changes.push(Change::Move(track, new_value - old_value));
    }
    changes
}

/// Ties each of these copies to its saved sheet, and says so.
pub fn bring_copies(situation: &mut Situation, ids: &[ActorId], context: &mut Context) -> Result {
    for &id in ids {
        tie_to_saved_sheet(situation, id, context);
        context.say_of(&situation.cast[id].sheet, Notice::Brought(situation.name_of(id)));
    }
    Ok(())
}

/// Ties a copy to its saved sheet, which gets the harm that the copy has taken.
pub fn tie_to_saved_sheet(conflict: &mut Conflict, id: ActorId, context: &mut Context) {
    let actor = &mut conflict.cast[id];
    if let Some(harm_when_copied) = actor.harm_when_copied.take() {
        let from = Sheet { harm: harm_when_copied, ..actor.sheet.clone() };
        context.traces.edits.push(SheetEdit { from, to: actor.sheet.clone() });
    }
}

/// The character who plays from this sheet, if this is a kind of conflict that can hurt them.
pub fn seat_at_risk(situation: &Situation, sheet: &Sheet) -> Option<ActorId> {
    situation
        .present_seat_of(sheet)
        .filter(|&id| situation.mode.harm(&situation.cast[id]).is_some())
}

/// Writes the tracks and the effects that outlast a conflict to the sheets.
pub fn record_harm(situation: &mut Situation, context: &mut Context) {
    if situation.is_gathering() {
        return;
    }
    let is_over = situation.is_over();
    for id in situation.cast.ids() {
        update_effects(&mut situation.cast[id], is_over, context);
        if let Some(harm) = situation.mode.harm(&situation.cast[id]) {
            write_harm(&mut situation.cast[id], harm, context);
        }
    }
}

/// Takes those that have ended off a sheet, and puts on those that outlast the conflict.
fn update_effects(actor: &mut Actor, conflict_is_over: bool, context: &mut Context) {
    let borne = &actor.condition.effects;
    let mut effects = actor.sheet.effects.clone();
    effects.retain(|kept| {
        if kept.outlasts_its_conflict() {
            borne.contains(kept)
        } else if conflict_is_over && kept.giving.is_some() {
            // What the rules gave between fights was for this one.
            false
        } else {
            borne.iter().any(|effect| is_the_same_effect(effect, kept))
        }
    });
    for effect in borne.iter().filter(|effect| effect.outlasts_its_conflict()) {
        if !effects.contains(effect) {
            effects.push(effect.clone());
        }
    }
    if effects != actor.sheet.effects {
        let from = actor.sheet.clone();
        actor.sheet.effects = effects;
        context.traces.edits.push(SheetEdit { from, to: actor.sheet.clone() });
    }
}

/// A counted effect is still the same one as its count runs down, so its name is enough.
fn is_the_same_effect(one: &Effect, other: &Effect) -> bool {
    one.kind == other.kind || (one.kind.name().is_some() && one.kind.name() == other.kind.name())
}

fn write_harm(actor: &mut Actor, mut harm: BTreeMap<Term, i32>, context: &mut Context) {
    if actor.condition.has_plain_status(SharedStatus::Dead) {
        harm.insert(SharedStatus::Dead.term(), 1);
    }
    harm.retain(|_, amount| *amount != 0);
    if harm != actor.sheet.harm {
        let from = actor.sheet.clone();
        actor.sheet.harm = harm;
        context.traces.edits.push(SheetEdit { from, to: actor.sheet.clone() });
    }
}
