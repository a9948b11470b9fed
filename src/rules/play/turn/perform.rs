//! Rolling a locked action, and entering what follows from it in the ledger.

use super::defend::give_answer;
use super::flow::advance;
use super::proceed::next_action;
use super::waiting::{When, fire_triggers};
use crate::rules::game::prelude::*;
use crate::rules::play::view::story::tell_acted;

/// Makes the roll that a debt calls for: a locked action's, or the default defence.
pub fn roll_owed(now: &mut Situation, ticket: Ticket, cx: &mut Context) {
    let exchange =
        now.turn.exchanges().find(|(_, _, exchange)| exchange.answer == Answer::Owed(ticket));
    if let Some((at, declared, exchange)) = exchange {
        let defence = now.mode.default_defence(now, exchange.target, declared);
        give_answer(now, at, defence, cx);
    } else if let Some(at) = now.turn.position(|d| d.stage == Stage::Due(ticket)) {
        let actor = now.turn.actions[at].actor;
        perform(now, at, cx);
        // A Climb or a Leap arrives only with its roll.
        if now.turn.actions[at].branch().is_some() {
            fire_triggers(now, at, When::After, cx);
        }
        advance(now, cx);
        // A second action has nothing left to choose, so it costs no second visit.
        if let Some(Stage::Due(next)) = next_action(now, actor).map(|declared| declared.stage) {
            roll_owed(now, next, cx);
        }
    }
    advance(now, cx);
}

pub fn perform(now: &mut Situation, at: usize, cx: &mut Context) {
    let awaits_answer = now.is_individual();
    let declared = &mut now.turn.actions[at];
    declared.stage = Stage::Done;
    if declared.action.nature == Nature::Contested {
        let exchange = |&target| {
            let answer = Answer::Owed(cx.ticket());
            Exchange { target, answer, granted: Mods::NONE, roll: None, grade: None }
        };
        declared.exchanges = declared.action.targets.iter().map(exchange).collect();
    }
    if !awaits_answer || declared.exchanges.is_empty() {
        roll_action(now, at, cx);
    } else if declared.reaction.is_some() || !cx.is_new(declared.ticket) {
        tell_acted(now, at, None, cx);
    }
}

pub fn roll_action(now: &mut Situation, at: usize, cx: &mut Context) {
    let declared = &mut now.turn.actions[at];
    let (actor, modifiers) = (declared.actor, std::mem::take(&mut declared.modifiers));
    now.turn.actions[at].roll = Some(now.throw(actor, Purpose::Action, modifiers, cx));
    grade_action(now, at, cx);
    post_impacts(now, at);
    tell_acted(now, at, None, cx);
}

/// Judges an action or an exchange, with the dice that settled it before if it needed any.
pub fn judge_action(now: &Situation, it: Judged, cx: &mut Context) -> Option<Grade> {
    let (declared, answer) = it;
    let earlier = answer.map_or(&declared.grade, |exchange| &exchange.grade).as_ref();
    let earlier = earlier.map(|grade| grade.faces.clone()).unwrap_or_default();
    let occasion = now.occasion(declared.actor, Purpose::TieBreak);
    let (grade, faces) = cx.throw_again(occasion, earlier, |dice| now.mode.grade(now, it, dice));
    grade.map(|grade| Grade { faces, ..grade })
}

pub fn grade_action(now: &mut Situation, at: usize, cx: &mut Context) {
    let declared = &now.turn.actions[at];
    let grade = judge_action(now, (declared, None), cx);
    now.turn.actions[at].grade = overruled(grade, declared.roll.as_ref());
}

/// Enters all that follows from an action as it now stands, and lands what need not wait.
pub fn post_impacts(now: &mut Situation, at: usize) {
    post_parts(now, at, None);
}

/// With `only`, the action's other targets are left as they were posted.
pub fn post_parts(now: &mut Situation, at: usize, only: Option<usize>) {
    let declared = &now.turn.actions[at];
    let ticket = declared.ticket;
    let own = [(Cause::AtOnce(ticket), Part::AtOnce), (Cause::Waiting(ticket), Part::Waiting)];
    let exchanges =
        declared.exchanges.iter().enumerate().filter(|(at, _)| only.is_none_or(|it| it == *at));
    let exchanges = exchanges.map(|(_, c)| (Cause::Exchange(ticket, c.target), Part::Exchange(c)));
    let parts = own.into_iter().chain(exchanges);
    let lines = parts.map(|(cause, part)| (cause, now.mode.impacts(now, declared, part)));
    for (cause, impacts) in lines.collect::<Vec<_>>() {
        now.ledger.post(cause, impacts);
    }
    if now.settings.chosen(&now.spec().timing) == Timing::Immediate {
        land_the_settled(now);
    } else {
        // What a held action does lands at once, so that it can stop what it interrupts.
        let is_prompt = now.turn.actions[at].reaction.is_some();
        let open = if is_prompt { open_exchanges(now) } else { Vec::new() };
        let is_due =
            |cause: Cause| is_prompt && cause.action() == Some(ticket) && !open.contains(&cause);
        now.land(|cause| cause == Cause::AtOnce(ticket) || is_due(cause));
    }
}

/// Lands everything but attacks that are still to be answered. Says whether there was any.
pub fn land_the_settled(now: &mut Situation) -> bool {
    let open = open_exchanges(now);
    !now.land(|cause| !open.contains(&cause)).is_empty()
}

fn open_exchanges(now: &Situation) -> Vec<Cause> {
    let open = now.turn.exchanges().filter(|(_, _, exchange)| exchange.is_open());
    open.map(|(_, declared, exchange)| Cause::Exchange(declared.ticket, exchange.target)).collect()
}

/// The grade, with the GM's outcome in place of the dice's if there is one.
pub fn overruled(grade: Option<Grade>, roll: Option<&Roll>) -> Option<Grade> {
    let ruled = roll.and_then(|roll| roll.ruled.clone());
    grade.map(|grade| Grade { outcome: ruled.unwrap_or(grade.outcome), ..grade })
}
