//! The five outcomes, and the margins that give them.

use super::said::Said;
use crate::rules::game::prelude::*;

vocabulary! {
    /// Best first.
    pub enum Outcome {
        GreatSuccess = "Great Success",
        Success,
        PartialSuccess = "Partial Success",
        CompensatingFailure = "Compensating Failure",
        Failure,
    }
}

impl Outcome {
    pub fn of(grade: Option<&Grade>) -> Option<Self> {
        grade?.outcome.read()
    }

    /// The two middling outcomes carry over to the roller's next action.
    pub fn aftermath(self, actor: ActorId) -> Option<Impact> {
        let advantage = match self {
            Self::PartialSuccess => -1,
            Self::CompensatingFailure => 1,
            Self::GreatSuccess | Self::Success | Self::Failure => return None,
        };
        Some(Impact(actor, Change::Gain(Effect::on_next_action(advantage, self.term()))))
    }

    pub fn degrees(self) -> i32 {
        match self {
            Self::GreatSuccess => 2,
            Self::Success | Self::PartialSuccess => 1,
            Self::CompensatingFailure | Self::Failure => 0,
        }
    }
}

/// The least margin for each outcome above Failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}", _0.map(|least| least.to_string()).join(", "))]
pub struct Bands(pub [i64; 4]);

impl Bands {
    pub fn outcome(self, margin: i64) -> Outcome {
        let mut bands = Outcome::VARIANTS.iter().zip(self.0);
        bands.find(|(_, least)| margin >= *least).map_or(Outcome::Failure, |(outcome, _)| *outcome)
    }
}

impl SettingValue for Bands {
    fn read(typed: &Typed) -> Option<Self> {
        let text = fold(typed.as_str());
        let margins = text.split([',', ';', '/', ' ']).filter(|part| !part.is_empty());
        let margins = margins.map(|part| part.parse::<i8>().ok().map(i64::from));
        let margins: [i64; 4] = margins.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        margins.is_sorted_by(|a, b| a > b).then_some(Self(margins))
    }

    fn expected() -> Remark {
        Said::FourMargins.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::games::sf::OUTCOME_BANDS;

    #[test]
    fn plain_3d6_against_10_falls_into_the_published_shares() {
        let totals = (0..216).map(|n| n % 6 + n / 6 % 6 + n / 36 + 3);
        let outcomes: Vec<_> =
            totals.map(|total| OUTCOME_BANDS.default.outcome(total - 10)).collect();
        let share = |outcome| outcomes.iter().filter(|&o| o == outcome).count() as f64 / 2.16;
        let shares: Vec<_> = Outcome::VARIANTS.iter().map(|o| format!("{:.2}", share(o))).collect();
        assert_eq!(shares, ["4.63", "32.87", "25.00", "21.30", "16.20"]);
    }

    #[test]
    fn bands_must_fall() {
        assert_eq!(Bands::read(&"+5; 1 / 0, −3".into()), Some(Bands([5, 1, 0, -3])));
        assert_eq!(Bands::read(&"2, 6, 0, -2".into()), None);
        assert_eq!(Bands::read(&"6, 2, 0".into()), None);
    }
}
