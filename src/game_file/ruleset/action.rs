//! An action or a defence, as a file describes it.

use super::effect::Consequence;
use super::roll::RollRule;
use super::written_requirement::{WrittenRequirement, count_formulas_in};
use crate::rules::model::action::Verb;
use crate::rules::model::formula::Formula;
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// Every game with a `move` has it, unless the file has its own action of that name.
pub const MOVE: Term = Term::fixed("Move");
/// An open game's action, for whatever the file does not name.
pub const ANYTHING: Term = Term::fixed("Act");

/// A defence has only the first five fields.
#[derive(Default)]
pub struct ActionRule {
    pub name: Term,
    pub about: Option<Typed>,
    pub roll: Option<Term>,
    /// The numbers that it can be rolled with. The first is the usual one.
    pub stats: Vec<Term>,
    pub uses_a_weapon: bool,

    pub cost: u8,
    pub aim: Aim,
    pub most_targets: Option<Formula>,
    pub range: Option<Formula>,
    /// What the roll must reach when nobody defends.
    pub against: Option<Formula>,
    pub defences: Vec<Term>,
    /// What a defence is rolled against, in place of the action's total.
    pub save: Option<Formula>,
    pub needs: Option<WrittenRequirement>,
    pub payments: Vec<Payment>,
    pub then: Vec<Sequel>,
}

/// Whom an action is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    #[default]
    Enemy,
    Ally,
    Own,
    Nobody,
}

pub struct Payment {
    pub track: Term,
    pub amount: Formula,
}

/// What follows from one outcome of an action.
pub struct Sequel {
    /// `None` for an action with no roll.
    pub outcome: Option<Term>,
    pub consequences: Vec<Consequence>,
}

impl ActionRule {
    pub fn is_called(&self, verb: &Verb) -> bool {
        matches!(verb, Verb::Own(name) if *name == self.name)
    }

    /// Those of every outcome.
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        self.then.iter().flat_map(|sequel| &sequel.consequences)
    }

    /// A success with no changes of its own has those of the next success below it.
    pub fn consequences_of(&self, outcome: &Term, roll: &RollRule) -> &[Consequence] {
        let listed = |name| self.then.iter().find(|sequel| sequel.outcome.as_ref() == Some(name));
        let from_this_one_down = roll.outcomes().iter().skip_while(|rule| rule.name != *outcome);
        let mut successes = from_this_one_down.take_while(|rule| rule.is_a_success);
        let sequel = listed(outcome).or_else(|| successes.find_map(|rule| listed(&rule.name)));
        sequel.map_or(&[], |sequel| &sequel.consequences)
    }

    /// The amounts with dice in them, in the order of the file.
    pub fn dice_amounts(&self) -> impl Iterator<Item = &Formula> {
        self.consequences().filter_map(Consequence::amount).filter(|amount| amount.has_dice())
    }

    /// A player has a weapon and a statistic to choose. The weapon is then `with`, and the
    /// statistic is `aim`.
    pub fn has_two_choices(&self) -> bool {
        self.uses_a_weapon && self.stats.len() > 1
    }

    /// Those outside its condition and its changes.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let numbers = [&self.most_targets, &self.range, &self.against, &self.save];
        numbers.into_iter().flatten().chain(self.payments.iter().map(|payment| &payment.amount))
    }

    /// Outside its changes.
    pub fn count_formulas(&self) -> usize {
        self.formulas().count() + count_formulas_in(&self.needs)
    }
}
