//! Actions filed during someone else's turn, for the character's next.

use super::declare::{MOST_ACTIONS, declare, foreseen, read_action, starts_over};
use crate::rules::game::prelude::*;

/// The conflict as if the character's turn began now, with what they have filed declared.
pub fn on_their_turn<'a>(now: &Situation<'a>, id: ActorId, starts_over: bool) -> Situation<'a> {
    let mut trial = now.clone();
    (trial.ledger, trial.phase, trial.order) =
        (Ledger::default(), Phase::Underway, vec![Slot::Actor(id)]);
    trial.turn = Turn { moment: Moment { round: now.round() + 1, slot: 0 }, ..Turn::default() };
    trial.held.retain(|held| held.actor != id);
    trial.cast[id].condition.effects.retain_mut(|effect| effect.outlasts(now.turn.moment, true));
    let filed = now.ahead.iter().filter(|filed| filed.actor == id && !starts_over).zip(1..);
    let declared = filed.map(|(it, n)| DeclaredAction::new(Ticket(n), id, it.action.clone()));
    trial.turn.actions.extend(declared);
    foreseen(&trial, id, false).detached(now)
}

pub fn must_file_ahead(now: &Situation, id: ActorId) -> bool {
    now.is_underway() && !now.is_up(id) && now.is_able(id)
}

pub fn file_ahead(now: &mut Situation, id: ActorId, it: &ActionInput, cx: &mut Context) -> Result {
    let starts_over = starts_over(now, it.replace);
    let action = read_action(&on_their_turn(now, id, starts_over), id, it)?;
    let replaces = starts_over && now.ahead.iter().any(|filed| filed.actor == id);

    if starts_over {
        withdraw_filed(now, id);
    }
    let sheet = &now.cast[id].sheet;
    let earlier = now.ahead.iter().filter(|filed| filed.actor == id).count();
    if earlier >= MOST_ACTIONS {
        return Err(Refusal::TooManyActions(MOST_ACTIONS));
    }
    let mut entry =
        Entry::new(Fact::aside(Notice::Files { name: sheet.name.clone(), replaces })).about(sheet);
    entry.passing.is_a_filing = true;
    cx.log(entry);
    let input = it.matched(&action, &now.cast);
    now.ahead.push(Filed { actor: id, input, action });
    Ok(())
}

pub fn filed_roll(now: &Conflict, id: ActorId) -> Option<&ActionInput> {
    let is_theirs =
        |filed: &&Filed| filed.actor == id && filed.action.rolls() && filed.input.action.is_some();
    now.ahead.iter().find(is_theirs).map(|filed| &filed.input)
}

pub fn withdraw_filed(now: &mut Situation, id: ActorId) {
    now.ahead.retain(|filed| filed.actor != id);
    now.routines.retain(|it| it.actor != id);
}

pub fn has_filed(now: &Conflict, id: ActorId) -> bool {
    now.ahead.iter().any(|it| it.actor == id) || now.routines.iter().any(|it| it.actor == id)
}

/// Has a character's next turn end with what they have filed.
pub fn close_the_filed(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    match now.routines.iter_mut().find(|it| it.actor == id) {
        Some(routine) => routine.ends_the_turn = true,
        None => now.routines.push(Routine {
            actor: id,
            steps: Vec::new(),
            repeats: false,
            ends_the_turn: true,
        }),
    }
    cx.say_of(&now.cast[id].sheet, Fact::aside(Notice::ClosesTheFiled(now.name_of(id))));
    Ok(())
}

/// What a character has filed, for their player and the GM.
pub fn filed_lines(now: &Situation, id: ActorId) -> Vec<Phrase> {
    let theirs = now.ahead.iter().filter(|filed| filed.actor == id);
    let mut lines = Vec::from_iter(theirs.map(|it| {
        Phrase::NextTurn(Told {
            numbers: it.action.numbers(now.rules.spec, false),
            ..it.action.told(&now.cast)
        })
    }));
    if let Some(it) = now.routines.iter().find(|it| it.actor == id) {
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

/// Declares one action whose turn has come, and says whether there was one.
pub fn declare_the_filed(now: &mut Situation, cx: &mut Context) -> bool {
    let is_due = |filed: &Filed| now.is_up(filed.actor);
    let Some(at) = now.ahead.iter().position(is_due) else { return false };
    let Filed { actor, input, action } = now.ahead.remove(at);
    let is_over = now.turn.actions_of(actor).next().is_some() && !now.turn.awaits(actor);
    if is_over || !now.is_able(actor) {
        withdraw_filed(now, actor);
    } else if let Err(why) = declare(now, actor, &input, cx) {
        let (name, why) = (now.name_of(actor), now.secret_of(actor, why));
        let notice = Notice::FiledFails { name, verb: action.verb, why };
        cx.say_of(&now.cast[actor].sheet, notice);
        withdraw_filed(now, actor);
    }
    true
}

pub fn take_back_filed(now: &mut Situation, id: ActorId, cx: &mut Context) -> Result {
    withdraw_filed(now, id);
    cx.say(Fact::aside(Notice::TakesBackFiled(now.name_of(id))));
    Ok(())
}
