//! Tells a group's own columns, such as `Player` or `Notes`, from statistics.
//!
//! A group's own column is skipped, and the preview names it. A misspelt statistic must not pass
//! for one, or its numbers would be lost without a word. So it is not skipped, and is then refused.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::MOST_CELLS;
use super::column::Column;
use super::row::{Cell, RosterRow};
use super::spelling::{SKILL_MARK, read_whole_number, stats_named_by};
use crate::rules::game::Game;
use crate::rules::model::spec::Term;
use crate::text::{closest, fold};

/// Columns are known here by the `place` of their cells.
pub struct SkippedColumns {
    /// Those that hold a whole number in any row.
    numeric: BTreeSet<Arc<str>>,
    /// Whether each is skipped, which is decided once for each game.
    decisions: BTreeMap<ColumnOfAGame, bool>,
    /// Those that any game skips, in the order met.
    places: Vec<Arc<str>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ColumnOfAGame {
    place: Arc<str>,
    game: Term,
}

impl SkippedColumns {
    pub fn new(rows: &[RosterRow]) -> Self {
        let mut numeric = BTreeSet::new();
        for cell in rows.iter().flat_map(|row| &row.cells) {
            if read_whole_number(&cell.text).is_ok() {
                numeric.insert(cell.place.clone());
            }
        }
        Self { numeric, decisions: BTreeMap::new(), places: Vec::new() }
    }

    /// Whether a cell is skipped for a character of this game. If so, its column is noted.
    pub fn skip(&mut self, cell: &Cell, game: &dyn Game) -> bool {
        let column = ColumnOfAGame { place: cell.place.clone(), game: game.spec().id.0.clone() };
        if let Some(&is_skipped) = self.decisions.get(&column) {
            return is_skipped;
        }

        let is_skipped = match &cell.column {
            Column::Skipped => true,
            Column::Stat { name, .. } if self.numeric.contains(&cell.place) => {
                skips_a_column_of_numbers(name, game)
            }
            Column::Stat { name, .. } => skips_a_column_of_words(name, game),
            _ => false,
        };
        self.decisions.insert(column, is_skipped);
        if is_skipped && self.places.len() < MOST_CELLS && !self.places.contains(&cell.place) {
            self.places.push(cell.place.clone());
        }
        is_skipped
    }

    pub fn into_places(self) -> Vec<Arc<str>> {
        self.places
    }
}

/// Numbers are skipped only under a heading that is nothing like any statistic of the game.
fn skips_a_column_of_numbers(heading: &str, game: &dyn Game) -> bool {
    let spec = game.spec();
    if fold(heading).is_empty() || spec.takes_any_skill || stats_named_by(game, heading).is_ok() {
        return false;
    }
    closest(heading, spec.stats.iter().map(|stat| stat.name.as_str())).is_none()
}

/// Words are skipped unless their heading is one of the game's fixed statistics, or is marked as a
/// skill.
fn skips_a_column_of_words(heading: &str, game: &dyn Game) -> bool {
    let folded = fold(heading);
    if folded.is_empty() {
        return true;
    }
    let Ok(named) = stats_named_by(game, heading) else { return true };
    let is_a_fixed_statistic = game.spec().stats.iter().any(|stat| named.get(&stat.name).is_some());
    !is_a_fixed_statistic && !folded.starts_with(SKILL_MARK)
}
