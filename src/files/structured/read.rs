//! Reads a TOML or JSON roster into rows, and refuses one that is too large as early as it can.

use toml_parser::lexer::TokenKind;

use super::VERSION;
use super::flatten::{row_of, skipped_cell};
use crate::document::{Content, Node, PartSize, SyntaxError, TableEntry, is_a_code_fence};
use crate::files::error::{RosterError, RosterProblem};
use crate::files::row::{RosterRow, RowPlace};
use crate::files::{
    DEEPEST_NESTING, LONGEST_HEADING, MOST_CHARACTERS, MOST_TOML_TABLES, MOST_TOML_TOKENS,
};
use crate::text::fold;

/// How many of the unknown keys beside `characters` the preview names.
const MOST_UNKNOWN_KEYS_NAMED: usize = 10;

pub fn read_json(text: &str) -> Result<Vec<RosterRow>, RosterError> {
    let file = Node::from_json_within(text, check_size).map_err(RosterError::syntax);
    file.and_then(rows_of).map_err(|error| blame_any_fence(error, text))
}

pub fn read_toml(text: &str) -> Result<Vec<RosterRow>, RosterError> {
    parse_toml(text).and_then(rows_of).map_err(|error| blame_any_fence(error, text))
}

/// A parser's complaint about a code fence would not tell the user what to do.
fn blame_any_fence(error: RosterError, text: &str) -> RosterError {
    match error {
        RosterError::Syntax { .. } if text.lines().any(is_a_code_fence) => RosterError::Fenced,
        other => other,
    }
}

fn parse_toml(text: &str) -> Result<Node, RosterError> {
    if is_too_intricate(text) {
        return Err(RosterError::TooIntricate);
    }
    let mut file =
        Node::from_toml_within(text, check_size).map_err(|SyntaxError { line, message }| {
            RosterError::syntax(RosterProblem::NotToml { message, line })
        })?;
    // TOML gives the order of keys no meaning, so a character is read alike in any order.
    file.sort_keys();
    Ok(file)
}

/// The TOML parser builds its whole tree before any of it can be refused. So the tokens are counted
/// first, which takes no memory.
fn is_too_intricate(text: &str) -> bool {
    // Each of these marks can open a table or a list.
    let mut tables = 0;
    for (index, token) in toml_parser::Source::new(text).lex().enumerate() {
        if let TokenKind::Dot | TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket =
            token.kind()
        {
            tables += 1;
        }
        if tables > MOST_TOML_TABLES || index >= MOST_TOML_TOKENS {
            return true;
        }
    }
    false
}

fn check_size(size: PartSize) -> Result<(), String> {
    let problem = match size {
        PartSize::Depth(depth) if depth > DEEPEST_NESTING => RosterProblem::TooDeep,
        PartSize::ListLength(length) if length > MOST_CHARACTERS => RosterProblem::LongList,
        // A key that starts with `#` is a note, and may be of any length.
        PartSize::Key(key) if key.chars().count() > LONGEST_HEADING && !key.starts_with('#') => {
            RosterProblem::LongKey
        }
        _ => return Ok(()),
    };
    Err(problem.to_string())
}

fn rows_of(file: Node) -> Result<Vec<RosterRow>, RosterError> {
    let TopLevel { characters, unknown_keys } = TopLevel::of(file).map_err(RosterError::syntax)?;

    // One character too many is enough to have the file refused.
    let mut rows = Vec::new();
    for (character, number) in characters.into_iter().zip(1..).take(MOST_CHARACTERS + 1) {
        rows.push(row_of(character, RowPlace::List(number))?);
    }

    // The preview names only skipped cells, so the first character carries the file's own keys.
    if let Some(first) = rows.first_mut() {
        let named_keys = unknown_keys.iter().take(MOST_UNKNOWN_KEYS_NAMED);
        first.cells.extend(named_keys.map(|key| skipped_cell(key)));
    }
    Ok(rows)
}

/// What a file holds, apart from its version.
#[derive(Default)]
struct TopLevel {
    characters: Vec<Node>,
    unknown_keys: Vec<String>,
}

impl TopLevel {
    fn of(file: Node) -> Result<Self, RosterProblem> {
        let entries = match file.content {
            Content::Table(entries) => entries.into_vec(),
            // A JSON file may be the list of characters and no more.
            _ => vec![TableEntry { key: "characters".to_owned(), node: file }],
        };

        let mut top = Self::default();
        for TableEntry { key, node } in entries {
            match (fold(&key).as_str(), node.content) {
                ("characters" | "character", Content::List(list)) => top.characters.extend(list),
                ("version", version) => check_version(&version)?,
                _ => top.unknown_keys.push(key),
            }
        }

        if top.characters.is_empty()
            && let Some(key) = top.unknown_keys.first()
        {
            return Err(RosterProblem::UnknownKey { key: key.clone() });
        }
        Ok(top)
    }
}

fn check_version(version: &Content) -> Result<(), RosterProblem> {
    match *version {
        Content::Integer(number) if number == i64::from(VERSION) => Ok(()),
        Content::Float(number) if number == f64::from(VERSION) => Ok(()),
        _ => Err(RosterProblem::WrongVersion { expected: VERSION }),
    }
}
