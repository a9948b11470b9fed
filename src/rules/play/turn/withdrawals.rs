//! Taking back what was declared, and handing back to its player what can no longer be done.

use super::routines::take_rest_of_the_routine;
use super::waits::{has_waited, is_behind_a_wait};
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{DeclarationKind, Notice, Refusal};
use crate::rules::model::state::{Cause, Conflict, DeclaredAction, Petition, PetitionKind, Stage};
use crate::rules::play::gm::ruling::drop_request_to_change;
use crate::rules::play::view::story::{tell_declared, turn_stamper};

/// Takes back what a character has yet to do, and all that it had used up.
pub fn withdraw(situation: &mut Situation, id: ActorId) {
    let conflict: &mut Conflict = situation;
    let is_withdrawn =
        |declared: &mut DeclaredAction| declared.actor == id && declared.can_be_withdrawn();
    for declared in conflict.turn.actions.extract_if(.., is_withdrawn) {
        conflict.ledger.post(Cause::Sure(declared.ticket), Vec::new());
    }
    drop_request_to_change(situation, id);
    situation.replay();
}

/// Withdraws, and says so in a brief channel, where the actions' lines would otherwise stand as if
/// they had been done.
pub fn withdraw_openly(situation: &mut Situation, id: ActorId, context: &mut Context) {
    if situation.settings.is_brief() {
        for declared in situation.turn.actions_of(id) {
            if declared.stage != Stage::Done && declared.action.verb != Verb::PASS {
                let in_their_turn = turn_stamper(situation, id, declared.ticket);
                let action = &declared.action;
                tell_declared(
                    situation,
                    id,
                    DeclarationKind::Withdraws,
                    action,
                    in_their_turn,
                    context,
                );
            }
        }
    }
    withdraw(situation, id);
}

/// Withdraws. In an individual's turn, where actions are done as they are declared, it also takes
/// back those that were done since the last roll.
pub fn start_over(situation: &mut Situation, id: ActorId) {
    withdraw(situation, id);
    if situation.is_individual() {
        let can_be_taken_back = |declared: &mut DeclaredAction| {
            let has_dice = declared.roll.is_some() || declared.has_thrown_amounts;
            declared.actor == id && !has_dice && declared.reaction.is_none()
        };
        while let Some(done) = situation.turn.actions.pop_if(can_be_taken_back) {
            erase_what_it_did(situation, &done);
        }
    }
    situation.replay();
}

fn erase_what_it_did(conflict: &mut Conflict, done: &DeclaredAction) {
    let DeclaredAction { ticket, actor, .. } = *done;
    for cause in [Cause::Sure(ticket), Cause::AtOnce(ticket), Cause::Waiting(ticket)] {
        conflict.ledger.post(cause, Vec::new());
    }
    if done.action.trigger.is_some() {
        conflict.held.retain(|held| held.actor != actor);
    }
    let came_of_it = |petition: &Petition| {
        petition.ticket > ticket
            && matches!(petition.kind, PetitionKind::Unread { actor: whose, .. } if whose == actor)
    };
    conflict.petitions.retain(|petition| !came_of_it(petition));
}

/// Withdraws a character's actions, and waits for them to declare again. With `may_be_a_change`,
/// what they then declare in a locked turn costs them a change of plan.
pub fn hand_back(
    situation: &mut Situation,
    id: ActorId,
    may_be_a_change: bool,
    context: &mut Context,
) {
    withdraw_openly(situation, id, context);
    // Whoever waited to see how things went has no plan to change.
    let is_a_change_of_plan =
        may_be_a_change && situation.turn.locked && !has_waited(situation, id);
    situation.turn.wait_for(id, context.issue_ticket(), is_a_change_of_plan);
}

/// For when play has overtaken what a character declared.
fn hand_back_as_overtaken(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let may_be_a_change = true;
    hand_back(situation, id, may_be_a_change, context);
}

/// Says why the action at `index` no longer works, and hands its actor's turn back.
pub fn hand_back_as_refused(
    situation: &mut Situation,
    index: usize,
    refusal: Refusal,
    context: &mut Context,
) {
    let declared = &situation.turn.actions[index];
    let id = declared.actor;
    let notice = Notice::HandedBack {
        name: situation.name_of(id),
        verb: declared.action.verb.clone(),
        why: situation.secret_of(id, refusal),
    };
    context.say_of(&situation.cast[id].sheet, notice);
    hand_back_as_overtaken(situation, id, context);
}

/// Drops the targets who are gone from every action that is still to be done.
pub fn drop_lost_targets(situation: &mut Situation, context: &mut Context) {
    let mut losses = Vec::new();
    for declared in &situation.turn.actions {
        // The ally who is awaited may yet bring a target back.
        if declared.stage == Stage::Done || is_behind_a_wait(situation, declared) {
            continue;
        }
        let lost = lost_targets(situation, declared.actor, &declared.action);
        if !lost.is_empty() {
            losses.push((declared.ticket, lost));
        }
    }
    for (ticket, lost) in losses {
        drop_targets(situation, ticket, &lost, context);
    }
}

/// An action that is left with no target is handed back. If it was a step of a routine, the routine
/// takes it up again, and finds it another.
fn drop_targets(
    situation: &mut Situation,
    ticket: Ticket,
    lost: &[ActorId],
    context: &mut Context,
) {
    // It may have been handed back along with an earlier action.
    let Some(index) = situation.turn.position(|declared| declared.ticket == ticket) else { return };
    let declared = &mut situation.turn.actions[index];
    declared.action.targets.retain(|target| !lost.contains(target));
    declared.exchanges.retain(|exchange| !lost.contains(&exchange.target));
    let id = declared.actor;
    let none_is_left = declared.action.targets.is_empty();

    if none_is_left && let Some(routine) = take_rest_of_the_routine(situation, id) {
        hand_back_as_overtaken(situation, id, context);
        situation.add_routine(routine);
        return;
    }
    let notice = Notice::LostTargets {
        name: situation.name_of(id),
        lost: situation.cast.names(lost).into(),
        are_all: none_is_left,
    };
    context.say_of(&situation.cast[id].sheet, notice);
    if none_is_left {
        hand_back_as_overtaken(situation, id, context);
    }
}

/// Those of an action's targets who have left, or to whom it can no longer be done.
pub fn lost_targets(situation: &Situation, id: ActorId, action: &Action) -> Vec<ActorId> {
    let mut suspects = action.targets.clone();
    // Where many actions wait at once, each is looked at after every step. So the game is asked
    // only about targets who have plainly changed.
    if !situation.is_individual() || situation.spec().is_in_any_order {
        suspects.retain(|&target| {
            let has_changed_sides =
                action.nature.is_rolled_against_a_target() && situation.cast.are_allies(id, target);
            !situation.is_able(target) || has_changed_sides || situation.is_undetected(target)
        });
    }
    if suspects.is_empty() {
        return suspects;
    }

    let legal_actions = situation.mode.legal_actions(situation, id);
    let is_open_to_it = |target: ActorId| {
        // A target whom only the GM could have named is kept.
        let by_gm = true;
        legal_actions
            .iter()
            .filter(|legal| legal.verb == action.verb)
            .flat_map(|legal| &legal.targets)
            .any(|possible| possible.why_barred(target, by_gm).is_none())
    };
    suspects.retain(|&target| !situation.cast[target].present || !is_open_to_it(target));
    suspects
}
