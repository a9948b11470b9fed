//! Works out what a file's rows would do to a user's saved sheets.
//!
//! A row is matched to a sheet by name. Any fault refuses the whole file, but the reading goes on,
//! so that the user can mend them all at once.

use std::collections::HashMap;
use std::sync::Arc;

use super::column::Column;
use super::error::{RosterError, RosterFault, RosterProblem};
use super::import::Import;
use super::merge::merge_row;
use super::row::{RosterRow, RowPlace};
use super::skipping::SkippedColumns;
use super::{MOST_CELLS, MOST_FAULTS};
use crate::ids::UserId;
use crate::rules::game::Games;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::GameId;
use crate::text::{Name, fold};

pub struct ImportPlan {
    pub imports: Vec<Import>,
    /// Markdown for each column or key that was not read.
    pub skipped: Vec<Arc<str>>,
}

/// `usual_game` is that of a new character whose row names none.
pub fn plan_import(
    games: &Games,
    rows: &[RosterRow],
    saved: &[Sheet],
    owner: UserId,
    usual_game: &GameId,
) -> Result<ImportPlan, RosterError> {
    let rows: Vec<RosterRow> = rows.iter().map(RosterRow::without_placeholders).collect();
    let mut planner = ImportPlanner {
        games,
        owner,
        usual_game,
        saved: saved.iter().map(|sheet| (fold(sheet.name.as_str()), sheet)).collect(),
        rows_read: HashMap::new(),
        skipped: SkippedColumns::new(&rows),
    };

    let mut imports = Vec::new();
    let mut faults = Vec::new();
    for row in rows.iter().filter(|row| !has_only_notes(row)) {
        match planner.import_of(row) {
            Ok(import) => imports.push(import),
            Err(faults_of_the_row) => faults.extend(faults_of_the_row),
        }
        if faults.len() >= MOST_FAULTS {
            break;
        }
    }

    if !faults.is_empty() {
        return Err(RosterError::listing(&faults));
    }
    Ok(ImportPlan { imports, skipped: planner.skipped.into_places() })
}

/// Such a row is no character, and no fault either, unless it is too long to be read at all.
fn has_only_notes(row: &RosterRow) -> bool {
    row.cells.len() <= MOST_CELLS && row.cells.iter().all(|cell| cell.column == Column::Skipped)
}

struct ImportPlanner<'a> {
    games: &'a Games,
    owner: UserId,
    usual_game: &'a GameId,
    /// By folded name.
    saved: HashMap<String, &'a Sheet>,
    /// The latest row that had each folded name.
    rows_read: HashMap<String, RowPlace>,
    skipped: SkippedColumns,
}

impl ImportPlanner<'_> {
    fn import_of(&mut self, row: &RosterRow) -> Result<Import, Vec<RosterFault>> {
        let name = self.claim_name(row).map_err(|fault| vec![fault])?;
        let named_game = self.game_named_in(row).map_err(|fault| vec![fault])?;

        let old = self.saved.get(&fold(name.as_str())).map(|&sheet| sheet.clone());
        let start = old.clone().unwrap_or_else(|| {
            let game = named_game.unwrap_or_else(|| self.usual_game.clone());
            Sheet::blank(self.owner, name, game)
        });
        let new = merge_row(self.games, row, start, &mut self.skipped)?;
        Ok(Import { old, new })
    }

    /// Reads a row's name, which no later row can then have.
    fn claim_name(&mut self, row: &RosterRow) -> Result<Name, RosterFault> {
        if row.cells.len() > MOST_CELLS {
            return Err(RosterFault::of_row(row.place, RosterProblem::TooManyCells));
        }
        let Some(cell) = row.cell(&Column::Name) else {
            return Err(RosterFault::of_row(row.place, RosterProblem::NoName));
        };
        let name = Name::new(&cell.text)
            .map_err(|why| RosterFault::of_cell(row.place, cell.place.clone(), why.into()))?;

        if let Some(earlier) = self.rows_read.insert(fold(name.as_str()), row.place) {
            return Err(RosterFault::of_row(
                row.place,
                RosterProblem::RepeatedName { name, earlier },
            ));
        }
        Ok(name)
    }

    fn game_named_in(&self, row: &RosterRow) -> Result<Option<GameId>, RosterFault> {
        let Some(cell) = row.cell(&Column::System) else { return Ok(None) };
        match self.games.find(&cell.text) {
            Ok(game) => Ok(Some(game)),
            Err(why) => Err(RosterFault::of_cell(row.place, cell.place.clone(), why.into())),
        }
    }
}
