//! Whose turn it is, whose is next, and what ends as it comes.

use super::sight::lies_in_wait;
use crate::rules::game::prelude::*;
use crate::rules::play::cast::life::finish;

/// Whoever is up is waited on for as long as they can still declare.
pub fn call_on_those_up(now: &mut Situation, cx: &mut Context) {
    if now.turn.locked {
        return;
    }
    let is_decided = is_decided(now) || is_unopposed(now);
    for id in now.cast.present().map(|(id, _)| id).collect::<Vec<_>>() {
        if is_decided || !now.is_up(id) || !now.is_able(id) || now.actions_left(id) == 0 {
            now.turn.excuse(id);
        } else if !now.turn.awaits(id) {
            now.turn.wait_for(id, cx.ticket(), false);
        }
    }
}

/// Whether this turn has put out someone whose fall ends the conflict, so that nobody need
/// be asked for their remaining actions.
fn is_decided(now: &Situation) -> bool {
    let fell = |(&id, was): (&ActorId, &_)| {
        let actor = &now.cast[id];
        !now.mode.in_action(actor)
            && now.mode.in_action(&Actor { condition: Clone::clone(was), ..actor.clone() })
    };
    now.is_individual()
        && !now.turn.actions.is_empty()
        && !now.turn.actions.iter().any(DeclaredAction::is_open)
        && now.ledger.before().iter().any(fell)
        && verdict(now, false).is_some()
}

/// The rest of this round, from `from` onward, and all of the next.
fn moments(now: &Situation, from: Moment) -> Vec<Moment> {
    let round =
        |round, first| (first..now.order_of(round).len()).map(move |slot| Moment { round, slot });
    round(from.round, from.slot).chain(round(from.round + 1, 0)).collect()
}

/// Someone who can act at that point.
fn able_at(now: &Situation, moment: Moment) -> Option<ActorId> {
    let acts = |id| now.slots_at(moment, 0).iter().any(|slot| slot.holds(id, &now.cast));
    now.cast
        .present()
        .map(|(id, _)| id)
        .find(|&id| acts(id) && is_able_by(now, id, moment) && !lies_in_wait(now, id, moment))
}

/// A time Out of Action that ends as their turn comes does not cost them that turn too.
fn is_able_by(now: &Situation, id: ActorId, moment: Moment) -> bool {
    let time_outs =
        Vec::from_iter(now.cast[id].condition.effects.iter().filter(|it| it.is_a_time_out()));
    if time_outs.is_empty() {
        return now.is_able(id);
    }
    let has_ended = |effect: &&Effect| matches!(effect.until, Until::Moment(end) if end <= moment);
    time_outs.iter().all(has_ended) && once_all_are_back(now).is_able(id)
}

fn next_to_act(now: &Situation, from: Moment) -> Option<(Moment, ActorId)> {
    moments(now, from).into_iter().find_map(|moment| Some((moment, able_at(now, moment)?)))
}

/// The first who is up, or will be, of whom the players know.
pub fn next_in_sight(now: &Situation) -> Option<ActorId> {
    let mut coming = moments(now, now.turn.moment).into_iter().filter_map(|at| able_at(now, at));
    coming.find(|&id| !now.cast[id].lurks)
}

fn postponement(now: &Situation, id: ActorId) -> Option<Effect> {
    let name = What::Named(now.spec().postponing.clone()?);
    now.cast[id].condition.effects.iter().find(|effect| effect.what == name).cloned()
}

/// A last turn that is moved back ends the round at the point where it would have been.
pub fn round_ends_before(now: &Situation, next: Moment) -> bool {
    let in_this_round = |from| next_to_act(now, from).filter(|(at, _)| at.round == next.round);
    in_this_round(next).is_none_or(|(at, id)| {
        postponement(now, id).is_some()
            && in_this_round(Moment { slot: at.slot + 1, ..at }).is_none()
    })
}

/// Starts the first turn, from `from` onward, in which anyone can act.
pub fn start_turn(now: &mut Situation, mut from: Moment, cx: &mut Context) {
    // Each pass but the last uses up an effect or brings its end nearer, so this ends.
    let (next, first) = loop {
        let Some((next, id)) = next_to_act(now, from) else {
            if let Some((awaited, _)) = next_to_act(&once_all_are_back(now), from) {
                expire(now, awaited, 0, cx);
                from = Moment { slot: awaited.slot + 1, ..awaited };
                continue;
            }
            let reason = Phrase::NobodyLeft.into();
            return finish(now, Verdict { result: Ending::Drawn, reason }, cx);
        };
        // A skipped turn still ends the effects that were waiting for it.
        for moment in moments(now, from).into_iter().take_while(|moment| *moment < next) {
            expire(now, moment, 0, cx);
        }
        match postpone(now, next, id, cx) {
            Some(resume) => from = resume,
            None => break (next, id),
        }
    };
    let further = block_after(now, next, first);
    cx.round = Some(next.round);
    expire(now, next, further, cx);
    now.turn = Turn { ticket: cx.ticket(), moment: next, further, ..Turn::default() };
    call_on_those_up(now, cx);
}

/// How many of the following places join a turn. Whoever cannot act does not part two allies.
fn block_after(now: &Situation, at: Moment, first: ActorId) -> usize {
    if now.spec().is_in_any_order {
        return now.order_of(at.round).len() - 1 - at.slot;
    }
    if !now.is_individual() || now.settings.get(&TURNS) != Turns::Blocks {
        return 0;
    }
    let later = (at.slot + 1..now.order_of(at.round).len())
        .filter_map(|slot| Some((slot, able_at(now, Moment { slot, ..at })?)));
    let allies =
        later.take_while(|&(_, id)| now.cast.allies(first, id) && postponement(now, id).is_none());
    allies.last().map_or(0, |(slot, _)| slot - at.slot)
}

/// Moves a turn behind the next one if an effect says so, and returns where the order goes on.
fn postpone(now: &mut Situation, at: Moment, id: ActorId, cx: &mut Context) -> Option<Moment> {
    let effect = postponement(now, id)?;
    now.cast[id].condition.take(&Change::Lose(effect.clone()));
    let Some((next, other)) =
        next_to_act(now, Moment { slot: at.slot + 1, ..at }).filter(|(_, other)| *other != id)
    else {
        return Some(at);
    };
    let slot = now.order.remove(at.slot);
    if next.round == at.round {
        now.order.insert(next.slot, slot);
    } else {
        now.order.insert(next.slot + 1, slot);
        make_room_after(now, next, at);
    }
    let [name, other] = [id, other].map(|id| now.name_of(id));
    cx.say(Notice::Postponed { name, effect, after: other });
    Some(if next.round == at.round { at } else { Moment { slot: 0, ..next } })
}

/// Keeps timed effects with the turns in which they began, when a place moves from `old` to
/// just behind `at`.
fn make_room_after(now: &mut Situation, at: Moment, old: Moment) {
    for id in now.cast.ids() {
        for effect in &mut now.cast[id].condition.effects {
            if let Until::Moment(end) = &mut effect.until
                && end.round >= at.round
                && (at.slot + 1..old.slot).contains(&end.slot)
            {
                end.slot += 1;
            }
        }
    }
}

fn expire(now: &mut Situation, first: Moment, further: usize, cx: &mut Context) {
    let last = Moment { slot: first.slot + further, ..first };
    for id in now.cast.ids() {
        let their_turn = now.slots_at(first, further).iter().any(|slot| slot.holds(id, &now.cast));
        let was = now.cast[id].condition.clone();
        now.cast[id].condition.effects.retain_mut(|effect| effect.outlasts(last, their_turn));
        if now.settings.is_brief() && now.cast[id].condition.effects.len() < was.effects.len() {
            now.unsummed.entry(id).or_insert(was);
        }
        // A lurker whose turn goes by is still waiting for the same thing.
        let slots = now.slots_at(first, further);
        let goes_by =
            lies_in_wait(now, id, first) && slots.iter().all(|&slot| now.cast.lurks(slot));
        let lapses = |held: &mut Held| their_turn && !goes_by && held.actor == id;
        for unused in Vec::from_iter(now.held.extract_if(.., lapses)) {
            cx.say(Notice::HeldIsLost { name: now.name_of(id), verb: unused.action.verb });
        }
    }
}

/// Where places are rolled for, a latecomer rolls too. A new team goes last.
pub fn join_the_order(now: &mut Situation, id: ActorId, cx: &mut Context) {
    let slot = if now.is_individual() { Slot::Actor(id) } else { Slot::Team(now.cast[id].team) };
    if now.initiative.is_empty() {
        now.turn.further += usize::from(now.spec().is_in_any_order);
        return now.order.push(slot);
    }
    let total = roll_initiative(now, id, None, cx).total;
    let is_ahead =
        |it: &Slot| it.actor().and_then(|other| now.initiative.get(&other)) >= Some(&total);
    let (place, first, further) = (
        now.order.iter().rposition(is_ahead).map_or(0, |at| at + 1),
        now.turn.moment.slot,
        now.turn.further,
    );
    let place = if place > first { place.max(first + further + 1) } else { place };
    now.initiative.insert(id, total);
    now.order.insert(place, slot);
    now.turn.moment.slot += usize::from(place <= first);
    // Timed effects stay with the turns in which they began.
    let keep_time = |effect: &mut Effect| {
        if let Until::Moment(end) = &mut effect.until {
            end.slot += usize::from(end.slot >= place);
        }
    };
    now.cast.ids().for_each(|id| now.cast[id].condition.effects.iter_mut().for_each(keep_time));
    now.ledger.effects_mut().for_each(keep_time);
}

/// Those whose held action the next turn would end, and whose trigger only the GM can have seen.
pub fn about_to_lapse(now: &Situation) -> Vec<ActorId> {
    let unseen = now.held.iter().filter(|it| matches!(it.action.trigger, Some(Trigger::Words(_))));
    let mut holders = Vec::from_iter(unseen.map(|it| it.actor).filter(|&id| !now.cast[id].lurks));
    let from = Moment { slot: now.turn.moment.slot + now.turn.further + 1, ..now.turn.moment };
    if let Some((next, first)) = (!holders.is_empty()).then(|| next_to_act(now, from)).flatten() {
        let slots = now.slots_at(next, block_after(now, next, first));
        holders
            .retain(|&id| slots.iter().any(|slot| slot.holds(id, &now.cast)) && !is_unopposed(now));
    }
    holders
}
