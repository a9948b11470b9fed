//! Reads TOML into a tree, with the line of each value.

use toml::Spanned;
use toml::de::{DeArray, DeInteger, DeTable, DeValue};

use super::{Content, Node, PartSize, SizeCheck, SyntaxError, TableEntry};

impl Node {
    /// Fails with the first error of each line that has any.
    pub fn from_toml(text: &str) -> Result<Self, Vec<SyntaxError>> {
        let walker = TomlWalker::new(text, |_| Ok(()));
        let (table, errors) = DeTable::parse_recoverable(text);
        if errors.is_empty() {
            return walker.whole_file(table).map_err(|error| vec![error]);
        }

        let mut errors: Vec<_> = errors.iter().map(|error| walker.syntax_error(error)).collect();
        errors.dedup_by_key(|error| error.line);
        Err(errors)
    }

    /// Stops at the first error, or at the first part that `check_size` refuses.
    pub fn from_toml_within(text: &str, check_size: SizeCheck) -> Result<Self, SyntaxError> {
        let walker = TomlWalker::new(text, check_size);
        let table = DeTable::parse(text).map_err(|error| walker.syntax_error(&error))?;
        walker.whole_file(table)
    }
}

/// Turns the parser's tree, whose places are offsets in bytes, into ours.
struct TomlWalker {
    /// The offset at which each line ends.
    line_ends: Vec<usize>,
    check_size: SizeCheck,
}

impl TomlWalker {
    fn new(text: &str, check_size: SizeCheck) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { line_ends, check_size }
    }

    fn whole_file(&self, table: Spanned<DeTable>) -> Result<Node, SyntaxError> {
        Ok(Node { line: 1, content: self.table(table.into_inner(), 1, 1)? })
    }

    fn content(&self, value: Spanned<DeValue>, depth: usize) -> Result<Content, SyntaxError> {
        let line = self.line_at(value.span().start);
        Ok(match value.into_inner() {
            DeValue::Boolean(flag) => Content::Flag(flag),
            DeValue::Integer(digits) => integer(&digits),
            DeValue::Float(digits) => {
                digits.as_str().parse().map_or(Content::Other, Content::Float)
            }
            DeValue::String(text) => Content::Text(text.into_owned()),
            DeValue::Datetime(_) => Content::Other,
            DeValue::Array(items) => self.list(items, line, depth)?,
            DeValue::Table(table) => self.table(table, line, depth)?,
        })
    }

    fn list(&self, items: DeArray, line: usize, depth: usize) -> Result<Content, SyntaxError> {
        self.check(PartSize::Depth(depth), line)?;

        let mut nodes = Vec::new();
        for item in items {
            let item_line = self.line_at(item.span().start);
            nodes.push(Node { line: item_line, content: self.content(item, depth + 1)? });
            self.check(PartSize::ListLength(nodes.len()), line)?;
        }
        Ok(Content::List(nodes.into()))
    }

    fn table(&self, table: DeTable, line: usize, depth: usize) -> Result<Content, SyntaxError> {
        self.check(PartSize::Depth(depth), line)?;

        let mut in_file_order: Vec<_> = table.into_iter().collect();
        in_file_order.sort_by_key(|(key, _)| key.span().start);

        let mut entries = Vec::new();
        for (key, value) in in_file_order {
            self.check(PartSize::Key(key.get_ref()), line)?;
            let key_line = self.line_at(key.span().start);
            let node = Node { line: key_line, content: self.content(value, depth + 1)? };
            entries.push(TableEntry { key: key.into_inner().into_owned(), node });
        }
        Ok(Content::Table(entries.into()))
    }

    fn check(&self, size: PartSize, line: usize) -> Result<(), SyntaxError> {
        (self.check_size)(size).map_err(|message| SyntaxError { line, message })
    }

    fn syntax_error(&self, error: &toml::de::Error) -> SyntaxError {
        let offset = error.span().map_or(0, |span| span.start);
        SyntaxError { line: self.line_at(offset), message: error.message().trim().to_owned() }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }
}

fn integer(digits: &DeInteger) -> Content {
    let Ok(number) = i128::from_str_radix(digits.as_str(), digits.radix()) else {
        return Content::Other;
    };
    i64::try_from(number).map_or(Content::Float(number as f64), Content::Integer)
}
