//! The numbers on a sheet.

use super::social::Track;
use crate::rules::game::prelude::*;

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

pub fn sheet() -> Vec<StatSpec> {
    let other =
        |name, short, default, low| StatSpec { default, ..StatSpec::count(name, short, low..=99) };
    let statistics = Statistic::VARIANTS.iter().map(|&it| StatSpec::rolled(it.term(), initial(it)));
    let others = [
        other(Characteristic::Health.term(), Some("H"), None, 0),
        StatSpec { shifts: true, ..other(Characteristic::Movement.term(), Some("M"), Some(10), 0) },
        other(Characteristic::Minor.term(), None, Some(3), 0),
        other(Characteristic::Major.term(), None, Some(2), 0),
        other(Characteristic::Mortal.term(), None, Some(1), 0),
        StatSpec { shifts: true, ..other(Characteristic::Armour.term(), Some("AV"), Some(0), 0) },
        StatSpec::size(),
        other(Track::Standing.term(), None, None, 0),
        other(Track::Decorum.term(), None, None, 1),
    ];
    statistics.chain(others).collect()
}

pub fn means(it: Statistic, note: Value) -> Means {
    Means { name: it.term(), short: initial(it).map(Term::fixed), note }
}
