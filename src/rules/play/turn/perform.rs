//! Rolling a locked action, and entering what follows from it in the ledger.

use super::defend::{give_answer, settle_exchange};
use super::flow::advance;
use super::proceed::{modifiers_of, next_action, obstacle, stop_action};
use super::sight::note_what_it_shows;
use super::waiting::{When, fire_triggers};
use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::owe_the_unread;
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
        if let Some(why) = obstacle(now, at) {
            stop_action(now, at, why, cx);
            return advance(now, cx);
        }
        perform(now, at, cx);
        // A Climb or a Leap arrives only with its roll.
        if now.turn.actions[at].branch().is_some() {
            fire_triggers(now, at, When::After, cx);
        }
        advance(now, cx);
        // A second action has nothing left to choose, so it costs no second visit.
        if let Some(Stage::Due(next)) = next_action(now, actor).map(|declared| declared.stage)
            && cx.may_throw(&now.occasion(actor, Purpose::Action))
        {
            roll_owed(now, next, cx);
        }
    }
    advance(now, cx);
}

pub fn perform(now: &mut Situation, at: usize, cx: &mut Context) {
    let awaits_answer = now.is_individual();
    let DeclaredAction { stage, action, exchanges, .. } = &mut now.turn.actions[at];
    let is_aimed = action.nature == Nature::Aimed;
    *stage = Stage::Done;
    if action.nature == Nature::Contested || (is_aimed && action.targets.len() > 1) {
        let asked = std::mem::take(exchanges);
        let new = |target, cx: &mut Context| {
            Exchange::new(target, if is_aimed { Answer::Unable } else { Answer::Owed(cx.ticket()) })
        };
        *exchanges = action
            .targets
            .iter()
            .map(|&id| {
                asked.iter().find(|it| it.target == id).cloned().unwrap_or_else(|| new(id, cx))
            })
            .collect();
    }
    let declared = &now.turn.actions[at];
    let (count, is_asked) = (
        declared.exchanges.len(),
        declared.exchanges.iter().any(|it| matches!(it.answer, Answer::Owed(_))),
    );
    if !awaits_answer || is_aimed || count == 0 {
        roll_action(now, at, cx);
        (0..count)
            .filter(|_| is_aimed)
            .for_each(|exchange| settle_exchange(now, ExchangeAt { action: at, exchange }, cx));
    } else if declared.reaction.is_some() || (is_asked && !cx.is_new(declared.ticket)) {
        tell_acted(now, at, cx);
    }
}

pub fn roll_action(now: &mut Situation, at: usize, cx: &mut Context) {
    let DeclaredAction { actor, ref action, modifiers: ref given, .. } = now.turn.actions[at];
    let modifiers = [&modifiers_of(now, actor, action, None)[..], given].concat();
    now.turn.actions[at].roll = Some(now.throw(actor, Purpose::Action, modifiers, cx));
    spend(now, actor, cx);
    now.turn.actions[at].grade = judge_action(now, (&now.turn.actions[at], None), cx);
    post_parts(now, at, None, cx);
    tell_acted(now, at, cx);
    note_what_it_shows(now, at, None, cx);
}

/// Uses up the modifiers that were for a character's next action.
pub fn spend(now: &mut Situation, id: ActorId, cx: &mut Context) {
    let spent = now.cast[id].condition.spent();
    if !spent.is_empty() {
        now.impose(Impact::all(id, spent), cx);
    }
}

/// What a roll does to its roller, whatever it was for.
pub fn aftermath(now: &Situation, id: ActorId, roll: Option<&Roll>) -> Vec<Impact> {
    let sequel = roll.and_then(|roll| now.mode.react(now, id, Happening::Rolled(roll)));
    sequel.map(|(_, impacts)| impacts).unwrap_or_default()
}

/// Judges an action, or one target's answer to it.
pub fn judge_action(
    now: &Situation,
    it @ (declared, answer): Judged,
    cx: &mut Context,
) -> Option<Grade> {
    let occasion = now.occasion(answer.map_or(declared.actor, |it| it.target), Purpose::TieBreak);
    let grade = cx.throw(occasion, |dice| now.mode.grade(now, it, dice))?;
    let (own, theirs) = (declared.roll.as_ref(), answer.and_then(|it| it.roll.as_ref()));
    let judged = [own.filter(|_| answer.is_none() || grade.opposed.is_some()), theirs];
    // A defence is set against the attack's total, or shares its outcome.
    let is_hidden = grade.is_hidden
        || answer.is_some() && judged.iter().chain([&own]).flatten().any(|it| it.throw.is_hidden);
    Some(
        Grade { is_hidden, ..grade }
            .overruled(judged.into_iter().flatten().flat_map(|it| &it.ruled)),
    )
}

/// Enters what follows from an action as it now stands, and lands what need not wait. With `only`,
/// its other targets are left as they were posted.
pub fn post_parts(now: &mut Situation, at: usize, only: Option<usize>, cx: &mut Context) {
    let declared = &now.turn.actions[at];
    let (ticket, actor, open) = (
        declared.ticket,
        declared.actor,
        Vec::from_iter(
            declared
                .exchanges
                .iter()
                .filter(|it| it.is_open())
                .map(|it| Cause::Exchange(declared.ticket, it.target)),
        ),
    );
    let own = [(Cause::AtOnce(ticket), Part::AtOnce), (Cause::Waiting(ticket), Part::Waiting)];
    let exchanges =
        declared.exchanges.iter().enumerate().filter(|(at, _)| only.is_none_or(|it| it == *at));
    let exchanges = exchanges.map(|(_, c)| (Cause::Exchange(ticket, c.target), Part::Exchange(c)));
    let parts = own.into_iter().chain(exchanges);
    let lines = parts.map(|(cause, part)| {
        let own = match part {
            Part::AtOnce => aftermath(now, declared.actor, declared.roll.as_ref()),
            Part::Exchange(it) => aftermath(now, it.target, it.roll.as_ref()),
            Part::Waiting => Vec::new(),
        };
        (cause, [now.mode.impacts(now, declared, part), own].concat())
    });
    for (cause, impacts) in lines.collect::<Vec<_>>() {
        if !open.contains(&cause) {
            owe_the_unread(now, actor, &impacts, cx);
        }
        now.ledger.post(cause, impacts);
    }
    if now.settings.chosen(&now.spec().timing) == Timing::Immediate {
        land_the_settled(now);
    } else {
        // What a held action does lands at once, so that it can stop what it interrupts.
        let is_prompt = now.turn.actions[at].reaction.is_some();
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
