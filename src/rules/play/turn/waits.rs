//! What an action may have to wait for: an ally's turn, an answer, an interruption or a square.

use super::stages::next_action;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::state::{Conflict, DeclaredAction, Reaction, Stage};
use crate::rules::play::view::changes::changes_since;

/// Whether an action cannot go on yet.
pub fn is_held_up(conflict: &Conflict, declared: &DeclaredAction) -> bool {
    waits_for_an_ally(conflict, declared)
        || (conflict.is_individual() && has_an_unanswered_attack(conflict, declared.actor))
        || is_interrupted(conflict, declared.actor)
        || waits_for_a_square(conflict, declared)
}

fn waits_for_an_ally(conflict: &Conflict, declared: &DeclaredAction) -> bool {
    let is_busy = |&ally: &ActorId| {
        conflict.turn.awaits(ally) || conflict.turn.actions_of(ally).any(DeclaredAction::is_open)
    };
    declared.action.nature == ActionNature::Waiting && declared.action.targets.iter().any(is_busy)
}

fn has_an_unanswered_attack(conflict: &Conflict, id: ActorId) -> bool {
    conflict.turn.actions_of(id).any(|declared| declared.stage == Stage::Done && declared.is_open())
}

/// Whether a held action that a character has set off is still to be settled.
pub fn is_interrupted(conflict: &Conflict, id: ActorId) -> bool {
    let interrupting = Some(Reaction::Interrupting(id));
    let mut actions = conflict.turn.actions.iter();
    actions.any(|declared| declared.reaction == interrupting && declared.is_open())
}

/// Whether an action moves to a square that someone who declared earlier has yet to leave.
fn waits_for_a_square(conflict: &Conflict, declared: &DeclaredAction) -> bool {
    let Some(destination) = declared.action.plan.destination() else { return false };
    let is_about_to_leave_it = |earlier: &DeclaredAction| {
        let place = conflict.cast[earlier.actor].condition.place;
        earlier.actor != declared.actor
            && earlier.stage == Stage::Declared
            && earlier.action.plan.destination().is_some()
            && !has_waited(conflict, earlier.actor)
            && place.is_some_and(|place| place.distance(destination) == 0)
    };
    let actions = conflict.turn.actions.iter();
    actions.take_while(|earlier| earlier.ticket != declared.ticket).any(is_about_to_leave_it)
}

/// Refuses a wait that leads back to its own actor, since they would all wait for ever.
pub fn check_waiting(situation: &Situation, id: ActorId, action: &Action) -> Result {
    let mut awaited = awaited_ally(action);
    // A chain that is longer than this has gone round a circle of other people.
    for _ in 0..=situation.turn.actions.len() {
        let Some(ally) = awaited else { break };
        if ally == id {
            return Err(Refusal::WaitsInACircle(situation.name_of(id)));
        }
        let mut undone =
            situation.turn.actions_of(ally).filter(|declared| declared.stage != Stage::Done);
        awaited = undone.find_map(|declared| awaited_ally(&declared.action));
    }
    Ok(())
}

fn awaited_ally(action: &Action) -> Option<ActorId> {
    if action.nature == ActionNature::Waiting { action.targets.first().copied() } else { None }
}

/// Whether a character has declared a wait for an ally in this turn.
pub fn has_waited(conflict: &Conflict, id: ActorId) -> bool {
    conflict.turn.actions_of(id).any(|declared| declared.action.nature == ActionNature::Waiting)
}

/// Whether an action comes after a wait that is not yet over.
pub fn is_behind_a_wait(conflict: &Conflict, declared: &DeclaredAction) -> bool {
    next_action(conflict, declared.actor).is_some_and(|next| {
        next.action.nature == ActionNature::Waiting && next.ticket != declared.ticket
    })
}

/// Lands what the awaited allies have done, so that whoever waited acts on the result.
pub fn end_wait(situation: &mut Situation, id: ActorId, wait: &Action, context: &mut Context) {
    for &ally in &wait.targets {
        let their_actions: Vec<Ticket> =
            situation.turn.actions_of(ally).map(|declared| declared.ticket).collect();
        let cast_before = situation.cast.clone();
        situation
            .land(|cause| cause.action().is_some_and(|action| their_actions.contains(&action)));
        context.say(Notice::Waited {
            name: situation.name_of(id),
            ally: situation.name_of(ally),
            changes: changes_since(situation, &cast_before).into(),
        });
    }
}
