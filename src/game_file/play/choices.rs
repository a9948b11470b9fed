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
use crate::rules::model::character::{ActorId, Change, Impact};
use crate::rules::model::fact::{Refusal, Value};
use crate::rules::model::formula::Quantity;
use crate::rules::model::requirement::Circumstances;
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
    let names = scope.action.iter().flat_map(|action| &action.choices);
    names.filter_map(|name| choice_called(name, scope)).collect()
}

/// Those, and the ones that the same character has taken since its roll.
pub fn taken<'a>(scope: &Scope<'a>) -> Vec<&'a ChoiceRule> {
    let is_theirs = |chosen: &&Chosen| scope.own.sheet.is_some_and(|sheet| sheet.id == chosen.who);
    let since = scope.chosen_since.iter().filter(is_theirs);

    let mut taken = made(scope);
    taken.extend(since.filter_map(|chosen| choice_called(&chosen.choice, scope)));
    taken
}

/// It may come from an effect that was used up in paying for it.
fn choice_called<'a>(name: &Term, scope: &Scope<'a>) -> Option<&'a ChoiceRule> {
    let rule = scope.rule?;
    let is_meant =
        |choice: &&ChoiceRule| choice.is_for(rule) && choice.names_to_take_it().contains(&name);
    let ruleset = scope.own.ruleset;
    scope.own.choices().find(is_meant).or_else(|| {
        ruleset.catalogue.get(ruleset.choice_sources.get(name)?)?.choices.iter().find(is_meant)
    })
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

    let dice = dice_shown_by(declared);
    let is_a_success = judged.scope.value(&Quantity::Success) == Ok(1);
    let mut offers = Vec::new();
    // One roll for several targets cannot be changed once it has been judged for the first.
    if declared.exchanges.len() <= 1 {
        let roller = Side { scope: &judged.scope, id: declared.actor, has_won: is_a_success };
        offers.extend(roller.offers(rule, ChoiceTime::AfterOnesRoll, ChoiceTime::AfterAnAllysRoll));
    }

    let Some(target) = target.filter(|&target| target != declared.actor) else { return offers };
    if let Some(defence) = judged.defence.as_ref().filter(|defence| defence.outcome.is_some())
        && let Some(defence_rule) = defence.rule
    {
        let defender = Side { scope: defence, id: target, has_won: !is_a_success };
        offers.extend(defender.offers(
            defence_rule,
            ChoiceTime::AfterOnesRoll,
            ChoiceTime::AfterAnAllysRoll,
        ));
    }
    if situation.is_able(target) {
        let scope = Scope { settled: Some(&dice), ..judged.scope.turned_round() };
        let attacked = Side { scope: &scope, id: target, has_won: !is_a_success };
        offers.extend(attacked.offers(
            rule,
            ChoiceTime::AfterARollAtOne,
            ChoiceTime::AfterARollAtAnAlly,
        ));
    }
    offers
}

/// Someone with a stake in a roll.
struct Side<'a> {
    /// The roll as they see it.
    scope: &'a Scope<'a>,
    id: ActorId,
    has_won: bool,
}

impl Side<'_> {
    /// Their own choices of one time, and their allies' of another.
    fn offers(
        &self,
        rule: &ActionRule,
        own_time: ChoiceTime,
        allies_time: ChoiceTime,
    ) -> Vec<Offer> {
        let mut offers = self.offers_to(self.scope, rule, own_time);
        let Some(Setting { situation, .. }) = self.scope.setting else { return offers };
        if !self.scope.own.ruleset.has_choices_for_allies {
            return offers;
        }

        for ally in situation.cast.ids() {
            let is_at_hand = situation.is_able(ally) && !situation.has_secret_place(ally);
            if ally != self.id && is_at_hand && situation.cast.are_allies(self.id, ally) {
                let scope =
                    Scope { settled: None, ..self.scope.as_seen_by(ally).at(Some(self.id)) };
                offers.extend(self.offers_to(&scope, rule, allies_time));
            }
        }
        offers
    }

    fn offers_to(&self, scope: &Scope, rule: &ActionRule, time: ChoiceTime) -> Vec<Offer> {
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

            let mut list = ChangeList::without_dice(
                situation,
                Source { name: Some(&choice.name), feature: None },
            );
            list.impacts = Impact::all_on(own, price.changes);
            list.play(&choice.then, scope);

            let revision = revision(choice, scope);
            // The first of its options is what happens anyway.
            let names =
                choice.names_to_take_it().into_iter().skip(usize::from(!choice.options.is_empty()));
            offers.extend(names.map(|name| Offer {
                who: own,
                on_behalf_of: self.id,
                note: price_told(&choice.terms, scope),
                name: name.clone(),
                is_automatic: choice.is_automatic,
                is_needless: self.has_won && revision.is_some(),
                is_quiet: time == ChoiceTime::AfterAnAllysRoll,
                impacts: list.impacts.clone(),
                revision: revision.clone(),
            }));
        }
        offers
    }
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

fn revision(choice: &ChoiceRule, scope: &Scope) -> Option<Revision> {
    if choice.takes_their_place {
        return Some(Revision::TakeTheirPlace);
    }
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
