//! A TOML or JSON file that a user has written, as a tree of values.
//!
//! Game files and rosters are both read from this tree. The tree sets no limits of its own. A
//! caller that has some passes a [`SizeCheck`], which stops the reading at the first excess.

mod from_json;
mod from_toml;

pub struct Node {
    /// Counted from 1. The value of a key has the key's line. The JSON parser does not tell its
    /// lines, so there it is always 1.
    pub line: usize,
    pub content: Content,
}

pub enum Content {
    /// Only JSON has this.
    Null,
    Flag(bool),
    Integer(i64),
    /// A number with a point or an exponent, or one that is too large for an `Integer`.
    Float(f64),
    Text(String),
    List(Box<[Node]>),
    /// In the order of the file. In JSON, a key may come twice.
    Table(Box<[TableEntry]>),
    /// A date or a time, or a number that cannot be held at all.
    Other,
}

/// One key of a table, with its value.
pub struct TableEntry {
    pub key: String,
    pub node: Node,
}

/// Why a text could not be read as TOML.
pub struct SyntaxError {
    pub line: usize,
    /// In the words of the parser, or of a [`SizeCheck`].
    pub message: String,
}

/// Is asked about each part of a tree as it is read, and says why if that part is too large.
pub type SizeCheck = fn(PartSize<'_>) -> Result<(), String>;

pub enum PartSize<'a> {
    /// How deep a list or a table lies. The outermost has depth 1.
    Depth(usize),
    /// How many items of a list have been read so far.
    ListLength(usize),
    Key(&'a str),
}

impl Node {
    /// Puts the keys of every table in alphabetical order.
    pub fn sort_keys(&mut self) {
        match &mut self.content {
            Content::List(items) => items.iter_mut().for_each(Self::sort_keys),
            Content::Table(entries) => {
                entries.sort_by(|left, right| left.key.cmp(&right.key));
                for entry in entries {
                    entry.node.sort_keys();
                }
            }
            _ => {}
        }
    }
}

/// Whether a line is left over from copying the file out of a chat.
pub fn is_a_code_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}
