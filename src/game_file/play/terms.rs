//! Whether a character can take an action or a choice, and what it costs them.

use super::purses::{assign, fill};
use super::said::Said;
use super::scope::Scope;
use super::subject::{Bounds, to_track_size};
use crate::dice::DiceError;
use crate::game_file::ruleset::{Assignment, Payment, Purse, Terms, quantities_in};
use crate::game_file::words::Explainer;
use crate::rules::model::ability::{AbilityPhrase, Whom};
use crate::rules::model::character::{Change, Uses};
use crate::rules::model::fact::Value;
use crate::rules::model::formula::{Point, Quantity};
use crate::rules::model::requirement::{Circumstances, Requirement};
use crate::rules::model::spec::Term;

/// What something costs, once it is known that it can be paid.
#[derive(Default)]
pub struct Price {
    pub changes: Vec<Change>,
    /// The worth of the slot that it takes, if it takes one.
    pub slot: Option<i32>,
}

/// Why it cannot be taken, or why that cannot be worked out.
pub struct Bar(pub Said);

impl From<DiceError> for Bar {
    fn from(why: DiceError) -> Self {
        Self(Said::Fails(why))
    }
}

/// Checks all that can be told from its taker alone, and prices it.
pub fn price_for_its_taker(name: &Term, terms: &Terms, scope: &Scope) -> Result<Price, Bar> {
    if !scope.own.is_among(&terms.holders) {
        return Err(Bar(Said::NotForThem { is_an_npc: scope.own.is_an_npc() }));
    }
    if !needs_more_than_its_taker(terms) {
        require_its_condition(terms, scope)?;
    }

    let mut price = Price::default();
    for payment in &terms.payments {
        pay(payment, scope, &mut price)?;
    }
    if let (Some(rule), Some(condition)) = (&terms.uses, scope.own.condition) {
        let uses =
            Uses { most: to_track_size(scope.number_from(&rule.most)?), period: rule.period };
        if uses.left(name, condition) < 1 {
            return Err(Bar(Said::NoUsesLeft));
        }
        price.changes.extend(uses.spend(1, name, condition));
    }
    Ok(price)
}

/// Checks all of it, and prices it.
pub fn price(name: &Term, terms: &Terms, scope: &Scope) -> Result<Price, Bar> {
    let price = price_for_its_taker(name, terms, scope)?;
    require_its_condition(terms, scope)?;
    Ok(price)
}

/// Whether its condition must wait for a target, a weapon or a roll.
fn needs_more_than_its_taker(terms: &Terms) -> bool {
    let is_theirs =
        |quantity: &Quantity| quantity.known_from() == Point::Sheet && !quantity.is_the_targets();
    !quantities_in(&terms.needs).iter().all(is_theirs)
}

pub fn require_its_condition(terms: &Terms, scope: &Scope) -> Result<(), Bar> {
    match (&terms.needs, &terms.why_not) {
        _ if scope.meets(&terms.needs)? => Ok(()),
        (_, Some(why_not)) => Err(Bar(Said::BarredInItsOwnWords(why_not.clone()))),
        (Some(needs), None) => Err(Bar(Said::Needs(what_is_unmet(&needs.requirement, scope)))),
        (None, None) => Ok(()),
    }
}

/// Of several things that must all hold, only the first that does not.
fn what_is_unmet(requirement: &Requirement, scope: &Scope) -> Value {
    if let Requirement::All(parts) = requirement
        && let Some(unmet) = parts.iter().find(|part| part.holds(scope) != Ok(true))
    {
        return what_is_unmet(unmet, scope);
    }
    Explainer::new(scope.own.ruleset).requirement(requirement)
}

fn pay(Payment { purse, amount }: &Payment, scope: &Scope, price: &mut Price) -> Result<(), Bar> {
    let subject = &scope.own;
    let cost = scope.number_from(amount)?;
    let cannot_pay = |has| Bar(Said::CannotPay { cost, track: purse.name().clone(), has });
    match purse {
        Purse::Row(name) => {
            let Some(row) = subject.ruleset.row(name) else { return Ok(()) };
            // A player may ask for a better slot than it needs.
            let wanted = cost.max(scope.value(&Quantity::Spend)?);
            let filling = fill(subject, row, wanted)?
                .ok_or(Bar(Said::NoSlot { row: name.clone(), worth: wanted }))?;
            price.slot = Some(filling.worth);
            price.changes.extend(filling.changes);
        }
        Purse::Track(name) => {
            let Some(track) = subject.ruleset.track(name) else { return Ok(()) };
            let Bounds { least, most } = subject.bounds(track)?;
            let has = subject.track(track)? + i64::from(Change::net_move(&price.changes, name));
            if !(least..=most).contains(&has.saturating_sub(cost)) {
                return Err(cannot_pay(has));
            }
            price.changes.push(Change::Move(name.clone(), -to_track_size(cost)));
        }
        // Until a weapon is chosen, its count cannot bar anything.
        Purse::WeaponField(_) if scope.action.is_none() => {}
        Purse::Effect(name) | Purse::WeaponField(name) => {
            let has = match purse {
                Purse::Effect(_) => subject.rank_of(name).into(),
                _ => {
                    scope.value(&Quantity::WeaponField { whom: Whom::User, name: name.clone() })?
                }
            };
            if has < cost {
                return Err(cannot_pay(has));
            }
            price.changes.extend(assign(scope, Whom::User, purse, Assignment::Subtract, cost)?);
        }
    }
    Ok(())
}

/// What it costs, for a menu.
pub fn price_told(terms: &Terms, scope: &Scope) -> Value {
    let mut parts = Vec::new();
    for Payment { purse, amount } in &terms.payments {
        if let Ok(cost @ 1..) = scope.number_from(amount) {
            parts.push(AbilityPhrase::Amount { amount: cost.into(), of: purse.name().clone() });
        }
    }
    Value::commas(parts)
}
