//! Acting for someone: by their standing orders, or because they are absent.

use std::cmp::Reverse;

use super::fallback::fallback;
use crate::rules::game::prelude::*;
use crate::rules::play::calls::summons::lapse_calls;
use crate::rules::play::gm::ruling::let_stand;
use crate::rules::play::scene::go_on_without;
use crate::rules::play::turn::aim::aimed;
use crate::rules::play::turn::declare::{MOST_ACTIONS, declare, declare_done, foreseen};
use crate::rules::play::turn::defend::{offer_defence, owed_exchange, read_defence};
use crate::rules::play::turn::flow::{advance, turn_is_finished};
use crate::rules::play::turn::onward::unattended;
use crate::rules::play::turn::perform::roll_owed;
use crate::rules::play::turn::routine::follow_a_routine;
use crate::rules::play::turn::sight::let_a_lurker_be;

/// So many facts, for whether it has just been said that someone is away.
const LOOKS_BACK: usize = 20;

/// Answers with the likeliest choice what an order left open: its target, or what it is done with.
pub fn complete(
    input: ActionInput,
    read: &dyn Fn(&ActionInput) -> Result<Action>,
) -> Option<(ActionInput, Action)> {
    let Question { field, mut choices, .. } = match read(&input) {
        Ok(action) => return Some((input, action)),
        Err(Refusal::Missing(question)) => question,
        Err(_) => return None,
    };
    choices.sort_by_key(|choice| {
        Reverse(if let Value::Signed(worth) = choice.note { Some(worth) } else { None })
    });
    choices.into_iter().find_map(|Choice { name, who, .. }| match field {
        Field::Target if input.targets.is_empty() => {
            complete(ActionInput { targets: vec![who?], ..input.clone() }, read)
        }
        Field::With if input.with.is_none() => {
            complete(ActionInput { with: Some(name), ..input.clone() }, read)
        }
        _ => None,
    })
}

/// An order as it stands this round.
fn input_of(now: &Situation, order: &StandingOrder) -> ActionInput {
    let means = order.means();
    let with = means.get(now.round().saturating_sub(1) as usize % means.len().max(1)).cloned();
    ActionInput { with, unattended: true, ..order.input.clone() }
}

/// Answers one debt that need not wait for anyone, and says whether there was one.
pub fn follow_orders(now: &mut Situation, cx: &mut Context) -> bool {
    now.is_underway()
        && cx.has_dice()
        && (follow_a_routine(now, cx)
            || let_a_lurker_be(now, cx)
            || follow_the_first_orders(now, cx)
            || cover_the_absent(now, cx))
}

/// In a team's turn one defence leads to no new order, so the rest are made in the same pass.
fn follow_the_first_orders(now: &mut Situation, cx: &mut Context) -> bool {
    let mut debts = now.turn_debts().into_iter();
    let Some(first) = debts.find(|debt| follow_order(now, debt, cx)) else { return false };
    if first.owed.is_an_answer() && !now.is_individual() {
        for debt in debts.filter(|debt| debt.owed.is_an_answer()) {
            advance(now, cx);
            follow_order(now, &debt, cx);
        }
    }
    true
}

fn follow_order(now: &mut Situation, debt: &Debt, cx: &mut Context) -> bool {
    match debt.owed {
        _ if !cx.has_dice() => false,
        Owed::Declaration(id) if now.turn.covered.contains(&id) => {
            carry_on(now, id, cx);
            true
        }
        Owed::Roll(id) if now.turn.covered.contains(&id) || cx.orders.autorolls(&now.cast[id]) => {
            roll_owed(now, debt.ticket, cx);
            true
        }
        Owed::Defence { .. } => defend_by_order(now, debt.ticket, false, cx),
        _ => false,
    }
}

fn cover_the_absent(now: &mut Situation, cx: &mut Context) -> bool {
    if now.paused().is_some() || cx.absent.is_empty() {
        return false;
    }
    let is_away = |debt: &Debt| {
        cx.absent.contains(&debt.by)
            && debt.is_pressing
            && (debt.owed != Owed::EndOfTurn || !turn_is_finished(now))
    };
    now.debts().into_iter().find(is_away).map(|debt| stand_in(now, &debt, false, cx)).is_some()
}

/// Makes the first defence ordered that can be made, unless that one waits for the deadline.
fn defend_by_order(now: &mut Situation, attack: Ticket, is_late: bool, cx: &mut Context) -> bool {
    let Some(at) = owed_exchange(now, attack) else { return false };
    let (declared, id) = (&now.turn.actions[at.action], now.turn.exchange(at).target);
    let read = |order: &StandingOrder| {
        let mut input = input_of(now, order);
        let usual = now.mode.default_defence(now, id, declared);
        if input.action.get_or_insert_with(|| usual.verb.as_str().into()).as_str()
            == usual.verb.as_str()
        {
            input.with = input.with.or(usual.with.map(|with| with.as_str().into()));
        }
        complete(input, &|input| read_defence(now, at, input))
            .map(|(_, action)| (order.duty, action))
    };
    let found = in_force(now, cx.orders, id, Some(declared)).into_iter().find_map(read);
    let Some((_, action)) = found.filter(|(duty, _)| is_late || *duty == Duty::Defence) else {
        return false;
    };
    let actor = &now.cast[id];
    cx.say_of(&actor.sheet, Fact::aside(Notice::FollowsAnOrder(actor.name().clone())));
    offer_defence(now, at, action, actor.seat() == Seat::Gm, cx);
    true
}

/// Declares one more action for someone who is covered: a fallback, a step toward one, or a Pass.
fn carry_on(now: &mut Situation, id: ActorId, cx: &mut Context) {
    let tries = now.turn.covered.iter().filter(|it| **it == id).count();
    now.turn.covered.push(id);
    let orders =
        Vec::from_iter(in_force(now, cx.orders, id, None).into_iter().map(|it| input_of(now, it)));
    let by_gm = now.cast[id].seat() == Seat::Gm;
    let then = foreseen(now, id, false);
    let ready = Vec::from_iter(
        orders.iter().filter_map(|it| Some(aimed(&then, id, it, Some(cx)).ok()?.into_owned())),
    );
    let next = fallback(&then, id, &ready).filter(|_| tries <= MOST_ACTIONS);
    if next.is_some_and(|input| declare(now, id, &ActionInput { by_gm, ..input }, cx).is_ok()) {
        return;
    }
    if !orders.is_empty() && now.turn.actions_of(id).next().is_none() {
        cx.say_of(&now.cast[id].sheet, Notice::NoFallback(now.name_of(id)));
    }
    if declare_done(now, id, cx).is_err() {
        now.turn.excuse(id);
    }
}

/// Says that the bot is acting for someone, and does.
fn stand_in(now: &mut Situation, debt: &Debt, is_late: bool, cx: &mut Context) {
    now.attendance.is_unattended = true;
    let told = Entry::new(debt.stood_in_for(is_late));
    let is_said = |it: &Event| matches!(it, Event::Entry(it) if it.says(&told));
    let this_turn = cx.traces.events.iter().rev().take_while(|it| !matches!(it, Event::Summary(_)));
    if !this_turn.take(LOOKS_BACK).any(is_said) {
        cx.log(told);
    }
    answer_for(now, debt, cx);
}

/// Answers a debt as its owner ordered, or else by its default, which spends nothing. It is the
/// same for a deadline, an absence and the GM's call.
fn answer_for(now: &mut Situation, debt: &Debt, cx: &mut Context) {
    match debt.owed {
        Owed::Declaration(id) | Owed::Roll(id) => now.turn.covered.push(id),
        Owed::Defence { .. } if defend_by_order(now, debt.ticket, true, cx) => {}
        Owed::Defence { .. } => roll_owed(now, debt.ticket, cx),
        Owed::Ruling(_) => let_stand(now, debt.ticket, cx),
        Owed::EndOfTurn => now.phase = Phase::TurnCalled,
        Owed::CalledRoll | Owed::Opposition | Owed::Post => {}
    }
}

/// Waits for nobody any longer, and has the turn end.
pub fn call_turn(now: &mut Situation, cx: &mut Context) -> Result {
    now.require_underway()?;
    cx.say(Notice::TurnCalled);
    // A ruling that comes up only now is one that the GM has yet to see.
    let seen = Vec::from_iter(now.petitions.iter().map(|it| it.ticket));
    let has_a_default = |debt: &Debt| match debt.owed {
        Owed::EndOfTurn | Owed::Ruling(Matter::Joining) => false,
        Owed::Ruling(Matter::Result) => seen.contains(&debt.ticket),
        _ => true,
    };
    // Each answer takes its debt a stage further, so this ends.
    while let Some(first) = now.debts().into_iter().find(has_a_default) {
        let mut debts = vec![first];
        // In a team's turn one defence waits for no other, so they need not be listed again.
        if debts[0].owed.is_an_answer() && !now.is_individual() {
            debts = now.debts().into_iter().filter(|it| it.owed.is_an_answer()).collect();
        }
        for debt in debts {
            if !cx.has_dice() {
                return Ok(());
            }
            answer_for(now, &debt, cx);
            advance(now, cx);
        }
        while follow_the_first_orders(now, cx) {
            advance(now, cx);
        }
    }
    now.phase = Phase::TurnCalled;
    Ok(())
}

/// The orders whose requirements hold: for a defence against `attack`, or else for a fallback.
fn in_force<'a>(
    now: &Situation,
    book: &'a OrderBook,
    id: ActorId,
    attack: Option<&DeclaredAction>,
) -> Vec<&'a StandingOrder> {
    let attack_kinds = attack.map(|attack| kinds_of(now, attack)).unwrap_or_default();
    let conditions = Conditions {
        attack_kinds: &attack_kinds,
        ..Conditions::new(now.rules.spec, &now.cast[id].condition, None)
    };
    let all = book.layers(&now.cast[id]).flat_map(|orders| &orders.orders);
    all.filter(|it| {
        it.kind == now.mode_id
            && it.is_a_defence() == attack.is_some()
            && it.requirements.iter().all(|requirement| conditions.meet(requirement))
    })
    .collect()
}
pub fn lapse(state: &mut State, overdue: &[Ticket], cx: &mut Context) -> Result {
    lapse_calls(state, overdue, cx)?;
    if state.conflict().is_err() {
        go_on_without(state, overdue, cx);
        return Ok(());
    }
    unattended(state, cx, |now, cx| {
        for &ticket in overdue {
            if cx.has_dice()
                && let Some(debt) = now.debts().iter().find(|debt| debt.ticket == ticket)
            {
                stand_in(now, debt, true, cx);
                advance(now, cx);
            }
        }
        Ok(())
    })
}

/// All that an order can tell an attack by.
fn kinds_of(situation: &Situation, attack: &DeclaredAction) -> Vec<Term> {
    let mut kinds = situation.mode.kinds_of(situation, attack);
    if let Verb::Own(verb) = &attack.action.verb {
        kinds.push(verb.clone());
    }
    kinds.extend(attack.action.aim.clone());
    kinds
}
