//! The lines about an action, a trigger, a defence or a choice.

use super::{ManualPart, cost, only_for, period, prose, rolls, rules_that_ask_about};
use crate::game_file::ruleset::{
    ActionRule, Aim, Area, ChoiceRule, ChoiceTime, Feature, FeatureKind, Order, Payment, Purse,
    Ruleset, Shape, Terms, Together, TriggerRule,
};
use crate::game_file::words::{Explainer, Standpoint};
use crate::rules::model::ability::Whom;
use crate::rules::model::character::RestLength;
use crate::rules::model::fact::Value;

/// Or a trigger.
pub fn action(rule: &ActionRule, source: &Feature, ruleset: &Ruleset) -> Vec<Value> {
    let explainer = explainer_of(rule, ruleset);
    let mut sentences = vec![only_for(&rule.terms.holders), time(rule, explainer)];
    sentences.extend(aim(rule, explainer));
    sentences.extend(terms(&rule.terms, explainer));

    let usual_against = ruleset.roll_of(rule).and_then(|roll| roll.against.as_ref());
    let against = explainer.formula_if_any(rule.against.as_ref().or(usual_against));
    let mut lines = vec![prose(&rule.about), ManualPart::Paragraph(sentences).into()];
    lines.extend(what_it_does(rule, against, explainer));
    lines.extend(its_choices(rule, source, ruleset));
    lines
}

pub fn defence(rule: &ActionRule, source: &Feature, ruleset: &Ruleset) -> Vec<Value> {
    let explainer = explainer_of(rule, ruleset).seen_from(Standpoint::Attacked);
    let mut sentences = vec![only_for(&rule.terms.holders)];
    sentences.extend(terms(&rule.terms, explainer));
    if rule.is_automatic {
        sentences.push(ManualPart::Automatic.into());
    }

    let against = match &rule.against {
        Some(against) => explainer.formula(against),
        None => ManualPart::TheAttack.into(),
    };
    let mut lines = vec![prose(&rule.about), ManualPart::Paragraph(sentences).into()];
    lines.extend(what_it_does(rule, against, explainer));
    lines.extend(its_choices(rule, source, ruleset));
    lines
}

pub fn choice(choice: &ChoiceRule, ruleset: &Ruleset) -> Vec<Value> {
    let on = choice.on.clone();
    let (time, standpoint) = match choice.time {
        ChoiceTime::BeforeOnesRoll => (ManualPart::ChosenBefore(on), Standpoint::Acting),
        ChoiceTime::AfterOnesRoll => (ManualPart::ChosenAfter(on), Standpoint::Acting),
        ChoiceTime::AfterARollAtOne => (ManualPart::ChosenWhenAttacked(on), Standpoint::Attacked),
        ChoiceTime::AfterAnAllysRoll => (ManualPart::ChosenForAnAlly(on), Standpoint::Acting),
        ChoiceTime::AfterARollAtAnAlly => {
            (ManualPart::ChosenWhenAnAllyIsAttacked(on), Standpoint::Acting)
        }
    };
    let explainer = Explainer::new(ruleset).seen_from(standpoint);
    let bears_on = rules_that_ask_about(&choice.name, ruleset);
    let mut options = Vec::new();
    let is_a_plain_list =
        choice.options.iter().zip(1..).all(|(option, place)| option.value == place);
    for option in &choice.options {
        let name = option.name.clone();
        // A plain list gives each its place as its value, which matters only if a rule uses it.
        if is_a_plain_list && bears_on.is_empty() {
            options.push(name.into());
        } else {
            options.push(ManualPart::OptionWorth { name, value: option.value }.into());
        }
    }

    let mut sentences = vec![only_for(&choice.terms.holders), time.into()];
    sentences.push(ManualPart::Options(options).into());
    sentences.extend(terms(&choice.terms, explainer));
    if choice.most_times > 1 {
        sentences.push(ManualPart::UpTo(choice.most_times).into());
    }
    if choice.is_automatic {
        sentences.push(ManualPart::Automatic.into());
    }
    vec![
        prose(&choice.about),
        ManualPart::Paragraph(sentences).into(),
        ManualPart::OnTheRoll(explainer.mods(&choice.mods)).into(),
        ManualPart::OnTheirDamage(explainer.mods(&choice.extra_damage)).into(),
        choice.takes_their_place.then_some(ManualPart::TakesTheirPlace).into(),
        choice.rerolls.then_some(ManualPart::Rerolls).into(),
        ManualPart::NewTotal(explainer.formula_if_any(choice.total.as_ref())).into(),
        ManualPart::Then(explainer.consequences(&choice.then)).into(),
        ManualPart::BearsOn(bears_on).into(),
    ]
}

/// A line for those that come before a roll, and one for those after it.
pub fn choices_by_name<'a>(choices: impl Iterator<Item = &'a ChoiceRule>) -> [Value; 2] {
    let mut before = Vec::new();
    let mut after = Vec::new();
    for choice in choices.filter(|choice| !choice.is_automatic) {
        let name = choice.name.clone();
        let options: Vec<_> = choice.options.iter().map(|option| option.name.clone()).collect();
        let list = if choice.time == ChoiceTime::BeforeOnesRoll { &mut before } else { &mut after };
        if options.is_empty() {
            list.push(name.into());
        } else {
            list.push(ManualPart::ChoiceOfOptions { name, options }.into());
        }
    }
    [ManualPart::ChoicesBefore(before).into(), ManualPart::ChoicesAfter(after).into()]
}

/// `None` in a game with no Move.
pub fn plain_move(ruleset: &Ruleset) -> Option<Value> {
    let turns = &ruleset.turns;
    let squares = Explainer::new(ruleset).formula(turns.squares_a_move.as_ref()?);
    let is_free = turns.move_cost == 0 || turns.order == Order::None;
    let cost = if is_free { Value::default() } else { cost(turns.move_cost, ruleset) };
    Some(ManualPart::Move { squares, cost }.into())
}

fn explainer_of<'a>(rule: &'a ActionRule, ruleset: &'a Ruleset) -> Explainer<'a> {
    let only_statistic = if let [only] = &rule.stats[..] { Some(only) } else { None };
    Explainer { only_statistic, ..Explainer::new(ruleset) }
}

fn time(rule: &ActionRule, explainer: Explainer) -> Value {
    let ruleset = explainer.ruleset;
    Value::from(match &rule.trigger {
        Some(trigger) => ManualPart::When(occasion(trigger, explainer)),
        None if ruleset.turns.order == Order::None => return Value::default(),
        None if rule.is_for_any_time => ManualPart::AtAnyTime,
        None if rule.cost == 0 => ManualPart::TakesNoAction,
        None => ManualPart::Takes(cost(rule.cost, ruleset)),
    })
}

fn occasion(trigger: &TriggerRule, explainer: Explainer) -> Value {
    Value::from(match trigger {
        TriggerRule::Called => ManualPart::Called,
        TriggerRule::TurnStarts => ManualPart::TurnStarts,
        TriggerRule::TurnEnds => ManualPart::TurnEnds,
        TriggerRule::Rest(RestLength(place)) => {
            ManualPart::RestIsTaken(explainer.ruleset.rests.get(usize::from(*place)).cloned())
        }
        TriggerRule::Hurt => ManualPart::Hurt,
        TriggerRule::Hit => ManualPart::Hit,
        TriggerRule::Hits => ManualPart::Hits,
        TriggerRule::FoeLeaves => ManualPart::FoeLeaves,
        TriggerRule::Becomes(written) => return explainer.requirement(&written.requirement),
    })
}

fn aim(rule: &ActionRule, explainer: Explainer) -> Vec<Value> {
    let whom = match rule.aim {
        Aim::Own | Aim::Nobody => None,
        _ if rule.trigger.is_some() => Some(ManualPart::AtItsCause),
        Aim::Enemy => Some(ManualPart::AtAnEnemy),
        Aim::Ally => Some(ManualPart::ForAnAlly),
        Aim::Any => Some(ManualPart::ForAnyone),
    };
    let aimed_at = whom.map(|whom| ManualPart::AimedAt {
        whom: whom.into(),
        most: explainer.formula_if_any(rule.most_targets.as_ref()),
        range: explainer.formula_if_any(rule.range.as_ref()),
    });
    let area = rule.area.as_ref().map(|Area { shape, size }| match shape {
        Shape::Burst => ManualPart::Burst(explainer.formula(size)),
        Shape::Cone => ManualPart::Cone(explainer.formula(size)),
        Shape::Line => ManualPart::Line(explainer.formula(size)),
    });
    let together = rule.together.map(|together| match together {
        Together::Best => ManualPart::BestOfAGroup,
        Together::Strongest => ManualPart::StrongestOfAGroup,
    });
    let naming = rule.names_until.map(|_| ManualPart::NamesSomething);
    [aimed_at, area, together, naming].map(Value::from).into()
}

fn terms(terms: &Terms, explainer: Explainer) -> [Value; 3] {
    let payment = |Payment { purse, amount }: &Payment| {
        let amount = explainer.formula(amount);
        Value::from(match purse {
            Purse::Row(row) => ManualPart::Slot { row: row.clone(), worth: amount },
            _ => ManualPart::Payment { amount, purse: explainer.purse(Whom::User, purse) },
        })
    };
    let uses = terms.uses.as_ref().map(|uses| ManualPart::Uses {
        most: explainer.formula(&uses.most),
        period: period(uses.period, explainer.ruleset),
    });
    [
        ManualPart::Costs(terms.payments.iter().map(payment).collect()).into(),
        uses.into(),
        ManualPart::OnlyIf(explainer.requirement_if_any(&terms.needs)).into(),
    ]
}

fn what_it_does(rule: &ActionRule, against: Value, explainer: Explainer) -> Vec<Value> {
    let first = ManualPart::First(explainer.consequences(&rule.first)).into();
    let statistics = (rule.stats.len() > 1).then(|| ManualPart::WithOneOf(rule.stats.clone()));
    let Some(roll) = explainer.ruleset.roll_of(rule) else {
        let changes = ManualPart::Then(explainer.consequences(&rule.then.always));
        return vec![statistics.into(), first, changes.into()];
    };

    let against = if roll.is_measured() { against } else { Value::default() };
    let save = explainer.formula_if_any(rule.save.as_ref());
    let mut sentences = rolls::what_is_thrown(roll, against, explainer);
    sentences.push(statistics.into());
    sentences.push(ManualPart::AnsweredBy { defences: rule.defences.clone(), save }.into());
    let mut lines = vec![first, ManualPart::Paragraph(sentences).into()];
    lines.extend(rolls::what_follows(roll, &rule.then, explainer));
    lines
}

/// The game's own, and those that come from the same entry or effect.
fn its_choices(rule: &ActionRule, source: &Feature, ruleset: &Ruleset) -> [Value; 2] {
    let beside_it = match source.kind {
        FeatureKind::Common => &[][..],
        _ => &source.choices,
    };
    let can_be_made = |choice: &&ChoiceRule| {
        let is_too_late = rule.trigger.is_some() && choice.time == ChoiceTime::BeforeOnesRoll;
        choice.is_for(rule) && !is_too_late
    };
    choices_by_name(ruleset.common.choices.iter().chain(beside_it).filter(can_be_made))
}
