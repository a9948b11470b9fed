//! A file's choices: those made with an action, and those offered after its roll.

use super::consequences::{ChangeList, Source};
use super::judging::Judged;
use super::said::Said;
use super::scope::{Scope, Setting};
use super::subject::Subject;
use super::terms::{Bar, price, price_for_its_taker, price_told};
use crate::game_file::ruleset::{ActionRule, ChoiceRule, ChoiceTime, ModsAmount, Ruleset};
use crate::rules::game::Situation;
use crate::rules::model::action::{Chosen, Offer, Revision, WithChoice};
use crate::rules::model::character::{Change, Impact};
use crate::rules::model::fact::{Refusal, Value};
use crate::rules::model::roll::RollValues;
use crate::rules::model::spec::Term;
use crate::rules::model::state::{DeclaredAction, Exchange};

fn those_for<'a>(scope: &Scope<'a>, rule: &ActionRule, time: ChoiceTime) -> Vec<&'a ChoiceRule> {
    scope.own.choices().filter(|choice| choice.time == time && choice.is_for(rule)).collect()
}

/// What can be chosen as this action or defence is declared.
pub fn before_the_roll(scope: &Scope, rule: &ActionRule) -> Vec<WithChoice> {
    let mut offered = Vec::new();
    for choice in those_for(scope, rule, ChoiceTime::BeforeOnesRoll) {
        if price_for_its_taker(&choice.name, &choice.terms, scope).is_err() {
            continue;
        }
        let note = match &choice.about {
            _ if !choice.options.is_empty() => Value::from(&choice.name),
            Some(about) => about.into(),
            None => price_told(&choice.terms, scope),
        };
        offered.extend(
            choice
                .names_to_take_it()
                .into_iter()
                .map(|name| WithChoice::new(name.clone(), note.clone())),
        );
    }
    offered
}

/// Those that were made for an action, each as often as it was.
pub fn made<'a>(scope: &Scope<'a>) -> Vec<&'a ChoiceRule> {
    let (Some(rule), Some(action)) = (scope.rule, scope.action) else { return Vec::new() };
    let possible = those_for(scope, rule, ChoiceTime::BeforeOnesRoll);
    let rule_of =
        |name| possible.iter().copied().find(|choice| choice.names_to_take_it().contains(&name));
    action.choices.iter().filter_map(rule_of).collect()
}

/// Checks an action's choices, and adds what they cost and do to what is `spent` on it already.
pub fn pay_for(scope: &Scope, spent: &mut Vec<Change>) -> Result<(), Refusal> {
    let Some(Setting { situation, own, .. }) = scope.setting else { return Ok(()) };
    let all_made = made(scope);
    for choice in &all_made {
        let barred = |Bar(why)| {
            Refusal::because(Said::CannotChoose { choice: choice.name.clone(), why: why.into() })
        };
        if all_made.iter().filter(|other| other.name == choice.name).count() > choice.most_times {
            if choice.most_times == 1 && !choice.options.is_empty() {
                return Err(Refusal::because(Said::OnlyOneOption(choice.name.clone())));
            }
            return Err(barred(Bar(Said::TooOften(choice.most_times))));
        }
        // Each is paid for from what those before it have left.
        let mut payer = situation.cast[own].clone();
        situation.mode.land(&mut payer, &spent.iter().collect::<Vec<_>>());
        spent.iter().for_each(|change| payer.condition.apply(change));
        let scope = Scope { own: Subject::of(scope.own.ruleset, &payer), ..scope.clone() };

        let mut changes = price(&choice.name, &choice.terms, &scope).map_err(barred)?.changes;
        let mut list =
            ChangeList::without_dice(situation, Source { name: Some(&choice.name), feature: None });
        list.play(&choice.then, &scope);
        changes.extend(list.impacts.into_iter().map(|Impact(_, change)| change));
        spent.extend(changes);
    }
    Ok(())
}

pub fn after_the_roll(
    ruleset: &Ruleset,
    situation: &Situation,
    declared: &DeclaredAction,
    exchange: Option<&Exchange>,
) -> Vec<Offer> {
    let target =
        exchange.map(|exchange| exchange.target).or(declared.action.targets.first().copied());
    let Some(judged) = Judged::of(ruleset, situation, declared, target, exchange) else {
        return Vec::new();
    };
    let Some(rule) = judged.scope.rule else { return Vec::new() };

    let mut offers = Vec::new();
    // One roll for several targets cannot be changed once it has been judged for the first.
    if declared.exchanges.len() <= 1 {
        offers.extend(offers_to(&judged.scope, rule, ChoiceTime::AfterOnesRoll));
    }
    if let Some(defence) = judged.defence.as_ref().filter(|defence| defence.outcome.is_some())
        && let Some(defence_rule) = defence.rule
    {
        offers.extend(offers_to(defence, defence_rule, ChoiceTime::AfterOnesRoll));
    }
    if target.is_some_and(|target| target != declared.actor && situation.is_able(target)) {
        let as_its_target = Scope { settled: None, ..judged.scope.turned_round() };
        let dice = dice_shown_by(declared);
        offers.extend(offers_to(
            &Scope { settled: Some(&dice), ..as_its_target },
            rule,
            ChoiceTime::AfterARollAtOne,
        ));
    }
    offers
}

/// Without the roller's numbers, which the target's choice would take for its own.
fn dice_shown_by(declared: &DeclaredAction) -> RollValues {
    let mut shown = RollValues::default();
    for (quantity, value) in declared.roll.iter().flat_map(|roll| roll.throw.values.iter()) {
        if quantity.is_on_the_dice() {
            shown.set(quantity.clone(), value.clone());
        }
    }
    shown
}

fn offers_to(scope: &Scope, rule: &ActionRule, time: ChoiceTime) -> Vec<Offer> {
    let Some(Setting { situation, own, .. }) = scope.setting else { return Vec::new() };
    let mut offers = Vec::new();
    for choice in those_for(scope, rule, time) {
        let is_this_one = |chosen: &&Chosen| {
            chosen.who == situation.cast[own].sheet.id
                && choice.names_to_take_it().contains(&&chosen.choice)
        };
        if scope.chosen_since.iter().filter(is_this_one).count() >= choice.most_times {
            continue;
        }
        let Ok(price) = price(&choice.name, &choice.terms, scope) else { continue };
        let mut list =
            ChangeList::without_dice(situation, Source { name: Some(&choice.name), feature: None });
        list.impacts = Impact::all_on(own, price.changes);
        list.play(&choice.then, scope);

        // The first of its options is what happens anyway.
        let names =
            choice.names_to_take_it().into_iter().skip(usize::from(!choice.options.is_empty()));
        offers.extend(names.map(|name| Offer {
            who: own,
            name: name.clone(),
            note: price_told(&choice.terms, scope),
            is_automatic: choice.is_automatic,
            impacts: list.impacts.clone(),
            revision: revision(choice, scope),
        }));
    }
    offers
}

fn revision(choice: &ChoiceRule, scope: &Scope) -> Option<Revision> {
    if choice.rerolls {
        return Some(Revision::Reroll);
    }
    if let Some(total) = scope.number_if_any(choice.total.as_ref()) {
        return Some(Revision::Total(total));
    }
    let rule = choice.mods.iter().find(|rule| scope.meets(&rule.when) == Ok(true))?;
    let direction = if scope.roll_rule().is_some_and(|roll| roll.is_under) { "-" } else { "+" };
    let amount = match &rule.amount {
        ModsAmount::Fixed(mods) => mods.bonus.to_string(),
        ModsAmount::Formula(formula) if formula.has_dice() => {
            ["0", &scope.dice_to_add(formula)?].concat()
        }
        ModsAmount::Formula(formula) => scope.number_from(formula).ok()?.to_string(),
    };
    Some(Revision::Add(["0", direction, "(", &amount, ")"].concat()))
}

/// The names of all that a character might be offered after a roll.
pub fn possible_offers(subject: &Subject) -> Vec<Term> {
    let offered = subject
        .choices()
        .filter(|choice| choice.time != ChoiceTime::BeforeOnesRoll && !choice.is_automatic);
    offered.flat_map(ChoiceRule::names_to_take_it).cloned().collect()
}
