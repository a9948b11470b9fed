//! Exact chances. A game says how its dice can fall, and its own rules then judge each way.

use crate::dice::{Dice, DiceError, Spread};
use crate::rules::model::*;

/// An answer to `/odds`.
#[derive(Debug, Default)]
pub struct Odds {
    /// What was assumed.
    pub lines: Vec<Value>,
    pub tallies: Vec<Tally>,
}

#[derive(Clone, Debug)]
pub enum Tally {
    Totals(Spread),
    Outcomes(Remark, Vec<(Outcome, f64)>),
}

/// Every way in which a roll can fall. Each throw stands for all that differ from it only in total.
pub struct Chances(pub Vec<(Throw, Spread)>);

/// What a roll is set against, which decides how much about its dice can matter.
#[derive(Clone, Copy, PartialEq)]
pub enum Facing {
    Number,
    Roll,
}

/// Stands in for dice that break a tie, which favour neither side: high and low in turn.
struct Toss {
    is_high: bool,
    was_needed: bool,
}

impl Dice for Toss {
    fn roll(&mut self, sides: u32) -> u32 {
        (self.is_high, self.was_needed) = (!self.is_high, true);
        if self.is_high { sides } else { 1 }
    }
}

/// The outcome, for either result of a tie-break.
type Verdict = [Option<Term>; 2];

fn verdict(mut judge: impl FnMut(&mut dyn Dice) -> Option<Grade>) -> Verdict {
    let mut toss = Toss { is_high: false, was_needed: false };
    let first = judge(&mut toss).map(|grade| grade.outcome);
    let second = match toss.was_needed {
        true => judge(&mut Toss { is_high: true, ..toss }).map(|grade| grade.outcome),
        false => first.clone(),
    };
    [first, second]
}

impl Chances {
    pub fn of_totals(spread: Spread) -> Self {
        Self(vec![(Throw::default(), spread)])
    }

    pub fn certain(throw: &Throw) -> Self {
        Self(vec![(throw.clone(), Spread::certain(throw.total))])
    }

    /// The chance of each outcome. Without `other`, `judge` is given no second throw.
    pub fn judged(
        &self,
        other: Option<&Self>,
        spec: &Spec,
        mut judge: impl FnMut(&Throw, Option<&Throw>, &mut dyn Dice) -> Option<Grade>,
    ) -> Vec<(Outcome, f64)> {
        let mut tally = Vec::from_iter(spec.outcomes.iter().map(|it| (it.clone(), 0.0)));
        let theirs = other
            .map_or(vec![(None, 1.0)], |other| other.each().map(|(it, p)| (Some(it), p)).collect());
        for (kind, spread) in &self.0 {
            let (mut ours, totals) = (kind.clone(), Vec::from_iter(spread.iter()));
            for (theirs, weight) in &theirs {
                let mut at = |total| {
                    ours.total = total;
                    verdict(|dice| judge(&ours, theirs.as_ref(), dice))
                };
                // A higher total never does worse, so each outcome's totals lie together.
                let mut rest = &totals[..];
                while let Some(&(lowest, _)) = rest.first() {
                    let found = at(lowest);
                    let alike;
                    (alike, rest) = rest
                        .split_at(rest.partition_point(|&(total, _)| at(total) == found).max(1));
                    let chance = weight * alike.iter().map(|(_, chance)| chance).sum::<f64>();
                    for (outcome, sum) in &mut tally {
                        let halves = found.iter().flatten().filter(|it| **it == outcome.name);
                        *sum += chance / 2.0 * halves.count() as f64;
                    }
                }
            }
        }
        tally.retain(|(_, chance)| *chance > 0.0);
        tally
    }

    /// Refuses a contest of typed dice that would take too long to judge.
    pub fn check_size(&self, other: &Self) -> Result<(), DiceError> {
        let [ours, theirs] = [self, other]
            .map(|it| it.0.iter().map(|(_, spread)| spread.iter().count()).sum::<usize>());
        if ours.max(theirs) > 2000 { Err(DiceError::TooInvolved) } else { Ok(()) }
    }

    fn each(&self) -> impl Iterator<Item = (Throw, f64)> {
        self.0.iter().flat_map(|(kind, spread)| {
            spread.iter().map(|(total, chance)| (Throw { total, ..kind.clone() }, chance))
        })
    }
}
