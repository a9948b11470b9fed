//! The numbers on a sheet.

use super::SPEC;
use super::social::SocialTrack;
use crate::rules::game::prelude::*;

vocabulary! {
    /// What a Skill Roll can add.
    pub enum Statistic { Brawn, Agility, Toughness, Power, Knowledge, Social, Willpower, Cognisance }
}

vocabulary! {
    /// The numbers that no roll adds. Minor, Major and Mortal count a character's wound boxes.
    pub enum Characteristic { Health, Movement, Minor, Major, Mortal, Armour }
}

/// Every number that a sheet can hold.
pub fn sheet() -> Vec<StatSpec> {
    let mut sheet = Vec::new();
    for &statistic in Statistic::VARIANTS {
        sheet.push(StatSpec::rolled(statistic.term(), initial(statistic)));
    }

    let count = |name: Characteristic, short| StatSpec::count(name.term(), short, 0..=99);
    sheet.extend([
        count(Characteristic::Health, Some("H")),
        StatSpec {
            default: Some(10),
            can_be_shifted: true,
            ..count(Characteristic::Movement, Some("M"))
        },
        StatSpec { default: Some(3), ..count(Characteristic::Minor, None) },
        StatSpec { default: Some(2), ..count(Characteristic::Major, None) },
        StatSpec { default: Some(1), ..count(Characteristic::Mortal, None) },
        StatSpec {
            default: Some(0),
            can_be_shifted: true,
            ..count(Characteristic::Armour, Some("AV"))
        },
        StatSpec::size(),
        // A sheet without these two starts where the table's settings say.
        StatSpec::count(SocialTrack::Standing.term(), None, 0..=99),
        StatSpec::count(SocialTrack::Decorum.term(), None, 1..=99),
    ]);
    sheet
}

/// The book writes each statistic by its first letter.
pub fn initial(word: impl Vocabulary) -> Option<&'static str> {
    word.into().get(..1)
}

/// A statistic as something to act `with`, in a menu that shows `note` beside it.
pub fn as_means(statistic: Statistic, note: Value) -> WithChoice {
    WithChoice { name: statistic.term(), abbreviation: initial(statistic).map(Term::fixed), note }
}

/// What one of a character's statistics now adds to their roll.
pub fn modifier(actor: &Actor, statistic: &Term) -> Modifier {
    Modifier::statistic(statistic.clone(), SPEC.current_stat(actor, statistic))
}
