//! The names that nearly every file of `table` uses.

pub use std::sync::Arc;

pub(super) use super::Stored;
pub use super::error::{Result, TableError};
pub use super::open::record::Record;
pub use super::open::{OpenTable, PUBLIC, Reply};
pub use super::*;
pub use crate::ids::*;
pub(crate) use crate::report;
pub use crate::report::messages::news::News;
pub use crate::report::messages::post::PostText;
pub use crate::report::messages::{Markdown, denial::Denial, limit::Limit};
pub use crate::report::{Panel, markdown};
pub use crate::rules::game::{Games, House, Situation};
pub use crate::rules::model::*;
pub use crate::rules::play::{Command, Move};
pub use crate::store::{Listed, Owing, StoreError, Tx};
pub use crate::text::{Authored, Name, Typed, fold, pick, pick_word, same};
