//! The numbers on a sheet.

use std::sync::LazyLock;

use strum::VariantArray;

use super::social::Track;
use crate::rules::model::{STATISTIC, Sheet, StatSpec, Vocabulary, vocabulary};

vocabulary! {
    pub enum Statistic { Brawn, Agility, Toughness, Power, Knowledge, Social, Willpower, Cognisance }
}

vocabulary! {
    pub enum Characteristic { Health, Movement, Minor, Major, Mortal, Armour }
}

/// The game writes each of these by its first letter.
pub fn initial(word: impl Vocabulary) -> Option<&'static str> {
    word.into().get(..1)
}

pub static SHEET: LazyLock<Vec<StatSpec>> = LazyLock::new(|| {
    let other =
        |name, short, default, low| StatSpec { default, ..StatSpec::count(name, short, low..=99) };
    let statistics = Statistic::VARIANTS.iter().map(|&stat| StatSpec {
        name: stat.term(),
        short: initial(stat),
        default: Some(0),
        range: STATISTIC,
        rolled: true,
        shifts: true,
    });
    let movement =
        other(Characteristic::Movement.term(), initial(Characteristic::Movement), Some(10), 0);
    statistics
        .chain([
            other(Characteristic::Health.term(), initial(Characteristic::Health), None, 0),
            StatSpec { shifts: true, ..movement },
            other(Characteristic::Minor.term(), None, Some(3), 0),
            other(Characteristic::Major.term(), None, Some(2), 0),
            other(Characteristic::Mortal.term(), None, Some(1), 0),
            StatSpec {
                shifts: true,
                ..other(Characteristic::Armour.term(), Some("AV"), Some(0), 0)
            },
            StatSpec::count(Sheet::SIZE, None, 1..=2),
            other(Track::Standing.term(), None, None, 0),
            other(Track::Decorum.term(), None, None, 1),
        ])
        .collect()
});
