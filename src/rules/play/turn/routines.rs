//! A turn that is given in one go: an action so many times, or the last turn over again.

use super::ahead::{file, must_file_ahead, on_their_turn, withdraw_filed};
use super::aim::aimed;
use super::declare::{
    MOST_ACTIONS, declare, declare_done, foreseen, read_action, require_their_turn, starts_over,
};
use crate::rules::game::prelude::*;
use crate::rules::play::orders::fallback::fallback;

/// In one command, so that it holds up no other table. An action counts once for each target.
const MOST_WORK: usize = 60;

impl Routine {
    /// With 0 `times`, as often as the turn allows.
    pub fn of(actor: ActorId, input: &ActionInput, times: u8, ends_the_turn: bool) -> Self {
        let later = ActionInput { replace: false, description: None, ..input.clone() };
        let steps =
            [input.clone()].into_iter().chain(vec![later; usize::from(times.saturating_sub(1))]);
        Self { repeats: times == 0, ends_the_turn, ..Self::new(actor, steps.collect()) }
    }

    /// A character's last turn, if they have yet to begin this one.
    pub fn again(now: &Conflict, actor: ActorId) -> Option<Self> {
        let all = now
            .habits
            .get(&actor)
            .filter(|it| !it.is_empty() && now.turn.actions_of(actor).next().is_none())?;
        // An attack closes in by itself, and may not need to.
        let is_a_move =
            |it: &&ActionInput| it.heading.is_some() && it.targets.is_empty() && it.pick.is_none();
        let steps = Vec::from_iter(all.iter().filter(|it| !is_a_move(it)).cloned());
        let (ends_the_turn, steps) =
            if steps.is_empty() { (true, all.clone()) } else { (steps.len() == all.len(), steps) };
        Some(Self { ends_the_turn, ..Self::new(actor, steps) })
    }
}

/// Keeps what was declared for `Routine::again`, and whom it attacks for `spread`.
pub(super) fn remember(
    now: &mut Situation,
    id: ActorId,
    input: &ActionInput,
    action: &Action,
    anew: bool,
) {
    let mut habit = ActionInput {
        description: None,
        mods: None,
        by_gm: false,
        is_described: false,
        ..input.matched(action, &now.cast)
    };
    if habit.pick.is_none() || action.targets.is_empty() {
        (habit.targets, habit.pick) = (now.cast.identities(&action.targets), None);
    }
    habit.with = action.with.as_ref().map(|it| it.as_str().into()).or(habit.with);
    if action.verb != Verb::PASS {
        let is_the_first = anew || now.turn.actions_of(id).next().is_none();
        let habits = now.habits.entry(id).or_default();
        habits.retain(|_| !is_the_first);
        habits.push(ActionInput { unattended: false, ..habit });
    }
    if action.nature.is_an_attack() {
        now.attacked.retain(|it| !action.targets.contains(it));
        now.attacked.extend(&action.targets);
    }
}

/// Begins it if the character is up, and otherwise files it once it is known that it could begin.
pub fn take_on(now: &mut Situation, mut routine: Routine, cx: &mut Context) -> Result {
    let (id, Some(first)) = (routine.actor, routine.steps.first()) else { return Ok(()) };
    if routine.steps.len() > MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let anew = starts_over(now, first.replace);
    if must_file_ahead(now, id) {
        next_action(&on_their_turn(now, id, anew), id, first, None)?;
        routine.steps[0].replace = false;
        drop_words_already_said(&mut routine.steps[0], cx);
        file(now, routine, anew, cx);
    } else {
        require_their_turn(now, id)?;
        if cx.routine_work < MOST_WORK {
            take_a_step(now, &mut routine, cx)?;
        }
        now.add_routine(routine);
    }
    Ok(())
}

/// The step itself or a move toward it, and whether it is the step.
fn next_action(
    then: &Situation,
    id: ActorId,
    step: &ActionInput,
    cx: Option<&mut Context>,
) -> Result<(ActionInput, bool)> {
    let step = aimed(then, id, step, cx)?.unattended();
    let Some(next) = fallback(then, id, std::slice::from_ref(&step)) else {
        return Err(read_action(then, id, &step)
            .err()
            .unwrap_or(Refusal::NothingToDeclare(then.name_of(id))));
    };
    let is_the_step =
        next.action == step.action || read_action(then, id, &next)?.nature.is_an_attack();
    Ok((
        ActionInput {
            description: step.description,
            replace: step.replace,
            by_gm: step.by_gm,
            ..next
        },
        is_the_step,
    ))
}

fn take_a_step(now: &mut Situation, routine: &mut Routine, cx: &mut Context) -> Result {
    let (id, Some(step)) = (routine.actor, routine.steps.first_mut()) else { return Ok(()) };
    let mut step_now = step.clone();
    drop_words_already_said(&mut step_now, cx);
    let anew = starts_over(now, step.replace);
    let (next, is_the_step) = next_action(&foreseen(now, id, anew), id, &step_now, Some(cx))?;
    declare(now, id, &next, cx)?;
    if let Some(declared) = now.turn.actions.last_mut().filter(|declared| declared.actor == id) {
        declared.is_routine = true;
    }
    cx.routine_work += now.turn.actions.last().map_or(1, |it| it.action.targets.len().max(1));
    let (said, _) = (step.description.take(), std::mem::take(&mut step.replace));
    for other in
        now.routines.iter_mut().filter(|it| !it.is_a_filed_action()).flat_map(|it| &mut it.steps)
    {
        other.description.take_if(|it| Some(&*it) == said.as_ref());
    }
    if is_the_step && !(routine.repeats && routine.steps.len() == 1) {
        routine.steps.remove(0);
    }
    Ok(())
}

/// A group's words are said once, by whoever acts first.
fn drop_words_already_said(step: &mut ActionInput, cx: &Context) {
    let mut said = cx.traces.events.iter().filter_map(Event::speech);
    step.description.take_if(|words| said.any(|speech| speech.words == *words));
}

/// Where a target has fallen, the routine goes on to the next: by its rule, or else the nearest.
fn pass_over_the_fallen(now: &Situation, routine: &mut Routine) {
    for step in &mut routine.steps {
        let Ok(named) = step.targets(&Verb::PASS, &now.cast) else { continue };
        let has_fallen =
            |&other: &ActorId| !now.stands(other) && !now.cast.allies(routine.actor, other);
        if named.is_empty() || !named.iter().all(has_fallen) {
            continue;
        }
        // Some actions are for the fallen.
        if next_action(now, routine.actor, step, None).is_err() {
            (step.target, step.targets) = (None, Vec::new());
            step.pick.get_or_insert(Pick::Nearest);
        }
    }
}

/// What a routine has declared and not yet done, as a routine again. `None` if any was declared by hand.
pub fn rest_of_the_routine(now: &mut Situation, id: ActorId) -> Option<Routine> {
    let undone = Vec::from_iter(now.turn.actions_of(id).filter(|it| it.stage != Stage::Done));
    let (passes, actions): (Vec<&DeclaredAction>, Vec<_>) =
        undone.into_iter().partition(|it| it.action.verb == Verb::PASS);
    if actions.iter().any(|declared| !declared.is_routine) {
        return None;
    }
    let (count, ends_the_turn) = (actions.len(), !passes.is_empty());
    let by_gm = now.cast[id].seat() == Seat::Gm;
    let habits = now.habits.get_mut(&id)?;
    let steps = habits.split_off(habits.len().checked_sub(count)?);
    let mut rest = Routine {
        actor: id,
        steps: steps.into_iter().map(|step| ActionInput { by_gm, ..step }).collect(),
        repeats: false,
        ends_the_turn,
        filed_action: None,
    };
    if let Some(at) = now.main_routine_index(id) {
        let later = now.routines.remove(at);
        rest.steps.extend(later.steps);
        (rest.repeats, rest.ends_the_turn) = (later.repeats, later.ends_the_turn);
    }
    Some(rest)
}

/// Takes one step of a routine whose turn has come, and says whether there was one.
pub fn follow_a_routine(now: &mut Situation, cx: &mut Context) -> bool {
    let due = now.routines.iter().enumerate().filter(|(_, it)| now.is_up(it.actor));
    let Some((at, _)) = due.min_by_key(|(_, it)| !it.is_a_filed_action()) else { return false };
    if now.routines[at].is_a_filed_action() {
        let routine = now.routines.remove(at);
        declare_as_filed(now, &routine, cx);
        return true;
    }
    if cx.routine_work >= MOST_WORK && !now.routines[at].steps.is_empty() {
        let all = std::mem::take(&mut now.routines);
        now.routines =
            all.into_iter().filter(|it| !now.is_up(it.actor) || it.steps.is_empty()).collect();
        cx.say(Notice::TooMuchAtOnce(MOST_WORK));
        return true;
    }
    let mut routine = now.routines.remove(at);
    let (id, has_begun) = (routine.actor, now.turn.actions_of(routine.actor).next().is_some());
    if !routine.steps.is_empty() && now.turn.awaits(id) {
        pass_over_the_fallen(now, &mut routine);
        let Err(why) = take_a_step(now, &mut routine, cx) else {
            now.routines.insert(at, routine);
            return true;
        };
        if !has_begun || !routine.repeats {
            let told = Notice::CannotGoOn { name: now.name_of(id), why: now.secret_of(id, why) };
            cx.say_of(&now.cast[id].sheet, told);
        }
        if !has_begun {
            return true;
        }
    }
    if routine.ends_the_turn && now.turn.awaits(id) && declare_done(now, id, cx).is_err() {
        now.turn.excuse(id);
    }
    // The GM has said all that there is to say, so the rolls need not wait.
    if routine.ends_the_turn && now.cast[id].seat() == Seat::Gm {
        now.turn.covered.push(id);
    }
    true
}

/// If it cannot be declared, all else that its actor has filed is dropped too.
fn declare_as_filed(now: &mut Situation, routine: &Routine, cx: &mut Context) {
    let (Some(step), Some(action)) = (routine.steps.first(), &routine.filed_action) else { return };
    let id = routine.actor;
    let is_over = now.turn.actions_of(id).next().is_some() && !now.turn.awaits(id);
    if is_over || !now.is_able(id) {
        withdraw_filed(now, id);
    } else if let Err(why) = declare(now, id, step, cx) {
        let (name, why) = (now.name_of(id), now.secret_of(id, why));
        cx.say_of(&now.cast[id].sheet, Notice::FiledFails { name, verb: action.verb.clone(), why });
        withdraw_filed(now, id);
    }
}
