//! The numbers on a sheet.

use std::sync::LazyLock;

use crate::rules::stats::{STATISTIC, StatSpec};
use crate::rules::term::{Vocabulary, vocabulary};

vocabulary! {
    pub enum Statistic { Dexterity, Perception, Willpower }
}

vocabulary! {
    pub enum Pool { Stamina, Strength, Spirit }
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
    let pools = [(Pool::Stamina, "STM"), (Pool::Strength, "STR"), (Pool::Spirit, "SPR")];
    let pools = pools.map(|(pool, short)| StatSpec::count(pool.term(), Some(short), 0..=99));
    statistics.into_iter().chain(pools).collect()
});
