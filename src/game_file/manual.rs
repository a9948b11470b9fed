//! What a file game's page of `/help` has in it.

use super::ruleset::{
    ANY_NUMBER, ANYTHING, ActionRule, Aim, Consequence, Feature, ModsRule, Order, RollRule,
    Ruleset, WeaponField, WrittenRequirement,
};
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::fact::{Phrase, Value, worded};
use crate::rules::model::formula::Formula;
use crate::rules::model::spec::Term;
use crate::text::{Name, Typed};

worded! {
    "manual": pub enum ManualPart {
        Page {
            name: Name,
            about: Value,
            example: Value,
            first_action: Option<Term>,
            turn: Value,
            order: Value,
            credit: Value,
            statistics: Vec<ManualPart>,
            rolls: Vec<ManualPart>,
            actions: Vec<ManualPart>,
            defences: Vec<ManualPart>,
            effects: Vec<ManualPart>,
        },
        Actions(count: u8),
        ActionPoints(count: u8),
        ByTeams,
        InRolledOrder,
        InAnyOrder,
        Statistic { name: Term, usual: i32, least: Option<i32>, most: Option<i32> },
        Derived { name: Term, formula: Value },
        Track { name: Term, start: Value, out: Value, is_lasting: bool },
        Weapon(fields: Value),
        Roll { name: Term, dice: Value, against: Value, is_under: bool, outcomes: Value },
        If { what: Value, requirement: Value },
        Action {
            name: Term,
            cost: Value,
            is_at_an_enemy: bool,
            is_for_an_ally: bool,
            about: Value,
            rolls: Value,
            needs: Value,
            pays: Value,
            range: Value,
            defences: Vec<Term>,
            then: Value,
        },
        Rolls { roll: Term, stats: Vec<Term> },
        Then { outcome: Option<Term>, changes: Value },
        Move { squares: Value, cost: Value },
        AnyAction(verb: Term),
        Defence { name: Term, about: Value, rolls: Value },
        Effect { name: Term, about: Value, does: Vec<Value> },
        OnTheirRolls(mods: Value),
        OnAttacksAtThem(mods: Value),
        NoTurn,
        EachTurn(changes: Value),
    }
}

pub fn page(ruleset: &Ruleset) -> ManualPart {
    let example = ruleset.stats.first().map(|stat| Phrase::Pair {
        name: stat.name.clone(),
        value: stat.default.unwrap_or(0).into(),
    });
    let first_action = match ruleset.common.actions.first() {
        Some(action) => Some(action.name.clone()),
        None => ruleset.is_open.then_some(ANYTHING),
    };
    let order = match ruleset.turns.order {
        Order::Teams => ManualPart::ByTeams,
        Order::Rolled => ManualPart::InRolledOrder,
        Order::Free | Order::None => ManualPart::InAnyOrder,
    };
    ManualPart::Page {
        name: ruleset.name.clone(),
        about: prose(&ruleset.about),
        example: example.into(),
        first_action,
        turn: cost(ruleset.turns.actions, ruleset),
        order: order.into(),
        credit: prose(&ruleset.credit),
        statistics: statistics(ruleset),
        rolls: ruleset.rolls.iter().map(roll).collect(),
        actions: actions(ruleset),
        defences: ruleset.common.defences.iter().map(defence).collect(),
        effects: ruleset.catalogue.effects().map(effect).collect(),
    }
}

fn statistics(ruleset: &Ruleset) -> Vec<ManualPart> {
    let mut parts = Vec::new();
    for stat in &ruleset.stats {
        let is_limited = stat.range != ANY_NUMBER;
        parts.push(ManualPart::Statistic {
            name: stat.name.clone(),
            usual: stat.default.unwrap_or(0),
            least: is_limited.then_some(*stat.range.start()),
            most: is_limited.then_some(*stat.range.end()),
        });
    }
    for derived in &ruleset.derived {
        parts.push(ManualPart::Derived {
            name: derived.name.clone(),
            formula: one_line(&derived.formula.text),
        });
    }
    for track in &ruleset.tracks {
        parts.push(ManualPart::Track {
            name: track.name.clone(),
            start: one_line(&track.start.text),
            out: requirement(&track.out),
            is_lasting: track.is_lasting,
        });
    }
    let unarmed = |field: &WeaponField| Phrase::Pair {
        name: field.name.clone(),
        value: field.usual.to_string().into(),
    };
    parts.push(ManualPart::Weapon(Value::list(ruleset.weapon_fields.iter().map(unarmed))));
    parts
}

fn roll(rule: &RollRule) -> ManualPart {
    let dice = rule.dice.iter().map(|dice| ManualPart::If {
        what: one_line(&dice.formula.text),
        requirement: requirement(&dice.when),
    });
    let outcomes = rule.outcomes().iter().map(|outcome| ManualPart::If {
        what: outcome.name.clone().into(),
        requirement: requirement(&outcome.when),
    });
    ManualPart::Roll {
        name: rule.name.clone(),
        dice: Value::list(dice),
        against: formula(&rule.against),
        is_under: rule.is_under,
        outcomes: Value::list(outcomes),
    }
}

fn actions(ruleset: &Ruleset) -> Vec<ManualPart> {
    let mut parts: Vec<ManualPart> =
        ruleset.common.actions.iter().map(|rule| action(rule, ruleset)).collect();
    if let Some(squares) = &ruleset.turns.squares_a_move {
        parts.push(ManualPart::Move {
            squares: one_line(&squares.text),
            cost: cost(ruleset.turns.move_cost, ruleset),
        });
    }
    if ruleset.is_open {
        parts.push(ManualPart::AnyAction(ANYTHING));
    }
    parts
}

fn action(rule: &ActionRule, ruleset: &Ruleset) -> ManualPart {
    let payments = rule.terms.payments.iter().map(|payment| AbilityPhrase::Amount {
        amount: one_line(&payment.amount.text),
        of: payment.purse.name().clone(),
    });
    let sequels = rule.then.by_outcome.iter().map(|sequel| ManualPart::Then {
        outcome: Some(sequel.outcome.clone()),
        changes: changes(&sequel.consequences),
    });
    ManualPart::Action {
        name: rule.name.clone(),
        cost: cost(rule.cost, ruleset),
        is_at_an_enemy: rule.aim == Aim::Enemy,
        is_for_an_ally: rule.aim == Aim::Ally,
        about: prose(&rule.about),
        rolls: what_it_rolls(rule),
        needs: requirement(&rule.terms.needs),
        pays: Value::list(payments),
        range: formula(&rule.range),
        defences: rule.defences.clone(),
        then: Value::list(
            sequels.chain(
                [ManualPart::Then { outcome: None, changes: changes(&rule.then.always) }]
                    .into_iter()
                    .filter(|_| !rule.then.always.is_empty()),
            ),
        ),
    }
}

fn defence(rule: &ActionRule) -> ManualPart {
    ManualPart::Defence {
        name: rule.name.clone(),
        about: prose(&rule.about),
        rolls: what_it_rolls(rule),
    }
}

fn what_it_rolls(rule: &ActionRule) -> Value {
    rule.roll.clone().map(|roll| ManualPart::Rolls { roll, stats: rule.stats.clone() }).into()
}

fn effect(rule: &Feature) -> ManualPart {
    let mut does: Vec<Value> = vec![
        ManualPart::OnTheirRolls(mods(&rule.mods)).into(),
        ManualPart::OnAttacksAtThem(mods(&rule.mods_against)).into(),
        rule.skips_the_turn.then_some(ManualPart::NoTurn).into(),
        ManualPart::EachTurn(changes(&rule.each_turn)).into(),
    ];
    for (stat, by) in &rule.adds {
        does.push(
            Phrase::Pair { name: stat.clone(), value: formula(&by.0.first().cloned()) }.into(),
        );
    }
    ManualPart::Effect { name: rule.name.clone(), about: prose(&rule.about), does }
}

fn cost(count: u8, ruleset: &Ruleset) -> Value {
    if ruleset.turns.counts_points {
        ManualPart::ActionPoints(count).into()
    } else {
        ManualPart::Actions(count).into()
    }
}

fn changes(consequences: &[Consequence]) -> Value {
    Value::list(consequences.iter().map(|consequence| one_line(consequence.text.as_str())))
}

fn formula(formula: &Option<Formula>) -> Value {
    formula.as_ref().map(|formula| one_line(&formula.text)).into()
}

fn requirement(written: &Option<WrittenRequirement>) -> Value {
    written.as_ref().map(|written| one_line(&written.text)).into()
}

fn prose(words: &Option<Typed>) -> Value {
    words.as_ref().map(|words| one_line(words.as_str())).into()
}

/// A line break in the file's words could start a section of the page.
fn one_line(text: &str) -> Value {
    Typed::from(text.split_whitespace().collect::<Vec<_>>().join(" ")).into()
}

fn mods(rules: &[ModsRule]) -> Value {
    Value::list(rules.iter().map(|rule| one_line(rule.text.as_str())))
}
