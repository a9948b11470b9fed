//! `/gm rest`, in a conflict or out of one.

use super::between::between_fights;
use crate::rules::game::{Context, Occurrence, Situation};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{
    ActorId, Change, Condition, Effect, Impact, Period, RestLength, Sheet, SheetEdit, Until,
};
use crate::rules::model::fact::{Notice, Refusal, Result, Value};
use crate::rules::model::spec::Vocabulary;
use crate::rules::model::state::State;
use crate::rules::play::cast::sheets::{seat_at_risk, track_moves_between};
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::rules::play::turn::set_off::settle_what_is_set_off;
use crate::rules::play::view::changes::changes_in;
use crate::text::{Typed, pick_word};

/// Heals `amount` of each character's lasting harm, or all of it. Someone whose harm is in this
/// table's conflict is healed there, and anyone else on their sheet. With no `amount`, a game that
/// has rests of its own takes its usual one.
pub fn rest(
    state: &mut State,
    sheets: &[Sheet],
    amount: Option<u32>,
    context: &mut Context,
) -> Result {
    let situation = match state.ongoing_conflict() {
        Ok(conflict) => Some(context.table_games.situation(conflict)?),
        Err(_) => None,
    };

    if amount.is_none()
        && let Some(first) = sheets.first()
    {
        let in_the_conflict =
            situation.as_ref().filter(|situation| seat_at_risk(situation, first).is_some());
        let spec = match in_the_conflict {
            Some(situation) => situation.rules.spec,
            None => context.table_games.rules(&first.system)?.spec,
        };
        if let Some(kind) = &spec.usual_rest {
            return rest_of_a_kind(state, sheets, &kind.as_str().into(), context);
        }
    }

    let mut has_healed_anyone = false;
    let mut fighters = Vec::new();
    for sheet in sheets {
        match situation.as_ref().and_then(|situation| seat_at_risk(situation, sheet)) {
            Some(id) => fighters.push(id),
            None => has_healed_anyone |= rest_on_the_sheet(sheet, amount, context)?,
        }
    }

    if !fighters.is_empty() {
        act_and_play_on(state, context, |situation, context| {
            for &id in &fighters {
                has_healed_anyone |= rest_in_the_conflict(situation, id, amount, context);
            }
            Ok(())
        })?;
    }
    if has_healed_anyone { Ok(()) } else { Err(Refusal::Unharmed) }
}

/// Says whether there was anything to heal.
fn rest_on_the_sheet(sheet: &Sheet, amount: Option<u32>, context: &mut Context) -> Result<bool> {
    if sheet.harm.contains_key(&SharedStatus::Dead.term()) {
        return Ok(false);
    }
    let mut rested = sheet.clone();
    context.table_games.games.get(&sheet.system)?.rest(&mut rested.harm, amount);
    if amount.is_none() {
        rested.effects.retain(|effect| !effect.outlasts_its_conflict());
    }
    if rested == *sheet {
        return Ok(false);
    }

    let left = Value::secret_if(context.table_games.hides(&rested), rested.unhealed());
    context.say_of(&rested, Notice::Heals { name: rested.name.clone(), left });
    context.traces.edits.push(SheetEdit { from: sheet.clone(), to: rested });
    Ok(true)
}

/// Moves their tracks to where a rested sheet would start them. Says whether anything changed.
fn rest_in_the_conflict(
    situation: &mut Situation,
    id: ActorId,
    amount: Option<u32>,
    context: &mut Context,
) -> bool {
    let actor = &situation.cast[id];
    let harm = situation.mode.harm(actor).unwrap_or_default();
    let mut rested = Sheet { harm, ..actor.sheet.clone() };
    situation.rules.game.rest(&mut rested.harm, amount);

    let before = actor.condition.clone();
    let rested_tracks = situation.mode.enter(&rested, situation.settings).tracks;
    let mut changes = track_moves_between(&before.tracks, rested_tracks);
    if amount.is_none() {
        changes.extend(effects_ended_by(RestLength::FULL, &before));
    }
    situation.impose(Impact::all_on(id, changes), context);

    let Some(changes) = changes_in(situation, id, &before) else { return false };
    context.say_of(&rested, Notice::Rests { name: rested.name.clone(), changes });
    true
}

/// One of the game's own rests, which does what its game says.
pub fn rest_of_a_kind(
    state: &mut State,
    sheets: &[Sheet],
    kind: &Typed,
    context: &mut Context,
) -> Result {
    let situation =
        state.ongoing_conflict().and_then(|conflict| context.table_games.situation(conflict));
    let mut fighters = Vec::new();
    let mut others = Vec::new();
    for sheet in sheets {
        match situation.as_ref().ok().and_then(|situation| seat_at_risk(situation, sheet)) {
            Some(id) => fighters.push(id),
            None => others.push(sheet.clone()),
        }
    }
    drop(situation);

    let mut has_changed_anything = false;
    if !others.is_empty() {
        let rested = between_fights(&others, context, |situation, context| {
            let everyone: Vec<ActorId> = situation.cast.ids().collect();
            take_a_rest(situation, &everyone, kind, context).map(drop)
        });
        has_changed_anything = rested.is_ok();
        if rested.as_ref().is_err_and(|refusal| *refusal != Refusal::DoesNotLast) {
            return rested;
        }
    }
    if !fighters.is_empty() {
        act_and_play_on(state, context, |situation, context| {
            has_changed_anything |= take_a_rest(situation, &fighters, kind, context)?;
            Ok(())
        })?;
    }
    if has_changed_anything { Ok(()) } else { Err(Refusal::Unharmed) }
}

/// Says whether it changed anything.
fn take_a_rest(
    situation: &mut Situation,
    ids: &[ActorId],
    kind: &Typed,
    context: &mut Context,
) -> Result<bool> {
    let rests = &situation.rules.spec.rests;
    if rests.is_empty() {
        return Err(Refusal::NoKindsOfRest);
    }
    let (kind, place) = pick_word("rest", kind, rests.iter().zip(0..), |(name, _)| name.as_str())?;
    let length = RestLength(place);

    let mut has_changed_anything = false;
    for &id in ids {
        let before = situation.cast[id].condition.clone();
        if before.is_dead() {
            continue;
        }
        // What its triggers pay out counts toward what it refills.
        situation.note_occurrence(id, Occurrence::Rest(length));
        settle_what_is_set_off(situation, context);

        let mut changes = situation.mode.refills(&situation.cast[id], Period::Rest(length));
        changes.extend(effects_ended_by(length, &situation.cast[id].condition));
        if situation.is_between_fights() {
            changes.extend(passing_effects(&situation.cast[id].condition));
        }
        situation.impose(Impact::all_on(id, changes), context);

        let changes = changes_in(situation, id, &before);
        let notice = Notice::RestsFor { name: situation.name_of(id), kind: kind.clone(), changes };
        context.say_of(&situation.cast[id].sheet, notice);
        has_changed_anything |= situation.cast[id].condition != before;
    }
    Ok(has_changed_anything)
}

fn effects_ended_by(length: RestLength, condition: &Condition) -> Vec<Change> {
    let is_ended =
        |effect: &&Effect| matches!(effect.until, Until::Rest(needed) if needed <= length);
    condition.effects.iter().filter(is_ended).cloned().map(Change::Lose).collect()
}

/// Those that the rules gave for no more than a conflict, and that have had none to end with.
fn passing_effects(condition: &Condition) -> Vec<Change> {
    let is_passing = |effect: &&Effect| effect.until == Until::Removed && effect.giving.is_some();
    condition.effects.iter().filter(is_passing).cloned().map(Change::Lose).collect()
}
