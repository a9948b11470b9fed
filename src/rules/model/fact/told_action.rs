//! An action, as a fact has it.

use serde::{Deserialize, Serialize};

use super::{Named, Value};
use crate::rules::model::action::{ActionNature, Verb};
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};
use crate::text::Authored;

/// An action or a defence as the table hears of it: with names in place of ids.
#[apply(stored!)]
pub struct ToldAction {
    pub verb: Verb,
    pub targets: Vec<Named>,
    pub nature: ActionNature,
    /// The statistic, weapon or ability that it uses.
    pub with: Option<Term>,
    /// What is said after its verb: its aim, its plan and its trigger.
    pub course: Vec<Value>,
    /// The numbers that its player stated, such as mods and how much damage they will absorb.
    pub numbers: Value,
    /// Its prose, but only where a turn is retold. The log has the prose as a `Speech` of its own.
    pub words: Option<Authored>,
    /// It is its game's ordinary attack, which its weapon is enough to name.
    pub is_plain: bool,
    /// What it is rolled with, where its line would not otherwise say.
    pub statistic: Option<Term>,
    /// Nobody did it: it happened to its character.
    pub is_a_trigger: bool,
}

/// What a declaration does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DeclarationKind {
    Declares,
    /// The action takes the place of those that were declared before.
    Changes,
    /// It would do so, but they are locked, so the GM must permit it.
    AsksToChange,
    Passes,
    /// The character has declared something, and passes for the rest of the turn.
    PassesTheRest,
    /// It is a defence against this attacker, and waits for the GM's approval.
    ProposesToAnswer(Named),
    /// It was declared, and will not be done after all.
    Withdraws,
}
