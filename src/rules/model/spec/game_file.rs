//! The file that a game was read from, and the names that its sheets depend on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Term;
use crate::ids::GameVersion;

/// The TOML that a game was read from.
#[derive(Clone, Debug)]
pub struct GameFile {
    pub version: GameVersion,
    pub text: Arc<str>,
    pub sheet_names: Arc<SheetNames>,
}

/// The names under which a saved sheet keeps things. A version that lacks one cannot use that thing.
#[derive(Debug, Default)]
pub struct SheetNames {
    /// Statistics, derived values, tracks and rows.
    pub numbers: Vec<Term>,
    /// The tracks and rows whose harm outlasts a conflict.
    pub lasting_tracks: Vec<Term>,
    /// A weapon's fields, and the kinds of damage.
    pub weapon_fields: Vec<Term>,
    pub entries: Vec<Term>,
    pub lasting_effects: Vec<Term>,
}

impl SheetNames {
    /// Those that a newer version lacks. A lasting track is named only as that.
    pub fn lost_in(&self, newer: &Self) -> Self {
        let lasting_tracks = without(&self.lasting_tracks, &newer.lasting_tracks);
        Self {
            numbers: without(&without(&self.numbers, &newer.numbers), &lasting_tracks),
            lasting_tracks,
            weapon_fields: without(&self.weapon_fields, &newer.weapon_fields),
            entries: without(&self.entries, &newer.entries),
            lasting_effects: without(&self.lasting_effects, &newer.lasting_effects),
        }
    }
}

fn without(names: &[Term], others: &[Term]) -> Vec<Term> {
    let others: BTreeSet<&Term> = others.iter().collect();
    names.iter().filter(|name| !others.contains(name)).cloned().collect()
}
