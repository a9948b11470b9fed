//! Rolling a locked action, and entering what follows from it in the ledger.

use super::defend::{give_answer, settle_exchange};
use super::flow::advance;
use super::proceed::{declared_request, next_action, obstacle, stop_action};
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
    let actor = now.turn.actions[at].actor;
    let request = declared_request(now, &now.turn.actions[at]);
    now.turn.actions[at].roll = Some(now.throw(actor, Purpose::Action, request, cx));
    spend(now, actor, cx);
    now.turn.actions[at].grade = judge_action(now, &now.turn.actions[at], cx);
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
    roll.map(|roll| now.mode.impacts_of_roll(id, roll)).unwrap_or_default()
}

fn judge_action(
    situation: &Situation,
    declared: &DeclaredAction,
    context: &mut Context,
) -> Option<Grade> {
    let occasion = situation.occasion(declared.actor, Purpose::TieBreak);
    let grade =
        context.throw(occasion, |dice| situation.mode.grade_action(situation, declared, dice))?;
    Some(grade.overruled(declared.roll.iter().flat_map(|roll| &roll.ruled)))
}

/// Judges an attack against one target, once they have answered or cannot.
pub fn judge_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
    context: &mut Context,
) -> Option<Grade> {
    let occasion = situation.occasion(exchange.target, Purpose::TieBreak);
    let mut grade = context
        .throw(occasion, |dice| situation.mode.grade_exchange(situation, attack, exchange, dice))?;

    // A defence is set against the attack's total, or shares its outcome.
    grade.is_hidden |= attack.roll.iter().chain(&exchange.roll).any(|roll| roll.throw.is_hidden);

    let mut rulings = Vec::new();
    let is_the_attacks_outcome = grade.opposed.is_some();
    if is_the_attacks_outcome {
        rulings.extend(attack.roll.iter().flat_map(|roll| &roll.ruled));
    }
    rulings.extend(exchange.roll.iter().flat_map(|roll| &roll.ruled));
    Some(grade.overruled(rulings))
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
    for (cause, impacts) in ledger_lines(now, declared, only) {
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

/// What follows from an action, by its cause. With `only`, that is the one exchange to look at.
fn ledger_lines(
    situation: &Situation,
    declared: &DeclaredAction,
    only: Option<usize>,
) -> Vec<(Cause, Vec<Impact>)> {
    let mode = situation.mode;
    let mut at_once = mode.impacts_at_once(situation, declared);
    at_once.extend(aftermath(situation, declared.actor, declared.roll.as_ref()));
    let mut lines = vec![
        (Cause::AtOnce(declared.ticket), at_once),
        (Cause::Waiting(declared.ticket), mode.impacts_waiting(situation, declared)),
    ];
    for (index, exchange) in declared.exchanges.iter().enumerate() {
        if only.is_none_or(|only| only == index) {
            let mut impacts = mode.impacts_of_exchange(situation, declared, exchange);
            impacts.extend(aftermath(situation, exchange.target, exchange.roll.as_ref()));
            lines.push((Cause::Exchange(declared.ticket, exchange.target), impacts));
        }
    }
    lines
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
