//! What a list of a game's entries shows of each.

use super::Term;
use crate::text::Typed;

/// A class, a monster, a spell or anything else that a sheet can take by name.
pub struct EntrySpec {
    pub name: Term,
    /// What sort of thing its game calls it.
    pub group: Option<Typed>,
    pub kind: EntryKind,
}

/// Which command is likeliest to want it. Any of them can take it.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Weapon,
    /// It says where a track starts, as a monster does for its hit points.
    Creature,
    Other,
}
