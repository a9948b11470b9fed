//! Characters as files: CSV, TOML or JSON → rows of cells → sheets, and back.

mod cell;
mod document;
mod effect;
mod merge;
mod spreadsheet;
#[cfg(test)]
mod tests;

pub use self::cell::Row;
pub use self::merge::{Import, Plan, plan};

use crate::document::is_a_code_fence;
use crate::rules::game::Games;
use crate::rules::model::Sheet;
use crate::text::Typed;

pub const MOST_BYTES: u32 = 1 << 20;
/// For one user on one server, and so in one file.
pub const MOST_CHARACTERS: usize = 500;
/// More than any sheet can hold.
const MOST_CELLS: usize = 500;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;
const LONGEST_HEADING: usize = 100;
/// In a TOML file. Its parser takes some 2 kB for each.
const MOST_TABLES: usize = 20_000;
/// And some 150 bytes for each of these. 500 sheets of 60 skills have two thirds as many.
const MOST_TOKENS: usize = 300_000;
const MOST_LISTED: usize = 10;
/// Past this, no more are looked for.
const MOST_FAULTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Toml,
    Json,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("A roster can be at most 1 MB. Split it into several files.")]
    TooLarge,
    #[error("I could not fetch that file from Discord. Attach it again.")]
    Unfetched,
    #[error(
        "That file is not UTF-8 text. From a spreadsheet, save it as “CSV UTF-8”. I read CSV, TOML and JSON."
    )]
    NotText,
    #[error(
        "I found no header row. One of its cells must be `Name`, and the others name statistics."
    )]
    NoHeader,
    #[error("That file has no characters in it. `/help topic:Rosters` shows the form.")]
    Empty,
    #[error(
        "That file has more than {MOST_CHARACTERS} characters, which is the most that you can keep on one server."
    )]
    TooMany,
    #[error("A roster can have at most {MOST_COLUMNS} columns.")]
    TooWide,
    #[error("A heading can have at most {LONGEST_HEADING} characters, and that of {0} has more.")]
    LongHeading(String),
    #[error(
        "A TOML roster can have at most {MOST_TABLES} tables, lists and dots in keys, and {MOST_TOKENS} words, marks and spaces. Split it into several files."
    )]
    TooIntricate,
    #[error(
        "That file is still inside a Markdown code fence. Delete the lines of three backticks, and any text outside them."
    )]
    Fenced,
    #[error("That file cannot be read: {0}")]
    Syntax(Typed),
    /// Each names its place.
    #[error("Nothing was imported.\n{}", the_first(.0))]
    Faults(Vec<String>),
}

fn the_first(faults: &[String]) -> String {
    let more = match faults.len() {
        ..=MOST_LISTED => None,
        MOST_FAULTS.. => Some("There are many more.".to_owned()),
        count => Some(format!("There are {} more.", count - MOST_LISTED)),
    };
    faults.iter().take(MOST_LISTED).cloned().chain(more).collect::<Vec<_>>().join("\n")
}

/// The file's name tells its format. Any name but `.toml` and `.json` means CSV.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Vec<Row>, RosterError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(RosterError::NotText);
    }
    let explained = |why| match why {
        RosterError::Syntax(_) if text.lines().any(is_a_code_fence) => RosterError::Fenced,
        other => other,
    };
    let rows = match file_name.to_lowercase().rsplit('.').next() {
        Some("toml") => document::read(Format::Toml, &text).map_err(explained)?,
        Some("json") => document::read(Format::Json, &text).map_err(explained)?,
        _ => spreadsheet::read(&text)?,
    };
    match rows.len() {
        0 => Err(RosterError::Empty),
        1..=MOST_CHARACTERS => Ok(rows),
        _ => Err(RosterError::TooMany),
    }
}

pub fn write(games: &Games, format: Format, sheets: &[Sheet]) -> Result<Vec<u8>, RosterError> {
    let sheets = sheets.iter().map(|it| games.get(&it.system).map(|game| (game, it)));
    let sheets = &sheets.collect::<Result<Vec<_>, _>>().map_err(syntax)?;
    match format {
        Format::Csv => spreadsheet::write(sheets),
        Format::Toml | Format::Json => document::write(format, sheets),
    }
}

fn syntax(error: impl std::fmt::Display) -> RosterError {
    RosterError::Syntax(crate::text::excerpt(&error.to_string(), 300).into())
}
