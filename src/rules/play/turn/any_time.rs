//! Actions that are no part of anyone's turn. They are done as soon as they are declared.
//!
//! A game marks which of its actions these are. Where there are no turns, and between fights, all
//! of them are.

use super::declarations::{MOST_ACTIONS, needs_approval, read_action};
use super::forecasts::with_actions_unused;
use super::lurkers::give_away_any_lurker;
use super::routines::drop_words_already_said;
use super::set_off::{carry_out, do_what_is_set_off};
use super::target_rules::with_target_chosen;
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::ability::AbilityPace;
use crate::rules::model::action::{Action, ActionInput, LegalAction, OptionUse, Plan, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{DeclarationKind, Notice, Refusal, Result};
use crate::rules::model::state::{DeclaredAction, Reaction, Routine, Stage};
use crate::rules::play::view::story::{stamper_apart, tell_declared};

/// By one character, while a turn lasts. They cost no action, and could otherwise fill it.
const MOST_IN_A_TURN: usize = 40;

pub fn is_for_any_time(situation: &Situation, id: ActorId, input: &ActionInput) -> bool {
    if !situation.has_turns() || situation.is_between_fights() {
        return true;
    }
    let Some(typed) = &input.action else { return false };
    let has_one_on_their_sheet = Invocation::all(situation, id)
        .any(|ability| ability.reading.pace == Some(AbilityPace::AnyTime));
    // The games that have none need not be asked for their actions twice.
    (situation.spec().has_further_actions || has_one_on_their_sheet) && {
        let legal_actions = situation.mode.legal_actions(situation, id);
        LegalAction::find(&legal_actions, Some(typed)).is_ok_and(|legal| legal.is_for_any_time)
    }
}

/// What a character can do now, whoever's turn it is.
pub fn legal_at_any_time(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    if !situation.is_underway() || !situation.is_able(id) {
        return Vec::new();
    }
    let mut legal_actions = situation.mode.legal_actions(situation, id);
    if situation.is_between_fights() {
        legal_actions.retain(|legal| works_between_fights(situation, id, legal));
    } else {
        let all_are = !situation.has_turns();
        legal_actions
            .retain(|legal| legal.verb != Verb::PASS && (all_are || legal.is_for_any_time));
    }
    legal_actions
}

/// There is no map between fights, and no foe.
pub fn works_between_fights(situation: &Situation, id: ActorId, legal: &LegalAction) -> bool {
    let abilities = &situation.cast[id].sheet.abilities;
    let is_done_with_an_ability = legal.targets.is_some()
        && legal.with_choices.iter().any(|means| abilities.contains_key(&means.name));
    let is_an_ability =
        legal.verb == Verb::ABILITY || legal.verb.is_an_ability() || is_done_with_an_ability;
    let lacks_a_target =
        legal.targets.as_ref().is_some_and(|targets| targets.allowed().next().is_none());

    (is_an_ability || situation.spec().acts_between_fights)
        && legal.verb != Verb::PASS
        && legal.heading != OptionUse::Required
        && !lacks_a_target
}

pub fn declare_at_any_time(
    situation: &mut Situation,
    id: ActorId,
    input: &ActionInput,
    context: &mut Context,
) -> Result {
    situation.require_underway()?;
    if !situation.is_able(id) {
        return Err(Refusal::OutOfAction(situation.name_of(id)));
    }
    let theirs = situation.turn.actions.iter().filter(|declared| declared.actor == id);
    if theirs.filter(|declared| is_at_will(declared)).count() >= MOST_IN_A_TURN {
        return Err(Refusal::TooManyActions(MOST_IN_A_TURN));
    }
    let forecast = with_actions_unused(situation, id);
    let input = with_target_chosen(&forecast, id, input, Some(context))?;
    let mut action = read_action(&forecast, id, &input)?;
    if action.verb == Verb::PASS || action.trigger.is_some() {
        return Err(Refusal::NoTurnsHere);
    }
    action.cost = 0;

    give_away_any_lurker(situation, id, &action, context);
    let ticket = context.issue_ticket();
    let in_their_turn = stamper_apart(situation, id, ticket);
    context.narrate(&situation.cast[id].sheet, action.description.as_ref(), in_their_turn);
    tell_declared(situation, id, DeclarationKind::Declares, &action, in_their_turn, context);

    // Between fights there is no conflict to hold it in, and the GM can undo it.
    let is_held = needs_approval(situation, &input, &action) && !situation.is_between_fights();
    let stage = if is_held { Stage::Proposed } else { Stage::Declared };
    let reaction = Some(Reaction::AtWill);
    situation.turn.actions.push(DeclaredAction {
        stage,
        reaction,
        ..DeclaredAction::new(ticket, id, action)
    });
    do_one_at_will(situation, context);
    Ok(())
}

/// Each step of a routine that is for any time, for as long as they can be done.
pub fn follow_at_any_time(
    situation: &mut Situation,
    routine: &Routine,
    context: &mut Context,
) -> Result {
    if routine.steps.len() > MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    for (steps_taken, step) in routine.steps.iter().enumerate() {
        let mut step = step.unattended();
        drop_words_already_said(&mut step, context);
        match declare_at_any_time(situation, routine.actor, &step, context) {
            Ok(()) => do_what_is_set_off(situation, context),
            Err(refusal) if steps_taken == 0 => return Err(refusal),
            Err(_) => break,
        };
    }
    Ok(())
}

pub fn is_at_will(declared: &DeclaredAction) -> bool {
    declared.reaction == Some(Reaction::AtWill)
}

/// Does one that is declared and need wait for nobody. Says whether there was one.
pub fn do_one_at_will(situation: &mut Situation, context: &mut Context) -> bool {
    let is_ready =
        |declared: &DeclaredAction| is_at_will(declared) && declared.stage == Stage::Declared;
    let Some(index) = situation.turn.position(is_ready) else { return false };

    // It may have waited for the GM, so it is planned again.
    let DeclaredAction { actor: id, mut action, .. } = situation.turn.actions[index].clone();
    action.plan = Plan::default();
    match situation.mode.plan_action(situation, id, &mut action) {
        Ok(()) => {
            situation.turn.actions[index].action = Action { cost: 0, ..action };
            carry_out(situation, index, context);
        }
        Err(refusal) => {
            situation.turn.actions.remove(index);
            let why = situation.secret_of(id, refusal);
            let notice = Notice::CannotGoOn { name: situation.name_of(id), why };
            context.say_of(&situation.cast[id].sheet, notice);
        }
    }
    true
}

/// A group's routines as one, if they are for an action that is done together.
pub fn as_one_routine(situation: &Situation, routines: &[&Routine]) -> Option<Routine> {
    let [first, _, ..] = routines else { return None };
    let legal_actions = legal_at_any_time(situation, first.actor);
    let typed = first.steps.first()?.action.as_ref();
    let legal = LegalAction::find(&legal_actions, typed).ok()?;
    if !legal.is_done_together {
        return None;
    }

    let can_join = |id: &ActorId| {
        legal_at_any_time(situation, *id).iter().any(|other| other.verb == legal.verb)
    };
    let mut group: Vec<ActorId> =
        routines.iter().map(|routine| routine.actor).filter(can_join).collect();
    let leader = situation.mode.best_leader(situation, &group, &legal.verb).unwrap_or(first.actor);
    group.retain(|&id| id != leader);
    let mut routine = Routine { actor: leader, ..(*first).clone() };
    for step in &mut routine.steps {
        step.helpers = situation.cast.identities(&group);
    }
    Some(routine)
}
