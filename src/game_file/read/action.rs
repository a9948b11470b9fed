//! Reading an action, a trigger or a defence.

use super::consequence::ListKind;
use super::formula::{Known, Usage};
use super::key::{Key, Table, format_spelling};
use super::names::{NamedKey, find, find_folded, number_called};
use super::terms;
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{
    ActionRule, Aim, Area, ConsequenceKind, Order, RollRule, Ruleset, Sequels, Shape, Together,
    TriggerRule,
};
use crate::rules::model::ability::Whom;
use crate::rules::model::action::Verb;
use crate::rules::model::character::{RestLength, Until};
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;

const ROLL_KEYS: &[&str] = &["roll", "stats", "against", "first", "then", "always"];
const TARGET_KEYS: &[&str] = &["target", "targets", "range", "defences", "save"];
const ACTION_KEYS: &[&str] = &["cost", "anytime", "together", "area", "shape", "named"];

const AIMS: &[(&str, Aim)] = &[
    ("enemy", Aim::Enemy),
    ("ally", Aim::Ally),
    ("any", Aim::Any),
    ("self", Aim::Own),
    ("none", Aim::Nobody),
];
const WAYS_TOGETHER: &[(&str, Together)] =
    &[("best", Together::Best), ("strongest", Together::Strongest)];
const NAMES_UNTIL: &[(&str, Until)] =
    &[("conflict", Until::Removed), ("lasting", Until::Rest(RestLength::FULL))];
const SHAPES: &[(&str, Shape)] =
    &[("burst", Shape::Burst), ("cone", Shape::Cone), ("line", Shape::Line)];

pub fn action(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> ActionRule {
    let table = key.table(&[terms::KEYS, ROLL_KEYS, TARGET_KEYS, ACTION_KEYS].concat());
    let aim = table.get("target").and_then(|aim| aim.one_of(AIMS)).unwrap_or_default();
    let is_for_any_time = table.flag("anytime") || ruleset.turns.order == Order::None;
    let cost = table.get("cost").and_then(|cost| cost.number(0..=ruleset.turns.actions.into()));
    if let Some(together) = table.get("together")
        && !is_for_any_time
    {
        together.fault(FileProblem::TogetherNeedsAnyTime);
    }

    let action = ActionRule {
        cost: if is_for_any_time {
            0
        } else {
            cost.and_then(|cost| u8::try_from(cost).ok()).unwrap_or(1)
        },
        is_for_any_time,
        together: table.get("together").and_then(|together| together.one_of(WAYS_TOGETHER)),
        area: area(&table, ruleset),
        names_until: table.get("named").and_then(|named| named.one_of(NAMES_UNTIL)),
        ..aimed_deed(name, &table, aim, ruleset)
    };
    with_what_it_asks_for(action, ruleset)
}

pub fn trigger(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> ActionRule {
    let table = key.table(&[terms::KEYS, ROLL_KEYS, TARGET_KEYS, &["when"]].concat());
    let stated_aim = table.get("target").and_then(|aim| aim.one_of(AIMS));
    let usual_aim = if table.get("defences").is_some() { Aim::Enemy } else { Aim::Any };
    let mut trigger = aimed_deed(name, &table, stated_aim.unwrap_or(usual_aim), ruleset);
    trigger.trigger = Some(
        table.get("when").and_then(|when| occasion(when, ruleset)).unwrap_or(TriggerRule::Called),
    );

    // One that has nothing to do with whoever set it off is not told as being against them.
    let names_its_target = trigger.quantities().iter().any(Quantity::is_the_targets)
        || trigger.consequences().any(|consequence| {
            consequence.whom == Whom::Target
                || matches!(consequence.kind, ConsequenceKind::Does { .. })
        });
    if trigger.aim == Aim::Any && !names_its_target && trigger.range.is_none() {
        trigger.aim = Aim::Own;
    }
    with_what_it_asks_for(trigger, ruleset)
}

pub fn defence(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> ActionRule {
    let table = key.table(&[terms::KEYS, ROLL_KEYS, &["automatic", "usual"]].concat());
    if ["then", "first"].iter().all(|change| table.get(change).is_none()) {
        table.need("roll");
    }
    let defence = ActionRule {
        is_automatic: table.flag("automatic"),
        usual: table.get("usual").and_then(|usual| usual.requirement(Known::in_a_roll(ruleset))),
        ..deed(name, &table, Known::in_a_roll(ruleset))
    };
    with_what_it_asks_for(defence, ruleset)
}

/// The usual roll, with any statistic and at nobody.
pub fn check(ruleset: &Ruleset) -> ActionRule {
    let roll = ruleset.rolls.first().map(|roll| roll.name.clone());
    ActionRule { name: Verb::CHECK.term(), aim: Aim::Nobody, roll, ..ActionRule::default() }
}

/// What all three have.
fn deed(name: &Term, table: &Table, known: Known) -> ActionRule {
    let ruleset = known.ruleset;
    let rolls = ruleset.rolls.iter().map(|roll| &roll.name);
    let roll =
        table.get("roll").and_then(|key| key.check(find(NameKind::ARoll, key.text()?, rolls)));
    let statistic = |key: Key| key.check(number_called(key.text()?, ruleset));
    if let (Some(against), None) = (table.get("against"), table.get("roll")) {
        against.fault(FileProblem::AgainstNeedsARoll);
    }
    ActionRule {
        name: name.clone(),
        about: table.get("about").and_then(Key::prose),
        terms: terms::terms(table, known),
        stats: table.items_of("stats").into_iter().filter_map(statistic).collect(),
        against: table.get("against").and_then(|against| against.formula(known, Usage::Number)),
        first: table.consequences("first", Known { has_a_target: false, ..known }, ListKind::Plain),
        then: sequels(table, roll.as_ref(), known),
        roll,
        ..ActionRule::default()
    }
}

/// What an action and a trigger have.
fn aimed_deed(name: &Term, table: &Table, aim: Aim, ruleset: &Ruleset) -> ActionRule {
    let known = Known { has_a_target: aim != Aim::Nobody, ..Known::in_a_roll(ruleset) };
    let number = |wanted, known| table.get(wanted)?.formula(known, Usage::Number);
    let defence =
        |key: Key| key.check(find_folded(NameKind::ADefence, key.text()?, &ruleset.defence_names));
    if let Some(defences) = table.get("defences")
        && !(table.get("roll").is_some() && matches!(aim, Aim::Enemy | Aim::Any))
    {
        defences.fault(FileProblem::DefencesNeedARoll);
    }
    if let (Some(save), None) = (table.get("save"), table.get("defences")) {
        save.fault(FileProblem::SaveNeedsDefences);
    }
    ActionRule {
        aim,
        most_targets: number("targets", Known { has_a_target: false, ..known }),
        range: number("range", known),
        save: number("save", known),
        defences: table.items_of("defences").into_iter().filter_map(defence).collect(),
        ..deed(name, table, known)
    }
}

fn sequels(table: &Table, roll: Option<&Term>, known: Known) -> Sequels {
    if table.get("roll").is_some() {
        return table.sequels(roll.and_then(|roll| known.ruleset.roll_called(roll)), known);
    }
    table.require_with("always", "roll");
    match table.get("then") {
        Some(then) if then.is_a_table() => {
            then.fault(FileProblem::ThenIsOneList);
            Sequels::default()
        }
        _ => Sequels {
            always: table.consequences("then", known, ListKind::WithDice),
            ..Sequels::default()
        },
    }
}

fn area(table: &Table, ruleset: &Ruleset) -> Option<Area> {
    table.require_with("shape", "area");
    let known = Known { has_a_target: false, ..Known::in_a_roll(ruleset) };
    let size = table.get("area")?.formula(known, Usage::Number)?;
    Some(Area {
        shape: table.get("shape").and_then(|shape| shape.one_of(SHAPES)).unwrap_or_default(),
        size,
    })
}

/// One of the format's own, one of the file's rests, or else a condition.
fn occasion(key: Key, ruleset: &Ruleset) -> Option<TriggerRule> {
    const OCCASIONS: [&str; 6] = ["turn starts", "turn ends", "hurt", "hit", "hits", "foe leaves"];
    let text = key.text()?;
    if let Some(length) = terms::rest_called(text, ruleset) {
        return Some(TriggerRule::Rest(length));
    }
    Some(match format_spelling(text).as_str() {
        "turn-starts" | "turn-ends" if ruleset.turns.order == Order::None => {
            return key.check(Err(FileProblem::NoRounds));
        }
        "turn-starts" => TriggerRule::TurnStarts,
        "turn-ends" => TriggerRule::TurnEnds,
        "hurt" => TriggerRule::Hurt,
        "hit" => TriggerRule::Hit,
        "hits" => TriggerRule::Hits,
        "foe-leaves" => TriggerRule::FoeLeaves,
        spelling if text.contains(['<', '=', '>', '≤', '≥']) || spelling.contains("-has-") => {
            TriggerRule::Becomes(key.requirement(Known::on_a_sheet(ruleset))?)
        }
        _ => {
            let known = OCCASIONS.into_iter().chain(ruleset.rests.iter().map(Term::as_str));
            return key.check(Err(FileProblem::unknown(
                NameKind::AChoiceOf(quoted("when")),
                text,
                known,
            )));
        }
    })
}

/// Notes whether anything about it, or about its roll, names its maker's weapon, or `spend`.
fn with_what_it_asks_for(action: ActionRule, ruleset: &Ruleset) -> ActionRule {
    let mut quantities = ruleset.roll_of(&action).map(RollRule::quantities).unwrap_or_default();
    quantities.extend(action.quantities());
    let is_their_weapons =
        |quantity: &Quantity| matches!(quantity, Quantity::WeaponField { whom: Whom::User, .. });
    ActionRule {
        uses_a_weapon: quantities.iter().any(is_their_weapons),
        takes_spend: quantities.contains(&Quantity::Spend),
        ..action
    }
}
