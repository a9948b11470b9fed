//! Finding a throw's outcome outside the turns.

use super::scope::{OtherSide, Scope};
use crate::game_file::Said;
use crate::game_file::ruleset::{RollRule, Ruleset};
use crate::rules::game::prelude::*;

/// The first of a roll's outcomes that fits. If that cannot be worked out, it is the last.
pub fn outcome_in(roll: &RollRule, scope: &Scope) -> Grade {
    let mut grade = Grade {
        against: scope.against,
        is_absolute: !roll.is_measured(),
        is_the_only_outcome: roll.outcomes().len() == 1,
        ..Grade::default()
    };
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
    outside_the_turns(ruleset, throw, number, OtherSide::default())
}

/// The answer is judged first, since the outcomes can ask whether it succeeded.
pub fn against_throw(ruleset: &Ruleset, throw: &Throw, answer: &Throw) -> Grade {
    let its_outcome = against_number(ruleset, answer, throw.total).outcome;
    let defence = as_the_other_side(ruleset, answer, &its_outcome, None);
    Grade::between(throw, answer, outside_the_turns(ruleset, throw, answer.total, defence).outcome)
}

/// It reaches its number at the least, and may do better.
pub fn unopposed(ruleset: &Ruleset, throw: &Throw) -> Grade {
    let usual = own_difficulty(ruleset, throw);
    let is_under = ruleset.roll(&throw.kind).is_some_and(|roll| roll.is_under);
    let number = if is_under { usual.max(throw.total) } else { usual.min(throw.total) };
    Grade::waived(throw.total, against_number(ruleset, throw, number).outcome)
}

fn outside_the_turns(
    ruleset: &Ruleset,
    throw: &Throw,
    against: i64,
    other_side: OtherSide,
) -> Grade {
    let Some(roll) = ruleset.roll(&throw.kind) else { return Grade::default() };
    outcome_in(roll, &Scope { against, other_side, ..Scope::blank(ruleset).after(throw) })
}

pub fn as_the_other_side<'a>(
    ruleset: &Ruleset,
    throw: &Throw,
    outcome: &Term,
    stat_name: Option<&'a Term>,
) -> OtherSide<'a> {
    let roll = ruleset.roll(&throw.kind);
    OtherSide {
        stat_name,
        total: throw.total,
        is_a_success: roll.is_some_and(|roll| roll.is_a_success(outcome)),
        degree: roll.map_or(0, |roll| roll.degree_of(outcome)),
    }
}
