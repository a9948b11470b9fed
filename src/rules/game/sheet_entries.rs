//! Gives a sheet one of its game's entries, or takes one off. A sheet keeps each among its numbers.

use super::Game;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Result;
use crate::rules::model::spec::Term;
use crate::text::{Typed, closest};

/// The entry that is meant by its name, or by its name and a rank: `Wizard 3`.
pub fn entry_meant(game: &dyn Game, typed: &Typed) -> Option<Term> {
    let without_a_rank = typed.as_str().trim_end_matches(|letter: char| letter.is_ascii_digit());
    game.entry_called(typed.as_str()).or_else(|| game.entry_called(without_a_rank))
}

/// For a name that is no entry's, the one that it may be a slip for.
pub fn nearest_entry(game: &dyn Game, typed: &Typed) -> Option<Term> {
    let names = game.spec().entries.iter().map(|entry| entry.name.as_str());
    game.entry_called(closest(typed.as_str(), names)?)
}

/// `typed` is as for [`entry_meant`]. With no rank, one that the sheet has already keeps its own.
pub fn give_entry(game: &dyn Game, sheet: &mut Sheet, typed: &Typed) -> Result {
    let Some(entry) = game.entry_called(typed.as_str()) else {
        return game.read_stats(typed, &mut sheet.stats);
    };
    sheet.stats.0.entry(entry).or_insert(1);
    require_sound_numbers(game, sheet)
}

pub fn remove_entry(game: &dyn Game, sheet: &mut Sheet, entry: &Term) -> Result {
    sheet.stats.0.remove(entry);
    require_sound_numbers(game, sheet)
}

/// Those that the sheet itself has taken, without any that come with them.
pub fn entries_of(game: &dyn Game, sheet: &Sheet) -> Vec<Term> {
    let is_an_entry = |name: &&Term| game.entry_called(name.as_str()).as_ref() == Some(*name);
    sheet.stats.0.keys().filter(is_an_entry).cloned().collect()
}

/// A game checks all of a sheet's numbers whenever it reads any, or none.
fn require_sound_numbers(game: &dyn Game, sheet: &mut Sheet) -> Result {
    game.read_stats(&Typed::default(), &mut sheet.stats)
}
