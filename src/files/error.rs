//! Why a roster is refused, in the words that its owner is shown.

use std::fmt::Display;
use std::sync::Arc;

use super::column::ItemKind;
use super::row::RowPlace;
use super::{
    DEEPEST_NESTING, LONGEST_HEADING, MOST_CHARACTERS, MOST_COLUMNS, MOST_FAULTS, MOST_TOML_TABLES,
    MOST_TOML_TOKENS,
};
use crate::dice::DiceError;
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::{GameId, Term};
use crate::text::{Name, PickError, TextError, Typed, excerpt};

/// How many faults one refusal names.
const MOST_LISTED: usize = 10;
const LONGEST_SYNTAX_ERROR: usize = 300;
const LONGEST_PROBLEM_OF_A_CELL: usize = 400;

/// Why a whole file is refused.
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
    #[error(
        "A heading can have at most {LONGEST_HEADING} characters, and that of {column} has more."
    )]
    LongHeading { column: Arc<str> },
    #[error(
        "A TOML roster can have at most {MOST_TOML_TABLES} tables, lists and dots in keys, and {MOST_TOML_TOKENS} words, marks and spaces. Split it into several files."
    )]
    TooIntricate,
    #[error(
        "That file is still inside a Markdown code fence. Delete the lines of three backticks, and any text outside them."
    )]
    Fenced,
    #[error("That file cannot be read: {reason}")]
    Syntax { reason: Typed },
    #[error(
        "Nothing was imported.\n{row} looks like a row of totals. Delete it or, if it is a character, name its game in a `System` column."
    )]
    RowOfTotals { row: RowPlace },
    /// Each line names its place.
    #[error("Nothing was imported.\n{}", lines.join("\n"))]
    Faults { lines: Vec<String> },
}

/// What is wrong with one part of a file. Its place is said before it.
#[derive(Debug, thiserror::Error)]
pub enum RosterProblem {
    // The shape of a TOML or JSON file. These become a `RosterError::Syntax`.
    #[error("a roster is nested at most {DEEPEST_NESTING} deep")]
    TooDeep,
    #[error("a roster lists at most {MOST_CHARACTERS} characters")]
    LongList,
    #[error("a key has at most {LONGEST_HEADING} characters")]
    LongKey,
    #[error("{message} at line {line}")]
    NotToml { message: String, line: usize },
    #[error("`version` must be the number {expected}")]
    WrongVersion { expected: u32 },
    #[error("a roster holds `version` and a list of `characters`, and “{key}” is neither")]
    UnknownKey { key: String },

    // A row.
    #[error("a quotation mark is never closed.")]
    UnclosedQuote,
    #[error("it holds more than a sheet can.")]
    TooManyCells,
    #[error("it has no name.")]
    NoName,
    #[error("{name} is already in {}.", earlier.to_string().to_lowercase())]
    RepeatedName { name: Name, earlier: RowPlace },

    // A cell.
    #[error("that does not have the form that `/help topic:Rosters` shows.")]
    WrongForm,
    #[error("That is too long.")]
    LongCell,
    #[error("That disagrees with {other_cell}.")]
    Disagreement { other_cell: Arc<str> },
    #[error("Your {name} is a character of {game}. Use another name.")]
    AnotherGame { name: Name, game: GameId },
    #[error("This column has no heading.")]
    NoHeading,
    #[error("“{}” is not a whole number.", Typed::from(excerpt(text.as_str(), 40)))]
    NotAWholeNumber { text: Typed },
    #[error("That must be yes or no.")]
    NotYesOrNo,
    /// The column may never have been meant for a statistic.
    #[error("{problem} To have a column skipped, start its heading with `#`.")]
    NotAStatistic { problem: Box<Self> },
    #[error("This row gives {statistic} twice, differently.")]
    StatisticTwice { statistic: Term },
    #[error("Unhealed harm is from 0 to {most}.")]
    HarmOutOfRange { most: i32 },
    #[error("This character has two things called {name}.")]
    ItemTwice { name: Typed },
    #[error("This {kind} has no name.")]
    NamelessItem { kind: ItemKind },
    #[error("A weapon's speed goes in its stats.")]
    SpeedOfAWeapon,
    #[error("A saved roll has no speed.")]
    SpeedOfASavedRoll,
    #[error("That is no effect as `/character export` writes it.")]
    NotAnEffect,

    // What a command would be told too.
    #[error("{0}")]
    Rules(Refusal),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    NoMatch(#[from] PickError),
    #[error(transparent)]
    Dice(#[from] DiceError),
}

impl From<Refusal> for RosterProblem {
    fn from(refusal: Refusal) -> Self {
        Self::Rules(refusal)
    }
}

/// A problem, and where it is.
pub struct RosterFault {
    row: RowPlace,
    /// `None` if the problem is the whole row's.
    cell: Option<Arc<str>>,
    problem: Box<RosterProblem>,
}

impl RosterFault {
    pub fn of_row(row: RowPlace, problem: RosterProblem) -> Self {
        Self { row, cell: None, problem: Box::new(problem) }
    }

    pub fn of_cell(row: RowPlace, cell: Arc<str>, problem: RosterProblem) -> Self {
        Self { row, cell: Some(cell), problem: Box::new(problem) }
    }

    /// A character in TOML or JSON that is not a table.
    pub fn not_a_character(row: RowPlace) -> Self {
        Self::of_cell(row, "as a whole".into(), RosterProblem::WrongForm)
    }

    /// All that is said after the row's place.
    fn details(&self) -> String {
        let problem = self.problem.to_string();
        match &self.cell {
            Some(cell) => format!(", {cell}: {}", excerpt(&problem, LONGEST_PROBLEM_OF_A_CELL)),
            None => format!(": {problem}"),
        }
    }
}

impl RosterError {
    /// The reason may quote the file, so it is cut short and escaped.
    pub(super) fn syntax(reason: impl Display) -> Self {
        Self::Syntax { reason: excerpt(&reason.to_string(), LONGEST_SYNTAX_ERROR).into() }
    }

    /// Lists the first few faults. One that several rows share is said once.
    pub(super) fn listing(faults: &[RosterFault]) -> Self {
        let shared = SharedFault::gather(faults);
        let mut lines: Vec<_> = shared.iter().take(MOST_LISTED).map(SharedFault::line).collect();
        if shared.len() >= MOST_FAULTS {
            lines.push("There are many more.".to_owned());
        } else if shared.len() > MOST_LISTED {
            lines.push(format!("There are {} more.", shared.len() - MOST_LISTED));
        }
        Self::Faults { lines }
    }
}

impl From<RosterFault> for RosterError {
    fn from(fault: RosterFault) -> Self {
        Self::listing(&[fault])
    }
}

/// Faults that differ only in their row.
struct SharedFault {
    first_row: RowPlace,
    other_rows: usize,
    details: String,
}

impl SharedFault {
    fn gather(faults: &[RosterFault]) -> Vec<Self> {
        let mut gathered: Vec<Self> = Vec::new();
        for fault in faults {
            let details = fault.details();
            match gathered.iter_mut().find(|shared| shared.details == details) {
                Some(shared) => shared.other_rows += 1,
                None => gathered.push(Self { first_row: fault.row, other_rows: 0, details }),
            }
        }
        gathered
    }

    fn line(&self) -> String {
        let Self { first_row, other_rows, details } = self;
        match other_rows {
            0 => format!("{first_row}{details}"),
            _ => format!("{first_row} and {other_rows} more{details}"),
        }
    }
}
