//! Questions about the turn order: whose turn is next, who shares it, and how the order is shown.

use super::lurkers::lies_in_wait;
use crate::rules::game::{Situation, is_unopposed, once_all_are_back};
use crate::rules::model::action::Trigger;
use crate::rules::model::character::{ActorId, Effect, EffectKind, Until};
use crate::rules::model::fact::{Phrase, Result, Value};
use crate::rules::model::spec::{TURNS, TurnSharing};
use crate::rules::model::state::{Conflict, Moment, Slot};

/// A turn that is still to come.
#[derive(Clone, Copy)]
pub struct ComingTurn {
    pub moment: Moment,
    /// The first who can act in it.
    pub actor: ActorId,
}

/// The first turn, from `from` onward, in which anyone can act.
pub fn next_turn(situation: &Situation, from: Moment) -> Option<ComingTurn> {
    moments_from(situation, from).into_iter().find_map(|moment| turn_at(situation, moment))
}

/// The first who is up, or will be, of whom the players know.
pub fn next_in_sight(situation: &Situation) -> Option<ActorId> {
    moments_from(situation, situation.turn.moment)
        .into_iter()
        .filter_map(|moment| turn_at(situation, moment))
        .map(|turn| turn.actor)
        .find(|&id| !situation.cast[id].lurks)
}

/// The rest of this round, from `from` onward, and all of the next.
pub fn moments_from(conflict: &Conflict, from: Moment) -> Vec<Moment> {
    let rest_of_round = |round, first_slot| {
        (first_slot..conflict.order_of(round).len()).map(move |slot| Moment { round, slot })
    };
    rest_of_round(from.round, from.slot).chain(rest_of_round(from.round + 1, 0)).collect()
}

/// The next slot of the same round, which may be past its end.
pub fn slot_after(moment: Moment) -> Moment {
    Moment { slot: moment.slot + 1, ..moment }
}

/// The slot after all those that share the present turn.
pub fn after_this_turn(conflict: &Conflict) -> Moment {
    let first = conflict.turn.moment;
    slot_after(Moment { slot: first.slot + conflict.turn.further_slots, ..first })
}

/// `None` if nobody can act then.
fn turn_at(situation: &Situation, moment: Moment) -> Option<ComingTurn> {
    let slots = situation.slots_at(moment, 0);
    let can_act = |id: ActorId| {
        has_a_slot_among(situation, id, slots)
            && is_able_by(situation, id, moment)
            && !lies_in_wait(situation, id, moment)
    };
    let (actor, _) = situation.cast.present().find(|&(id, _)| can_act(id))?;
    Some(ComingTurn { moment, actor })
}

pub fn has_a_slot_among(conflict: &Conflict, id: ActorId, slots: &[Slot]) -> bool {
    slots.iter().any(|slot| slot.holds(id, &conflict.cast))
}

/// A time Out of Action that ends as a character's turn comes does not cost them that turn too.
fn is_able_by(situation: &Situation, id: ActorId, moment: Moment) -> bool {
    let effects = &situation.cast[id].condition.effects;
    let time_outs: Vec<&Effect> = effects.iter().filter(|effect| effect.is_a_time_out()).collect();
    if time_outs.is_empty() {
        return situation.is_able(id);
    }
    let has_ended = |effect: &&Effect| matches!(effect.until, Until::Moment(end) if end <= moment);
    time_outs.iter().all(has_ended) && once_all_are_back(situation).is_able(id)
}

/// The effect that will move a character's next turn behind the following one, if they bear it.
pub fn postponement(situation: &Situation, id: ActorId) -> Option<Effect> {
    let postponing = EffectKind::Named(situation.spec().postponing_effect.clone()?);
    situation.cast[id].condition.effects.iter().find(|effect| effect.kind == postponing).cloned()
}

/// Whether no turn of the round is left from `moment` onward. A last turn that is postponed ends
/// the round at the point where it would have been.
pub fn round_ends_before(situation: &Situation, moment: Moment) -> bool {
    let next_in_this_round =
        |from| next_turn(situation, from).filter(|turn| turn.moment.round == moment.round);
    let Some(next) = next_in_this_round(moment) else { return true };
    postponement(situation, next.actor).is_some()
        && next_in_this_round(slot_after(next.moment)).is_none()
}

/// How many of the following slots join a turn. Whoever cannot act does not part two allies.
pub fn further_slots_sharing(situation: &Situation, turn: ComingTurn) -> usize {
    let Moment { round, slot: first_slot } = turn.moment;
    let slots_in_the_round = situation.order_of(round).len();
    if situation.spec().is_in_any_order {
        return slots_in_the_round - 1 - first_slot;
    }
    if !situation.is_individual() || situation.settings.get(&TURNS) != TurnSharing::Blocks {
        return 0;
    }

    let mut further = 0;
    for slot in first_slot + 1..slots_in_the_round {
        let Some(later) = turn_at(situation, Moment { round, slot }) else { continue };
        let is_an_ally = situation.cast.are_allies(turn.actor, later.actor);
        if !is_an_ally || postponement(situation, later.actor).is_some() {
            break;
        }
        further = slot - first_slot;
    }
    further
}

/// Those whose held action the next turn would end, and whose trigger only the GM can have seen.
pub fn about_to_lapse(situation: &Situation) -> Vec<ActorId> {
    let mut holders: Vec<ActorId> = situation
        .held
        .iter()
        .filter(|held| matches!(held.action.trigger, Some(Trigger::Words(_))))
        .map(|held| held.actor)
        .filter(|&id| !situation.cast[id].lurks)
        .collect();
    if !holders.is_empty()
        && let Some(next) = next_turn(situation, after_this_turn(situation))
    {
        let slots = situation.slots_at(next.moment, further_slots_sharing(situation, next));
        holders.retain(|&id| has_a_slot_among(situation, id, slots) && !is_unopposed(situation));
    }
    holders
}

/// Whether anyone who acts in that slot is still in the conflict.
pub fn is_occupied(conflict: &Conflict, slot: Slot) -> bool {
    conflict.cast.present().any(|(id, _)| slot.holds(id, &conflict.cast))
}

/// The order as it is shown, with a numbered line for each place.
pub fn turn_order(situation: &Situation) -> Result<Value> {
    situation.require_underway()?;
    let mut slots = situation.order.clone();
    slots.retain(|&slot| is_occupied(situation, slot));
    let for_the_gm = numbered_lines(situation, &slots);
    if !slots.iter().any(|&slot| situation.cast.has_only_lurkers(slot)) {
        return Ok(for_the_gm);
    }

    // The players' list is numbered apart, since a gap in the numbers would give a lurker away.
    slots.retain(|&slot| !situation.cast.has_only_lurkers(slot));
    let for_the_players = numbered_lines(situation, &slots);
    Ok(Value::Secret(Box::new([for_the_gm, for_the_players])))
}

fn numbered_lines(situation: &Situation, slots: &[Slot]) -> Value {
    let initiative_of = |slot: &Slot| {
        let id = slot.actor()?;
        Some(situation.secret_of(id, *situation.initiative.get(&id)?))
    };
    let lines = slots.iter().zip(1..).map(|(slot, place)| Phrase::PlaceInOrder {
        place,
        name: slot.name(&situation.cast).clone(),
        total: initiative_of(slot).into(),
        is_up: situation.slots().contains(slot),
    });
    Phrase::Lines(Value::list(lines)).into()
}
