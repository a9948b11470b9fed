//! A TOML or JSON file as a tree, no larger than a roster can be.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{LONGEST_HEADING, MOST_CHARACTERS};

/// The list, a character, their abilities and one of those, in the file's own table.
const DEEPEST: u8 = 5;

pub enum Node {
    Nothing,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    /// A map would keep only the last of two keys that are alike.
    Map(Vec<(String, Node)>),
}

/// Reads a node at this depth, and gives up as soon as it is more than a roster can hold.
#[derive(Clone, Copy)]
struct Depth(u8);

impl Depth {
    fn deeper<E: Error>(self) -> Result<Self, E> {
        match self.0 {
            DEEPEST => Err(E::custom(format_args!("a roster is nested at most {DEEPEST} deep"))),
            depth => Ok(Self(depth + 1)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Depth {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Node, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Depth {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a table")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Nothing)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (deeper, mut nodes) = (self.deeper()?, Vec::new());
        while let Some(node) = list.next_element_seed(deeper)? {
            if nodes.len() == MOST_CHARACTERS {
                return Err(Error::custom(format_args!(
                    "a roster lists at most {MOST_CHARACTERS} characters"
                )));
            }
            nodes.push(node);
        }
        nodes.shrink_to_fit();
        Ok(Node::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (deeper, mut entries) = (self.deeper()?, Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            if key.chars().count() > LONGEST_HEADING && !key.starts_with('#') {
                return Err(Error::custom(format_args!(
                    "a key has at most {LONGEST_HEADING} characters"
                )));
            }
            entries.push((key, map.next_value_seed(deeper)?));
        }
        entries.shrink_to_fit();
        Ok(Node::Map(entries))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Depth(0).deserialize(from)
    }
}
