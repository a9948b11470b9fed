//! The numbers on a sheet.

use super::SPEC;
use crate::rules::game::prelude::*;

vocabulary! {
    pub enum Statistic { Dexterity, Perception, Willpower }
}

vocabulary! {
    pub enum Pool { Stamina, Strength, Spirit }
}

vocabulary! {
    pub enum Trait { Dash, Armour }
}

pub fn sheet() -> Vec<StatSpec> {
    let statistics = Statistic::VARIANTS.iter().zip(["DEXT", "PERC", "WILL"]);
    let statistics = statistics.map(|(it, short)| StatSpec::rolled(it.term(), Some(short)));
    let count = |name, short, usual| StatSpec {
        default: Some(usual),
        ..StatSpec::count(name, short, 0..=99)
    };
    let pools = [(Pool::Stamina, "STM", 10), (Pool::Strength, "STR", 0), (Pool::Spirit, "SPR", 0)];
    let pools = pools.map(|(pool, short, usual)| count(pool.term(), Some(short), usual));
    let traits = [(Trait::Dash, 5), (Trait::Armour, 0)];
    let traits =
        traits.map(|(it, usual)| StatSpec { shifts: true, ..count(it.term(), None, usual) });
    statistics.chain(pools).chain(traits).chain([StatSpec::size()]).collect()
}

/// The word that some folded text names, in full or as the book shortens it.
pub fn named<V: Vocabulary>(text: &str) -> Option<V> {
    let names = |(name, short): (&Term, Option<&str>)| {
        [name.as_str()].into_iter().chain(short).any(|it| it.eq_ignore_ascii_case(text))
    };
    SPEC.stats.iter().find(|spec| names(spec.spellings()))?.name.read()
}
