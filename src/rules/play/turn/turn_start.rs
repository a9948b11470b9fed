//! The start of a turn: what runs out as it comes, and who is waited on to declare.

use super::lurkers::lies_in_wait;
use super::no_turns::start_afresh;
use super::order::{
    ComingTurn, further_slots_sharing, has_a_slot_among, moments_from, next_turn, postponement,
    slot_after,
};
use super::refills::refill;
use super::set_off::settle_what_is_set_off;
use crate::rules::game::{
    Context, Occurrence, Situation, is_unopposed, once_all_are_back, verdict,
};
use crate::rules::model::character::{Actor, ActorId, Change, Condition, Effect, Period, Until};
use crate::rules::model::fact::{Notice, Phrase};
use crate::rules::model::state::{Conflict, DeclaredAction, Ending, Moment, Turn, Verdict};
use crate::rules::play::cast::lifecycle::finish;

/// Starts the first turn, from `from` onward, in which anyone can act. If nobody ever can, the
/// conflict is drawn.
pub fn start_turn(situation: &mut Situation, from: Moment, context: &mut Context) {
    if !situation.has_turns() {
        start_afresh(situation, context);
        return;
    }
    let round_before = situation.round();
    let mut started = Vec::new();
    let Some(turn) = skip_to_a_turn(situation, from, &mut started, context) else {
        let verdict = Verdict { result: Ending::Drawn, reason: Phrase::NobodyLeft.into() };
        finish(situation, verdict, context);
        return;
    };
    let moment = turn.moment;
    let further = further_slots_sharing(situation, turn);
    context.round = Some(moment.round);
    expire(situation, moment, further, context);
    situation.turn =
        Turn { ticket: context.issue_ticket(), moment, further_slots: further, ..Turn::default() };
    for id in situation.cast.ids() {
        if moment.round > round_before {
            refill(situation, id, Period::Round);
        }
        if situation.is_up(id) {
            refill(situation, id, Period::Turn);
        }
        if situation.is_up(id) && !started.contains(&id) {
            situation.note_occurrence(id, Occurrence::TurnStarts);
        }
    }
    call_on_those_up(situation, context);
}

/// Passes over the turns that nobody can take, and those that are postponed. Whoever comes back as
/// their turn would have come has it after all, and is put in `started`.
fn skip_to_a_turn(
    situation: &mut Situation,
    mut from: Moment,
    started: &mut Vec<ActorId>,
    context: &mut Context,
) -> Option<ComingTurn> {
    // Each pass but the last uses up an effect or brings its end nearer, so this ends.
    'turns: loop {
        let Some(turn) = next_turn(situation, from) else {
            // Everyone is out, though perhaps only for a time.
            let missed = next_turn(&once_all_are_back(situation), from)?;
            expire(situation, missed.moment, 0, context);
            from = slot_after(missed.moment);
            continue;
        };

        // A skipped turn still ends the effects that were waiting for it.
        let moments = moments_from(situation, from);
        for skipped in moments.into_iter().take_while(|&moment| moment < turn.moment) {
            expire(situation, skipped, 0, context);
            if play_a_skipped_turn(situation, skipped, started, context) {
                from = skipped;
                continue 'turns;
            }
        }
        match postponement(situation, turn.actor) {
            Some(effect) => from = postpone(situation, turn, effect, context),
            None => return Some(turn),
        }
    }
}

/// Someone who is Out of Action has no turn, but may have a roll to make when it would have come.
/// Says whether that brought anyone back.
fn play_a_skipped_turn(
    situation: &mut Situation,
    moment: Moment,
    started: &mut Vec<ActorId>,
    context: &mut Context,
) -> bool {
    let mut anyone_is_back = false;
    for id in situation.cast.ids() {
        let is_theirs = has_a_slot_among(situation, id, situation.slots_at(moment, 0));
        if is_theirs && situation.spec().has_triggers && !started.contains(&id) {
            let was_able = situation.is_able(id);
            situation.note_occurrence(id, Occurrence::TurnStarts);
            settle_what_is_set_off(situation, context);
            if !was_able && situation.is_able(id) {
                started.push(id);
                anyone_is_back = true;
            }
        }
    }
    anyone_is_back
}

/// Uses up the effect, moves a turn behind the following one, and returns where the order goes on.
fn postpone(
    situation: &mut Situation,
    turn: ComingTurn,
    effect: Effect,
    context: &mut Context,
) -> Moment {
    situation.cast[turn.actor].condition.apply(&Change::Lose(effect.clone()));
    let following = match next_turn(situation, slot_after(turn.moment)) {
        Some(following) if following.actor != turn.actor => following,
        _ => return turn.moment,
    };
    let name = situation.name_of(turn.actor);
    context.say(Notice::Postponed { name, effect, after: situation.name_of(following.actor) });

    let slot = situation.order.remove(turn.moment.slot);
    if following.moment.round == turn.moment.round {
        situation.order.insert(following.moment.slot, slot);
        return turn.moment;
    }
    situation.order.insert(following.moment.slot + 1, slot);
    delay_timed_effects(situation, following.moment, turn.moment.slot);
    Moment { slot: 0, ..following.moment }
}

/// When a place moves up from `old_slot` to just behind `behind`, those in between move down by
/// one. Timed effects stay with the turns in which they began, so they move too.
fn delay_timed_effects(conflict: &mut Conflict, behind: Moment, old_slot: usize) {
    let moved_down = behind.slot + 1..old_slot;
    for id in conflict.cast.ids() {
        for effect in &mut conflict.cast[id].condition.effects {
            if let Until::Moment(end) = &mut effect.until
                && end.round >= behind.round
                && moved_down.contains(&end.slot)
            {
                end.slot += 1;
            }
        }
    }
}

/// Ends the effects and held actions that last until the turn at `first`, which `further` more
/// slots share.
fn expire(situation: &mut Situation, first: Moment, further: usize, context: &mut Context) {
    let last = Moment { slot: first.slot + further, ..first };
    let slots = situation.slots_at(first, further).to_vec();
    let is_only_for_lurkers = slots.iter().all(|&slot| situation.cast.has_only_lurkers(slot));

    for id in situation.cast.ids() {
        let is_their_turn = has_a_slot_among(situation, id, &slots);
        let before = situation.cast[id].condition.clone();
        let effects = &mut situation.cast[id].condition.effects;
        effects.retain_mut(|effect| effect.carry_into_turn(last, is_their_turn));
        if effects.len() < before.effects.len() && situation.settings.is_brief() {
            situation.unsummed.entry(id).or_insert(before);
        }

        // A lurker whose turn goes by is still waiting for the same thing.
        let turn_goes_by = is_only_for_lurkers && lies_in_wait(situation, id, first);
        if is_their_turn && !turn_goes_by {
            lose_held_action(situation, id, context);
        }
    }
}

fn lose_held_action(conflict: &mut Conflict, id: ActorId, context: &mut Context) {
    let name = conflict.name_of(id);
    for unused in conflict.held.extract_if(.., |held| held.actor == id) {
        context.say(Notice::HeldIsLost { name: name.clone(), verb: unused.action.verb });
    }
}

/// Waits on whoever is up for as long as they can still declare, and on nobody else.
pub fn call_on_those_up(situation: &mut Situation, context: &mut Context) {
    if situation.turn.locked || !situation.has_turns() {
        return;
    }
    let is_decided = a_fall_has_decided_it(situation) || is_unopposed(situation);
    let present: Vec<ActorId> = situation.cast.present().map(|(id, _)| id).collect();
    for id in present {
        let can_declare =
            situation.is_up(id) && situation.is_able(id) && situation.has_more_to_do(id);
        if is_decided || !can_declare {
            situation.turn.excuse(id);
        } else if !situation.turn.awaits(id) {
            let is_a_change_of_plan = false;
            situation.turn.wait_for(id, context.issue_ticket(), is_a_change_of_plan);
        }
    }
}

/// Whether this turn has put out someone whose fall ends the conflict, so that nobody need be
/// asked for their remaining actions.
fn a_fall_has_decided_it(situation: &Situation) -> bool {
    let actions = &situation.turn.actions;
    let round_is_over = false;
    situation.is_individual()
        && !actions.is_empty()
        && !actions.iter().any(DeclaredAction::is_open)
        && situation.ledger.before().iter().any(|(&id, before)| has_fallen(situation, id, before))
        && verdict(situation, round_is_over).is_some()
}

fn has_fallen(situation: &Situation, id: ActorId, before: &Condition) -> bool {
    let actor = &situation.cast[id];
    !situation.mode.in_action(actor)
        && situation.mode.in_action(&Actor { condition: before.clone(), ..actor.clone() })
}
