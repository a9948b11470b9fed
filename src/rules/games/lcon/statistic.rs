//! The numbers on a sheet.

use std::sync::LazyLock;

use crate::rules::model::{STATISTIC, Sheet, StatSpec, Vocabulary, vocabulary};

vocabulary! {
    pub enum Statistic { Dexterity, Perception, Willpower }
}

vocabulary! {
    pub enum Pool { Stamina, Strength, Spirit }
}

vocabulary! {
    pub enum Trait { Dash, Armour }
}

pub static SHEET: LazyLock<Vec<StatSpec>> = LazyLock::new(|| {
    let statistics = [
        (Statistic::Dexterity, "DEXT"),
        (Statistic::Perception, "PERC"),
        (Statistic::Willpower, "WILL"),
    ];
    let statistics = statistics.map(|(stat, short)| StatSpec {
        name: stat.term(),
        short: Some(short),
        default: Some(0),
        range: STATISTIC,
        rolled: true,
        shifts: true,
    });
    let pools = [(Pool::Stamina, "STM", 10), (Pool::Strength, "STR", 0), (Pool::Spirit, "SPR", 0)];
    let pools = pools.map(|(pool, short, usual)| StatSpec {
        default: Some(usual),
        ..StatSpec::count(pool.term(), Some(short), 0..=99)
    });
    let traits = [(Trait::Dash, 5), (Trait::Armour, 0)].map(|(name, usual)| StatSpec {
        default: Some(usual),
        shifts: true,
        ..StatSpec::count(name.term(), None, 0..=99)
    });
    let size = StatSpec::count(Sheet::SIZE, None, 1..=2);
    statistics.into_iter().chain(pools).chain(traits).chain([size]).collect()
});

/// The word that some folded text names, in full or as the book shortens it.
pub fn named<V: Vocabulary>(text: &str) -> Option<V> {
    let names = |spec: &&StatSpec| {
        [Some(spec.name.as_str()), spec.short]
            .iter()
            .flatten()
            .any(|name| name.eq_ignore_ascii_case(text))
    };
    SHEET.iter().find(names)?.name.read()
}
