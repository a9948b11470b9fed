//! A character's habit: what they declared in their latest turn, kept for doing it again.

use crate::rules::model::action::{Action, ActionInput, Verb};
use crate::rules::model::character::{ActorId, Cast};
use crate::rules::model::state::{Conflict, Routine};

impl Routine {
    /// A character's last turn over again, if they have yet to begin this one.
    pub fn from_habit(conflict: &Conflict, actor: ActorId) -> Option<Self> {
        let habit = conflict.habits.get(&actor)?;
        if habit.is_empty() || conflict.has_declared(actor) {
            return None;
        }

        // Moves are left out, since an attack closes in by itself and may not need to. The actions
        // that this frees are left to the player.
        let mut steps = habit.clone();
        if !habit.iter().all(is_only_a_move) {
            steps.retain(|step| !is_only_a_move(step));
        }
        let ends_the_turn = steps.len() == habit.len();
        Some(Self { ends_the_turn, ..Self::new(actor, steps) })
    }
}

fn is_only_a_move(step: &ActionInput) -> bool {
    step.heading.is_some() && step.targets.is_empty() && step.pick.is_none()
}

/// Adds a declaration to its actor's habit, and notes whom it attacks for the `spread` rule. It is
/// called before the action joins the turn.
pub fn remember_declaration(
    conflict: &mut Conflict,
    id: ActorId,
    input: &ActionInput,
    action: &Action,
    starts_over: bool,
) {
    if action.verb != Verb::PASS {
        let step = as_a_step(input, action, &conflict.cast);
        let is_the_first = starts_over || !conflict.has_declared(id);
        let habit = conflict.habits.entry(id).or_default();
        if is_the_first {
            habit.clear();
        }
        habit.push(step);
    }
    if action.nature.is_rolled_against_a_target() {
        conflict.attacked.retain(|attacked| !action.targets.contains(attacked));
        conflict.attacked.extend(&action.targets);
    }
}

/// Keeps what was chosen, and leaves out what belonged to this one time.
fn as_a_step(input: &ActionInput, action: &Action, cast: &Cast) -> ActionInput {
    let mut step = ActionInput {
        description: None,
        mods: None,
        by_gm: false,
        is_described: false,
        is_unattended: false,
        ..input.matched(action, cast)
    };
    let chooses_by_a_rule = step.pick.is_some() && !action.targets.is_empty();
    if !chooses_by_a_rule {
        step.targets = cast.identities(&action.targets);
        step.pick = None;
    }
    if let Some(with) = &action.with
        && action.improvised.is_none()
    {
        step.with = Some(with.as_str().into());
    }
    step
}
