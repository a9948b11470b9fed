//! What a file says that a sheet holds: its numbers.

use std::ops::RangeInclusive;

use super::Holders;
use super::written_requirement::{WrittenRequirement, count_formulas_in};
use crate::rules::model::character::Period;
use crate::rules::model::formula::Formula;
use crate::rules::model::spec::{StatSpec, Term};

/// What any number on a sheet lies within.
pub const ANY_NUMBER: RangeInclusive<i32> = -9999..=9999;

/// The rule for one of a character's numbers.
#[derive(Clone, Copy)]
pub enum NumberRule<'a> {
    Stat(&'a StatSpec),
    Derived(&'a DerivedRule),
    Track(&'a TrackRule),
    /// Its number is how much of it a sheet has: its slots, in order, up to that worth.
    Row(&'a RowRule),
}

/// Which sheets show a statistic while it has its usual value.
pub struct StatDisplay {
    pub holders: Holders,
    /// None does.
    pub is_quiet: bool,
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
    pub refill: Refill,
    /// It is shown only once it has moved from its start.
    pub is_quiet: bool,
    pub holders: Holders,
}

/// What puts a track back at its start, besides a new conflict for one that does not last.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Refill {
    /// `/gm rest`, with no kind.
    #[default]
    AFullRest,
    Each(Period),
    Never,
}

/// Some tracks that are filled as one, such as levels of harm or of spell slots.
#[derive(Default)]
pub struct RowRule {
    pub name: Term,
    /// The least worth first.
    pub slots: Vec<Slot>,
    /// One blow can fill more than one of them.
    pub takes_several: bool,
}

/// One track of a row. Each point of room in it is a slot of this worth.
pub struct Slot {
    pub track: Term,
    pub worth: i32,
}

impl<'a> NumberRule<'a> {
    pub fn name(self) -> &'a Term {
        match self {
            Self::Stat(stat) => &stat.name,
            Self::Derived(derived) => &derived.name,
            Self::Track(track) => &track.name,
            Self::Row(row) => &row.name,
        }
    }
}

impl TrackRule {
    pub fn is_refilled_as_turns_pass(&self) -> bool {
        matches!(self.refill, Refill::Each(Period::Turn | Period::Round))
    }

    /// Its start and its bounds.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.start].into_iter().chain(&self.min).chain(&self.max)
    }

    pub fn count_formulas(&self) -> usize {
        self.formulas().count() + count_formulas_in(&self.out)
    }
}
