//! The numbers on a sheet.

use crate::rules::game::prelude::*;

vocabulary! {
    /// What a roll can add: the book's PRAC stats.
    pub enum Statistic { Dexterity, Perception, Willpower }
}

vocabulary! {
    /// What is lost to damage, or spent. Strength and Spirit can absorb damage in Stamina's place.
    pub enum ResourcePool { Stamina, Strength, Spirit }
}

vocabulary! {
    /// The numbers that are neither rolled nor spent.
    pub enum FixedStat {
        /// In metres.
        Dash,
        Armour,
    }
}

impl Statistic {
    fn abbreviation(self) -> &'static str {
        match self {
            Self::Dexterity => "DEXT",
            Self::Perception => "PERC",
            Self::Willpower => "WILL",
        }
    }
}

impl ResourcePool {
    pub fn abbreviation(self) -> &'static str {
        match self {
            Self::Stamina => "STM",
            Self::Strength => "STR",
            Self::Spirit => "SPR",
        }
    }
}

/// Each statistic's name, with its abbreviation.
pub fn abbreviated() -> impl Iterator<Item = (Term, Option<&'static str>)> {
    Statistic::VARIANTS.iter().map(|statistic| (statistic.term(), Some(statistic.abbreviation())))
}

/// Every number that a sheet can hold.
pub fn sheet() -> Vec<StatSpec> {
    let mut sheet = Vec::new();
    for (name, abbreviation) in abbreviated() {
        sheet.push(StatSpec::rolled(name, abbreviation));
    }

    let pool = |pool: ResourcePool| StatSpec::count(pool.term(), Some(pool.abbreviation()), 0..=99);
    let fixed = |stat: FixedStat| StatSpec::count(stat.term(), None, 0..=99);
    sheet.extend([
        StatSpec { default: Some(10), ..pool(ResourcePool::Stamina) },
        StatSpec { default: Some(0), ..pool(ResourcePool::Strength) },
        StatSpec { default: Some(0), ..pool(ResourcePool::Spirit) },
        StatSpec { default: Some(5), can_be_shifted: true, ..fixed(FixedStat::Dash) },
        StatSpec { default: Some(0), can_be_shifted: true, ..fixed(FixedStat::Armour) },
        StatSpec::size(),
    ]);
    sheet
}
