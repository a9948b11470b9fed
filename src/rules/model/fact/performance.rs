//! What came of an action or a defence.

use serde::{Deserialize, Serialize};

use super::{Landing, Named, ToldAction, Value};
use crate::rules::model::roll::{Grade, Roll};
use crate::rules::model::{apply, stored};

/// How far an action or a defence has got, and what has come of it.
#[apply(stored!)]
#[derive(Default)]
pub struct Performance {
    pub who: Named,
    /// `None` for a target who has given no defence.
    pub action: Option<ToldAction>,
    pub progress: Progress,
    pub roll: Option<Roll>,
    pub grade: Option<Grade>,
    /// The difficulty that its player stated.
    pub stated_difficulty: Value,
    /// What the action's plan says of the outcome that it had.
    pub branch: Value,
    /// Whether it hit or missed, or else its outcome.
    pub verdict: Value,
    /// Its results that have taken effect.
    pub landed: Vec<Landing>,
    /// Its results that have yet to take effect.
    pub waiting: Vec<Landing>,
    /// How it has left those whom it touched.
    pub after: Vec<Value>,
}

/// How far an action or a defence has got, as the table is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Progress {
    /// A defence that has yet to be chosen.
    Owed,
    /// Waiting for the GM's approval.
    Proposed,
    /// Chosen, and not yet performed.
    Declared,
    /// Made, with a target yet to answer.
    Unanswered,
    #[default]
    Done,
    /// Done, after it had been held for a trigger.
    Held,
    /// Done outside its actor's turn, on the GM's word.
    OutOfTurn,
    /// The part of one of several targets, in an attack that takes no defence.
    AimedAt,
}
