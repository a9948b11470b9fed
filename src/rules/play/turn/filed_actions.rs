//! Actions filed during someone else's turn, for the character's next.

use super::declare::{MOST_ACTIONS, foreseen, read_action, starts_over};
use crate::rules::game::prelude::*;

/// The conflict as if the character's turn began now, with what they have filed declared.
pub fn on_their_turn<'a>(now: &Situation<'a>, id: ActorId, starts_over: bool) -> Situation<'a> {
    let mut trial = now.clone();
    (trial.ledger, trial.phase, trial.order) =
        (Ledger::default(), Phase::Underway, vec![Slot::Actor(id)]);
    trial.turn = Turn { moment: Moment { round: now.round() + 1, slot: 0 }, ..Turn::default() };
    trial.held.retain(|held| held.actor != id);
    trial.cast[id].condition.effects.retain_mut(|effect| effect.outlasts(now.turn.moment, true));
    let filed = now.filed_actions_of(id).filter(|_| !starts_over).zip(1..);
    let declared = filed.map(|(it, n)| DeclaredAction::new(Ticket(n), id, it.clone()));
    trial.turn.actions.extend(declared);
    foreseen(&trial, id, false).detached(now)
}

pub fn must_file_ahead(now: &Situation, id: ActorId) -> bool {
    now.is_underway() && !now.is_up(id) && now.is_able(id)
}

pub fn file_ahead(now: &mut Situation, id: ActorId, it: &ActionInput, cx: &mut Context) -> Result {
    let starts_over = starts_over(now, it.replace);
    let action = read_action(&on_their_turn(now, id, starts_over), id, it)?;
    if !starts_over && now.filed_actions_of(id).count() >= MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let step = it.matched(&action, &now.cast);
    let routine = Routine { filed_action: Some(Box::new(action)), ..Routine::new(id, vec![step]) };
    file(now, routine, starts_over, cx);
    Ok(())
}

/// Keeps a routine for its actor's next turn, and says so.
pub fn file(now: &mut Situation, routine: Routine, starts_over: bool, cx: &mut Context) {
    let id = routine.actor;
    let replaces = (starts_over && now.filed_actions_of(id).next().is_some())
        || (!routine.is_a_filed_action() && now.main_routine_index(id).is_some());
    if starts_over {
        withdraw_filed(now, id);
    }
    let sheet = &now.cast[id].sheet;
    let mut entry =
        Entry::new(Fact::aside(Notice::Files { name: sheet.name.clone(), replaces })).about(sheet);
    entry.passing.is_a_filing = true;
    cx.log(entry);
    now.add_routine(routine);
}

pub fn filed_roll(now: &Conflict, id: ActorId) -> Option<&ActionInput> {
    let rolls =
        |it: &&Routine| it.actor == id && it.filed_action.as_deref().is_some_and(Action::rolls);
    now.routines.iter().filter(rolls).flat_map(|it| &it.steps).find(|it| it.action.is_some())
}

pub fn withdraw_filed(now: &mut Situation, id: ActorId) {
    now.routines.retain(|it| it.actor != id);
}

pub fn has_filed(now: &Conflict, id: ActorId) -> bool {
    now.routines.iter().any(|it| it.actor == id)
}

/// Has a character's next turn end with what they have filed.
pub fn close_the_filed(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    match now.main_routine_index(id) {
        Some(index) => now.routines[index].ends_the_turn = true,
        None => now.add_routine(Routine { ends_the_turn: true, ..Routine::new(id, Vec::new()) }),
    }
    cx.say_of(&now.cast[id].sheet, Fact::aside(Notice::ClosesTheFiled(now.name_of(id))));
    Ok(())
}

/// What a character has filed, for their player and the GM.
pub fn filed_lines(now: &Situation, id: ActorId) -> Vec<Phrase> {
    let theirs = now.filed_actions_of(id);
    let mut lines = Vec::from_iter(theirs.map(|it| {
        Phrase::NextTurn(Told { numbers: it.numbers(now.rules.spec, false), ..it.told(&now.cast) })
    }));
    if let Some(it) = now.main_routine_index(id).map(|index| &now.routines[index]) {
        let step = |it: &ActionInput| {
            let named =
                it.targets.iter().filter_map(|&who| Some(now.name_of(now.cast.seat_of(who)?)));
            let target = it.target.clone().or(it.pick.map(|it| it.word().into()));
            Phrase::StepAt {
                action: it.action.clone().into(),
                target: target.map_or(Value::all(named), Value::from),
            }
        };
        let steps = if it.steps.is_empty() {
            Value::all([Verb::PASS])
        } else {
            Value::all(it.steps.iter().map(step))
        };
        lines.push(Phrase::Routine { steps, repeats: it.repeats, ends: it.ends_the_turn });
    } else if !lines.is_empty()
        && let left @ 1.. = on_their_turn(now, id, false).actions_left(id)
    {
        lines.push(Phrase::LeavesToFile(now.measure(left)));
    }
    lines
}

pub fn take_back_filed(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    withdraw_filed(now, id);
    cx.say(Fact::aside(Notice::TakesBackFiled(now.name_of(id))));
    Ok(())
}
