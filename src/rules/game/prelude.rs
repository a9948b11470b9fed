//! One import for those who write a game: the two traits, the model, and what those are written in.

pub use std::collections::BTreeMap;
pub use std::sync::{Arc, LazyLock};

pub use strum::VariantArray;

pub use super::*;
pub use crate::dice::{Dice, DiceError, Mods, Spread};
pub use crate::rules::model::ability::*;
pub use crate::rules::model::action::*;
pub use crate::rules::model::character::*;
pub use crate::rules::model::fact::*;
pub use crate::rules::model::formula::*;
pub use crate::rules::model::map::*;
pub use crate::rules::model::requirement::*;
pub use crate::rules::model::roll::*;
pub use crate::rules::model::spec::*;
pub use crate::rules::model::state::*;
pub use crate::text::{Name, Typed, fold, pick_word, same_name};
