//! Changes to the turn order once a conflict has begun: for a latecomer, or by the GM.
//!
//! A timed effect ends at a slot of the order. Each change moves those ends too, so that an effect
//! stays with the turn in which it began.

use super::order::{is_occupied, turn_order};
use super::turn_start::start_turn;
use crate::rules::game::{Context, Situation, roll_initiative};
use crate::rules::model::character::{ActorId, Effect, Until};
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::state::{Conflict, Slot};
use crate::text::Typed;

/// Where places are rolled for, a latecomer rolls too. Otherwise they, or their new team, go last.
pub fn join_the_order(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let slot = if situation.is_individual() {
        Slot::Actor(id)
    } else {
        Slot::Team(situation.cast[id].team)
    };
    if situation.initiative.is_empty() {
        if situation.spec().is_in_any_order {
            situation.turn.further_slots += 1;
        }
        situation.order.push(slot);
        return;
    }

    let total = roll_initiative(situation, id, None, context).total;
    let mut index = index_for_initiative(situation, total);
    let first_up = situation.turn.moment.slot;
    if index <= first_up {
        situation.turn.moment.slot += 1;
    } else {
        // It must not come between those who share the present turn.
        index = index.max(first_up + situation.turn.further_slots + 1);
    }
    situation.initiative.insert(id, total);
    situation.order.insert(index, slot);
    move_timed_effects(situation, |end| if end >= index { end + 1 } else { end });
}

/// `/gm order`, with a position or an initiative. Whoever is up stays up, unless their turn has
/// not begun and the change puts another in their place.
pub fn move_in_the_order(
    situation: &mut Situation,
    who: &Typed,
    position: Option<u32>,
    initiative: Option<i64>,
    context: &mut Context,
) -> Result {
    situation.require_underway()?;
    let from = index_of_the_named(situation, who)?;
    let old_order = situation.order.clone();
    let slot = situation.order.remove(from);

    let is_rolled = !situation.initiative.is_empty();
    let to = match (position, initiative, slot.actor()) {
        (Some(position), None, _) => index_for_position(situation, position),
        (None, Some(total), Some(id)) if is_rolled => {
            situation.initiative.insert(id, total);
            index_for_initiative(situation, total)
        }
        _ => return Err(Refusal::PositionOrInitiative { is_rolled }),
    };
    situation.order.insert(to, slot);
    let new_order = situation.order.clone();
    move_timed_effects(situation, |end| {
        new_order.iter().position(|slot| Some(slot) == old_order.get(end)).unwrap_or(end)
    });

    // A Surprise Round has an order of its own, which has not changed.
    let changes_this_round = situation.round() > 0 && from != to;
    let shift = OrderShift { from, to, first_up: situation.turn.moment.slot };
    if changes_this_round {
        keep_the_turn_in_place(situation, shift, context)?;
    }

    let name = slot.name(&situation.cast).clone();
    context.say(Notice::Reorders { name: name.clone(), order: turn_order(situation)? });
    if changes_this_round {
        let had_acted = from < shift.first_up;
        let is_passed_by = to < shift.new_first_up();
        if had_acted && !is_passed_by {
            context.say(Notice::ActsAgain(name));
        } else if is_passed_by && !had_acted {
            context.say(Notice::MissesTheRound(name));
        }
    }
    Ok(())
}

/// One slot's move, by indexes in the order.
#[derive(Clone, Copy)]
struct OrderShift {
    from: usize,
    to: usize,
    /// Where the present turn was before the move.
    first_up: usize,
}

impl OrderShift {
    /// Where the present turn is after the move. A slot that had yet to act, and is put exactly
    /// there, takes the turn.
    fn new_first_up(self) -> usize {
        if self.from < self.first_up {
            if self.to < self.first_up { self.first_up } else { self.first_up - 1 }
        } else if self.to < self.first_up {
            self.first_up + 1
        } else {
            self.first_up
        }
    }
}

/// Starts the turn again if the move changes who has it, which is refused once anyone has acted.
fn keep_the_turn_in_place(
    situation: &mut Situation,
    shift: OrderShift,
    context: &mut Context,
) -> Result {
    let OrderShift { from, to, first_up } = shift;
    let new_first_up = shift.new_first_up();
    let further = situation.turn.further_slots;
    let leaves_the_turn = (first_up..=first_up + further).contains(&from);
    let enters_the_turn = (new_first_up..=new_first_up + further).contains(&to);
    if !leaves_the_turn && !enters_the_turn {
        situation.turn.moment.slot = new_first_up;
        return Ok(());
    }

    let would_skip_whoever_is_up = from == first_up && to < first_up;
    if !situation.turn.actions.is_empty() || would_skip_whoever_is_up {
        return Err(Refusal::TurnInHand(situation.who_is_up()));
    }
    situation.turn.moment.slot = new_first_up;
    start_turn(situation, situation.turn.moment, context);
    Ok(())
}

/// All those whom `who` names must share one slot.
fn index_of_the_named(conflict: &Conflict, who: &Typed) -> Result<usize> {
    let named = conflict.cast.find_characters(who)?;
    let is_theirs = |slot: Slot| named.iter().any(|&id| slot.holds(id, &conflict.cast));
    let indexes: Vec<usize> =
        (0..conflict.order.len()).filter(|&index| is_theirs(conflict.order[index])).collect();
    match indexes[..] {
        [only] => Ok(only),
        _ => Err(Refusal::OnePlaceAtATime),
    }
}

/// A position is counted from 1, as the order is shown: without the slots of those who have left.
fn index_for_position(conflict: &Conflict, position: u32) -> usize {
    let end = conflict.order.len();
    let mut shown = (0..end).filter(|&index| is_occupied(conflict, conflict.order[index]));
    shown.nth(position.saturating_sub(1) as usize).unwrap_or(end)
}

/// Just behind the last who rolled as much or more.
fn index_for_initiative(conflict: &Conflict, total: i64) -> usize {
    let is_ahead = |slot: &Slot| {
        let their_total = slot.actor().and_then(|id| conflict.initiative.get(&id));
        their_total.is_some_and(|&their_total| their_total >= total)
    };
    conflict.order.iter().rposition(is_ahead).map_or(0, |index| index + 1)
}

/// `new_slot` is given the slot at which an effect was to end.
fn move_timed_effects(conflict: &mut Conflict, new_slot: impl Fn(usize) -> usize) {
    let move_its_end = |effect: &mut Effect| {
        if let Until::Moment(end) = &mut effect.until {
            end.slot = new_slot(end.slot);
        }
    };
    for id in conflict.cast.ids() {
        conflict.cast[id].condition.effects.iter_mut().for_each(move_its_end);
    }
    conflict.ledger.effects_mut().for_each(move_its_end);
}
