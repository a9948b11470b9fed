//! One import for those who write a game: the two traits, the model, and what those are written in.

pub use std::borrow::Cow;
pub use std::collections::BTreeMap;
pub use std::sync::{Arc, LazyLock};

pub use strum::VariantArray;

pub use super::*;
pub use crate::dice::{Dice, DiceError, Mods, Spread};
pub use crate::ids::{Identity, RollNumber, Ticket, UserId};
pub use crate::rules::model::*;
pub use crate::text::{Authored, Name, Typed, fold, pick, pick_word, same};
