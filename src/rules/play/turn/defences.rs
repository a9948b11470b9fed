//! Answering an attack. Every target answers for themselves, in any order.
//!
//! A defence is read, offered, and given. Between the last two it may wait for the GM's approval,
//! or for its attack to be made.

use super::action_rolls::{judge_exchange, roll_action, spend_modifiers};
use super::consequences::post_consequences;
use super::early_answers::{give_a_ready_answer, keep_ready};
use super::incapacity::excuse_the_unable;
use super::inputs::{require_unbarred, resolve_action};
use super::instant_abilities::set_off_instants;
use super::offers::{RollInHand, take_offers};
use super::roll_requests::defence_request;
use super::sight::note_what_a_roll_shows;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionInput, Choice, LegalAction, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{DeclarationKind, Phrase, Refusal, Result};
use crate::rules::model::roll::Roll;
use crate::rules::model::spec::APPROVE_ACTIONS;
use crate::rules::model::state::{Answer, Conflict, DeclaredAction, ExchangeIndex, Stage};
use crate::rules::play::view::story::{tell_answered, tell_declared, turn_stamper};

/// Answers the attack whose debt has this ticket.
pub fn defend(
    situation: &mut Situation,
    ticket: Ticket,
    input: &ActionInput,
    context: &mut Context,
) -> Result {
    let exchange_at = owed_exchange(situation, ticket).ok_or(Refusal::NothingWaiting)?;
    let defence = read_defence(situation, exchange_at, input)?;
    offer_defence(situation, exchange_at, defence, input.by_gm, context);
    Ok(())
}

/// The exchange whose answer is owed under this ticket.
pub fn owed_exchange(conflict: &Conflict, ticket: Ticket) -> Option<ExchangeIndex> {
    for (action, attack) in conflict.turn.actions.iter().enumerate() {
        if let Some(exchange) = attack.exchanges.iter().position(|it| it.is_owed_under(ticket)) {
            return Some(ExchangeIndex { action, exchange });
        }
    }
    None
}

/// The attacks that a character has yet to answer, oldest first, each as a menu shows it.
pub fn attacks_on(conflict: &Conflict, id: ActorId) -> Vec<(Ticket, Choice)> {
    let mut attacks = Vec::new();
    for (_, attack, exchange) in conflict.turn.exchanges() {
        if exchange.target == id
            && let Answer::Owed(ticket) = exchange.answer
        {
            attacks.push((ticket, attack_as_a_choice(conflict, attack)));
        }
    }
    attacks.sort_by_key(|(ticket, _)| *ticket);
    attacks
}

fn attack_as_a_choice(conflict: &Conflict, attack: &DeclaredAction) -> Choice {
    let open_roll = attack.roll.as_ref().filter(|roll| !roll.throw.is_hidden);
    let number = open_roll.map(|roll| roll.number.to_string()).unwrap_or_default();
    let name = [conflict.cast[attack.actor].name().as_str(), &number].join(" ");
    let total = open_roll.map(|roll| roll.throw.total);
    Choice::noted(name, Phrase::Total { whose: attack.action.verb.term(), total })
}

/// The ways to answer the attack whose debt has this ticket.
pub fn legal_defences(situation: &Situation, ticket: Ticket) -> Vec<LegalAction> {
    let Some(exchange_at) = owed_exchange(situation, ticket) else { return Vec::new() };
    let attack = &situation.turn.actions[exchange_at.action];
    let target = situation.turn.exchange(exchange_at).target;
    situation.mode.legal_defences(situation, target, attack)
}

pub fn can_defend(situation: &Situation, attack: &DeclaredAction, target: ActorId) -> bool {
    situation.is_able(target)
        && !situation.mode.legal_defences(situation, target, attack).is_empty()
}

/// Checks and plans a defence. It need not be named if there is only one besides waiving.
pub fn read_defence(
    situation: &Situation,
    exchange_at: ExchangeIndex,
    input: &ActionInput,
) -> Result<Action> {
    let attack = &situation.turn.actions[exchange_at.action];
    let target = situation.turn.exchange(exchange_at).target;
    let legal_defences = situation.mode.legal_defences(situation, target, attack);

    let usable: Vec<&LegalAction> = legal_defences
        .iter()
        .filter(|legal| legal.verb != Verb::WAIVE && legal.why_barred.is_none())
        .collect();
    let legal = match usable[..] {
        [only] if input.action.is_none() => only,
        _ => LegalAction::find(&legal_defences, input.action.as_ref())?,
    };
    require_unbarred(situation, target, legal)?;

    let mut defence = resolve_action(legal, input, target, situation)?;
    situation.mode.plan_defence(situation, target, &mut defence, attack)?;
    Ok(defence)
}

/// Gives a defence, or proposes it to the GM if it needs their approval.
pub fn offer_defence(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    mut defence: Action,
    by_gm: bool,
    context: &mut Context,
) {
    let attack = &situation.turn.actions[exchange_at.action];
    let attack_is_made = attack.stage == Stage::Done;
    if by_gm || !needs_approval(situation, &defence) {
        if attack_is_made {
            narrate_defence(situation, exchange_at, &defence, context);
        }
        give_answer(situation, exchange_at, defence, context);
        return;
    }

    narrate_defence(situation, exchange_at, &defence, context);
    if !attack_is_made {
        // It will be kept ready, and would otherwise speak again when its time came.
        defence.description = None;
    }
    let target = situation.turn.exchange(exchange_at).target;
    let manner = DeclarationKind::ProposesToAnswer(situation.cast[attack.actor].named());
    tell_declared(situation, target, manner, &defence, std::convert::identity, context);
    situation.turn.exchange_mut(exchange_at).answer =
        Answer::Proposed { ticket: context.issue_ticket(), defence };
}

fn needs_approval(situation: &Situation, defence: &Action) -> bool {
    // Which statistic a defence uses is the GM's to change.
    let is_doubtful = defence.plan.needs_a_ruling || defence.stat.is_some();
    defence.rolls() && (is_doubtful || situation.settings.is_on(&APPROVE_ACTIONS))
}

/// Rolls a defence and settles its exchange, or keeps it ready if its attack is yet to be made.
pub fn give_answer(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    defence: Action,
    context: &mut Context,
) {
    if situation.turn.actions[exchange_at.action].stage != Stage::Done {
        keep_ready(situation, exchange_at, defence, context);
        return;
    }
    roll_the_attack_if_it_waited(situation, exchange_at, context);

    let target = situation.turn.exchange(exchange_at).target;
    if defence.was_held {
        situation.held.retain(|held| held.actor != target);
    }
    let impacts = situation.mode.impacts_before_defence(target, &defence);
    if !impacts.is_empty() {
        situation.impose_on_the_way(exchange_at.action, Some(target), impacts, context);
    }
    let roll = roll_defence(situation, exchange_at, &defence, context);
    let exchange = situation.turn.exchange_mut(exchange_at);
    exchange.answer = Answer::Given(defence);
    exchange.roll = roll;
    settle_exchange(situation, exchange_at, context);
}

/// `None` for a defence that has no roll.
fn roll_defence(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    defence: &Action,
    context: &mut Context,
) -> Option<Roll> {
    if !defence.rolls() {
        return None;
    }
    let target = situation.turn.exchange(exchange_at).target;
    let purpose = situation.defence_against(&situation.turn.actions[exchange_at.action]);
    let request = defence_request(situation, exchange_at, defence);
    let roll = situation.throw(target, purpose, request, context);
    if situation.rules.spec.every_roll_is_an_action {
        spend_modifiers(situation, target, context);
    }
    Some(roll)
}

pub fn roll_the_attack_if_it_waited(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    context: &mut Context,
) {
    if situation.turn.actions[exchange_at.action].roll.is_none() {
        roll_action(situation, exchange_at.action, context);
    }
}

/// Grades an exchange that has its answer, enters what follows, and tells it.
pub fn settle_exchange(
    situation: &mut Situation,
    exchange_at: ExchangeIndex,
    context: &mut Context,
) {
    let in_hand = RollInHand { action: exchange_at.action, exchange: Some(exchange_at.exchange) };
    take_offers(situation, in_hand, context);

    let attack = &situation.turn.actions[exchange_at.action];
    let grade = judge_exchange(situation, attack, situation.turn.exchange(exchange_at), context);
    situation.turn.exchange_mut(exchange_at).grade = grade;
    post_consequences(situation, exchange_at.action, Some(exchange_at.exchange), context);
    tell_answered(situation, exchange_at, context);
    note_what_a_roll_shows(situation, exchange_at.action, Some(exchange_at.exchange), context);
}

/// Gives each answer that was chosen early, or that the rules force. Nobody is asked for those.
pub fn answer_for_those_with_no_choice(situation: &mut Situation, context: &mut Context) {
    while give_a_ready_answer(situation, context) || give_a_forced_answer(situation, context) {
        set_off_instants(situation, context);
        excuse_the_unable(situation, context);
    }
}

/// Says whether there was one.
fn give_a_forced_answer(situation: &mut Situation, context: &mut Context) -> bool {
    let forced = situation.turn.live_exchanges().find_map(|(exchange_at, attack, exchange)| {
        let defence = situation.mode.forced_defence(situation, exchange.target, attack)?;
        Some((exchange_at, defence))
    });
    let Some((exchange_at, defence)) = forced else { return false };
    give_answer(situation, exchange_at, defence, context);
    true
}

/// Posts a defence's words, unless its maker has defended with the same in this turn. A standing
/// order's words go in the attacker's post.
pub fn narrate_defence(
    situation: &Situation,
    exchange_at: ExchangeIndex,
    defence: &Action,
    context: &mut Context,
) {
    let Some(words) = &defence.description else { return };
    let target = situation.turn.exchange(exchange_at).target;
    let were_said = situation
        .turn
        .exchanges()
        .filter(|(_, _, exchange)| exchange.target == target)
        .filter_map(|(_, _, exchange)| exchange.defence())
        .any(|earlier| earlier.description == defence.description);
    if were_said {
        return;
    }

    let defender = &situation.cast[target];
    let mut orders = context.orders.orders_for(defender).flat_map(|layer| &layer.orders);
    if orders.any(|order| order.input.description == defence.description) {
        let attack = &situation.turn.actions[exchange_at.action];
        let with_the_attack = turn_stamper(situation, attack.actor, attack.ticket);
        context.narrate(&defender.sheet, Some(words), with_the_attack);
    } else {
        context.narrate(&defender.sheet, Some(words), std::convert::identity);
    }
}
