//! Showing the turn order, and the GM's changes to it.

use super::order::start_turn;
use crate::rules::game::prelude::*;

/// A line for each place.
pub fn turn_order(now: &Situation) -> Result<Value> {
    now.require_underway()?;
    let line = |(slot, place): (&Slot, u32)| {
        let total = slot.actor().and_then(|id| Some(now.secret_of(id, *now.initiative.get(&id)?)));
        Phrase::PlaceInOrder {
            place,
            name: slot.name(&now.cast).clone(),
            total: total.into(),
            is_up: now.slots().contains(slot),
        }
    };
    let places = Vec::from_iter(now.order.iter().filter(|slot| is_there(now, slot)));
    let known = Vec::from_iter(places.iter().copied().filter(|slot| !now.cast.lurks(**slot)));
    let lines = |slots: &[&Slot]| {
        Phrase::Lines(Value::all(slots.iter().copied().zip(1..).map(line))).into()
    };
    if known.len() == places.len() {
        return Ok(lines(&places));
    }
    // A gap in the numbers would give a lurker away.
    Ok(Value::Secret(Box::new([lines(&places), lines(&known)])))
}

fn is_there(now: &Situation, slot: &Slot) -> bool {
    now.cast.present().any(|(id, _)| slot.holds(id, &now.cast))
}

/// Whoever is up stays up, unless their turn has not begun and the change puts another in their place.
pub fn move_in_the_order(
    now: &mut Situation,
    who: &Typed,
    position: Option<u32>,
    initiative: Option<i64>,
    cx: &mut Context,
) -> Result {
    now.require_underway()?;
    let named = now.cast.find_characters(who)?;
    let mut theirs = (0..now.order.len())
        .filter(|&at| named.iter().any(|&id| now.order[at].holds(id, &now.cast)));
    let (Some(from), None) = (theirs.next(), theirs.next()) else {
        return Err(Refusal::OnePlaceAtATime);
    };
    let old = now.order.clone();
    let slot = now.order.remove(from);
    let to = match (position, initiative.zip(slot.actor()).filter(|_| !now.initiative.is_empty())) {
        (Some(position), None) if initiative.is_none() => {
            let mut places = (0..now.order.len()).filter(|&at| is_there(now, &now.order[at]));
            places.nth(position.saturating_sub(1) as usize).unwrap_or(now.order.len())
        }
        (None, Some((total, id))) => {
            now.initiative.insert(id, total);
            let is_ahead =
                |it: &Slot| it.actor().and_then(|it| now.initiative.get(&it)) >= Some(&total);
            now.order.iter().rposition(is_ahead).map_or(0, |at| at + 1)
        }
        _ => return Err(Refusal::PositionOrInitiative { is_rolled: !now.initiative.is_empty() }),
    };
    now.order.insert(to, slot);
    // Timed effects stay with the turns in which they began.
    let order = now.order.clone();
    let keep_time = |effect: &mut Effect| {
        if let Until::Moment(end) = &mut effect.until {
            end.slot =
                order.iter().position(|it| Some(it) == old.get(end.slot)).unwrap_or(end.slot);
        }
    };
    now.cast.ids().for_each(|id| now.cast[id].condition.effects.iter_mut().for_each(keep_time));
    now.ledger.effects_mut().for_each(keep_time);

    let Turn { moment: Moment { round, slot: up }, further, .. } = now.turn;
    let stays = up - usize::from(from < up);
    let at = stays + usize::from(to < stays || (to == stays && from < up));
    let is_disturbed = round > 0
        && from != to
        && ((up..=up + further).contains(&from) || (at..=at + further).contains(&to));
    if is_disturbed && (!now.turn.actions.is_empty() || (from == up && to < up)) {
        return Err(Refusal::TurnInHand(now.who_is_up()));
    }
    if round > 0 && from != to {
        now.turn.moment.slot = at;
    }
    if is_disturbed {
        start_turn(now, Moment { round, slot: at }, cx);
    }
    let name = slot.name(&now.cast);
    cx.say(Notice::Reorders { name: name.clone(), order: turn_order(now)? });
    let had_acted = from < up;
    let is_passed_by = to < at;
    if round > 0 && from != to && had_acted != is_passed_by {
        let notice = if had_acted { Notice::ActsAgain } else { Notice::MissesTheRound };
        cx.say(notice(name.clone()));
    }
    Ok(())
}
