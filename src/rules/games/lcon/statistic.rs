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

pub fn abbreviated() -> impl Iterator<Item = (Term, Option<&'static str>)> {
    Statistic::terms().into_iter().zip(["DEXT", "PERC", "WILL"].map(Some))
}

pub fn sheet() -> Vec<StatSpec> {
    let statistics = abbreviated().map(|(name, short)| StatSpec::rolled(name, short));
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

/// A setting that names a statistic, in full or as the book shortens it.
#[derive(Clone, derive_more::Display)]
pub struct ByStatistic(pub Statistic);

impl SettingValue for ByStatistic {
    fn read(typed: &Typed) -> Option<Self> {
        StatSpec::find(SPEC.rolled(), typed).ok()?.read().map(Self)
    }

    fn choices() -> Vec<String> {
        Statistic::choices()
    }
}
