//! A file's formulas, conditions and changes, in words that a player can read.

mod consequence;
mod formula;
mod quantity;
mod requirement;
mod said;

pub use self::said::RuleWords;
use super::ruleset::Ruleset;
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::Value;
use crate::rules::model::spec::Term;

/// Words the rules of one part of a file. Whoever follows them is "they".
#[derive(Clone, Copy)]
pub struct Explainer<'a> {
    pub ruleset: &'a Ruleset,
    pub standpoint: Standpoint,
    /// The statistic, where there is only one that it can be.
    pub only_statistic: Option<&'a Term>,
}

/// Where a rule stands, which decides who its `target` is, and what its `amount`.
#[derive(Clone, Copy, PartialEq)]
pub enum Standpoint {
    Acting,
    Attacked,
    Hurt,
}

impl<'a> Explainer<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        Self { ruleset, standpoint: Standpoint::Acting, only_statistic: None }
    }

    pub fn seen_from(self, standpoint: Standpoint) -> Self {
        Self { standpoint, ..self }
    }

    /// Out of Action, Dead and Hidden are no file's. One is those, and does not have them.
    fn is_every_games(self, effect: &Term) -> bool {
        self.ruleset.catalogue.get(effect).is_none()
    }

    /// Nothing for the one whose rule it is.
    fn other(self, whom: Whom) -> Value {
        match (whom, self.standpoint) {
            (Whom::Target, Standpoint::Acting) => RuleWords::TheTarget.into(),
            (Whom::Target, _) => RuleWords::TheAttacker.into(),
            _ => Value::default(),
        }
    }
}
