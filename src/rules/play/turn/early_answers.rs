//! Answering an attack that is queued behind another, so that one visit and one deadline serve for
//! all.

use super::defences::{can_defend, give_answer, narrate_defence};
use super::filed_actions::log_a_filing;
use super::inputs::require_verb_unbarred;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::{ActorId, OrderKind};
use crate::rules::model::fact::{Notice, Result};
use crate::rules::model::state::{Answer, DeclaredAction, Exchange, ExchangeIndex, Stage};

/// Asks the targets of the attacks that are queued in an individual's turn.
pub fn ask_early(situation: &mut Situation, context: &mut Context) {
    if !situation.is_individual() {
        return;
    }
    let mut targets_by_action = Vec::new();
    for attack in &situation.turn.actions {
        targets_by_action.push(targets_to_ask(situation, attack, context));
    }
    for (attack, targets) in situation.turn.actions.iter_mut().zip(targets_by_action) {
        for target in targets {
            attack.exchanges.push(Exchange::new(target, Answer::Owed(context.issue_ticket())));
        }
    }
}

fn targets_to_ask(
    situation: &Situation,
    attack: &DeclaredAction,
    context: &Context,
) -> Vec<ActorId> {
    let is_a_queued_attack = attack.stage == Stage::Declared
        && attack.action.nature == ActionNature::Contested
        && attack.action.rolls();
    if !is_a_queued_attack {
        return Vec::new();
    }
    let mut targets = attack.action.targets.clone();
    targets.retain(|&target| {
        let was_asked = attack.exchanges.iter().any(|exchange| exchange.target == target);
        !was_asked && must_choose_a_defence(situation, attack, target, context)
    });
    targets
}

/// Otherwise the answer will come by itself when the attack is made.
fn must_choose_a_defence(
    situation: &Situation,
    attack: &DeclaredAction,
    target: ActorId,
    context: &Context,
) -> bool {
    let defender = &situation.cast[target];
    let is_away = context.absent.contains(&defender.seat());
    let mut orders = context.orders.orders_for(defender).flat_map(|layer| &layer.orders);
    let has_an_order =
        orders.any(|order| order.duty == OrderKind::Defence && order.kind == situation.mode_id);
    !is_away
        && !has_an_order
        && can_defend(situation, attack, target)
        && situation.mode.forced_defence(situation, target, attack).is_none()
}

/// Keeps a defence until its attack is made. The attacker is not told which it is, since they could
/// still change their attack.
pub fn keep_ready(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    defence: Action,
    context: &mut Context,
) {
    let target = situation.turn.exchange(exchange_at).target;
    let attacker = situation.turn.actions[exchange_at.action].actor;
    let notice = Notice::AnswersAhead {
        name: situation.name_of(target),
        attacker: situation.name_of(attacker),
    };
    log_a_filing(&situation.cast[target].sheet, notice, context);
    situation.turn.exchange_mut(exchange_at).answer =
        Answer::Ready { ticket: context.issue_ticket(), defence };
}

/// Gives one answer whose attack has now been made, or asks again if it no longer works. Says
/// whether there was one.
pub fn give_a_ready_answer(situation: &mut Situation, context: &mut Context) -> bool {
    let ready = situation.turn.live_exchanges().find_map(|(exchange_at, _, exchange)| {
        match &exchange.answer {
            Answer::Ready { defence, .. } => Some((exchange_at, defence.clone())),
            _ => None,
        }
    });
    let Some((exchange_at, defence)) = ready else { return false };

    match planned_again(situation, exchange_at, defence) {
        Ok(defence) => {
            narrate_defence(situation, exchange_at, &defence, context);
            give_answer(situation, exchange_at, defence, context);
        }
        Err(refusal) => {
            let target = situation.turn.exchange(exchange_at).target;
            let why = situation.secret_of(target, refusal);
            let notice = Notice::AnswerFails { name: situation.name_of(target), why };
            context.say_of(&situation.cast[target].sheet, notice);
            situation.turn.exchange_mut(exchange_at).answer = Answer::Owed(context.issue_ticket());
        }
    }
    true
}

fn planned_again(
    situation: &Situation,
    exchange_at: ExchangeIndex,
    mut defence: Action,
) -> Result<Action> {
    let attack = &situation.turn.actions[exchange_at.action];
    let target = situation.turn.exchange(exchange_at).target;
    let legal_defences = situation.mode.legal_defences(situation, target, attack);
    require_verb_unbarred(situation, target, &legal_defences, &defence.verb)?;
    situation.mode.plan_defence(situation, target, &mut defence, attack)?;
    Ok(defence)
}
