//! A way to roll: its dice, what it is set against, and its outcomes.

use std::sync::LazyLock;

use super::Sequels;
use super::written_requirement::{WrittenRequirement, count_formulas_in, quantities_in};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::requirement::{Comparison, Requirement, Sign};
use crate::rules::model::spec::Term;

/// The format's own names. A number of the file's that is called the same comes first.
pub const WORDS: [(&str, Quantity); 24] = [
    ("stat", Quantity::Stat),
    ("bonus", Quantity::Bonus),
    ("spend", Quantity::Spend),
    ("times", Quantity::Times),
    ("helpers", Quantity::Helpers),
    ("distance", Quantity::Distance),
    ("threats", Quantity::Threats),
    ("flankers", Quantity::Flankers),
    ("amount", Quantity::Amount),
    ("piercing", Quantity::Piercing),
    ("resistance", Quantity::Resistance),
    ("weakness", Quantity::Weakness),
    ("total", Quantity::Total),
    ("against", Quantity::Against),
    ("margin", Quantity::Margin),
    ("natural", Quantity::Natural),
    ("highest", Quantity::Highest),
    ("lowest", Quantity::Lowest),
    ("success", Quantity::Success),
    ("degree", Quantity::Degree),
    ("failures", Quantity::Failures),
    ("defence.total", Quantity::DefenceTotal),
    ("defence.success", Quantity::DefenceSuccess),
    ("defence.degree", Quantity::DefenceDegree),
];

#[derive(Default)]
pub struct RollRule {
    pub name: Term,
    /// The first that fits is thrown.
    pub dice: Vec<DiceRule>,
    pub against: Option<Formula>,
    /// Empty where the file gives none. See [`Self::outcomes`].
    pub listed_outcomes: Vec<OutcomeRule>,
    pub advantage_cap: Option<i32>,
    /// A low total is the good one.
    pub is_under: bool,
    /// Groups of dice that are thrown with it and add nothing to its total, each by its name.
    pub beside: Vec<(Term, Formula)>,
    /// What follows for its roller, in any action or defence.
    pub then: Sequels,
}

pub struct DiceRule {
    pub when: Option<WrittenRequirement>,
    pub formula: Formula,
}

pub struct OutcomeRule {
    pub name: Term,
    pub when: Option<WrittenRequirement>,
    pub is_a_success: bool,
}

static SUCCESS_OR_FAILURE: LazyLock<[OutcomeRule; 2]> = LazyLock::new(|| {
    let margin = Formula::of("margin", Quantity::Margin);
    let reaches = Comparison { left: margin, sign: Sign::AtLeast, right: Formula::default() };
    let reaches = WrittenRequirement {
        text: "margin >= 0".to_owned(),
        requirement: Requirement::Compare(Box::new(reaches)),
    };
    [
        OutcomeRule { name: Term::fixed("Success"), when: Some(reaches), is_a_success: true },
        OutcomeRule { name: Term::fixed("Failure"), when: None, is_a_success: false },
    ]
});

impl RollRule {
    /// Best first. The first that fits is the outcome.
    pub fn outcomes(&self) -> &[OutcomeRule] {
        if self.listed_outcomes.is_empty() { &*SUCCESS_OR_FAILURE } else { &self.listed_outcomes }
    }

    /// By this roll's own rule, since another's may have an outcome of the same name.
    pub fn is_a_success(&self, outcome: &Term) -> bool {
        self.outcomes().iter().any(|rule| rule.name == *outcome && rule.is_a_success)
    }

    /// How many of its outcomes are worse than this one.
    pub fn degree_of(&self, outcome: &Term) -> i64 {
        let from_the_worst = self.outcomes().iter().rev().position(|rule| rule.name == *outcome);
        from_the_worst.unwrap_or(0) as i64
    }

    /// What must be known to throw it.
    pub fn quantities_in_the_dice(&self) -> Vec<Quantity> {
        let mut quantities = Vec::new();
        for dice in &self.dice {
            quantities.extend(quantities_in(&dice.when));
            quantities.extend_from_slice(&dice.formula.quantities);
        }
        quantities.extend(self.beside.iter().flat_map(|(_, dice)| dice.quantities.clone()));
        quantities
    }

    /// What must be known to judge it.
    pub fn quantities_in_the_outcomes(&self) -> Vec<Quantity> {
        let mut quantities = Vec::new();
        for outcome in self.outcomes() {
            quantities.extend(quantities_in(&outcome.when));
        }
        if let Some(against) = &self.against {
            quantities.extend_from_slice(&against.quantities);
        }
        quantities
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        [self.quantities_in_the_dice(), self.quantities_in_the_outcomes()].concat()
    }

    /// Whether its outcomes depend on what it is set against.
    pub fn is_measured(&self) -> bool {
        let quantities = self.quantities_in_the_outcomes();
        quantities.contains(&Quantity::Margin) || quantities.contains(&Quantity::Against)
    }

    pub fn count_formulas(&self) -> usize {
        let in_the_dice: usize =
            self.dice.iter().map(|dice| 1 + count_formulas_in(&dice.when)).sum();
        let in_the_outcomes: usize =
            self.listed_outcomes.iter().map(|outcome| count_formulas_in(&outcome.when)).sum();
        in_the_dice + in_the_outcomes + usize::from(self.against.is_some())
    }
}
