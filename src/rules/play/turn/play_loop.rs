//! Doing something in a conflict, and then going on for as long as nobody need be asked.

use super::defend::owed_exchange;
use super::flow::{advance, end_turn, turn_is_finished};
use super::perform::roll_owed;
use super::sight::unmask;
use crate::rules::game::prelude::*;
use crate::rules::play::calls::summons::answer_call;
use crate::rules::play::cast::sheets::record_harm;
use crate::rules::play::orders::absence::{call_turn, follow_orders};
use crate::rules::play::orders::attendance::note_a_human_act;
use crate::rules::play::scene::call_the_beat;

/// In one command. It is more than the two rounds after which an unattended conflict pauses.
const MOST_TURNS: usize = 150;

pub trait Act: FnOnce(&mut Situation, &mut Context) -> Result {}
impl<F: FnOnce(&mut Situation, &mut Context) -> Result> Act for F {}

/// Changes the conflict, and sets nothing going.
pub fn aside(state: &mut State, cx: &mut Context, act: impl Act) -> Result {
    let conflict = state.conflict.take().filter(|it| !it.is_over()).ok_or(Refusal::NoConflict)?;
    let mut now = cx.house.to_change(Cow::Owned(conflict))?;
    act(&mut now, cx)?;
    state.conflict = Some(now.conflict.into_owned());
    Ok(())
}

/// For what a person does.
pub fn within(state: &mut State, cx: &mut Context, act: impl Act) -> Result {
    unattended(state, cx, |now, cx| act(now, cx).map(|()| note_a_human_act(now)))
}

pub fn unattended(state: &mut State, cx: &mut Context, act: impl Act) -> Result {
    let mut empty = Vec::new();
    aside(state, cx, |now, cx| {
        act(now, cx)?;
        advance(now, cx);
        // Orders, or a character with no actions, can finish a turn as it starts.
        for ended in 0.. {
            while follow_orders(now, cx) {
                advance(now, cx);
            }
            unmask(now, cx);
            record_harm(now, cx);

            if !turn_is_finished(now) {
                if !cx.has_dice() && !now.turn_debts().is_empty() {
                    cx.say(Notice::OutOfDice(MOST_DICE_AT_ONCE));
                }
                break;
            }
            if ended == MOST_TURNS {
                cx.say(Notice::Stalled(ended));
                break;
            }

            let (is_empty, said) = (now.turn.actions.is_empty(), cx.traces.events.len());
            end_turn(now, cx);
            empty.extend(cx.traces.events.len().checked_sub(1).filter(|&at| {
                is_empty && at >= said && matches!(cx.traces.events[at], Event::Summary(_))
            }));
        }
        Ok(())
    })?;
    abridge(&mut cx.traces.events, &empty);

    Ok(())
}

pub fn roll_all_owed(state: &mut State, tickets: &[Ticket], cx: &mut Context) -> Result {
    tickets.iter().try_for_each(|&ticket| answer_call(state, ticket, cx))?;
    if state.conflict().is_err() {
        return Ok(());
    }
    within(state, cx, |now, cx| {
        let npc_rolls = rolls_owed_by_the_gm(now);
        let is_for_all_npcs =
            !npc_rolls.is_empty() && npc_rolls.iter().all(|debt| tickets.contains(&debt.ticket));
        for &ticket in tickets {
            if cx.has_dice() {
                roll_owed(now, ticket, cx);
            }
        }
        if is_for_all_npcs {
            roll_what_has_become_owed(now, cx);
        }
        Ok(())
    })
}

fn rolls_owed_by_the_gm(now: &Situation) -> Vec<Debt> {
    let mut debts = now.turn_debts();
    debts.retain(|debt| debt.by == Seat::Gm && debt.owed.is_a_roll());
    debts
}

/// A second attack is made only once the first is settled, and the GM has meant to answer it too.
fn roll_what_has_become_owed(now: &mut Situation, cx: &mut Context) {
    loop {
        while follow_orders(now, cx) {
            advance(now, cx);
        }
        let Some(debt) = rolls_owed_by_the_gm(now).into_iter().next() else { return };
        let Some(roller) = debt.owed.actor() else { return };
        let attack = owed_exchange(now, debt.ticket).map(|at| &now.turn.actions[at.action]);
        let purpose = attack.map_or(Purpose::Action, |attack| now.defence_against(attack));
        if !cx.may_throw(&now.occasion(roller, purpose)) {
            return;
        }
        roll_owed(now, debt.ticket, cx);
    }
}

pub fn settle(state: &mut State, cx: &mut Context) -> Result {
    if !state.calls.is_empty() {
        cx.say(Notice::CallsSettled);
        let owed = Vec::from_iter(state.calls.iter().flat_map(Call::debts));
        owed.iter().try_for_each(|debt| answer_call(state, debt.ticket, cx))?;
        if !state.conflict().is_ok_and(Conflict::is_underway) {
            return Ok(());
        }
    }
    if state.conflict().is_err() && state.scene().is_ok() {
        return call_the_beat(state, cx);
    }
    within(state, cx, call_turn)
}

/// Where many turns have passed at once, tells all but the last in a few lines each. `empty`
/// are the places of the summaries of turns in which nobody acted.
fn abridge(events: &mut Vec<Event>, empty: &[usize]) {
    let mut left = events.iter().filter(|it| matches!(it, Event::Summary(_))).count();
    if left <= MOST_SUMMARIES && empty.len() <= MOST_EMPTY_SUMMARIES {
        return;
    }
    let abridged = |(at, event)| match event {
        Event::Summary(summary) if left > 1 => {
            left -= 1;
            let story = if empty.contains(&at) { Vec::new() } else { summary.story };
            let mut effects = summary.effects.unwrap_or_default();
            effects.retain(|line| !line.is_nothing());
            let is_news = !story.is_empty() || !effects.is_empty();
            is_news
                .then(|| Event::Entry(Entry::new(Fact::TurnEnded(summary.title, story, effects))))
        }
        other => Some(other),
    };
    *events = std::mem::take(events).into_iter().enumerate().filter_map(abridged).collect();
}

/// From one command.
const MOST_SUMMARIES: usize = 10;

const MOST_EMPTY_SUMMARIES: usize = 3;
