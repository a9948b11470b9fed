//! Which of a file's numbers are simply added to a roll, and so are written with a sign. A count of
//! dice is not, nor is a number to roll under.

use std::collections::BTreeSet;

use super::scope::Scope;
use crate::dice::Ones;
use crate::game_file::ruleset::{RollRule, Ruleset};
use crate::rules::game::prelude::*;

pub fn added_numbers(ruleset: &Ruleset) -> BTreeSet<Term> {
    let mut added = BTreeSet::new();
    for (place, roll) in ruleset.rolls.iter().enumerate() {
        for quantity in roll.quantities_in_the_dice() {
            match &quantity {
                Quantity::Number { name, .. } if adds(ruleset, roll, &quantity) => {
                    added.insert(name.clone());
                }
                // `/roll` makes the first roll with any number.
                Quantity::Stat if place == 0 && adds(ruleset, roll, &quantity) => {
                    return ruleset.numbers().map(|number| number.name().clone()).collect();
                }
                Quantity::Stat if adds(ruleset, roll, &quantity) => {
                    added.extend(statistics_for(ruleset, roll).cloned());
                }
                _ => {}
            }
        }
    }
    added
}

fn statistics_for<'a>(ruleset: &'a Ruleset, roll: &'a RollRule) -> impl Iterator<Item = &'a Term> {
    let rules =
        ruleset.features().flat_map(|feature| feature.actions.iter().chain(&feature.defences));
    rules.filter(|rule| rule.roll.as_ref() == Some(&roll.name)).flat_map(|rule| &rule.stats)
}

/// Whether one more of it gives one more in all, from as many dice.
fn adds(ruleset: &Ruleset, roll: &RollRule, quantity: &Quantity) -> bool {
    let total_and_dice = |formula: &Formula, value: i64| {
        let mut values = RollValues::default();
        values.set(quantity.clone(), RollValue::Number(value));
        let scope = Scope { settled: Some(&values), ..Scope::blank(ruleset) };
        let notation = scope.notation(formula).ok()?;
        let rolled = notation.roll(&mut Ones).ok()?.swap_remove(0);
        Some((rolled.total, rolled.faces().len()))
    };
    roll.dice.iter().any(|dice| {
        let Some((total, count)) = total_and_dice(&dice.formula, 2) else { return false };
        total_and_dice(&dice.formula, 3) == Some((total.saturating_add(1), count))
    })
}
