//! The odds that the check of a file shows, so that its author can see whether it rolls as meant.

use super::chances::chances_counting_effort;
use super::grade::outcome_in;
use super::request;
use super::said::Said;
use super::scope::Scope;
use crate::game_file::ruleset::{RollRule, Ruleset};
use crate::rules::game::prelude::*;

/// About how many throws are tried for one file, before the rest of its rolls are left out.
const MOST_EFFORT: usize = 600_000;

/// The chance of each outcome of one roll, for a blank sheet against a blank target.
pub struct SampleOdds {
    pub roll: Term,
    /// `None` for a roll that adds none.
    pub statistic: Option<i32>,
    pub chances: Result<Vec<(Outcome, f64)>>,
}

/// A roll with a statistic is tried with the usual value, and with two more.
pub fn of_each_roll(ruleset: &Ruleset, spec: &Spec, most: usize) -> Vec<SampleOdds> {
    let first_rolled = ruleset.stats.iter().find(|stat| stat.is_rolled);
    let usual = first_rolled.and_then(|stat| stat.default).unwrap_or(0);
    let mut samples = Vec::new();
    let mut effort = 0;
    for roll in ruleset.rolls.iter().take(most) {
        let adds_a_statistic = roll.quantities().contains(&Quantity::Stat);
        let statistics =
            if adds_a_statistic { vec![Some(usual), Some(usual + 2)] } else { vec![None] };
        for statistic in statistics {
            let chances = if effort > MOST_EFFORT {
                Err(Refusal::because(Said::OddsLeftOut))
            } else {
                of_one_roll(ruleset, spec, roll, statistic.unwrap_or(0), &mut effort)
            };
            samples.push(SampleOdds { roll: roll.name.clone(), statistic, chances });
        }
    }
    samples
}

pub fn of_one_roll(
    ruleset: &Ruleset,
    spec: &Spec,
    roll: &RollRule,
    statistic: i32,
    effort: &mut usize,
) -> Result<Vec<(Outcome, f64)>> {
    let blank = Scope::blank(ruleset);
    let mut request = request::for_roll(RollKind::Named(roll.name.clone()), &blank);
    request.modifiers.push(Modifier::statistic(Term::default(), statistic));
    Ok(chances_counting_effort(ruleset, &request, effort)?.of_each_outcome(
        None,
        spec,
        |throw, _, _| {
            let scope = blank.after(throw);
            let against = scope.number_if_any(roll.against.as_ref()).unwrap_or(0);
            Some(outcome_in(roll, &scope.against(against)))
        },
    ))
}
