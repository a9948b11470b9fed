//! The data of play, and questions about it. It knows no game, and runs no command.
//!
//! | Folder | What it holds |
//! |---|---|
//! | `spec` | What is constant about a game: its statistics, outcomes, words and settings |
//! | `character` | A sheet, a character in a conflict, how they are doing, and their standing orders |
//! | `action` | What a character may do, what their player typed, and what that comes to |
//! | `roll` | A roll: its request, its modifiers, its dice, its grade and its chances |
//! | `map` | Squares, terrain, sight and paths |
//! | `state` | One table's game: its conflict, turn, scene and calls, and who owes what |
//! | `fact` | What has happened, ready to be worded, and who may know it |
//! | `ability` | An ability's text, read as requirements, costs and clauses |
//! | `requirement`, `formula` | Something that holds or does not, and a sum with names in it |
//!
//! Most of these types are stored as JSON. The names of their fields and variants are therefore
//! part of the database's format.

pub mod ability;
pub mod action;
pub mod character;
pub mod fact;
pub mod formula;
pub mod map;
pub mod requirement;
pub mod roll;
pub mod spec;
pub mod state;

// `#[apply(stored!)]` derives what a struct needs to be kept in the database. A field that is empty
// or false is left out of the JSON, and is read back as empty or false.
macro_rules_attribute::attribute_alias! {
    #[apply(stored!)] =
        #[serde_with::apply(
            Option => #[serde(skip_serializing_if = "Option::is_none")],
            Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
            BTreeMap => #[serde(default, skip_serializing_if = "BTreeMap::is_empty")],
            Value => #[serde(default, skip_serializing_if = "Value::is_nothing")],
            bool => #[serde(default, skip_serializing_if = "std::ops::Not::not")],
        )]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)];
}

pub use macro_rules_attribute::apply;

/// For serde's `skip_serializing_if`, on a field that `stored!` does not know how to leave out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
