//! The five outcomes of a Skill Roll, and the margins that give them.

use super::said::Said;
use crate::rules::game::prelude::*;

vocabulary! {
    /// Best first.
    pub enum SkillOutcome {
        GreatSuccess = "Great Success",
        Success,
        PartialSuccess = "Partial Success",
        CompensatingFailure = "Compensating Failure",
        Failure,
    }
}

impl SkillOutcome {
    /// `None` for a roll that has yet to be graded.
    pub fn of(grade: Option<&Grade>) -> Option<Self> {
        grade?.outcome.read()
    }

    pub fn degrees_of_success(self) -> i32 {
        match self {
            Self::GreatSuccess => 2,
            Self::Success | Self::PartialSuccess => 1,
            Self::CompensatingFailure | Self::Failure => 0,
        }
    }

    pub fn is_a_success(self) -> bool {
        self.degrees_of_success() > 0
    }

    /// What an Assist with this outcome gives the ally's roll. Below 0 it is Disadvantage.
    pub fn advantage_for_the_assisted(self) -> i32 {
        if self == Self::Failure { -1 } else { self.degrees_of_success() }
    }

    /// The Advantage or Disadvantage that the two middling outcomes leave on the roller's next
    /// action.
    pub fn carry_over(self, roller: ActorId) -> Option<Impact> {
        let advantage = match self {
            Self::PartialSuccess => -1,
            Self::CompensatingFailure => 1,
            Self::GreatSuccess | Self::Success | Self::Failure => return None,
        };
        Some(Impact(roller, Change::Gain(Effect::on_next_action(advantage, self.term()))))
    }

    /// What the engine knows of this outcome.
    pub fn spec(self) -> Outcome {
        Outcome {
            assistance: Some(Mods::advantage(self.advantage_for_the_assisted())),
            is_critical: self == Self::GreatSuccess,
            is_notable: !matches!(self, Self::Success | Self::Failure),
            ..Outcome::new(self, !self.is_a_success())
        }
    }
}

/// The least margin for each outcome above Failure, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}", _0.map(|least_margin| least_margin.to_string()).join(", "))]
pub struct OutcomeBands(pub [i64; 4]);

impl OutcomeBands {
    pub fn outcome(self, margin: i64) -> SkillOutcome {
        for (&outcome, least_margin) in SkillOutcome::VARIANTS.iter().zip(self.0) {
            if margin >= least_margin {
                return outcome;
            }
        }
        SkillOutcome::Failure
    }
}

impl SettingValue for OutcomeBands {
    fn read(typed: &Typed) -> Option<Self> {
        let text = fold(typed.as_str());
        let mut margins = Vec::new();
        for number in text.split([',', ';', '/', ' ']).filter(|part| !part.is_empty()) {
            margins.push(i64::from(number.parse::<i8>().ok()?));
        }

        if !margins.is_sorted_by(|better, worse| better > worse) {
            return None;
        }
        margins.try_into().ok().map(Self)
    }

    fn expected() -> Remark {
        Said::FourMargins.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::games::sf::settings::OUTCOME_BANDS;

    /// How often plain 3d6 against 10 has this outcome.
    fn percentage(outcome: SkillOutcome) -> String {
        let mut ways = 0;
        for first in 1..=6 {
            for second in 1..=6 {
                for third in 1..=6 {
                    if OUTCOME_BANDS.default.outcome(first + second + third - 10) == outcome {
                        ways += 1;
                    }
                }
            }
        }
        format!("{:.2}", 100.0 * f64::from(ways) / 216.0)
    }

    #[test]
    fn plain_3d6_against_10_falls_into_the_published_shares() {
        let shares: Vec<String> = SkillOutcome::VARIANTS.iter().copied().map(percentage).collect();
        assert_eq!(shares, ["4.63", "32.87", "25.00", "21.30", "16.20"]);
    }

    #[test]
    fn bands_must_fall() {
        assert_eq!(OutcomeBands::read(&"+5; 1 / 0, −3".into()), Some(OutcomeBands([5, 1, 0, -3])));
        assert_eq!(OutcomeBands::read(&"2, 6, 0, -2".into()), None);
        assert_eq!(OutcomeBands::read(&"6, 2, 0".into()), None);
    }
}
