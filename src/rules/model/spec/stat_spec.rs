use std::ops::RangeInclusive;

use crate::rules::model::{Result, Sheet, Term};
use crate::text::{Miss, Typed, same};

pub const STATISTIC: RangeInclusive<i32> = -99..=99;

/// A number that a game's sheets can hold.
#[derive(Clone, Debug)]
pub struct StatSpec {
    pub name: Term,
    pub short: Option<Term>,
    /// `None` when a setting decides, for a sheet that does not say.
    pub default: Option<i32>,
    pub range: RangeInclusive<i32>,
    /// Whether it is added to rolls.
    pub rolled: bool,
    /// Whether an effect can move it.
    pub shifts: bool,
}

impl StatSpec {
    /// A whole number that belongs to something other than a character.
    pub fn count(name: Term, short: Option<&str>, range: RangeInclusive<i32>) -> Self {
        let short = short.map(Term::from);
        Self { name, short, default: None, range, rolled: false, shifts: false }
    }

    pub fn size() -> Self {
        Self::count(Sheet::SIZE, None, 1..=2)
    }

    /// One that is added to rolls.
    pub fn rolled(name: Term, short: Option<&str>) -> Self {
        Self { default: Some(0), rolled: true, shifts: true, ..Self::count(name, short, STATISTIC) }
    }

    pub fn spellings(&self) -> (&Term, Option<&str>) {
        (&self.name, self.short.as_ref().map(Term::as_str))
    }

    pub fn is_called(&self, text: &str) -> bool {
        same(self.name.as_str(), text)
            || self.short.as_ref().is_some_and(|it| same(it.as_str(), text))
    }

    pub fn as_a_shift(&self) -> Self {
        Self { range: STATISTIC, ..self.clone() }
    }

    pub fn find<'a>(all: impl IntoIterator<Item = &'a Self>, it: &Typed) -> Result<&'a Term, Miss> {
        Term::find("statistic", it, all.into_iter().map(Self::spellings))
    }
}
