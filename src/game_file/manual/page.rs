//! A file game's own page. It is short, however large the game: it lists names, and no rules.

use super::lookup::groups;
use super::{ManualPart, cost, deeds, numbers, prose, rolls};
use crate::game_file::ruleset::{ANYTHING, FieldKind, NumberRule, Order, Ruleset};
use crate::game_file::words::Explainer;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::spec::Term;

/// A longer list is given by its length, and some examples.
const MOST_NAMES_IN_A_LIST: usize = 30;
const EXAMPLES: usize = 3;

pub fn page(ruleset: &Ruleset) -> ManualPart {
    ManualPart::Page {
        quick_start: quick_start(ruleset).into(),
        statistics: statistics(ruleset),
        rolls: rolls(ruleset),
        actions: actions(ruleset),
        defences: ruleset.common.defences.iter().map(|rule| rule.name.clone()).collect(),
        entries: entries(ruleset),
        effects: few_enough(ruleset.catalogue.effects().map(|effect| &effect.name).collect()),
    }
}

fn quick_start(ruleset: &Ruleset) -> ManualPart {
    let example = ruleset.stats.first().map(|stat| Phrase::Pair {
        name: stat.name.clone(),
        value: stat.default.unwrap_or(0).into(),
    });
    let first_action = match ruleset.common.actions.iter().find(|rule| rule.trigger.is_none()) {
        Some(action) => Some(action.name.clone()),
        None => ruleset.is_open.then_some(ANYTHING),
    };
    let order = match ruleset.turns.order {
        Order::Teams => ManualPart::ByTeams,
        Order::Rolled => ManualPart::InRolledOrder,
        Order::Free => ManualPart::InAnyOrder,
        Order::None => ManualPart::WithNoTurns,
    };
    let has_turns = ruleset.turns.order != Order::None;
    ManualPart::QuickStart {
        name: ruleset.name.clone(),
        about: prose(&ruleset.about),
        example: example.into(),
        first_action,
        turn: if has_turns { cost(ruleset.turns.actions, ruleset) } else { Value::default() },
        order: order.into(),
        credit: prose(&ruleset.credit),
    }
}

fn statistics(ruleset: &Ruleset) -> Vec<Value> {
    let mut parts = Vec::new();
    for alike in ruleset.stats.chunk_by(|one, next| numbers::values(one) == numbers::values(next)) {
        parts.push(ManualPart::Statistics {
            names: alike.iter().map(|stat| stat.name.clone()).collect(),
            values: alike.first().map(numbers::values).into(),
        });
    }
    parts.push(ManualPart::WorkedOut(
        ruleset.derived.iter().map(|derived| derived.name.clone()).collect(),
    ));
    let tracks = ruleset
        .numbers()
        .filter(|number| matches!(number, NumberRule::Track(_) | NumberRule::Row(_)));
    parts.push(ManualPart::Tracks(tracks.map(|track| track.name().clone()).collect()));
    parts.push(weapon_fields(ruleset));
    parts.into_iter().map(Value::from).collect()
}

fn weapon_fields(ruleset: &Ruleset) -> ManualPart {
    let mut fields = Vec::new();
    let mut tags = Vec::new();
    for field in &ruleset.weapon_fields {
        let name = field.name.clone();
        if field.kind == FieldKind::Tag {
            tags.push(name);
        } else {
            let value = Explainer::new(ruleset).expression(&field.usual);
            fields.push(Phrase::Pair { name, value }.into());
        }
    }
    ManualPart::WeaponFields { fields, tags }
}

fn rolls(ruleset: &Ruleset) -> Vec<Value> {
    let Some((usual, others)) = ruleset.rolls.split_first() else { return Vec::new() };
    let explainer = Explainer::new(ruleset);
    let dice = ManualPart::UsualRoll {
        dice: rolls::dice(usual, explainer),
        against: explainer.formula_if_any(usual.against.as_ref()),
        is_under: usual.is_under,
    };
    let mut lines = vec![dice.into(), rolls::what_the_margin_is(usual)];
    for outcome in usual.outcomes() {
        lines.push(rolls::outcome(outcome, Vec::new(), explainer));
    }
    lines
        .push(ManualPart::OtherRolls(others.iter().map(|roll| roll.name.clone()).collect()).into());
    lines
}

fn actions(ruleset: &Ruleset) -> Vec<Value> {
    let mut declared = Vec::new();
    let mut triggers = Vec::new();
    for rule in &ruleset.common.actions {
        let names = if rule.trigger.is_some() { &mut triggers } else { &mut declared };
        names.push(rule.name.clone());
    }

    let mut lines: Vec<Value> = vec![ManualPart::Names(declared).into()];
    lines.extend(deeds::plain_move(ruleset));
    if ruleset.is_open {
        lines.push(ManualPart::AnyAction(ANYTHING).into());
    }
    lines.extend(deeds::choices_by_name(ruleset.common.choices.iter()));
    lines.push(ManualPart::Triggers(triggers).into());
    lines.push(ManualPart::Rests(ruleset.rests.clone()).into());
    lines
}

fn entries(ruleset: &Ruleset) -> Vec<Value> {
    let mut lines = Vec::new();
    for group in groups(ruleset) {
        let members = few_enough(group.members);
        lines.push(ManualPart::Group { name: group.name.cloned(), members }.into());
    }
    lines
}

fn few_enough(names: Vec<&Term>) -> Value {
    if names.len() <= MOST_NAMES_IN_A_LIST {
        return Value::commas(names);
    }
    let count = names.len();
    let examples = names.into_iter().take(EXAMPLES).cloned().collect();
    ManualPart::SoMany { count, examples }.into()
}
