//! Nothing is owed by someone who has left, is Out of Action, or has no defence to make.

use std::collections::BTreeMap;

use super::any_time::is_at_will;
use super::defences::{can_defend, roll_the_attack_if_it_waited, settle_exchange};
use super::stages::stop_action;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::Phrase;
use crate::rules::model::state::{Answer, DeclaredAction, ExchangeIndex, Stage};
use crate::rules::play::gm::ruling::drop_request_to_change;

/// Clears the turn of all that waits for someone who cannot do it.
pub fn excuse_the_unable(situation: &mut Situation, context: &mut Context) {
    stop_unrolled_attacks_by_the_unable(situation, context);
    while let Some(exchange_at) = unanswerable_exchange(situation, context) {
        roll_the_attack_if_it_waited(situation, exchange_at, context);
        situation.turn.exchange_mut(exchange_at).answer = Answer::Unable;
        settle_exchange(situation, exchange_at, context);
    }
    end_the_turns_of_the_unable(situation, context);

    // Whoever was asked early, and has fallen since, is asked no longer.
    let unable: Vec<ActorId> = situation.cast.ids().filter(|&id| !situation.is_able(id)).collect();
    for attack in situation.turn.actions.iter_mut().filter(|attack| attack.stage != Stage::Done) {
        attack.exchanges.retain(|exchange| !unable.contains(&exchange.target));
    }
    situation.held.retain(|held| !unable.contains(&held.actor));
}

/// An attack that waits for its first answer has not been rolled, and so can still be stopped.
fn stop_unrolled_attacks_by_the_unable(situation: &mut Situation, context: &mut Context) {
    let waits = |attack: &DeclaredAction| attack.roll.is_none() && !attack.exchanges.is_empty();
    while let Some(index) =
        situation.turn.position(|attack| waits(attack) && !situation.is_able(attack.actor))
    {
        stop_action(situation, index, Phrase::CannotAct, context);
    }
}

/// Stops waiting for whoever cannot act or is no longer up, and stops their unfinished actions.
fn end_the_turns_of_the_unable(situation: &mut Situation, context: &mut Context) {
    let unfinished = situation.turn.actions.iter().filter(|declared| {
        declared.stage != Stage::Done
            && !(is_at_will(declared) && situation.is_able(declared.actor))
    });
    let mut waited_on: Vec<ActorId> = unfinished.map(|declared| declared.actor).collect();
    waited_on.extend(situation.turn.undeclared.iter().map(|undeclared| undeclared.actor));
    waited_on.retain(|&id| !situation.is_able(id) || !situation.is_up(id));

    for id in waited_on {
        situation.turn.excuse(id);
        while let Some(index) = situation
            .turn
            .position(|declared| declared.actor == id && declared.stage != Stage::Done)
        {
            stop_action(situation, index, Phrase::CannotAct, context);
        }
        drop_request_to_change(situation, id);
    }
}

/// The first attack whose target has no defence to make.
///
/// This is asked after every answer, and a turn may have thousands. So `Context::answerable` keeps
/// the exchanges that have passed, and those are checked again only if their target's condition
/// changes.
fn unanswerable_exchange(situation: &Situation, context: &mut Context) -> Option<ExchangeIndex> {
    context.answerable.retain(|&id, (condition_then, _)| {
        situation.is_able(id) && situation.cast[id].condition == *condition_then
    });

    let mut latest_checked: BTreeMap<ActorId, Ticket> = BTreeMap::new();
    for (exchange_at, attack, exchange) in situation.turn.live_exchanges() {
        let ticket = match exchange.answer {
            Answer::Owed(ticket)
            | Answer::Proposed { ticket, .. }
            | Answer::Ready { ticket, .. } => ticket,
            Answer::Given(_) | Answer::Unable => continue,
        };
        let target = exchange.target;
        if context.answerable.get(&target).is_some_and(|(_, checked)| ticket <= *checked) {
            continue;
        }
        if !can_defend(situation, attack, target) {
            return Some(exchange_at);
        }
        let latest = latest_checked.entry(target).or_insert(ticket);
        *latest = ticket.max(*latest);
    }

    for (id, ticket) in latest_checked {
        context.answerable.insert(id, (situation.cast[id].condition.clone(), ticket));
    }
    None
}
