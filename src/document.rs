//! A file that a user has written, as a tree that knows the line of each of its values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub struct Node {
    /// Counted from 1. For the value of a key, it is the key's.
    pub line: usize,
    pub content: Content,
}

pub enum Content {
    Flag(bool),
    Integer(i64),
    Text(String),
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Property>),
    /// A fraction, a date, or a number that is too large.
    Other,
}

pub struct Property {
    pub key: String,
    pub node: Node,
}

pub struct SyntaxError {
    pub line: usize,
    /// In the parser's own words.
    pub message: String,
}

impl Node {
    /// Fails with the first error of each line that has any.
    pub fn from_toml(text: &str) -> Result<Self, Vec<SyntaxError>> {
        let lines = Lines::of(text);
        let (table, errors) = DeTable::parse_recoverable(text);
        if errors.is_empty() {
            return Ok(Self { line: 1, content: lines.table(table.get_ref()) });
        }
        let mut found = Vec::new();
        for error in errors {
            let line = lines.at(error.span().map_or(0, |span| span.start));
            found.push(SyntaxError { line, message: error.message().trim().to_owned() });
        }
        found.dedup_by_key(|error| error.line);
        Err(found)
    }
}

/// Whether a line is left over from copying the file out of a chat.
pub fn is_a_code_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// Where each line of a text ends.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(end, _)| end).collect())
    }

    fn at(&self, byte: usize) -> usize {
        self.0.partition_point(|&end| end < byte) + 1
    }

    fn table(&self, table: &DeTable) -> Content {
        let mut pairs: Vec<_> = table.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut properties = Vec::new();
        for (key, value) in pairs {
            let node = Node { line: self.at(key.span().start), content: self.content(value) };
            properties.push(Property { key: key.get_ref().to_string(), node });
        }
        Content::Table(properties)
    }

    fn content(&self, value: &Spanned<DeValue>) -> Content {
        match value.get_ref() {
            DeValue::Boolean(flag) => Content::Flag(*flag),
            DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
                .map_or(Content::Other, Content::Integer),
            DeValue::String(text) => Content::Text(text.to_string()),
            DeValue::Array(items) => {
                let node = |item: &Spanned<_>| Node {
                    line: self.at(item.span().start),
                    content: self.content(item),
                };
                Content::List(items.iter().map(node).collect())
            }
            DeValue::Table(table) => self.table(table),
            DeValue::Float(_) | DeValue::Datetime(_) => Content::Other,
        }
    }
}
