//! The description of one number on a sheet.

use std::ops::RangeInclusive;

use super::Term;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Result;
use crate::text::{PickError, Typed, same_name};

/// The values that a statistic can have, unless its game says otherwise.
pub const STATISTIC_RANGE: RangeInclusive<i32> = -99..=99;

/// A number that a game's sheets, or its weapons, can hold.
#[derive(Clone, Debug)]
pub struct StatSpec {
    pub name: Term,
    /// Its abbreviation.
    pub abbreviation: Option<Term>,
    /// Its value on a sheet that does not give it. `None` when a setting or a rule decides.
    pub default: Option<i32>,
    pub range: RangeInclusive<i32>,
    /// Whether it can be added to a roll.
    pub is_rolled: bool,
    /// It is written with its sign, as a bonus is and a count of dice is not.
    pub is_signed: bool,
    /// Whether an effect can raise or lower it.
    pub can_be_shifted: bool,
}

impl StatSpec {
    /// A plain number: it has no default, is added to no roll, and is moved by no effect.
    pub fn count(name: Term, short: Option<&str>, range: RangeInclusive<i32>) -> Self {
        let short = short.map(Term::from);
        Self {
            name,
            abbreviation: short,
            default: None,
            range,
            is_rolled: false,
            is_signed: false,
            can_be_shifted: false,
        }
    }

    /// A statistic that is added to rolls.
    pub fn rolled(name: Term, short: Option<&str>) -> Self {
        Self {
            default: Some(0),
            is_rolled: true,
            is_signed: true,
            can_be_shifted: true,
            ..Self::count(name, short, STATISTIC_RANGE)
        }
    }

    /// [`Sheet::SIZE`], for a game that lets characters be large.
    pub fn size() -> Self {
        Self::count(Sheet::SIZE, None, 1..=2)
    }

    pub(super) fn abbreviation(&self) -> Option<&str> {
        self.abbreviation.as_ref().map(Term::as_str)
    }

    /// Its name and its abbreviation, as [`Term::find`] takes them.
    pub fn spellings(&self) -> (&Term, Option<&str>) {
        (&self.name, self.abbreviation())
    }

    /// Whether the text is the whole of its name or of its abbreviation.
    pub fn is_called(&self, text: &str) -> bool {
        same_name(self.name.as_str(), text)
            || self.abbreviation().is_some_and(|short| same_name(short, text))
    }

    /// For reading a change to this number, which may be negative even if the number may not.
    pub fn as_a_shift(&self) -> Self {
        Self { range: STATISTIC_RANGE, ..self.clone() }
    }

    /// The name of the statistic that was typed.
    pub fn find<'a>(
        specs: impl IntoIterator<Item = &'a Self>,
        typed: &Typed,
    ) -> Result<&'a Term, PickError> {
        Term::find("statistic", typed, specs.into_iter().map(Self::spellings))
    }
}
