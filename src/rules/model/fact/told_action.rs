use serde::{Deserialize, Serialize};

use crate::rules::model::{Named, Nature, Term, Value, Verb, apply, stored};
use crate::text::Authored;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Manner {
    Declares,
    Changes,
    AsksToChange,
    Passes,
    PassesTheRest,
    ProposesToAnswer(Named),
    /// It was declared, and will not be done after all.
    Withdraws,
}

/// An action or a defence, as the table hears of it.
#[apply(stored!)]
pub struct Told {
    pub verb: Verb,
    pub targets: Vec<Named>,
    pub nature: Nature,
    pub with: Option<Term>,
    /// Its aim, its plan and its trigger.
    pub course: Vec<Value>,
    /// The mods that were stated, and what may be absorbed.
    pub numbers: Value,
    /// Only where the turn is retold. The log has them as a [`Speech`].
    pub words: Option<Authored>,
    /// It is its game's ordinary attack, which its weapon is enough to name.
    pub is_plain: bool,
}
