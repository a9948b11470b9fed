//! Rosters: a user's characters as a CSV, TOML or JSON file.
//!
//! An import has two steps. [`read`] turns a file of any format into rows of cells, and knows no
//! game. [`plan_import`] lays each row over the saved sheet of that name, and gives an [`Import`]
//! for the user to confirm. Nothing here saves anything.
//!
//! [`write`] makes a file that reads back as the same sheets.

mod column;
mod effect;
mod error;
mod import;
mod merge;
mod planning;
mod row;
mod skipping;
mod spelling;
mod spreadsheet;
mod structured;
#[cfg(test)]
mod tests;

pub use self::error::RosterError;
pub use self::import::Import;
pub use self::planning::{ImportPlan, plan_import};
pub use self::row::RosterRow;
use crate::rules::game::{Game, Games};
use crate::rules::model::character::Sheet;

pub const MOST_BYTES: u32 = 1 << 20;
/// How many characters one user can keep on one server, and so have in one file.
pub const MOST_CHARACTERS: usize = 500;
/// For one character. It is more than any sheet can hold.
const MOST_CELLS: usize = 500;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;
/// A key in TOML or JSON is a heading too.
const LONGEST_HEADING: usize = 100;
/// The file's own table, its list, a character, their abilities, and one of those.
const DEEPEST_NESTING: usize = 5;
/// The TOML parser takes some 2 kB for each table.
const MOST_TOML_TABLES: usize = 20_000;
/// The TOML parser takes some 150 bytes for each. 500 sheets of 60 skills have two thirds as many.
const MOST_TOML_TOKENS: usize = 300_000;
/// Once so many faults are found, no further row is read.
const MOST_FAULTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Toml,
    Json,
}

/// The file's name tells its format. Any name but `.toml` and `.json` means CSV.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Vec<RosterRow>, RosterError> {
    // This follows a byte-order mark, so it reads a spreadsheet's UTF-16 too.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(RosterError::NotText);
    }

    let rows = match file_name.to_lowercase().rsplit('.').next() {
        Some("toml") => structured::read_toml(&text)?,
        Some("json") => structured::read_json(&text)?,
        _ => spreadsheet::read(&text)?,
    };
    match rows.len() {
        0 => Err(RosterError::Empty),
        1..=MOST_CHARACTERS => Ok(rows),
        _ => Err(RosterError::TooMany),
    }
}

pub fn write(games: &Games, format: Format, sheets: &[Sheet]) -> Result<Vec<u8>, RosterError> {
    let mut exports = Vec::new();
    for sheet in sheets {
        let game = games.get(&sheet.system).map_err(RosterError::syntax)?;
        exports.push(SheetToExport { game, sheet });
    }
    match format {
        Format::Csv => spreadsheet::write(&exports),
        Format::Toml => structured::write_toml(&exports),
        Format::Json => structured::write_json(&exports),
    }
}

/// A sheet, with the game that knows how to spell what is on it.
#[derive(Clone, Copy)]
struct SheetToExport<'a> {
    game: &'a dyn Game,
    sheet: &'a Sheet,
}
