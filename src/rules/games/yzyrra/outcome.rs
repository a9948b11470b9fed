//! How a strain can turn out, and how criticals and contests decide that.

use std::cmp::Ordering;

use super::first_roll::{MINIMUM_CRITICAL, critical_tier, is_a_critical_failure};
use super::said::Said;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::roll::{Grade, Throw};
use crate::rules::model::spec::{Outcome, Vocabulary, vocabulary};

vocabulary! {
    /// Best first. A contested strain's outcome is the active side's.
    pub enum StrainOutcome {
        CriticalSuccess = "Critical Success",
        Success,
        CriticalHit = "Critical Hit",
        Hit,
        Tie,
        Failure,
        Miss,
        CriticalFailure = "Critical Failure",
    }
}

impl StrainOutcome {
    pub fn is_a_win(self) -> bool {
        matches!(self, Self::CriticalSuccess | Self::Success | Self::CriticalHit | Self::Hit)
    }

    pub fn for_the_spec(self) -> Outcome {
        let is_failure = matches!(self, Self::Failure | Self::Miss | Self::CriticalFailure);
        Outcome {
            is_critical: self == Self::CriticalHit,
            is_notable: matches!(self, Self::CriticalHit | Self::CriticalFailure),
            ..Outcome::new(self, is_failure)
        }
    }
}

/// Puts a critical success or failure in place of what the total gave, if the First Roll is one.
pub fn with_criticals(throw: &Throw, grade: Grade) -> Grade {
    if let Some(tier) = critical_tier(throw, MINIMUM_CRITICAL) {
        let how = Said::Tier { tier, natural: MINIMUM_CRITICAL + tier - 1 }.into();
        return Grade { outcome: StrainOutcome::CriticalSuccess.term(), how, ..grade };
    }
    if is_a_critical_failure(throw) {
        let how = Said::Complication.into();
        return Grade { outcome: StrainOutcome::CriticalFailure.term(), how, ..grade };
    }
    grade
}

/// The higher total wins. A critical only improves a win, and 1 & 1 only worsens a loss, though it
/// brings its complication to anyone.
pub fn grade_contest(active: &Throw, reactive: &Throw) -> Grade {
    let outcome = match active.total.cmp(&reactive.total) {
        Ordering::Greater => StrainOutcome::Success,
        Ordering::Equal => StrainOutcome::Tie,
        Ordering::Less => StrainOutcome::Failure,
    };
    let has_won = outcome == StrainOutcome::Success;
    let has_lost = outcome == StrainOutcome::Failure;
    let rolled_ones = is_a_critical_failure(active);

    let mut grade = Grade::between(active, reactive, outcome.term());
    if (has_won && !rolled_ones) || (has_lost && rolled_ones) {
        grade = with_criticals(active, grade);
    }

    let winners_tier = if has_lost { critical_tier(reactive, MINIMUM_CRITICAL) } else { None };
    let sentences = vec![
        grade.how,
        (outcome == StrainOutcome::Tie).then_some(Said::Tie).into(),
        (rolled_ones && !has_lost).then_some(Said::Complication).into(),
        winners_tier.map(Said::TheirCritical).into(),
        is_a_critical_failure(reactive).then_some(Said::TheirComplication).into(),
    ];
    Grade { how: Phrase::Sentences(Value::List(sentences)).into(), ..grade }
}
