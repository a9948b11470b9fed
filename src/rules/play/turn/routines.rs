//! Following routines: turns that were given in one go, or ahead of their time.
//!
//! A step is worked out only when its time comes. If it cannot reach its target, its actor closes
//! in first, and if its target has fallen it passes on to another. A filed action does neither: it
//! is declared just as it was given, and before the steps of any other routine.

use super::any_time::{follow_at_any_time, is_for_any_time};
use super::declarations::{
    MOST_ACTIONS, declare, pass_or_excuse, read_action, require_their_turn, starts_over,
};
use super::filed_actions::{drop_all_filed, file_routine, must_file_ahead};
use super::forecasts::{foreseen, on_their_turn};
use super::target_rules::with_target_chosen;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{ActionInput, TargetRule, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Event, Notice, Refusal, Result};
use crate::rules::model::state::{Conflict, Routine, Seat, Stage};
use crate::rules::play::orders::fallback::choose_fallback;
use crate::text::Authored;

/// How many steps one command takes, so that it holds up no other table. A step counts once for
/// each target.
const MOST_WORK: usize = 60;

impl Routine {
    /// One action so many times. With 0 `times`, as often as the turn allows.
    pub fn repeating(actor: ActorId, input: &ActionInput, times: u8, ends_the_turn: bool) -> Self {
        let mut steps = vec![input.clone()];
        for _ in 1..times {
            steps.push(ActionInput { replace: false, description: None, ..input.clone() });
        }
        Self { repeats: times == 0, ends_the_turn, ..Self::new(actor, steps) }
    }
}

/// Begins a routine if its actor is up, and otherwise files it. Either way it is refused unless its
/// first step can be taken.
pub fn take_on_routine(
    situation: &mut Situation,
    mut routine: Routine,
    context: &mut Context,
) -> Result {
    if routine.steps.len() > MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let id = routine.actor;
    if routine.steps.first().is_some_and(|step| is_for_any_time(situation, id, step)) {
        return follow_at_any_time(situation, &routine, context);
    }
    let Some(first_step) = routine.steps.first_mut() else { return Ok(()) };

    if must_file_ahead(situation, id) {
        let starts_over = starts_over(situation, id, first_step.replace);
        work_out_step(&on_their_turn(situation, id, starts_over), id, first_step, None)?;
        first_step.replace = false;
        drop_words_already_said(first_step, context);
        file_routine(situation, routine, starts_over, context);
    } else {
        require_their_turn(situation, id)?;
        if context.routine_work < MOST_WORK {
            take_a_step(situation, &mut routine, context)?;
        }
        situation.add_routine(routine);
    }
    Ok(())
}

/// Takes a routine whose turn has come one step further, and says whether there was one.
pub fn follow_a_routine(situation: &mut Situation, context: &mut Context) -> bool {
    let Some(index) = index_of_the_next_due(situation) else { return false };
    let routine = situation.routines.remove(index);

    if routine.is_a_filed_action() {
        declare_as_filed(situation, &routine, context);
    } else if context.routine_work >= MOST_WORK && !routine.steps.is_empty() {
        drop_all_steps_due(situation);
        context.say(Notice::TooMuchAtOnce(MOST_WORK));
    } else if let Some(rest) = step_or_finish(situation, routine, context) {
        situation.routines.insert(index, rest);
    }
    true
}

fn index_of_the_next_due(conflict: &Conflict) -> Option<usize> {
    let is_due = |routine: &Routine| conflict.is_up(routine.actor);
    let routines = &conflict.routines;
    let filed_action =
        routines.iter().position(|routine| is_due(routine) && routine.is_a_filed_action());
    filed_action.or_else(|| routines.iter().position(is_due))
}

/// If it cannot be declared, all else that its actor has filed is dropped too.
fn declare_as_filed(situation: &mut Situation, routine: &Routine, context: &mut Context) {
    let (Some(step), Some(action)) = (routine.steps.first(), &routine.filed_action) else { return };
    let id = routine.actor;

    let their_turn_is_over = situation.has_declared(id) && !situation.turn.awaits(id);
    if their_turn_is_over || !situation.is_able(id) {
        drop_all_filed(situation, id);
    } else if let Err(refusal) = declare(situation, id, step, context) {
        let notice = Notice::FiledFails {
            name: situation.name_of(id),
            verb: action.verb.clone(),
            why: situation.secret_of(id, refusal),
        };
        context.say_of(&situation.cast[id].sheet, notice);
        drop_all_filed(situation, id);
    }
}

/// A routine with no step left stays, since it may still have a turn to end.
fn drop_all_steps_due(conflict: &mut Conflict) {
    let mut routines = std::mem::take(&mut conflict.routines);
    routines.retain(|routine| !conflict.is_up(routine.actor) || routine.steps.is_empty());
    conflict.routines = routines;
}

/// Returns what is left of the routine, or `None` once it is over.
fn step_or_finish(
    situation: &mut Situation,
    mut routine: Routine,
    context: &mut Context,
) -> Option<Routine> {
    let id = routine.actor;
    if !routine.steps.is_empty() && situation.turn.awaits(id) {
        let has_begun = situation.has_declared(id);
        pass_over_the_fallen(situation, &mut routine);
        let Err(refusal) = take_a_step(situation, &mut routine, context) else {
            return Some(routine);
        };

        // A routine that repeats is meant to go on until it cannot.
        let has_run_its_course = has_begun && routine.repeats;
        if !has_run_its_course {
            let why = situation.secret_of(id, refusal);
            let notice = Notice::CannotGoOn { name: situation.name_of(id), why };
            context.say_of(&situation.cast[id].sheet, notice);
        }
        // A turn in which nothing could be done is left to its player.
        if !has_begun {
            return None;
        }
    }

    if routine.ends_the_turn {
        if situation.turn.awaits(id) {
            pass_or_excuse(situation, id, context);
        }
        // The GM has said all that there is to say, so the rolls need not wait.
        if situation.cast[id].seat() == Seat::Gm {
            situation.turn.played_by_the_bot.push(id);
        }
    }
    None
}

/// Declares the routine's first step, or a move toward it.
fn take_a_step(situation: &mut Situation, routine: &mut Routine, context: &mut Context) -> Result {
    let id = routine.actor;
    let Some(step) = routine.steps.first_mut() else { return Ok(()) };
    let mut step_to_take = step.clone();
    drop_words_already_said(&mut step_to_take, context);
    let forecast = foreseen(situation, id, starts_over(situation, id, step.replace));
    let next = work_out_step(&forecast, id, &step_to_take, Some(context))?;
    declare(situation, id, &next.input, context)?;

    let mut work = 1;
    if let Some(latest) = situation.turn.actions.last_mut() {
        latest.is_routine |= latest.actor == id;
        work = latest.action.targets.len().max(1);
    }
    context.routine_work += work;

    // The step may be taken again, and must then neither start over nor speak.
    step.replace = false;
    if let Some(words) = step.description.take() {
        drop_words_from_other_routines(situation, &words);
    }
    let is_repeated = routine.repeats && routine.steps.len() == 1;
    if next.is_the_step_itself && !is_repeated {
        routine.steps.remove(0);
    }
    Ok(())
}

/// What to declare next for a step.
struct WorkedOutStep {
    input: ActionInput,
    /// Otherwise it is a move toward the step's target, and the step is still to be taken.
    is_the_step_itself: bool,
}

/// For a mere trial there is no `context`.
fn work_out_step(
    situation: &Situation,
    id: ActorId,
    step: &ActionInput,
    context: Option<&mut Context>,
) -> Result<WorkedOutStep> {
    let step = with_target_chosen(situation, id, step, context)?.unattended();
    let Some(next) = choose_fallback(situation, id, std::slice::from_ref(&step)) else {
        // Reading the step usually says why it cannot be taken.
        read_action(situation, id, &step)?;
        return Err(Refusal::NothingToDeclare(situation.name_of(id)));
    };

    // A charge closes in and attacks at once.
    let is_the_step_itself = next.action == step.action
        || read_action(situation, id, &next)?.nature.is_rolled_against_a_target();
    let ActionInput { description, replace, by_gm, .. } = step;
    let input = ActionInput { description, replace, by_gm, ..next };
    Ok(WorkedOutStep { input, is_the_step_itself })
}

/// A group's words are said once, by whoever acts first.
pub fn drop_words_already_said(step: &mut ActionInput, context: &Context) {
    let mut speeches = context.traces.events.iter().filter_map(Event::speech);
    step.description.take_if(|words| speeches.any(|speech| speech.words == *words));
}

/// So that the rest of a group do not say them again in a later command.
fn drop_words_from_other_routines(conflict: &mut Conflict, words: &Authored) {
    for routine in conflict.routines.iter_mut().filter(|routine| !routine.is_a_filed_action()) {
        for step in &mut routine.steps {
            step.description.take_if(|description| description == words);
        }
    }
}

/// Where a step's targets have all fallen, it passes on: by its rule, or else to the nearest.
fn pass_over_the_fallen(situation: &Situation, routine: &mut Routine) {
    let id = routine.actor;
    let is_a_fallen_opponent =
        |&other: &ActorId| !situation.stands(other) && !situation.cast.are_allies(id, other);
    for step in &mut routine.steps {
        // The verb is only for the wording of a refusal.
        let Ok(targets) = step.targets(&Verb::PASS, &situation.cast) else { continue };
        let all_have_fallen = !targets.is_empty() && targets.iter().all(is_a_fallen_opponent);
        // Some actions are for the fallen, and those still work.
        if all_have_fallen && work_out_step(situation, id, step, None).is_err() {
            step.target = None;
            step.targets.clear();
            step.pick.get_or_insert(TargetRule::Nearest);
        }
    }
}

/// Makes a routine again of the steps that a character has declared and not yet done, followed by
/// those still to be declared. `None` if any such action was declared by hand.
pub fn take_rest_of_the_routine(conflict: &mut Conflict, id: ActorId) -> Option<Routine> {
    let mut undone_steps = 0;
    let mut has_passed = false;
    for declared in conflict.turn.actions_of(id).filter(|declared| declared.stage != Stage::Done) {
        if declared.action.verb == Verb::PASS {
            has_passed = true;
        } else if declared.is_routine {
            undone_steps += 1;
        } else {
            return None;
        }
    }

    // What they were declared from is at the end of the character's habit.
    let habit = conflict.habits.get_mut(&id)?;
    let mut steps = habit.split_off(habit.len().checked_sub(undone_steps)?);
    for step in &mut steps {
        step.by_gm = conflict.cast[id].seat() == Seat::Gm;
    }

    let Some(index) = conflict.main_routine_index(id) else {
        return Some(Routine { ends_the_turn: has_passed, ..Routine::new(id, steps) });
    };
    let later = conflict.routines.remove(index);
    steps.extend(later.steps);
    Some(Routine { steps, ..later })
}
