//! Asking for a file game's rolls: which one it is, and what its names are worth.

use std::cell::RefCell;

use super::choices;
use super::said::Said;
use super::scope::Scope;
use super::subject::{Subject, to_track_size};
use super::unrolled::targets_of;
use crate::dice::{Mods, Notation, Ones};
use crate::game_file::ruleset::{ActionRule, Aim, ModsAmount, ModsRule, RollRule, Ruleset};
use crate::rules::game::Situation;
use crate::rules::model::ability::Whom;
use crate::rules::model::action::Action;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::formula::{Point, Quantity};
use crate::rules::model::roll::{Modifier, RollKind, RollRequest, RollValue, RollValues};
use crate::rules::model::spec::Term;
use crate::rules::model::state::DeclaredAction;
use crate::text::{Typed, same_name};

/// It fails only for an open game's action whose dice cannot be read.
pub fn for_action(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &Action,
) -> Result<RollRequest> {
    // One roll serves for all its targets, and goes by the first.
    let scope = Scope::of_action(ruleset, situation, id, action)
        .at(Some(action.targets.first().copied().unwrap_or(id)));
    let Some(rule) = scope.rule else { return for_anything(&scope, action) };
    let Some(roll) = &rule.roll else {
        let scopes: Vec<Scope> =
            targets_of(rule, id, action).into_iter().map(|target| scope.at(target)).collect();
        return Ok(for_amounts(rule, &scope, &scopes));
    };

    let mut request = for_roll(RollKind::Named(roll.clone()), &scope);
    // A roll that is saved against is an amount, on which no effect bears.
    if rule.save.is_none() {
        add_their_own_mods(&mut request, &scope);
        if rule.aim == Aim::Enemy {
            // To the target's own rules, the attacker is `target`.
            let as_its_target = scope.turned_round();
            for feature in scope.target.features() {
                add_mods(&mut request, &feature.name, &feature.mods_against, &as_its_target);
            }
        }
    }
    Ok(request)
}

pub fn for_defence(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    defence: &Action,
    attack: &DeclaredAction,
) -> Option<RollRequest> {
    let scope = Scope::of_defence(ruleset, situation, id, defence, attack);
    let mut request = for_roll(RollKind::Named(scope.roll?.clone()), &scope);
    add_their_own_mods(&mut request, &scope);
    Some(request)
}

/// The game's first roll.
pub fn usual<'a>(scope: &Scope<'a>, statistic: Option<&'a Term>) -> RollRequest {
    let roll = scope.own.ruleset.rolls.first().map(|roll| &roll.name);
    let scope = Scope { roll, ..scope.with_statistic(statistic) };
    let mut request = for_roll(RollKind::Usual, &scope);
    add_their_own_mods(&mut request, &scope);
    request
}

/// One of the file's rolls, with no modifier but its statistic.
pub fn for_roll(kind: RollKind, scope: &Scope) -> RollRequest {
    let quantities = scope.own.ruleset.roll(&kind).map(RollRule::quantities).unwrap_or_default();
    RollRequest {
        kind,
        values: values_of(Whom::User, &quantities, scope),
        targets: vec![values_of(Whom::Target, &quantities, scope)],
        modifiers: scope.stat_name.map(|name| added(name, &scope.own)).into_iter().collect(),
        ..RollRequest::default()
    }
}

pub fn added(statistic: &Term, subject: &Subject) -> Modifier {
    Modifier::statistic(statistic.clone(), to_track_size(subject.number(statistic).unwrap_or(0)))
}

fn for_amounts(rule: &ActionRule, scope: &Scope, for_each_target: &[Scope]) -> RollRequest {
    let quantities: Vec<Quantity> =
        rule.dice_amounts().flat_map(|amount| amount.quantities.clone()).collect();
    RollRequest {
        values: values_of(Whom::User, &quantities, scope),
        targets: for_each_target
            .iter()
            .map(|scope| values_of(Whom::Target, &quantities, scope))
            .collect(),
        source: rule.source.clone(),
        ..for_roll(RollKind::Amounts(rule.name.clone()), scope)
    }
}

/// An open game's action is made with one of the sheet's numbers, or with dice.
fn for_anything<'a>(scope: &Scope<'a>, action: &'a Action) -> Result<RollRequest> {
    let Some(with) = &action.with else { return Ok(RollRequest::default()) };
    let is_on_the_sheet = scope.own.sheet.is_some_and(|sheet| sheet.stats.get(with).is_some());
    if is_on_the_sheet || scope.own.ruleset.find_number(with.as_str()).is_some() {
        return Ok(usual(scope, Some(with)));
    }
    for_typed_dice(scope, with.as_str().into())
}

/// They can name the sheet's numbers and its saved rolls.
fn for_typed_dice(scope: &Scope, mut dice: Typed) -> Result<RollRequest> {
    let subject = &scope.own;
    let mut names: Vec<&Term> = subject.ruleset.numbers().map(|number| number.name()).collect();
    if let Some(sheet) = subject.sheet {
        names.extend(sheet.stats.0.keys());
        (dice, _) = sheet.rolls.written_out(&dice);
    }

    let values = RefCell::new(RollValues::default());
    let unknown = RefCell::new(None);
    let notation = Notation::parse_formula(dice.as_str(), &|typed| {
        let Some(&name) = names.iter().find(|name| same_name(name.as_str(), typed.as_str())) else {
            unknown.replace(Some(Said::NotOnTheSheet));
            return Err(String::new());
        };
        let value = subject.number(name).map_err(|why| why.to_string())?;
        let quantity = Quantity::Number { whom: Whom::User, name: name.clone() };
        values.borrow_mut().set(quantity, RollValue::Number(value));
        Ok((typed.clone(), value))
    });
    let notation = notation.map_err(|error| match unknown.take() {
        Some(why) => Refusal::InDice { dice: error.into(), why: why.into() },
        None => error.into(),
    })?;
    notation.roll(&mut Ones)?;

    let mut request = RollRequest {
        kind: RollKind::Typed(dice),
        values: values.into_inner(),
        ..RollRequest::default()
    };
    add_their_own_mods(&mut request, scope);
    Ok(request)
}

/// Those of the roller's entries and effects, and of the choices that they have made.
fn add_their_own_mods(request: &mut RollRequest, scope: &Scope) {
    for feature in scope.own.features() {
        add_mods(request, &feature.name, &feature.mods, scope);
    }
    for choice in choices::made(scope) {
        add_mods(request, &choice.name, &choice.mods, scope);
    }
}

/// One that cannot be worked out adds nothing.
fn add_mods(request: &mut RollRequest, source: &Term, rules: &[ModsRule], scope: &Scope) {
    let source = if source.as_str().is_empty() { Term::fixed("the rules") } else { source.clone() };
    for rule in rules.iter().filter(|rule| scope.meets(&rule.when) == Ok(true)) {
        let source = rule.name.as_ref().unwrap_or(&source);
        match &rule.amount {
            ModsAmount::Fixed(mods) => {
                request.modifiers.extend(Modifier::mods_if_any(source.clone(), *mods))
            }
            ModsAmount::Formula(formula) if formula.has_dice() => {
                request
                    .more_dice
                    .extend(scope.dice_to_add(formula).map(|dice| (source.clone(), dice)));
                // It has no size of its own, and is there to say where the dice came from.
                request.modifiers.push(Modifier::mods(source.clone(), Mods::NONE));
            }
            ModsAmount::Formula(formula) => {
                let bonus = to_track_size(scope.number_from(formula).unwrap_or(0));
                request
                    .modifiers
                    .extend(Modifier::mods_if_any(source.clone(), Mods { bonus, ..Mods::NONE }));
            }
        }
    }
}

/// Those of the quantities that are one character's. What is known of the action is the roller's.
fn values_of(whom: Whom, quantities: &[Quantity], scope: &Scope) -> RollValues {
    let is_wanted = |quantity: &&Quantity| match quantity {
        Quantity::Stat | Quantity::Bonus => false,
        _ => {
            quantity.whose().unwrap_or(Whom::User) == whom
                && quantity.known_from() <= Point::Declared
        }
    };
    let mut values = RollValues::default();
    for quantity in quantities.iter().filter(is_wanted) {
        values.set(quantity.clone(), scope.roll_value(quantity).unwrap_or(RollValue::Number(0)));
    }
    values
}
