//! What a table can change about L-Con.

use super::SPEC;
use super::statistic::Statistic;
use crate::rules::game::prelude::*;

/// The scene's difficulty, which the GM adds to the world's roll in a check.
pub const TIME: Setting<NumberInRange<0, 99>> = Setting { name: "time", default: NumberInRange(0) };

/// The setting that every game has, with the book's default.
pub const HIDDEN_GM_ROLLS: Setting<Visibility> =
    Setting { default: Visibility::Hidden, ..GM_ROLLS };

// The book names the statistic only for melee attacks and for blocking.

pub const RANGED_STAT: Setting<ByStatistic> =
    Setting { name: "ranged-stat", default: ByStatistic(Statistic::Perception) };

pub const PSIONIC_STAT: Setting<ByStatistic> =
    Setting { name: "psionic-stat", default: ByStatistic(Statistic::Willpower) };

pub const DODGE_STAT: Setting<ByStatistic> =
    Setting { name: "dodge-stat", default: ByStatistic(Statistic::Dexterity) };

pub const RESIST_STAT: Setting<ByStatistic> =
    Setting { name: "resist-stat", default: ByStatistic(Statistic::Willpower) };

/// A setting's value that names a statistic, in full or as the book shortens it.
#[derive(Clone, derive_more::Display)]
pub struct ByStatistic(pub Statistic);

impl SettingValue for ByStatistic {
    fn read(typed: &Typed) -> Option<Self> {
        let name = StatSpec::find(SPEC.rolled_stats(), typed).ok()?;
        name.read().map(Self)
    }

    fn choices() -> Vec<String> {
        Statistic::choices()
    }
}
