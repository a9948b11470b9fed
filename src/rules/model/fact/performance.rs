use serde::{Deserialize, Serialize};

use crate::rules::model::{Grade, Landing, Named, Roll, Told, Value, apply, stored};

/// How far an action or a defence has got, and what came of it.
#[apply(stored!)]
#[derive(Default)]
pub struct Performance {
    pub who: Named,
    /// `None` for a target who has no answer.
    pub action: Option<Told>,
    pub progress: Progress,
    pub roll: Option<Roll>,
    pub grade: Option<Grade>,
    /// What its outcome means.
    pub branch: Value,
    /// Whether it hit or missed, or else its outcome.
    pub verdict: Value,
    pub landed: Vec<Landing>,
    pub waiting: Vec<Landing>,
    /// How it has left those whom it touched.
    pub after: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Progress {
    Owed,
    Proposed,
    Declared,
    /// Made, with a target yet to answer.
    Unanswered,
    #[default]
    Done,
    Held,
    OutOfTurn,
    /// One of several targets of an attack that takes no answer.
    AimedAt,
}
