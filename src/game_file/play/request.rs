//! Asking for a file game's rolls: which one it is, and what its names are worth.

use std::cell::RefCell;

use super::consequences::targets_of;
use super::said::Said;
use super::scope::{Scope, chosen_statistic};
use super::subject::{Subject, to_track_size};
use crate::dice::{Notation, Ones};
use crate::game_file::ruleset::{ActionRule, Aim, RollRule, Ruleset};
use crate::rules::game::prelude::*;

/// It fails only for an open game's action whose dice cannot be read.
pub fn for_action(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &Action,
) -> Result<RollRequest> {
    let scope_for = |target| Scope::of_action(ruleset, &situation.cast, id, action, target);
    // One roll serves for all its targets, and goes by the first.
    let scope = scope_for(Some(action.targets.first().copied().unwrap_or(id)));
    let Some(rule) = ruleset.action(&action.verb) else { return for_anything(scope, action) };
    let statistic = chosen_statistic(rule, action);

    let Some(roll) = &rule.roll else {
        let scopes: Vec<Scope> = targets_of(rule, id, action).into_iter().map(scope_for).collect();
        return Ok(for_amounts(rule, scope, &scopes, statistic));
    };
    let mut request = for_roll(RollKind::Named(roll.clone()), scope, statistic);
    // A roll that is saved against is an amount, on which no effect bears.
    if rule.save.is_none() {
        request.modifiers.extend(from_effects(scope.own));
        if rule.aim == Aim::Enemy {
            let effects = scope.target.effects();
            request.modifiers.extend(effects.filter_map(|effect| {
                Modifier::mods_if_any(effect.name.clone(), effect.mods_against)
            }));
        }
    }
    Ok(request)
}

pub fn for_defence(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    defence: &Action,
    attacker: ActorId,
) -> Option<RollRequest> {
    let rule = ruleset.defence(&defence.verb)?;
    let scope = Scope::of_action(ruleset, &situation.cast, id, defence, Some(attacker));
    let mut request =
        for_roll(RollKind::Named(rule.roll.clone()?), scope, chosen_statistic(rule, defence));
    request.modifiers.extend(from_effects(scope.own));
    Some(request)
}

/// The game's first roll.
pub fn usual(scope: Scope, statistic: Option<&Term>) -> RollRequest {
    let mut request = for_roll(RollKind::Usual, scope, statistic);
    request.modifiers.extend(from_effects(scope.own));
    request
}

/// One of the file's rolls, with no modifier but its statistic.
pub fn for_roll(kind: RollKind, scope: Scope, statistic: Option<&Term>) -> RollRequest {
    let quantities = scope.own.ruleset.roll(&kind).map(RollRule::quantities).unwrap_or_default();
    RollRequest {
        kind,
        values: values_of(Whom::User, &quantities, scope),
        targets: vec![values_of(Whom::Target, &quantities, scope)],
        modifiers: statistic.map(|name| added(name, scope.own)).into_iter().collect(),
        against: None,
    }
}

pub fn added(statistic: &Term, subject: Subject) -> Modifier {
    Modifier::statistic(statistic.clone(), to_track_size(subject.number(statistic).unwrap_or(0)))
}

fn for_amounts(
    rule: &ActionRule,
    scope: Scope,
    for_each_target: &[Scope],
    statistic: Option<&Term>,
) -> RollRequest {
    let quantities: Vec<Quantity> =
        rule.dice_amounts().flat_map(|amount| amount.quantities.clone()).collect();
    RollRequest {
        values: values_of(Whom::User, &quantities, scope),
        targets: for_each_target
            .iter()
            .map(|scope| values_of(Whom::Target, &quantities, *scope))
            .collect(),
        ..for_roll(RollKind::Amounts(rule.name.clone()), scope, statistic)
    }
}

/// An open game's action is made with one of the sheet's numbers, or with dice.
fn for_anything(scope: Scope, action: &Action) -> Result<RollRequest> {
    let Some(with) = &action.with else { return Ok(RollRequest::default()) };
    let is_on_the_sheet = scope.own.sheet.is_some_and(|sheet| sheet.stats.get(with).is_some());
    if is_on_the_sheet || scope.own.ruleset.find_number(with.as_str()).is_some() {
        return Ok(usual(scope, Some(with)));
    }
    for_typed_dice(scope.own, with.as_str().into())
}

/// They can name the sheet's numbers and its saved rolls.
fn for_typed_dice(subject: Subject, mut dice: Typed) -> Result<RollRequest> {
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

    Ok(RollRequest {
        kind: RollKind::Typed(dice),
        values: values.into_inner(),
        ..RollRequest::usual(from_effects(subject).collect())
    })
}

fn from_effects(subject: Subject<'_>) -> impl Iterator<Item = Modifier> {
    subject.effects().filter_map(|effect| Modifier::mods_if_any(effect.name.clone(), effect.mods))
}

/// Those of the quantities that are one character's.
fn values_of(whom: Whom, quantities: &[Quantity], scope: Scope) -> RollValues {
    let mut values = RollValues::default();
    for quantity in quantities.iter().filter(|quantity| quantity.whose() == Some(whom)) {
        values.set(quantity.clone(), scope.roll_value(quantity).unwrap_or(RollValue::Number(0)));
    }
    values
}
