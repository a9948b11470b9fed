//! Answering someone's debts without them: at a deadline, while they are away, or at the GM's call.
//!
//! The answer is the same in all three cases: what they have ordered, or else a default that
//! spends nothing.

use super::standing_orders::{follow_standing_orders, ordered_defence};
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::fact::{Entry, Event, Notice, Result};
use crate::rules::model::state::{Call, Conflict, Debt, Owed, Phase, RulingSubject, State};
use crate::rules::play::calls::gm_calls::{answer_call, lapse_calls};
use crate::rules::play::gm::ruling::let_stand;
use crate::rules::play::scene::{call_the_beat, go_on_without};
use crate::rules::play::turn::owed_rolls::roll_owed;
use crate::rules::play::turn::play_loop::{act_and_play_on, advance, change_and_play_on};
use crate::rules::play::turn::turn_end::turn_is_finished;

/// How many events back to look for whether it has just been said that the bot stands in.
const EVENTS_LOOKED_BACK: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum StandInReason {
    Late,
    Away,
}

/// Acts for those whose debts are overdue, and for those who are away.
pub fn lapse(state: &mut State, overdue: &[Ticket], context: &mut Context) -> Result {
    lapse_calls(state, overdue, context)?;
    if state.ongoing_conflict().is_err() {
        go_on_without(state, overdue, context);
        return Ok(());
    }
    change_and_play_on(state, context, |situation, context| {
        for &ticket in overdue {
            if context.has_dice()
                && let Some(debt) = situation.debts().iter().find(|debt| debt.ticket == ticket)
            {
                stand_in(situation, debt, StandInReason::Late, context);
                advance(situation, context);
            }
        }
        Ok(())
    })
}

/// Answers one debt of someone who is away, and says whether there was one.
pub fn cover_for_someone_away(situation: &mut Situation, context: &mut Context) -> bool {
    if situation.paused().is_some() || context.absent.is_empty() {
        return false;
    }
    let needs_cover = |debt: &Debt| {
        let ends_by_itself = debt.owed == Owed::EndOfTurn && turn_is_finished(situation);
        context.absent.contains(&debt.by) && debt.is_pressing && !ends_by_itself
    };
    let Some(debt) = situation.debts().into_iter().find(needs_cover) else { return false };
    stand_in(situation, &debt, StandInReason::Away, context);
    true
}

/// Says that the bot is acting for someone, and does.
fn stand_in(situation: &mut Situation, debt: &Debt, reason: StandInReason, context: &mut Context) {
    situation.attendance.is_unattended = true;
    let entry = Entry::new(debt.stood_in_for(reason == StandInReason::Late));
    if !was_just_said(&entry, &context.traces.events) {
        context.log(entry);
    }
    answer_for_its_owner(situation, debt, context);
}

fn was_just_said(entry: &Entry, events: &[Event]) -> bool {
    let this_turn = events.iter().rev().take_while(|event| !matches!(event, Event::Summary(_)));
    this_turn
        .take(EVENTS_LOOKED_BACK)
        .any(|event| matches!(event, Event::Entry(earlier) if earlier.has_the_same_fact(entry)))
}

fn answer_for_its_owner(situation: &mut Situation, debt: &Debt, context: &mut Context) {
    match debt.owed {
        // Their standing orders now finish the turn.
        Owed::Declaration(id) | Owed::Roll(id) => situation.turn.played_by_the_bot.push(id),
        Owed::Defence { .. } => match ordered_defence(situation, debt.ticket, context.orders) {
            Some(ordered) => ordered.make(situation, context),
            None => roll_owed(situation, debt.ticket, context),
        },
        Owed::Ruling(_) => let_stand(situation, debt.ticket, context),
        Owed::EndOfTurn => situation.phase = Phase::TurnCalled,
        Owed::CalledRoll | Owed::Opposition | Owed::Post => {}
    }
}

/// `/gm next`: makes the rolls that were called for, and then ends the turn or the scene's beat.
pub fn settle(state: &mut State, context: &mut Context) -> Result {
    if !state.calls.is_empty() {
        context.say(Notice::CallsSettled);
        let owed: Vec<Debt> = state.calls.iter().flat_map(Call::debts).collect();
        for debt in owed {
            answer_call(state, debt.ticket, context)?;
        }
        if !state.ongoing_conflict().is_ok_and(Conflict::is_underway) {
            return Ok(());
        }
    }
    if state.ongoing_conflict().is_err() && state.ongoing_scene().is_ok() {
        return call_the_beat(state, context);
    }
    act_and_play_on(state, context, call_turn)
}

/// Waits for nobody any longer, and has the turn end.
pub fn call_turn(situation: &mut Situation, context: &mut Context) -> Result {
    situation.require_underway()?;
    context.say(if situation.has_turns() { Notice::TurnCalled } else { Notice::MovesPlayOn });
    let seen_by_the_gm: Vec<Ticket> =
        situation.petitions.iter().map(|petition| petition.ticket).collect();

    // Each answer takes its debt a stage further, so this ends.
    while let Some(debts) = next_debts_to_answer(situation, &seen_by_the_gm) {
        for debt in debts {
            if !context.has_dice() {
                return Ok(());
            }
            answer_for_its_owner(situation, &debt, context);
            advance(situation, context);
        }
        while follow_standing_orders(situation, context) {
            advance(situation, context);
        }
    }
    situation.phase = Phase::TurnCalled;
    Ok(())
}

/// The first debt that the GM's call answers. In a team's turn one defence waits for no other, so
/// those are all taken together.
fn next_debts_to_answer(conflict: &Conflict, seen_by_the_gm: &[Ticket]) -> Option<Vec<Debt>> {
    let has_a_default = |debt: &&Debt| match debt.owed {
        Owed::EndOfTurn | Owed::Ruling(RulingSubject::Joining) => false,
        // A result that comes up only during the call is one that the GM has yet to see.
        Owed::Ruling(RulingSubject::Result) => seen_by_the_gm.contains(&debt.ticket),
        _ => true,
    };
    let mut debts = conflict.debts();
    let first = debts.iter().find(has_a_default)?.clone();
    if first.owed.is_an_answer() && !conflict.is_individual() {
        debts.retain(|debt| debt.owed.is_an_answer());
        return Some(debts);
    }
    Some(vec![first])
}
