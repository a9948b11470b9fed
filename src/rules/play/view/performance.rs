//! One action or one answer as the table hears of it: how far it has got, and how it went.

use super::landings::{actors_with_tracks_moved, actual_landings, waiting_landings};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Performance, Phrase, Progress, ToldAction, Value};
use crate::rules::model::roll::{Grade, Roll};
use crate::rules::model::state::{Answer, Cause, DeclaredAction, Exchange, Reaction, Stage};

/// A character's action. An NPC keeps its trigger to itself and, while it is Hidden, where it goes.
pub fn told_action(situation: &Situation, id: ActorId, action: &Action) -> ToldAction {
    let mut told = action.told(&situation.cast);
    let is_the_ordinary_attack = situation.spec().buttons.first() == Some(&action.verb.term());
    told.is_plain = is_the_ordinary_attack
        && action.nature.is_rolled_against_a_target()
        && action.aim.is_none();
    if reads_as_an_attack(situation, id, action) {
        told.nature = ActionNature::Aimed;
    }

    if let Some(ability) = &action.improvised {
        let text = Phrase::Quoted(ability.text.as_str().into());
        let text = situation.secret_of(id, Phrase::Bracketed(Value::list([text])));
        told.course.insert(0, Phrase::Planned(text).into());
    }

    // A trigger is the last part of an action's course.
    let has_a_secret_trigger = action.trigger.is_some() && situation.cast[id].sheet.npc;
    let secret_trigger = if has_a_secret_trigger { told.course.pop() } else { None };
    let is_concealed = situation.has_secret_place(id);
    told.course =
        told.course.into_iter().map(|part| Value::secret_if(is_concealed, part)).collect();
    if let Some(trigger) = secret_trigger {
        told.course.push(secret_or_else(trigger, Phrase::HeldInSecret.into()));
    }
    told
}

/// What is done only to opponents is done "against" them, unless it is an ability, which may help.
fn reads_as_an_attack(situation: &Situation, id: ActorId, action: &Action) -> bool {
    let is_an_opponent = |&target: &ActorId| !situation.cast.are_allies(id, target);
    let is_at_opponents = !action.targets.is_empty() && action.targets.iter().all(is_an_opponent);
    is_at_opponents
        && matches!(action.nature, ActionNature::Rolled | ActionNature::Unrolled)
        && action.ability(&situation.cast[id].sheet).is_none()
}

/// An action so far, without its verdict or its consequences.
pub fn performance_of_action(situation: &Situation, declared: &DeclaredAction) -> Performance {
    let progress = match declared.stage {
        Stage::Done
            if matches!(declared.reaction, None | Some(Reaction::AtWill | Reaction::SetOff)) =>
        {
            Progress::Done
        }
        Stage::Done if declared.action.was_held => Progress::Held,
        Stage::Done => Progress::OutOfTurn,
        Stage::Proposed => Progress::Proposed,
        Stage::Declared | Stage::Begun | Stage::Due(_) => Progress::Declared,
    };
    Performance {
        who: situation.cast[declared.actor].named(),
        action: Some(told_action(situation, declared.actor, &declared.action)),
        progress,
        roll: declared.roll.as_ref().map(roll_for_the_log),
        grade: declared.grade.as_ref().map(grade_for_the_log),
        branch: declared.branch().map(|branch| branch.told.clone()).into(),
        ..Performance::default()
    }
}

/// A target's answer so far, without its verdict or its consequences.
pub fn performance_of_answer(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
) -> Performance {
    let progress = match exchange.answer {
        _ if attack.action.nature == ActionNature::Aimed => Progress::AimedAt,
        Answer::Owed(_) => Progress::Owed,
        Answer::Ready { .. } => Progress::Declared,
        Answer::Proposed { .. } => Progress::Proposed,
        Answer::Given(_) | Answer::Unable => Progress::Done,
    };
    let defence = match &exchange.answer {
        Answer::Proposed { defence, .. } | Answer::Given(defence) => Some(defence),
        Answer::Owed(_) | Answer::Ready { .. } | Answer::Unable => None,
    };
    Performance {
        who: situation.cast[exchange.target].named(),
        action: defence.map(|defence| told_action(situation, exchange.target, defence)),
        progress,
        roll: exchange.roll.as_ref().map(roll_for_the_log),
        grade: exchange.grade.as_ref().map(grade_for_the_log),
        ..Performance::default()
    }
}

fn roll_for_the_log(roll: &Roll) -> Roll {
    let throw = roll.throw.clone().for_the_log();
    Roll { number: roll.number, throw, ruled: roll.ruled.clone(), ..Roll::default() }
}

fn grade_for_the_log(grade: &Grade) -> Grade {
    Grade { impacts: Vec::new(), ..grade.clone() }
}

/// How an action went by its own roll.
pub fn verdict_on_action(situation: &Situation, declared: &DeclaredAction) -> Value {
    match &declared.grade {
        Some(grade) => graded_verdict(situation, declared, grade, None),
        None => bare_total(declared),
    }
}

/// How an attack went against one target.
pub fn verdict_on_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
) -> Value {
    let Some(grade) = &exchange.grade else { return bare_total(attack) };
    let rolled_defence = if exchange.roll.is_some() { exchange.defence() } else { None };

    // In some conflicts a defence has an outcome of its own.
    if grade.opposed.is_none() && attack.action.nature != ActionNature::Aimed {
        let aim = rolled_defence.and_then(|defence| defence.aim.clone());
        return Phrase::AnsweredWith { outcome: grade.outcome.clone(), aim }.into();
    }
    graded_verdict(situation, attack, grade, rolled_defence)
}

/// A roll with no outcome has only its total to tell.
fn bare_total(declared: &DeclaredAction) -> Value {
    match &declared.roll {
        Some(roll) if declared.action.nature == ActionNature::Rolled && !roll.throw.is_hidden => {
            Phrase::Rolls(roll.throw.total).into()
        }
        _ => Value::default(),
    }
}

fn graded_verdict(
    situation: &Situation,
    declared: &DeclaredAction,
    grade: &Grade,
    rolled_defence: Option<&Action>,
) -> Value {
    let outcome = match situation.rules.spec.outcome(&grade.outcome) {
        Some(outcome) if hits_or_misses(situation, declared) => outcome,
        _ => return grade.outcome.clone().into(),
    };

    let verdict = if outcome.is_failure {
        Phrase::Misses(rolled_defence.map(|defence| defence.verb.clone()))
    } else {
        Phrase::Hits { is_critical: outcome.is_critical, is_answered: false }
    };
    if outcome.is_notable {
        Phrase::Graded { verdict: verdict.into(), outcome: outcome.name.clone() }.into()
    } else {
        verdict.into()
    }
}

/// Only a blow does. A contest of wits or words is told by its outcome.
fn hits_or_misses(situation: &Situation, declared: &DeclaredAction) -> bool {
    let action = &declared.action;
    let can_wound = situation.mode.harm(&situation.cast[declared.actor]).is_some();
    let is_a_blow = action.nature == ActionNature::Aimed || (action.attacks() && can_wound);
    is_a_blow && !situation.rules.spec.names_its_outcomes
}

/// Adds what has landed and what waits, from the ledger's lines with a wanted cause. Where blows
/// land as they are struck, it also adds how they have left each target.
pub fn add_consequences(
    situation: &Situation,
    performance: &mut Performance,
    is_wanted: impl Fn(Cause) -> bool,
) {
    performance.landed = actual_landings(situation, &is_wanted);
    performance.waiting = waiting_landings(situation, &is_wanted);
    if situation.is_individual() {
        for id in actors_with_tracks_moved(situation, &is_wanted) {
            performance.after.push(score_line(situation, id));
        }
    }
}

/// Of someone whose numbers are secret, the table hears only that they have fallen.
fn score_line(situation: &Situation, id: ActorId) -> Value {
    let name = situation.name_of(id);
    let is_out = !situation.mode.in_action(&situation.cast[id]);
    let score = Phrase::Score { name: name.clone(), score: situation.score(id), is_out }.into();
    if !situation.has_secret_numbers(id) && !situation.has_secret_place(id) {
        return score;
    }

    let for_the_table = if is_out { Phrase::IsOut(name).into() } else { Value::default() };
    secret_or_else(score, for_the_table)
}

fn secret_or_else(for_the_gm: Value, for_the_table: Value) -> Value {
    Value::Secret(Box::new([for_the_gm, for_the_table]))
}
