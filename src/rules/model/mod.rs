//! The data, and questions about it. It knows no game.

mod ability;
mod action;
mod character;
mod fact;
mod formula;
mod map;
mod requirement;
mod roll;
mod spec;
mod state;

// For what is kept in the database. Whatever is empty is left out of it.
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

pub use ability::*;
pub use action::*;
pub use character::*;
pub use fact::*;
pub use formula::*;
pub use map::*;
pub use requirement::*;
pub use roll::*;
pub use spec::*;
pub use state::*;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
