//! The lines about an entry or an effect, apart from what it lets its holder do.

use std::collections::BTreeMap;

use super::{ManualPart, prose, rules_that_ask_about};
use crate::game_file::ruleset::{ByRank, Feature, FeatureKind, FieldKind, Ruleset};
use crate::game_file::words::{Explainer, Standpoint};
use crate::rules::model::character::Weapon;
use crate::rules::model::fact::{Phrase, Remark, Value};
use crate::rules::model::spec::Term;

/// Each of them says something.
pub fn feature(feature: &Feature, ruleset: &Ruleset) -> Vec<Value> {
    let explainer = Explainer::new(ruleset);
    let mut lines = vec![prose(&feature.about), numbers(feature, explainer)];
    lines.extend(feature.weapons.iter().map(|(name, arms)| weapon(name, arms, explainer)));

    let when_attacked = explainer.seen_from(Standpoint::Attacked);
    let mut parts = inclusions(feature);
    parts.extend([
        ManualPart::OnTheirRolls(explainer.mods(&feature.mods)),
        ManualPart::OnTheirDamage(explainer.mods(&feature.extra_damage)),
        ManualPart::OnAttacksAtThem(when_attacked.mods(&feature.mods_against)),
        ManualPart::Resists(by_kind(&feature.resistances)),
        ManualPart::WeakTo(by_kind(&feature.weaknesses)),
        ManualPart::Immune(feature.immunities.clone()),
        ManualPart::EachTurn(explainer.consequences(&feature.each_turn)),
        ManualPart::BearsOn(rules_that_ask_about(&feature.name, ruleset)),
    ]);
    if feature.skips_the_turn {
        parts.push(ManualPart::NoTurn);
    }
    parts.extend(nature(&feature.kind));

    lines.extend(parts.into_iter().map(Value::from));
    lines.retain(|line| !says_nothing(line));
    lines
}

/// It is nothing, or its one value is an empty list.
fn says_nothing(line: &Value) -> bool {
    match line {
        Value::Remark(Remark(_, values)) => matches!(&values[..], [only] if only.is_nothing()),
        other => other.is_nothing(),
    }
}

fn numbers(feature: &Feature, explainer: Explainer) -> Value {
    let number = |name: &Term, by_rank: Vec<Value>| {
        let has_ranks = by_rank.len() > 1;
        ManualPart::Number { name: name.clone(), by_rank, has_ranks }
    };
    let mut parts = Vec::new();
    for (name, ByRank(formulas)) in &feature.sets {
        parts.push(number(name, formulas.iter().map(|set| explainer.formula(set)).collect()));
    }
    for (name, ByRank(formulas)) in &feature.adds {
        let added = formulas.iter().map(|added| explainer.signed_formula(added));
        parts.push(number(name, added.collect()));
    }
    Phrase::Dotted(parts.into()).into()
}

/// Its dice, any number that is not the usual one, and its tags.
fn weapon(name: &Term, weapon: &Weapon, explainer: Explainer) -> Value {
    let mut parts = Vec::new();
    for field in &explainer.ruleset.weapon_fields {
        let text = field.text_on(Some(weapon));
        let is_usual = text == field.usual;
        match field.kind {
            FieldKind::Number | FieldKind::Tag if is_usual => {}
            FieldKind::Tag => parts.push(Value::from(&field.name)),
            FieldKind::Number | FieldKind::Dice => {
                let value = explainer.expression(&text);
                parts.push(Phrase::Pair { name: field.name.clone(), value }.into());
            }
        }
    }
    parts.extend(explainer.ruleset.kind_of_damage_of(weapon).map(Value::from));
    ManualPart::Weapon { name: name.clone(), parts }.into()
}

fn inclusions(feature: &Feature) -> Vec<ManualPart> {
    let mut by_rank: BTreeMap<i32, Vec<Term>> = BTreeMap::new();
    for inclusion in &feature.has {
        by_rank.entry(inclusion.from_rank).or_default().push(inclusion.name.clone());
    }
    let mut parts = Vec::new();
    for (rank, names) in by_rank {
        let from_rank = if rank > 1 { Some(rank) } else { None };
        parts.push(ManualPart::ComesWith { from_rank, names });
    }
    parts
}

/// A kind that the file only lists counts 1, and has no number here.
fn by_kind(amounts: &BTreeMap<Term, i32>) -> Vec<Value> {
    let one = |(kind, &amount): (&Term, &i32)| match amount {
        1 => Value::from(kind),
        _ => Phrase::Pair { name: kind.clone(), value: amount.into() }.into(),
    };
    amounts.iter().map(one).collect()
}

fn nature(kind: &FeatureKind) -> Vec<ManualPart> {
    match *kind {
        FeatureKind::Entry { ranks: ranks @ 2.., .. } => vec![ManualPart::Ranks(ranks)],
        FeatureKind::Effect { is_valued, is_for_one_roll, is_lasting } => {
            let parts = [
                is_valued.then_some(ManualPart::Valued),
                is_for_one_roll.then_some(ManualPart::ForOneRoll),
                is_lasting.then_some(ManualPart::Lasting),
            ];
            parts.into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}
