//! The lines about a roll: its dice, and each outcome with what follows from it.

use super::ManualPart;
use crate::game_file::ruleset::{OutcomeRule, RollRule, Ruleset, Sequel, Sequels};
use crate::game_file::words::Explainer;
use crate::rules::model::fact::Value;
use crate::rules::model::formula::Quantity;

/// A file can have thousands for one roll, and every action that makes it would repeat them.
const MOST_CHANGES_SHOWN: usize = 60;

/// As no action in particular makes it.
pub fn by_itself(roll: &RollRule, ruleset: &Ruleset) -> Vec<Value> {
    let explainer = Explainer::new(ruleset);
    let mut lines =
        what_is_thrown(roll, explainer.formula_if_any(roll.against.as_ref()), explainer);
    lines.extend(what_follows(roll, &Sequels::default(), explainer));
    lines
}

pub fn what_is_thrown(roll: &RollRule, against: Value, explainer: Explainer) -> Vec<Value> {
    let thrown =
        ManualPart::Rolls { dice: dice(roll, explainer), against, is_under: roll.is_under };
    let mut lines = vec![thrown.into()];
    for (name, dice) in &roll.beside {
        lines.push(ManualPart::Beside { dice: explainer.formula(dice), name: name.clone() }.into());
    }
    lines.push(what_the_margin_is(roll));
    lines
}

/// Nothing for a roll whose outcomes do not speak of one.
pub fn what_the_margin_is(roll: &RollRule) -> Value {
    let has_a_margin = roll.quantities_in_the_outcomes().contains(&Quantity::Margin);
    has_a_margin.then_some(ManualPart::Margin { is_under: roll.is_under }).into()
}

pub fn dice(roll: &RollRule, explainer: Explainer) -> Value {
    let mut cases = Vec::new();
    for rule in &roll.dice {
        let condition = explainer.requirement_if_any(&rule.when);
        cases.push(ManualPart::DiceIf { dice: explainer.formula(&rule.formula), condition }.into());
    }
    ManualPart::OrElse(cases).into()
}

/// Each outcome has the changes of whatever makes the roll, and then the roll's own.
pub fn what_follows(roll: &RollRule, sequels: &Sequels, explainer: Explainer) -> Vec<Value> {
    let count = sequels.all().count() + roll.then.all().count();
    if count > MOST_CHANGES_SHOWN {
        return vec![ManualPart::TooManyChanges(count).into()];
    }

    let mut lines = Vec::new();
    let mut always = Vec::new();
    for rule in roll.outcomes() {
        let mut changes = changes_of(rule, roll, sequels, explainer);
        changes.extend(changes_of(rule, roll, &roll.then, explainer));
        changes.dedup();
        lines.push(ManualPart::Bullet(outcome(rule, changes, explainer)).into());
    }
    for sequels in [sequels, &roll.then] {
        always.extend(explainer.consequences(&sequels.always));
    }
    lines.push(ManualPart::Always(always).into());
    lines
}

/// Several changes have a line each.
pub fn outcome(rule: &OutcomeRule, mut changes: Vec<Value>, explainer: Explainer) -> Value {
    let condition = explainer.requirement_if_any(&rule.when);
    let only_change = if changes.len() == 1 { changes.remove(0) } else { Value::default() };
    ManualPart::Outcome { name: rule.name.clone(), condition, only_change, changes }.into()
}

fn changes_of(
    rule: &OutcomeRule,
    roll: &RollRule,
    sequels: &Sequels,
    explainer: Explainer,
) -> Vec<Value> {
    match sequels.listed_for(&rule.name, roll) {
        Some(Sequel { outcome, consequences }) if *outcome == rule.name => {
            explainer.consequences(consequences)
        }
        Some(borrowed) => vec![ManualPart::AsFor(borrowed.outcome.clone()).into()],
        None => Vec::new(),
    }
}
