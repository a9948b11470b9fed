//! Filing actions and routines during someone else's turn, for a character's next.
//!
//! All that is filed is kept in `Conflict::routines`, where a single action is a routine of one
//! step. [`super::routines`] follows them when their turn comes.

use super::declarations::{MOST_ACTIONS, read_action, starts_over};
use super::forecasts::{next_turn_as_filed, on_their_turn};
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionInput, Verb};
use crate::rules::model::character::{ActorId, Cast, Sheet};
use crate::rules::model::fact::{Entry, Fact, Notice, Phrase, Refusal, Result, ToldAction, Value};
use crate::rules::model::state::{Conflict, Routine};
use crate::text::Typed;

/// Whether what a character declares now would be for their next turn.
pub fn must_file_ahead(situation: &Situation, id: ActorId) -> bool {
    situation.is_underway()
        && situation.has_turns()
        && !situation.is_up(id)
        && situation.is_able(id)
}

/// Checks an action as if the character's turn had come, and files it.
pub fn file_action(
    situation: &mut Situation,
    id: ActorId,
    input: &ActionInput,
    context: &mut Context,
) -> Result {
    let starts_over = starts_over(situation, id, input.replace);
    let action = read_action(&on_their_turn(situation, id, starts_over), id, input)?;
    if !starts_over && situation.filed_actions_of(id).count() >= MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }

    let step = input.matched(&action, &situation.cast);
    let routine = Routine { filed_action: Some(Box::new(action)), ..Routine::new(id, vec![step]) };
    file_routine(situation, routine, starts_over, context);
    Ok(())
}

/// Keeps a routine that has been checked for its actor's next turn, and says so.
pub fn file_routine(
    conflict: &mut Conflict,
    routine: Routine,
    starts_over: bool,
    context: &mut Context,
) {
    let id = routine.actor;
    let replaces_an_action = starts_over && conflict.filed_actions_of(id).next().is_some();
    let replaces_a_routine =
        !routine.is_a_filed_action() && conflict.main_routine_index(id).is_some();
    let replaces = replaces_an_action || replaces_a_routine;
    let notice = Notice::Files { name: conflict.name_of(id), replaces };
    log_a_filing(&conflict.cast[id].sheet, notice, context);

    if starts_over {
        drop_all_filed(conflict, id);
    }
    conflict.add_routine(routine);
}

/// Says that a character has made a choice ahead of its time, without saying which.
pub fn log_a_filing(sheet: &Sheet, notice: Notice, context: &mut Context) {
    let mut entry = Entry::new(Fact::aside(notice)).about(sheet);
    entry.posting.is_a_filing = true;
    context.log(entry);
}

/// Has a character's next turn end once what they have filed is done.
pub fn end_next_turn_as_filed(conflict: &mut Conflict, id: ActorId, context: &mut Context) {
    match conflict.main_routine_index(id) {
        Some(index) => conflict.routines[index].ends_the_turn = true,
        None => {
            conflict.add_routine(Routine { ends_the_turn: true, ..Routine::new(id, Vec::new()) })
        }
    }
    let notice = Notice::ClosesTheFiled(conflict.name_of(id));
    context.say_of(&conflict.cast[id].sheet, Fact::aside(notice));
}

/// Drops all that a character has filed, at their own wish.
pub fn take_back_filed(situation: &mut Situation, id: ActorId, context: &mut Context) -> Result {
    drop_all_filed(situation, id);
    context.say(Fact::aside(Notice::TakesBackFiled(situation.name_of(id))));
    Ok(())
}

pub fn drop_all_filed(conflict: &mut Conflict, id: ActorId) {
    conflict.routines.retain(|routine| routine.actor != id);
}

pub fn has_filed(conflict: &Conflict, id: ActorId) -> bool {
    conflict.routines.iter().any(|routine| routine.actor == id)
}

/// The first action that a character has filed which will be rolled, as it was typed.
pub fn filed_roll(conflict: &Conflict, id: ActorId) -> Option<&ActionInput> {
    conflict
        .routines
        .iter()
        .filter(|routine| routine.actor == id)
        .filter(|routine| routine.filed_action.as_deref().is_some_and(Action::rolls))
        .flat_map(|routine| &routine.steps)
        .find(|step| step.action.is_some())
}

/// What a character has filed, for their player and the GM.
pub fn filed_lines(situation: &Situation, id: ActorId) -> Vec<Phrase> {
    let mut lines = Vec::new();
    for action in situation.filed_actions_of(id) {
        let is_hidden = false;
        let numbers = action.numbers(situation.rules.spec, is_hidden);
        lines.push(Phrase::NextTurn(ToldAction { numbers, ..action.told(&situation.cast) }));
    }

    if let Some(index) = situation.main_routine_index(id) {
        lines.push(routine_line(&situation.routines[index], &situation.cast));
    } else if !lines.is_empty() {
        let actions_left = next_turn_as_filed(situation, id).actions_left(id);
        if actions_left > 0 {
            lines.push(Phrase::LeavesToFile(situation.cost_told(actions_left)));
        }
    }
    lines
}

fn routine_line(routine: &Routine, cast: &Cast) -> Phrase {
    let steps = if routine.steps.is_empty() {
        Value::list([Verb::PASS])
    } else {
        Value::list(routine.steps.iter().map(|step| step_phrase(step, cast)))
    };
    Phrase::Routine { steps, repeats: routine.repeats, ends: routine.ends_the_turn }
}

fn step_phrase(step: &ActionInput, cast: &Cast) -> Phrase {
    let target = match (&step.target, step.pick) {
        (Some(typed), _) => Value::from(typed.clone()),
        (None, Some(rule)) => Value::from(Typed::from(rule.word())),
        (None, None) => {
            let seats = step.targets.iter().filter_map(|&who| cast.id_of(who));
            Value::list(seats.map(|id| cast[id].name().clone()))
        }
    };
    Phrase::StepAt { action: step.action.clone().into(), target }
}
