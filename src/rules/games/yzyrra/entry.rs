//! What a sheet holds under names of the players' own: skills, affinities and immunities.
//!
//! Each is stored among the sheet's numbers, with its kind as part of its key:
//! `Stealth (Crossroad)`, `Fire affinity`, `immune to Stun`, or plain `Lore`.

use super::SPEC;
use super::said::Said;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::spec::{Stats, Term};
use crate::text::same_name;

/// One skill, affinity or immunity.
pub struct SheetEntry {
    pub kind: EntryKind,
    pub name: Term,
    /// A skill's rank, an affinity's size, or 1 for an immunity.
    pub value: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    /// A skill that a character's Crossroad grants, and which always has Bloom.
    CrossroadSkill,
    Affinity,
    Immunity,
    Skill,
}

impl SheetEntry {
    /// `None` for one of the fixed statistics.
    pub fn from_stored(key: &Term, value: i32) -> Option<Self> {
        if SPEC.stats.iter().any(|spec| spec.name == *key) {
            return None;
        }
        EntryKind::ALL.into_iter().find_map(|kind| {
            let name = key.as_str().strip_prefix(kind.prefix())?.strip_suffix(kind.suffix())?;
            Some(Self { kind, name: name.into(), value })
        })
    }

    pub fn is_called(&self, name: &Term) -> bool {
        same_name(self.name.as_str(), name.as_str())
    }
}

impl EntryKind {
    /// A plain skill comes last, because every key fits it.
    const ALL: [Self; 4] = [Self::CrossroadSkill, Self::Affinity, Self::Immunity, Self::Skill];

    fn prefix(self) -> &'static str {
        if self == Self::Immunity { "immune to " } else { "" }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::CrossroadSkill => " (Crossroad)",
            Self::Affinity => " affinity",
            Self::Immunity | Self::Skill => "",
        }
    }

    /// What an entry of this kind is stored under.
    pub fn key(self, name: &Term) -> Term {
        [self.prefix(), name.as_str(), self.suffix()].concat().into()
    }

    pub fn entries(self, stats: &Stats) -> impl Iterator<Item = SheetEntry> {
        all_entries(stats).filter(move |entry| entry.kind == self)
    }

    /// 0 where there is no entry of this kind and name.
    pub fn value(self, stats: &Stats, name: &Term) -> i32 {
        self.entries(stats).find(|entry| entry.is_called(name)).map_or(0, |entry| entry.value)
    }

    pub fn is_a_skill(self) -> bool {
        matches!(self, Self::Skill | Self::CrossroadSkill)
    }
}

pub fn all_entries(stats: &Stats) -> impl Iterator<Item = SheetEntry> {
    stats.0.iter().filter_map(|(key, value)| SheetEntry::from_stored(key, *value))
}

/// Crossroad skills first.
pub fn skills(stats: &Stats) -> impl Iterator<Item = SheetEntry> {
    EntryKind::CrossroadSkill.entries(stats).chain(EntryKind::Skill.entries(stats))
}

pub fn find_skill(stats: &Stats, name: &Term) -> Option<SheetEntry> {
    skills(stats).find(|skill| skill.is_called(name))
}

pub fn is_immune(stats: &Stats, effect: &Term) -> bool {
    EntryKind::Immunity.value(stats, effect) != 0
}

/// A line for each kind of entry that a sheet has.
pub fn describe(stats: &Stats) -> Value {
    let lines = vec![
        line(stats, EntryKind::CrossroadSkill, Said::CrossroadSkills),
        line(stats, EntryKind::Skill, Said::Skills),
        line(stats, EntryKind::Affinity, Said::Affinities),
        line(stats, EntryKind::Immunity, Said::Immunities),
    ];
    Phrase::Lines(lines.into()).into()
}

fn line(stats: &Stats, kind: EntryKind, with_heading: fn(Value) -> Said) -> Value {
    let entries = Value::list(kind.entries(stats).map(|entry| match kind {
        EntryKind::Immunity => Value::from(entry.name),
        _ => Phrase::Pair { name: entry.name, value: Value::signed(entry.value) }.into(),
    }));
    if entries.is_nothing() { Value::default() } else { with_heading(entries).into() }
}
