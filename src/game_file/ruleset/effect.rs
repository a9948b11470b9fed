//! The effects that a character can bear, and the changes that actions and effects make.

use std::collections::BTreeMap;

use super::written_requirement::{WrittenRequirement, count_formulas_in, quantities_in};
use crate::dice::Mods;
use crate::rules::model::ability::Whom;
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::spec::Term;
use crate::text::Typed;

#[derive(Default)]
pub struct EffectRule {
    pub name: Term,
    pub about: Option<Typed>,
    /// On its bearer's rolls.
    pub mods: Mods,
    /// On the rolls that are aimed at its bearer.
    pub mods_against: Mods,
    /// How far it moves each statistic.
    pub shifts: BTreeMap<Term, i32>,
    pub skips_the_turn: bool,
    pub each_turn: Vec<Consequence>,
}

/// One line of a `then` or an `each-turn`.
pub struct Consequence {
    /// As it was written.
    pub text: Typed,
    pub when: Option<WrittenRequirement>,
    pub whom: Whom,
    pub kind: ConsequenceKind,
}

pub enum ConsequenceKind {
    Track {
        track: Term,
        assignment: Assignment,
        amount: Formula,
    },
    Gets {
        effect: Term,
        rounds: Option<u32>,
    },
    Loses(Term),
    /// Words for the GM to rule on.
    Ruling(Typed),
}

/// `+=`, `-=` or `=`.
#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    Add,
    Subtract,
    Set,
}

impl Consequence {
    pub fn amount(&self) -> Option<&Formula> {
        match &self.kind {
            ConsequenceKind::Track { amount, .. } => Some(amount),
            _ => None,
        }
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = quantities_in(&self.when);
        if let Some(amount) = self.amount() {
            quantities.extend_from_slice(&amount.quantities);
        }
        quantities
    }

    pub fn count_formulas(&self) -> usize {
        usize::from(self.amount().is_some()) + count_formulas_in(&self.when)
    }
}
