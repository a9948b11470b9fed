//! One action or one answer as the table hears of it: how far it has got, and how it went.

use super::landings::{actors_with_tracks_moved, actual_landings, landing_on, waiting_landings};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionNature, Chosen};
use crate::rules::model::character::{ActorId, Change, EffectKind};
use crate::rules::model::fact::{
    Landing, Performance, Phrase, Progress, Remark, ToldAction, Value,
};
use crate::rules::model::roll::{Grade, Roll};
use crate::rules::model::state::{Answer, Cause, DeclaredAction, Exchange, Reaction, Stage};

/// A character's action. An NPC keeps its trigger to itself and, while it is Hidden, where it goes.
pub fn told_action(situation: &Situation, id: ActorId, action: &Action) -> ToldAction {
    let mut told = action.told(&situation.cast);
    let is_the_ordinary_attack = situation.spec().buttons.first() == Some(&action.verb.term());
    told.is_plain = is_the_ordinary_attack
        && !situation.spec().lacks_an_ordinary_attack
        && action.nature.is_rolled_against_a_target()
        && action.aim.is_none();
    if has_no_target_to_name(id, action) {
        told.targets.clear();
    } else if reads_as_an_attack(situation, id, action) {
        told.nature = ActionNature::Aimed;
    }
    name_a_stated_statistic(situation, id, action, &mut told);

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

/// A trigger is not done to whoever set it off, unless it is rolled against them.
fn has_no_target_to_name(id: ActorId, action: &Action) -> bool {
    let is_for_oneself = action.plan.tells_all_its_changes && action.targets == [id];
    (action.plan.is_a_trigger || is_for_oneself) && !action.nature.is_rolled_against_a_target()
}

/// It takes the place of any other statistic, but not of a weapon.
fn name_a_stated_statistic(
    situation: &Situation,
    id: ActorId,
    action: &Action,
    told: &mut ToldAction,
) {
    if action.stat.is_none() || situation.has_secret_numbers(id) {
        return;
    }
    told.statistic.clone_from(&action.stat);
    if action.plan.tells_all_its_changes {
        let statistics = situation.statistics(id);
        told.with.take_if(|with| statistics.iter().any(|statistic| statistic.name == *with));
    }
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
        stated_difficulty: stated_difficulty(situation, declared),
        branch: declared.branch().map(|branch| branch.told.clone()).into(),
        ..Performance::default()
    }
}

/// Nothing, where a defence has taken its place.
fn stated_difficulty(situation: &Situation, declared: &DeclaredAction) -> Value {
    match (declared.action.against, &declared.grade) {
        (Some(number), Some(grade)) if !grade.is_absolute && grade.against == number => {
            Value::secret_if(situation.has_secret_numbers(declared.actor), number)
        }
        _ => Value::default(),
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
        action: defence.map(|defence| told_defence(situation, exchange.target, defence)),
        progress,
        roll: exchange.roll.as_ref().map(roll_for_the_log),
        grade: exchange.grade.as_ref().map(grade_for_the_log),
        ..Performance::default()
    }
}

/// A game that names its outcomes has no words for its defences, which go by their statistic.
fn told_defence(situation: &Situation, id: ActorId, defence: &Action) -> ToldAction {
    let mut told = told_action(situation, id, defence);
    if situation.rules.spec.names_its_outcomes && defence.stat.is_none() {
        told.statistic.clone_from(&defence.with);
    }
    told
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
        _ if grade.is_the_only_outcome => return Value::default(),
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

/// Puts each choice that was taken after the roll with its chooser's changes.
pub fn add_choices(situation: &Situation, performance: &mut Performance, chosen: &[Chosen]) {
    for Chosen { who, choice } in chosen {
        let Some(id) = situation.cast.id_of(*who) else { continue };
        let landings = &mut performance.landed;
        match landings.iter_mut().find(|landing| landing.on.identity() == *who) {
            Some(landing) => landing.chosen.push(choice.clone()),
            None => {
                let chosen = vec![choice.clone()];
                landings.push(Landing { chosen, ..landing_on(situation, id, Vec::new()) });
            }
        }
    }
}

/// What a target gains from an action that has failed would read as its maker's.
pub fn name_those_who_gain_by_a_failure(situation: &Situation, performance: &mut Performance) {
    let Some(grade) = &performance.grade else { return };
    if grade.is_the_only_outcome || !situation.rules.spec.is_failure(&grade.outcome) {
        return;
    }
    for landing in &mut performance.landed {
        let is_a_gain = |change: &Change| matches!(change, Change::Gain(_) | Change::Move(_, 1..));
        landing.needs_a_name = landing.changes.iter().any(is_a_gain);
    }
}

/// `Rage · used 1/3`, and not `Rage · Rage used 1/3`. A choice is left to its count to name.
pub fn name_counted_uses_once(performance: &mut Performance) {
    let Some(action) = &mut performance.action else { return };
    let changes = performance.landed.iter_mut().flat_map(|landing| &mut landing.changes);
    for change in changes {
        let Change::Gain(effect) = change else { continue };
        let choices = action.course.iter_mut().find_map(choices_in);
        if let Some(choices) = choices {
            choices.retain(
                |choice| !matches!(choice, Value::Word(name) if effect.counts_uses_of(name)),
            );
        }
        if effect.counts_uses_of(&action.verb.term())
            && let EffectKind::Progress { item, .. } = &mut effect.kind
        {
            *item = None;
        }
    }
}

/// The choices that were made before the roll, if this part of an action's course lists them.
fn choices_in(part: &mut Value) -> Option<&mut Vec<Value>> {
    let lists_choices = part.is_worded_as(Phrase::Choosing(Value::default()));
    let Value::Remark(Remark(_, values)) = part else { return None };
    match values.first_mut() {
        Some(Value::List(choices)) if lists_choices => Some(choices),
        _ => None,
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
