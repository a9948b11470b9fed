//! What a file says that a sheet holds: its numbers, and the fields of its weapons.

use std::ops::RangeInclusive;

use super::written_requirement::{WrittenRequirement, count_formulas_in};
use crate::dice::{DiceError, Notation};
use crate::game_file::fault::{FileProblem, quoted};
use crate::rules::model::fact::Result;
use crate::rules::model::formula::Formula;
use crate::rules::model::roll::RollValue;
use crate::rules::model::spec::{StatSpec, Term};

/// What any number on a sheet lies within.
pub const ANY_NUMBER: RangeInclusive<i32> = -9999..=9999;

/// The weapon of someone who uses none. Its fields have their usual values.
pub const UNARMED: Term = Term::fixed("Unarmed");

/// The rule for one of a character's numbers.
#[derive(Clone, Copy)]
pub enum NumberRule<'a> {
    Stat(&'a StatSpec),
    Derived(&'a DerivedRule),
    Track(&'a TrackRule),
}

#[derive(Default)]
pub struct DerivedRule {
    pub name: Term,
    pub line: usize,
    pub formula: Formula,
}

#[derive(Default)]
pub struct TrackRule {
    pub name: Term,
    pub line: usize,
    pub start: Formula,
    /// `None` is 0.
    pub min: Option<Formula>,
    /// `None` is the start.
    pub max: Option<Formula>,
    /// When it takes a character Out of Action.
    pub out: Option<WrittenRequirement>,
    pub is_lasting: bool,
}

pub struct WeaponField {
    pub name: Term,
    /// For a weapon that does not say. It also tells whether the field can be dice.
    pub usual: RollValue,
}

impl<'a> NumberRule<'a> {
    pub fn name(self) -> &'a Term {
        match self {
            Self::Stat(stat) => &stat.name,
            Self::Derived(derived) => &derived.name,
            Self::Track(track) => &track.name,
        }
    }
}

impl TrackRule {
    /// Its start and its bounds.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.start].into_iter().chain(&self.min).chain(&self.max)
    }

    pub fn count_formulas(&self) -> usize {
        self.formulas().count() + count_formulas_in(&self.out)
    }
}

impl WeaponField {
    pub fn takes_dice(&self) -> bool {
        matches!(self.usual, RollValue::Dice(_))
    }

    /// Whether a text will do as a weapon's dice.
    pub fn check_dice(text: &str) -> Result<(), FileProblem> {
        const LONGEST: usize = 40;
        if text.len() > LONGEST {
            return Err(FileProblem::WeaponDiceTooLong(LONGEST));
        }
        match Notation::parse_formula(text, &|_| Err(String::new())) {
            Ok(_) => Ok(()),
            Err(DiceError::Unreadable { found, .. }) => {
                Err(FileProblem::NameInAWeapon(quoted(found.as_str())))
            }
            Err(why) => Err(FileProblem::Dice(why)),
        }
    }
}
