//! Reading `[actions]` and `[defences]`.

use super::consequence::track_called;
use super::formula::{Known, Point, Usage};
use super::key::{Key, Table};
use super::names::{NamedKey, find};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{ActionRule, Aim, Consequence, Payment, RollRule, Ruleset, Sequel};
use crate::rules::model::ability::Whom;
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;

const ACTION_KEYS: &[&str] = &[
    "about", "roll", "stats", "cost", "target", "targets", "range", "against", "defences", "save",
    "if", "pay", "then",
];

const AIMS: &[(&str, Aim)] =
    &[("enemy", Aim::Enemy), ("ally", Aim::Ally), ("self", Aim::Own), ("none", Aim::Nobody)];

pub fn defence(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> ActionRule {
    let table = key.table(&["about", "roll", "stats"]);
    table.need("roll");
    let defence = rolled_part(name, &table, ruleset);
    ActionRule { uses_a_weapon: uses_a_weapon(&defence, ruleset), ..defence }
}

pub fn action(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> ActionRule {
    let table = key.table(ACTION_KEYS);
    let rolled = rolled_part(name, &table, ruleset);
    let aim = table.get("target").and_then(|aim| aim.one_of(AIMS)).unwrap_or_default();
    let known = Known { has_a_target: aim != Aim::Nobody, ..Known::in_a_roll(ruleset) };
    let number = |wanted, known| table.get(wanted)?.formula(known, Usage::Number);
    let cost = table.get("cost").and_then(|cost| cost.number(0..=ruleset.turns.actions.into()));
    check_that_the_keys_fit(&table, aim);

    let action = ActionRule {
        cost: cost.and_then(|cost| u8::try_from(cost).ok()).unwrap_or(1),
        aim,
        most_targets: number("targets", Known { has_a_target: false, ..known }),
        range: number("range", known),
        against: number("against", known),
        save: number("save", known),
        needs: table.get("if").and_then(|needs| needs.requirement(known.at(Point::Sheet))),
        defences: table
            .items_of("defences")
            .into_iter()
            .filter_map(|item| defence_called(item, ruleset))
            .collect(),
        payments: table
            .keys_of("pay")
            .into_iter()
            .filter_map(|key| payment(key, ruleset))
            .collect(),
        then: sequels(&table, ruleset.roll_of(&rolled), known),
        ..rolled
    };
    ActionRule { uses_a_weapon: uses_a_weapon(&action, ruleset), ..action }
}

/// What an action and a defence have in common.
fn rolled_part(name: &Term, table: &Table, ruleset: &Ruleset) -> ActionRule {
    ActionRule {
        name: name.clone(),
        about: table.get("about").and_then(Key::prose),
        roll: table.get("roll").and_then(|key| roll_called(key, ruleset)),
        stats: table
            .items_of("stats")
            .into_iter()
            .filter_map(|item| number_called(item, ruleset))
            .collect(),
        ..ActionRule::default()
    }
}

fn roll_called(key: Key, ruleset: &Ruleset) -> Option<Term> {
    let rolls = ruleset.rolls.iter().map(|roll| &roll.name);
    key.check(find(NameKind::ARoll, key.text()?, rolls))
}

fn defence_called(key: Key, ruleset: &Ruleset) -> Option<Term> {
    let defences = ruleset.defences.iter().map(|defence| &defence.name);
    key.check(find(NameKind::ADefence, key.text()?, defences))
}

fn number_called(key: Key, ruleset: &Ruleset) -> Option<Term> {
    let written = key.text()?;
    let Some(number) = ruleset.find_number(written) else {
        let known = ruleset.numbers().map(|number| number.name().as_str());
        key.fault(FileProblem::unknown(NameKind::AStatistic, written, known));
        return None;
    };
    Some(number.name().clone())
}

fn payment(key: Key, ruleset: &Ruleset) -> Option<Payment> {
    let track = key.check(track_called(key.written, ruleset));
    let amount = key.formula(Known::on_a_sheet(ruleset), Usage::Number);
    Some(Payment { track: track?, amount: amount? })
}

/// Some keys mean nothing without others.
fn check_that_the_keys_fit(table: &Table, aim: Aim) {
    let is_rolled = table.get("roll").is_some();
    if let Some(against) = table.get("against")
        && !is_rolled
    {
        against.fault(FileProblem::AgainstNeedsARoll);
    }
    if let Some(defences) = table.get("defences")
        && !(is_rolled && aim == Aim::Enemy)
    {
        defences.fault(FileProblem::DefencesNeedARoll);
    }
    if let Some(save) = table.get("save")
        && table.get("defences").is_none()
    {
        save.fault(FileProblem::SaveNeedsDefences);
    }
}

/// `roll` is `None` too where the action names one that is not there.
fn sequels(table: &Table, roll: Option<&RollRule>, known: Known) -> Vec<Sequel> {
    let Some(then) = table.get("then") else { return Vec::new() };
    let is_rolled = table.get("roll").is_some();
    if is_rolled != then.is_a_table() {
        then.fault(if is_rolled { FileProblem::ThenByOutcome } else { FileProblem::ThenIsOneList });
        return Vec::new();
    }
    if !is_rolled {
        return vec![Sequel { outcome: None, consequences: then.consequences(known) }];
    }

    let mut sequels: Vec<Sequel> = Vec::new();
    for key in then.keys() {
        let outcome = roll.and_then(|roll| outcome_called(key, roll));
        if outcome.is_some() && sequels.iter().any(|earlier| earlier.outcome == outcome) {
            key.fault(FileProblem::GivenTwice(quoted(key.written)));
        }
        sequels.push(Sequel { outcome, consequences: key.consequences(known.at(Point::Rolled)) });
    }
    sequels
}

fn outcome_called(key: Key, roll: &RollRule) -> Option<Term> {
    let outcomes = roll.outcomes().iter().map(|outcome| &outcome.name);
    key.check(find(NameKind::AnOutcome, key.written, outcomes))
}

/// Whether anything about it, or about its roll, names the weapon of whoever does it.
fn uses_a_weapon(action: &ActionRule, ruleset: &Ruleset) -> bool {
    let mut quantities = ruleset.roll_of(action).map(RollRule::quantities).unwrap_or_default();
    quantities.extend(action.formulas().flat_map(|formula| formula.quantities.clone()));
    quantities.extend(action.consequences().flat_map(Consequence::quantities));
    quantities
        .iter()
        .any(|quantity| matches!(quantity, Quantity::WeaponField { whom: Whom::User, .. }))
}
