//! Performing an action that has a roll, and grading it.

use super::consequences::{aftermath, post_consequences};
use super::defences::settle_exchange;
use super::offers::{RollInHand, take_offers};
use super::roll_requests::declared_request;
use super::sight::note_what_a_roll_shows;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::{ActorId, Impact};
use crate::rules::model::fact::Notice;
use crate::rules::model::roll::{Grade, RollPurpose};
use crate::rules::model::state::{Answer, DeclaredAction, Exchange, ExchangeIndex, Stage};
use crate::rules::play::view::story::tell_acted;

/// Makes the action at `index`, and opens an exchange with each of its targets. In an individual's
/// turn, an attack that can be answered is not rolled until its first answer comes.
pub fn perform(situation: &mut Situation, index: usize, context: &mut Context) {
    let declared = &mut situation.turn.actions[index];
    declared.stage = Stage::Done;
    open_exchanges(declared, context);

    let declared = &situation.turn.actions[index];
    let exchange_count = declared.exchanges.len();
    if declared.action.nature == ActionNature::Aimed {
        roll_action(situation, index, context);
        for exchange in 0..exchange_count {
            settle_exchange(situation, ExchangeIndex { action: index, exchange }, context);
        }
    } else if !situation.is_individual() || exchange_count == 0 {
        roll_action(situation, index, context);
    } else if needs_announcing(declared, context) {
        tell_acted(situation, index, context);
    }
}

/// A target who was asked early keeps their exchange.
fn open_exchanges(declared: &mut DeclaredAction, context: &mut Context) {
    let is_contested = declared.action.nature == ActionNature::Contested;
    let is_aimed_at_several =
        declared.action.nature == ActionNature::Aimed && declared.action.targets.len() > 1;
    if !is_contested && !is_aimed_at_several {
        return;
    }

    let asked_early = std::mem::take(&mut declared.exchanges);
    for &target in &declared.action.targets {
        let exchange = match asked_early.iter().find(|exchange| exchange.target == target) {
            Some(exchange) => exchange.clone(),
            None if is_contested => Exchange::new(target, Answer::Owed(context.issue_ticket())),
            None => Exchange::new(target, Answer::Unable),
        };
        declared.exchanges.push(exchange);
    }
}

/// Whether an attack that waits for its answer must be told now, since no declaration has just told
/// it.
fn needs_announcing(attack: &DeclaredAction, context: &Context) -> bool {
    let asks_anyone =
        attack.exchanges.iter().any(|exchange| matches!(exchange.answer, Answer::Owed(_)));
    attack.reaction.is_some() || (asks_anyone && !context.is_new(attack.ticket))
}

/// Rolls and grades the action at `index`, enters what follows, and tells it.
pub fn roll_action(situation: &mut Situation, index: usize, context: &mut Context) {
    let id = situation.turn.actions[index].actor;
    let request = declared_request(situation, &situation.turn.actions[index]);
    let roll = situation.throw(id, RollPurpose::Action, request, context);
    situation.turn.actions[index].roll = Some(roll);
    spend_modifiers(situation, id, context);
    roll_for_the_helpers(situation, index, context);
    if situation.turn.actions[index].exchanges.is_empty() {
        take_offers(situation, RollInHand { action: index, exchange: None }, context);
    }

    let grade = judge_action(situation, &situation.turn.actions[index], context);
    situation.turn.actions[index].grade = grade;
    post_consequences(situation, index, None, context);
    tell_acted(situation, index, context);
    note_what_a_roll_shows(situation, index, None, context);
}

/// Where all of a group roll, each makes the action's roll with their own numbers.
fn roll_for_the_helpers(situation: &mut Situation, index: usize, context: &mut Context) {
    let DeclaredAction { actor: leader, action, .. } = &situation.turn.actions[index];
    if !action.plan.helpers_roll {
        return;
    }
    let leader = situation.name_of(*leader);
    // What the leader has chosen and stated is for their own roll.
    let action = Action { choices: Vec::new(), stated: Vec::new(), ..action.clone() };
    for &helper in &action.helpers {
        let theirs = DeclaredAction::new(Ticket::default(), helper, action.clone());
        let request = declared_request(situation, &theirs);
        let roll = situation.throw(helper, RollPurpose::Action, request, context);
        spend_modifiers(situation, helper, context);
        let used_up = aftermath(situation, helper, Some(&roll));
        situation.impose_on_the_way(index, None, used_up, context);
        let notice = Notice::RollsWith {
            roll: roll.number,
            name: situation.name_of(helper),
            leader: leader.clone(),
            throw: roll.throw.clone().into(),
        };
        context.say_roll(&situation.cast[helper].sheet, notice.into(), Some(&roll), None);
        situation.turn.actions[index].helpers_rolls.push(roll);
    }
}

/// Uses up the modifiers that were for a character's next action.
pub fn spend_modifiers(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let spent = situation.cast[id].condition.changes_to_spend();
    if !spent.is_empty() {
        situation.impose(Impact::all_on(id, spent), context);
    }
}

pub fn judge_action(
    situation: &Situation,
    declared: &DeclaredAction,
    context: &mut Context,
) -> Option<Grade> {
    let occasion = situation.occasion(declared.actor, RollPurpose::TieBreak);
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
    let occasion = situation.occasion(exchange.target, RollPurpose::TieBreak);
    let mut grade = context
        .throw(occasion, |dice| situation.mode.grade_exchange(situation, attack, exchange, dice))?;

    // A defence is set against the attack's total, or shares its outcome.
    grade.is_hidden |= attack.roll.iter().chain(&exchange.roll).any(|roll| roll.throw.is_hidden);

    if grade.is_overruled_already {
        return Some(grade);
    }

    let mut rulings = Vec::new();
    let is_the_attacks_outcome = grade.opposed.is_some();
    if is_the_attacks_outcome {
        rulings.extend(attack.roll.iter().flat_map(|roll| &roll.ruled));
    }
    rulings.extend(exchange.roll.iter().flat_map(|roll| &roll.ruled));
    Some(grade.overruled(rulings))
}
