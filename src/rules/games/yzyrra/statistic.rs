//! The fixed numbers on a sheet. `entry` has those that take any name.

use crate::rules::game::prelude::*;

vocabulary! {
    /// An Accuracy or an Evasion is on a sheet only where it is not to be worked out.
    pub enum YzyrraStatistic {
        Agility,
        Wits,
        Hp = "HP",
        Defense,
        Resistance,
        Move,
        MeleeAccuracy = "Melee Accuracy",
        RangedAccuracy = "Ranged Accuracy",
        MagicalAccuracy = "Magical Accuracy",
        MeleeEvasion = "Melee Evasion",
        RangedEvasion = "Ranged Evasion",
        MagicalEvasion = "Magical Evasion",
    }
}

pub fn specs() -> Vec<StatSpec> {
    let mut specs: Vec<StatSpec> =
        YzyrraStatistic::VARIANTS.iter().map(|statistic| statistic.spec()).collect();
    specs.push(StatSpec::size());
    specs
}

impl YzyrraStatistic {
    fn spec(self) -> StatSpec {
        let name = self.term();
        let shiftable = |abbreviation, default, range| StatSpec {
            default,
            can_be_shifted: true,
            ..StatSpec::count(self.term(), abbreviation, range)
        };
        match self {
            Self::Agility => StatSpec::rolled(name, Some("AGI")),
            Self::Wits => StatSpec::rolled(name, Some("WIT")),
            Self::Hp => StatSpec { default: Some(20), ..StatSpec::count(name, None, 1..=999) },
            Self::Defense => shiftable(Some("DEF"), Some(0), 0..=99),
            Self::Resistance => shiftable(Some("RES"), Some(0), 0..=99),
            Self::Move => shiftable(None, Some(5), 0..=99),
            _ => shiftable(None, None, STATISTIC_RANGE),
        }
    }

    /// What an Accuracy or an Evasion is worked out from. A magical one goes by an affinity
    /// instead.
    pub fn basis(self) -> Option<Self> {
        match self {
            Self::MeleeAccuracy | Self::RangedEvasion => Some(Self::Agility),
            Self::RangedAccuracy | Self::MeleeEvasion => Some(Self::Wits),
            _ => None,
        }
    }

    pub fn is_an_evasion(self) -> bool {
        matches!(self, Self::MeleeEvasion | Self::RangedEvasion | Self::MagicalEvasion)
    }
}
