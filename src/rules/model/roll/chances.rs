//! Exact chances.
//!
//! A game gives the chance of each throw, and the code that judges its real rolls then sorts those
//! throws into outcomes. So the odds cannot disagree with the rules.

use super::{Grade, Throw};
use crate::dice::{Dice, DiceError, Spread};
use crate::rules::model::fact::Result;
use crate::rules::model::spec::{Outcome, Spec, Term};

/// The most totals that either side of a contest may have.
const MOST_TOTALS: usize = 2000;

/// Every way in which a roll can fall. Each throw here stands for all that differ from it only in
/// their total, and has the chance of each of those totals beside it.
pub struct Chances(pub Vec<(Throw, Spread)>);

/// What a roll is set against, which decides how much about its dice can matter.
#[derive(Clone, Copy, PartialEq)]
pub enum RolledAgainst {
    Number,
    Roll,
}

impl Chances {
    /// For a roll of which nothing matters but the total.
    pub fn of_totals(spread: Spread) -> Self {
        Self(vec![(Throw::default(), spread)])
    }

    /// For a roll that has been made already.
    pub fn certain(throw: &Throw) -> Self {
        Self(vec![(throw.clone(), Spread::certain(throw.total))])
    }

    /// Each outcome that can happen, with its chance. `judge` is given a throw of this roll, one of
    /// the `opposing` roll if there is one, and dice for breaking a tie.
    pub fn of_each_outcome(
        &self,
        opposing: Option<&Self>,
        spec: &Spec,
        mut judge: impl FnMut(&Throw, Option<&Throw>, &mut dyn Dice) -> Option<Grade>,
    ) -> Vec<(Outcome, f64)> {
        let opposing_throws = match opposing {
            Some(opposing) => opposing.throws().map(|(throw, odds)| (Some(throw), odds)).collect(),
            None => vec![(None, 1.0)],
        };

        let mut tally: Vec<_> =
            spec.outcomes.iter().map(|outcome| (outcome.clone(), 0.0)).collect();
        for (throw, spread) in &self.0 {
            let mut throw = throw.clone();
            let totals: Vec<_> = spread.iter().collect();
            for (opposing_throw, opposing_chance) in &opposing_throws {
                let judge_total = |total| {
                    throw.total = total;
                    Judgement::of(|dice| judge(&throw, opposing_throw.as_ref(), dice))
                };
                for (judgement, chance) in judge_each_total(&totals, judge_total) {
                    judgement.add_to(&mut tally, opposing_chance * chance);
                }
            }
        }
        tally.retain(|(_, chance)| *chance > 0.0);
        tally
    }

    /// Refuses a contest of typed dice that would take too long to judge.
    pub fn check_size(&self, opposing: &Self) -> Result<(), DiceError> {
        if self.count_totals() > MOST_TOTALS || opposing.count_totals() > MOST_TOTALS {
            return Err(DiceError::TooInvolved);
        }
        Ok(())
    }

    fn count_totals(&self) -> usize {
        self.0.iter().map(|(_, spread)| spread.iter().count()).sum()
    }

    /// Every throw, with its chance.
    fn throws(&self) -> impl Iterator<Item = (Throw, f64)> {
        self.0.iter().flat_map(|(throw, spread)| {
            spread.iter().map(|(total, chance)| (Throw { total, ..throw.clone() }, chance))
        })
    }
}

/// Each judgement that some totals come to, with the sum of their chances. `totals` are lowest
/// first.
///
/// A higher total never does worse, so the totals of one judgement lie together. A binary search
/// finds where each run of them ends, and most totals need never be judged.
fn judge_each_total(
    totals: &[(i64, f64)],
    mut judge: impl FnMut(i64) -> Judgement,
) -> Vec<(Judgement, f64)> {
    let mut judgements = Vec::new();
    let mut unjudged = totals;
    while let Some(&(lowest, _)) = unjudged.first() {
        let judgement = judge(lowest);
        let run_length = unjudged.partition_point(|&(total, _)| judge(total) == judgement).max(1);
        let (run, higher) = unjudged.split_at(run_length);
        judgements.push((judgement, run.iter().map(|(_, chance)| chance).sum()));
        unjudged = higher;
    }
    judgements
}

/// A throw's outcome, for each way in which a tie-break could go. With no tie, the two are alike.
#[derive(PartialEq)]
struct Judgement([Option<Term>; 2]);

impl Judgement {
    fn of(mut judge: impl FnMut(&mut dyn Dice) -> Option<Grade>) -> Self {
        let mut high_first = TieBreakDice { is_high_next: true, were_thrown: false };
        let one_way = judge(&mut high_first).map(|grade| grade.outcome);
        if !high_first.were_thrown {
            return Self([one_way.clone(), one_way]);
        }

        let mut low_first = TieBreakDice { is_high_next: false, were_thrown: false };
        let other_way = judge(&mut low_first).map(|grade| grade.outcome);
        Self([one_way, other_way])
    }

    /// A tie-break favours neither side, so each of its two outcomes gets half of the chance.
    fn add_to(&self, tally: &mut [(Outcome, f64)], chance: f64) {
        for (outcome, sum) in tally {
            let halves = self.0.iter().flatten().filter(|name| **name == outcome.name).count();
            *sum += chance / 2.0 * halves as f64;
        }
    }
}

/// Stands in for the dice that break a tie. It shows its highest face and its lowest in turn, so
/// one side wins at once.
struct TieBreakDice {
    is_high_next: bool,
    were_thrown: bool,
}

impl Dice for TieBreakDice {
    fn roll(&mut self, sides: u32) -> u32 {
        let face = if self.is_high_next { sides } else { 1 };
        self.is_high_next = !self.is_high_next;
        self.were_thrown = true;
        face
    }
}
