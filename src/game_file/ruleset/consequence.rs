//! The changes that a file's actions, triggers, choices and damage make.

use super::{RollRule, WrittenRequirement, count_formulas_in, quantities_in};
use crate::rules::model::ability::Whom;
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// One line of a list of changes.
pub struct Consequence {
    pub when: Option<WrittenRequirement>,
    pub whom: Whom,
    pub kind: ConsequenceKind,
}

pub enum ConsequenceKind {
    /// `HP -= 2`
    Assigns {
        purse: Purse,
        assignment: Assignment,
        amount: Formula,
    },
    /// `amount = 1d6`
    Keeps {
        assignment: Assignment,
        amount: Formula,
    },
    Gets(Gift),
    Loses(Term),
    /// Damage, which goes through the file's `[damage]`.
    Takes {
        amount: Formula,
        kind: Option<Term>,
        piercing: Option<Formula>,
    },
    /// Takes damage that is left, or `most` of it, for as long as there is room.
    Absorbs {
        purse: Purse,
        most: Option<Formula>,
    },
    /// Sets off an action, at the other of the two. It is handed `amount`, or else the list's own.
    Does {
        action: Term,
        with: Option<Term>,
        amount: Option<Formula>,
    },
    /// Words for the GM to rule on.
    Ruling(Typed),
    /// Words that need no answer.
    Reminder(Typed),
}

/// Anything of a character's that holds a number which can change.
#[derive(Clone, PartialEq)]
pub enum Purse {
    Track(Term),
    Row(Term),
    /// An effect that has a value.
    Effect(Term),
    /// A field of the weapon that they are using, such as its ammunition.
    WeaponField(Term),
}

/// An effect, as a change gives it.
pub struct Gift {
    pub effect: Term,
    pub value: Option<Formula>,
    pub rounds: Option<u32>,
    /// It lasts only while its giver bears this one.
    pub tied_to: Option<Term>,
}

/// `+=`, `-=` or `=`.
#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    Add,
    Subtract,
    Set,
}

impl Purse {
    pub fn name(&self) -> &Term {
        match self {
            Self::Track(name) | Self::Row(name) | Self::Effect(name) | Self::WeaponField(name) => {
                name
            }
        }
    }
}

impl Assignment {
    /// An amount to add or to take off is never less than 0.
    pub fn apply(self, value: i64, amount: i64) -> i64 {
        match self {
            Self::Add => value.saturating_add(amount.max(0)),
            Self::Subtract => value.saturating_sub(amount.max(0)),
            Self::Set => amount,
        }
    }
}

impl Consequence {
    /// The one formula of it that may have dice.
    pub fn amount(&self) -> Option<&Formula> {
        match &self.kind {
            ConsequenceKind::Assigns { amount, .. }
            | ConsequenceKind::Keeps { amount, .. }
            | ConsequenceKind::Takes { amount, .. } => Some(amount),
            ConsequenceKind::Gets(gift) => gift.value.as_ref(),
            ConsequenceKind::Absorbs { most: amount, .. }
            | ConsequenceKind::Does { amount, .. } => amount.as_ref(),
            _ => None,
        }
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = quantities_in(&self.when);
        if let Some(amount) = self.amount() {
            quantities.extend_from_slice(&amount.quantities);
        }
        match &self.kind {
            ConsequenceKind::Takes { piercing: Some(piercing), .. } => {
                quantities.extend_from_slice(&piercing.quantities);
            }
            ConsequenceKind::Assigns { purse: Purse::WeaponField(name), .. } => {
                quantities.push(Quantity::WeaponField { whom: self.whom, name: name.clone() });
            }
            _ => {}
        }
        quantities
    }

    pub fn count_formulas(&self) -> usize {
        usize::from(self.amount().is_some()) + count_formulas_in(&self.when)
    }
}

/// What follows from each outcome of a roll, or from an action that has none.
#[derive(Default)]
pub struct Sequels {
    pub by_outcome: Vec<Sequel>,
    /// After those, whatever the outcome.
    pub always: Vec<Consequence>,
}

pub struct Sequel {
    pub outcome: Term,
    pub consequences: Vec<Consequence>,
}

impl Sequels {
    /// Those of every outcome.
    pub fn all(&self) -> impl Iterator<Item = &Consequence> {
        self.by_outcome.iter().flat_map(|sequel| &sequel.consequences).chain(&self.always)
    }

    /// Those of one outcome, and then those of any.
    pub fn of_outcome<'a>(
        &'a self,
        outcome: &Term,
        roll: &RollRule,
    ) -> impl Iterator<Item = &'a Consequence> + use<'a> {
        let sequel = self.listed_for(outcome, roll);
        sequel.into_iter().flat_map(|sequel| &sequel.consequences).chain(&self.always)
    }

    /// A success with no changes of its own has those of the next success below it.
    pub fn listed_for(&self, outcome: &Term, roll: &RollRule) -> Option<&Sequel> {
        let listed = |name: &Term| self.by_outcome.iter().find(|sequel| sequel.outcome == *name);
        let from_this_one_down = roll.outcomes().iter().skip_while(|rule| rule.name != *outcome);
        let mut successes = from_this_one_down.take_while(|rule| rule.is_a_success);
        listed(outcome).or_else(|| successes.find_map(|rule| listed(&rule.name)))
    }
}
