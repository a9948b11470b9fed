//! How a character differs from how they were.

use crate::rules::game::{Situation, once_all_are_back};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{Actor, ActorId, Cast, Condition, Effect, EffectKind, Until};
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::spec::Term;

/// A line for each character who is no longer as they were.
pub fn changes_since(situation: &Situation, before: &Cast) -> Vec<Value> {
    let actors = before.everyone_ever();
    actors.filter_map(|(id, actor)| change_line(situation, id, &actor.condition)).collect()
}

/// A character's changes, under their name. `None` if there are none.
pub fn change_line(situation: &Situation, id: ActorId, before: &Condition) -> Option<Value> {
    let changes = changes_in(situation, id, before)?;
    Some(Phrase::Changed { name: situation.name_of(id), changes }.into())
}

/// The same, for a summary. What each turn or round refills is no news.
pub fn news_line(situation: &Situation, id: ActorId, before: &Condition) -> Option<Value> {
    let mut before = before.clone();
    for track in &situation.spec().refilled_tracks {
        if let Some(&value) = situation.cast[id].condition.tracks.get(track) {
            before.tracks.insert(track.clone(), value);
        }
    }
    change_line(situation, id, &before)
}

/// A list of a character's changes, with their tracks first. `None` if there are none.
pub fn changes_in(situation: &Situation, id: ActorId, before: &Condition) -> Option<Value> {
    let moves = track_moves(situation, id, before, &situation.cast[id].condition);
    let outward_changes = outward_changes(situation, id, before);
    if moves.is_empty() && outward_changes.is_empty() {
        return None;
    }

    let shift = |TrackMove { track, from, to }| Phrase::Shift { name: track, from: Some(from), to };
    let tracks = Value::commas(moves.into_iter().map(shift));
    let mut changes = vec![situation.secret_of(id, tracks)];
    changes.extend(outward_changes);
    Some(Value::List(changes))
}

/// What shows even of someone whose numbers are hidden: their place, their effects, and whether
/// they are In Action.
fn outward_changes(situation: &Situation, id: ActorId, before: &Condition) -> Vec<Value> {
    let actor = &situation.cast[id];
    let after = &actor.condition;
    let mut changes = Vec::new();

    if let (Some(from), Some(to)) = (before.place, after.place)
        && from.square != to.square
    {
        let moved = Phrase::Moved { from: from.square, to: to.square };
        changes.push(Value::secret_if(situation.has_secret_place(id), moved));
    }
    if before.gaps != after.gaps {
        changes.push(Phrase::Regrouped.into());
    }

    let EffectChanges { mut gained, mut lost } = effect_changes(situation, id, before, after);
    gained.retain(|effect| {
        let Some(index) = lost.iter().position(|old| effect.shift_from(old).is_some()) else {
            return true;
        };
        changes.extend(effect.shift_from(&lost.remove(index)).map(Value::from));
        false
    });
    changes.extend(counted_effects(&gained));
    changes.extend(lost.into_iter().map(|effect| Phrase::NoLonger(effect).into()));

    let lasting_effects = before.effects.iter().filter(|effect| effect.outlasts_its_conflict());
    for name in lasting_effects.filter_map(Effect::thing_used) {
        if after.times_used(name) == 0 {
            changes.push(situation.secret_of(id, Phrase::UsesAreBack(name.clone())));
        }
    }

    let actor_before = Actor { condition: before.clone(), ..actor.clone() };
    let was_in_action = situation.mode.in_action(&actor_before);
    let is_in_action = situation.mode.in_action(actor);
    if was_in_action && !is_in_action {
        changes.push(out_of_action(situation, id));
    } else if is_in_action && !was_in_action {
        changes.push(Phrase::InAction { is: true }.into());
    }
    changes
}

/// Says that someone is Out of Action, with when that ends if it will end by itself.
pub(super) fn out_of_action(situation: &Situation, id: ActorId) -> Value {
    let effects = &situation.cast[id].condition.effects;
    match effects.iter().rfind(|effect| effect.is_a_time_out()) {
        Some(time_out) if once_all_are_back(situation).stands(id) => time_out.clone().into(),
        _ => Phrase::InAction { is: false }.into(),
    }
}

pub(super) struct TrackMove {
    pub track: Term,
    pub from: i32,
    pub to: i32,
}

pub(super) fn track_moves(
    situation: &Situation,
    id: ActorId,
    before: &Condition,
    after: &Condition,
) -> Vec<TrackMove> {
    let mut moves = Vec::new();
    for track in situation.tracks_of(id) {
        let from = before.tracks.get(track).copied().unwrap_or(0);
        let to = after.tracks.get(track).copied().unwrap_or(0);
        if from != to {
            moves.push(TrackMove { track: track.clone(), from, to });
        }
    }
    moves
}

/// Those worth telling. Out of Action is in neither list, since it is told apart.
pub(super) struct EffectChanges {
    pub gained: Vec<Effect>,
    pub lost: Vec<Effect>,
}

pub(super) fn effect_changes(
    situation: &Situation,
    id: ActorId,
    before: &Condition,
    after: &Condition,
) -> EffectChanges {
    let mut gained = situation.effects(id, after);
    let mut lost = Vec::new();
    for old_effect in situation.effects(id, before) {
        if let Some(index) = gained.iter().position(|effect| effect.is_the_same_as(&old_effect)) {
            gained.remove(index);
        } else {
            lost.push(old_effect);
        }
    }

    lost.retain(|effect| is_a_loss_worth_telling(effect, &gained));
    gained.retain(|effect| effect.name() != Some(SharedStatus::OutOfAction));
    if situation.has_secret_numbers(id) {
        gained.retain(|effect| effect.thing_used().is_none());
    }
    EffectChanges { gained, lost }
}

fn is_a_loss_worth_telling(lost: &Effect, gained: &[Effect]) -> bool {
    let has_died = gained.iter().any(|effect| effect.name() == Some(SharedStatus::Dead));
    let is_renewed = gained.iter().any(|effect| effect.kind == lost.kind);
    // The action that uses one of these up is all there is to tell of it.
    let is_used_up =
        lost.until == Until::NextAction || matches!(lost.kind, EffectKind::Progress { .. });
    !has_died && !is_renewed && !is_used_up && lost.name() != Some(SharedStatus::OutOfAction)
}

/// Neighbours that would read alike become one, with their count.
pub(super) fn counted_effects(effects: &[Effect]) -> Vec<Value> {
    let mut values = Vec::new();
    for run in effects.chunk_by(read_alike) {
        values.push(match run {
            [only] => only.clone().into(),
            [first, ..] => Phrase::Times { value: first.clone().into(), count: run.len() }.into(),
            [] => continue,
        });
    }
    values
}

/// Of the moment at which an effect ends, only the round is shown.
fn read_alike(effect: &Effect, other: &Effect) -> bool {
    let end_alike = match (effect.until, other.until) {
        (Until::Moment(end), Until::Moment(other_end)) => end.round == other_end.round,
        (until, other_until) => until == other_until,
    };
    effect.kind == other.kind && end_alike
}
