//! Finding a throw's outcome: outside the turns, or for an action and each of its targets.

use super::consequences::{Amounts, Consequences, Parties, dice_for_each_target, targets_of};
use super::said::Said;
use super::scope::{Defence, Scope};
use crate::game_file::ruleset::{RollRule, Ruleset};
use crate::rules::game::prelude::*;

/// The first of a roll's outcomes that fits. If that cannot be worked out, it is the last.
pub fn outcome_in(roll: &RollRule, scope: Scope) -> Grade {
    let mut grade =
        Grade { against: scope.against, is_absolute: !roll.is_measured(), ..Grade::default() };
    for outcome in roll.outcomes() {
        match scope.meets(&outcome.when) {
            Ok(true) => return Grade { outcome: outcome.name.clone(), ..grade },
            Ok(false) => {}
            Err(why) => {
                grade.how = Said::OutcomeFails(why).into();
                break;
            }
        }
    }
    let last = roll.outcomes().last().map(|outcome| outcome.name.clone());
    Grade { outcome: last.unwrap_or_default(), ..grade }
}

/// What its roll's own `against` comes to, by the numbers that it was thrown with.
pub fn own_difficulty(ruleset: &Ruleset, throw: &Throw) -> i64 {
    let against = ruleset.roll(&throw.kind).and_then(|roll| roll.against.as_ref());
    Scope::blank(ruleset).after(throw).number_if_any(against).unwrap_or(0)
}

pub fn against_number(ruleset: &Ruleset, throw: &Throw, number: i64) -> Grade {
    outside_the_turns(ruleset, throw, number, Defence::default())
}

/// The answer is judged first, since the outcomes can ask whether it succeeded.
pub fn against_throw(ruleset: &Ruleset, throw: &Throw, answer: &Throw) -> Grade {
    let its_outcome = against_number(ruleset, answer, throw.total).outcome;
    let defence = defence_of(ruleset, answer, &its_outcome);
    Grade::between(throw, answer, outside_the_turns(ruleset, throw, answer.total, defence).outcome)
}

/// It reaches its number at the least, and may do better.
pub fn unopposed(ruleset: &Ruleset, throw: &Throw) -> Grade {
    let usual = own_difficulty(ruleset, throw);
    let is_under = ruleset.roll(&throw.kind).is_some_and(|roll| roll.is_under);
    let number = if is_under { usual.max(throw.total) } else { usual.min(throw.total) };
    Grade::waived(throw.total, against_number(ruleset, throw, number).outcome)
}

fn outside_the_turns(ruleset: &Ruleset, throw: &Throw, against: i64, defence: Defence) -> Grade {
    let Some(roll) = ruleset.roll(&throw.kind) else { return Grade::default() };
    outcome_in(roll, Scope { against, defence, ..Scope::blank(ruleset).after(throw) })
}

fn defence_of(ruleset: &Ruleset, throw: &Throw, outcome: &Term) -> Defence {
    let is_a_success = ruleset.roll(&throw.kind).is_some_and(|roll| roll.is_a_success(outcome));
    Defence { total: throw.total, is_a_success }
}

/// An action that nobody answers. One for several allies is told as it goes for the first.
pub fn action(
    ruleset: &Ruleset,
    situation: &Situation,
    declared: &DeclaredAction,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    if declared.action.nature == ActionNature::Contested || !declared.exchanges.is_empty() {
        return None;
    }
    let targets = match ruleset.action(&declared.action.verb) {
        Some(rule) => targets_of(rule, declared.actor, &declared.action),
        None => vec![None],
    };
    let mut whole: Option<Grade> = None;
    for target in targets {
        let grade = Judging { ruleset, situation, declared, target, exchange: None }.grade(dice)?;
        whole = Some(match whole {
            None => grade,
            Some(mut first) => {
                first.impacts.extend(grade.impacts);
                Grade { how: Phrase::Lines(Value::list([first.how, grade.how])).into(), ..first }
            }
        });
    }
    whole
}

pub fn exchange(
    ruleset: &Ruleset,
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    let judging = Judging {
        ruleset,
        situation,
        declared: attack,
        target: Some(exchange.target),
        exchange: Some(exchange),
    };
    let grade = judging.grade(dice)?;
    Some(Grade { opposed: Some(attack.roll.as_ref()?.throw.total), ..grade })
}

/// An action that has been rolled, as it goes for one target.
#[derive(Clone, Copy)]
struct Judging<'a> {
    ruleset: &'a Ruleset,
    situation: &'a Situation<'a>,
    declared: &'a DeclaredAction,
    target: Option<ActorId>,
    exchange: Option<&'a Exchange>,
}

impl<'a> Judging<'a> {
    /// Its outcome, and all that follows from that. `None` for dice that have no outcomes.
    fn grade(self, dice: &mut dyn Dice) -> Option<Grade> {
        let DeclaredAction { actor, action, roll, .. } = self.declared;
        let roll = roll.as_ref()?;
        let roll_rule = self.ruleset.roll(&roll.throw.kind)?;
        let rule = self.ruleset.action(&action.verb);
        let mut scope =
            Scope::of_action(self.ruleset, &self.situation.cast, *actor, action, self.target)
                .after(&roll.throw);

        let save = scope.number_if_any(rule.and_then(|rule| rule.save.as_ref()));
        let defence_outcome = self.defence_outcome(save.unwrap_or(roll.throw.total));
        let usual_against =
            rule.and_then(|rule| rule.against.as_ref()).or(roll_rule.against.as_ref());
        scope.against = match (self.defence_roll(), action.against) {
            (Some(defence), _) => defence.throw.total,
            (None, Some(stated)) => stated,
            (None, None) => scope.number_if_any(usual_against).unwrap_or(0),
        };
        if let (Some(defence), Some(outcome)) = (self.defence_roll(), &defence_outcome) {
            scope.defence = defence_of(self.ruleset, &defence.throw, outcome);
        }

        let rolls = [roll].into_iter().chain(self.defence_roll());
        let mut grade = outcome_in(roll_rule, scope).overruled(rolls.flat_map(|roll| &roll.ruled));
        grade.is_hidden = self.is_against_a_secret(usual_against);
        grade.is_absolute |= save.is_some();

        let mut workings = Vec::new();
        if let (Some(number), Some(outcome)) = (save, defence_outcome) {
            workings.push(self.situation.secret_of(*actor, Said::Save { number, outcome }));
        }
        // The odds ask only for the outcome.
        if let Some(rule) = rule
            && !roll.is_supposed()
        {
            let parties = Parties { own: *actor, target: self.target.unwrap_or(*actor) };
            let amounts = Amounts::to_throw(dice, dice_for_each_target(action));
            let listed = rule.consequences_of(&grade.outcome, roll_rule);
            let consequences = Consequences::of(listed, self.situation, scope, parties, amounts);
            grade.impacts = consequences.impacts;
            workings.extend(consequences.workings);
        }
        Some(with_workings(grade, workings))
    }

    fn defence_roll(self) -> Option<&'a Roll> {
        self.exchange?.roll.as_ref()
    }

    /// By the defence's own roll.
    fn defence_outcome(self, against: i64) -> Option<Term> {
        let exchange = self.exchange?;
        let throw = &exchange.roll.as_ref()?.throw;
        let attacker = Some(self.declared.actor);
        let scope = Scope::of_action(
            self.ruleset,
            &self.situation.cast,
            exchange.target,
            exchange.defence()?,
            attacker,
        );
        Some(
            outcome_in(self.ruleset.roll(&throw.kind)?, scope.after(throw).against(against))
                .outcome,
        )
    }

    /// What it is set against may be a number of either side's, or the defender's roll.
    fn is_against_a_secret(self, against: Option<&Formula>) -> bool {
        let own_is_hidden = self.situation.has_secret_numbers(self.declared.actor);
        let targets_is_hidden =
            self.target.is_some_and(|target| self.situation.has_secret_numbers(target));
        let mut quantities = against.iter().flat_map(|against| &against.quantities);
        let names_a_secret = quantities.any(|quantity| {
            if quantity.is_the_targets() { targets_is_hidden } else { own_is_hidden }
        });
        names_a_secret || (self.defence_roll().is_some() && targets_is_hidden)
    }
}

fn with_workings(grade: Grade, workings: Vec<Value>) -> Grade {
    let mut lines = Vec::new();
    if !grade.how.is_nothing() {
        lines.push(grade.how);
    }
    if !workings.is_empty() {
        lines.push(Phrase::Working(workings.into()).into());
    }
    let how = if lines.is_empty() { Value::default() } else { Phrase::Lines(lines.into()).into() };
    Grade { how, ..grade }
}
