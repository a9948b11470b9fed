//! Reads JSON into a tree.
//!
//! The tree is built as the parser goes, so a file that is too large is refused before the rest of
//! it has been read. `serde_json::Value` would read it all, and keep only the last of two equal
//! keys.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use super::{Content, Node, PartSize, SizeCheck, TableEntry};

impl Node {
    /// Stops at the first error, or at the first part that `check_size` refuses.
    pub fn from_json_within(text: &str, check_size: SizeCheck) -> serde_json::Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let node = JsonWalker { depth: 1, check_size }.deserialize(&mut parser)?;
        parser.end()?;
        Ok(node)
    }
}

/// Reads one value, which lies at this depth.
#[derive(Clone, Copy)]
struct JsonWalker {
    depth: usize,
    check_size: SizeCheck,
}

impl JsonWalker {
    fn one_deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn check<E: Error>(self, size: PartSize) -> Result<(), E> {
        (self.check_size)(size).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for JsonWalker {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        Ok(Node { line: 1, content: parser.deserialize_any(self)? })
    }
}

impl<'de> Visitor<'de> for JsonWalker {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a table")
    }

    fn visit_unit<E>(self) -> Result<Content, E> {
        Ok(Content::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Content, E> {
        Ok(Content::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Content, E> {
        Ok(Content::Integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Content, E> {
        Ok(i64::try_from(number).map_or(Content::Float(number as f64), Content::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Content, E> {
        Ok(Content::Float(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Content, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Content, A::Error> {
        self.check(PartSize::Depth(self.depth))?;

        let mut nodes = Vec::new();
        while let Some(node) = list.next_element_seed(self.one_deeper())? {
            nodes.push(node);
            self.check(PartSize::ListLength(nodes.len()))?;
        }
        Ok(Content::List(nodes.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Content, A::Error> {
        self.check(PartSize::Depth(self.depth))?;

        let mut entries = Vec::new();
        while let Some(key) = table.next_key::<String>()? {
            self.check(PartSize::Key(&key))?;
            entries.push(TableEntry { key, node: table.next_value_seed(self.one_deeper())? });
        }
        Ok(Content::Table(entries.into()))
    }
}
