//! An attack: Accuracy against Evasion, then criticals, Overload and the Doubles effect.

use super::first_roll::{Bloom, Outcome};
use super::said::Said;
use super::statistic::{Entry, Statistic};
use super::weapon::{Gear, Reach};
use super::{CRITICAL_DAMAGE, CriticalDamage, EVASION_BASE};
use super::{SPEC, first_roll, weapon};
use crate::dice::Pool;
use crate::rules::game::prelude::*;

/// An Accuracy or Evasion that the sheet states, or else `base` plus what it is worked out from.
fn rating(actor: &Actor, own: Statistic, from: Option<Statistic>, gear: &Gear, base: i32) -> i32 {
    let affinity =
        || gear.element.as_ref().map_or(0, |element| weapon::affinity(&actor.sheet, element));
    let usual = base + from.map_or_else(affinity, |stat| SPEC.current(actor, stat));
    actor.sheet.stats.get(&own.term()).unwrap_or(usual) + actor.condition.shift(&own.term())
}

pub fn accuracy(actor: &Actor, gear: &Gear) -> Modifier {
    let (stated, from) = match gear.reach {
        Reach::Melee => (Statistic::MeleeAccuracy, Some(Statistic::Agility)),
        Reach::Ranged => (Statistic::RangedAccuracy, Some(Statistic::Wits)),
        Reach::Magical => (Statistic::MagicalAccuracy, None),
    };
    Modifier::statistic(stated.term(), rating(actor, stated, from, gear, 0) + gear.accuracy)
}

fn evasion(actor: &Actor, gear: &Gear, settings: &Settings) -> i32 {
    let (stated, from) = match gear.reach {
        Reach::Melee => (Statistic::MeleeEvasion, Some(Statistic::Wits)),
        Reach::Ranged => (Statistic::RangedEvasion, Some(Statistic::Agility)),
        Reach::Magical => (Statistic::MagicalEvasion, None),
    };
    rating(actor, stated, from, gear, settings.get(&EVASION_BASE).0)
}

fn gear(now: &Situation, declared: &DeclaredAction) -> Gear {
    Gear::of(&now.cast[declared.actor].sheet, declared.action.with.as_ref())
}

/// Whether a throw hits. It needs no further dice.
pub fn judge(now: &Situation, declared: &DeclaredAction, throw: &Throw) -> Option<Grade> {
    let gear = gear(now, declared);
    let against = evasion(&now.cast[*declared.action.targets.first()?], &gear, now.settings).into();
    let outcome = match first_roll::tier(throw, gear.minimum_critical) {
        Some(_) => Outcome::CriticalHit,
        None if first_roll::is_a_critical_failure(throw) => {
            return Some(first_roll::criticals(throw, Grade::new(against, Outcome::Miss.term())));
        }
        None if throw.total >= against => Outcome::Hit,
        None => Outcome::Miss,
    };
    Some(Grade::new(against, outcome.term()))
}

pub fn grade(now: &Situation, declared: &DeclaredAction, dice: &mut dyn Dice) -> Option<Grade> {
    let roll = declared.roll.as_ref()?;
    let gear = gear(now, declared);
    let target = &now.cast[*declared.action.targets.first()?];
    let grade = judge(now, declared, &roll.throw)?;
    let times = match roll.ruled.as_ref().map_or(&grade.outcome, |it| &it.1).read()? {
        Outcome::CriticalHit | Outcome::CriticalSuccess => {
            first_roll::tier(&roll.throw, gear.minimum_critical).unwrap_or(1) + 1
        }
        Outcome::Hit | Outcome::Success => 1,
        _ => return Some(grade),
    };
    let (rolls, factor) = match now.settings.get(&CRITICAL_DAMAGE) {
        CriticalDamage::Multiply => (1, times),
        CriticalDamage::Reroll => (times, 1),
    };
    let weapon = gear.damage?;
    let pools = Vec::from_iter((0..rolls).map(|_| Pool::plain(weapon.dice, weapon.sides, 0, dice)));
    let damage = pools.iter().map(|pool| (pool.total() as i32 + weapon.bonus).max(0)).sum::<i32>()
        * factor as i32;
    let guard =
        if gear.reach == Reach::Magical { Statistic::Resistance } else { Statistic::Defense };
    let value = SPEC.current(target, guard).max(0);
    let halved = (damage <= value).then_some((damage + 1) / 2);
    let each = Value::all(pools.iter().map(|pool| {
        Phrase::Sentences(Value::List(vec![pool.working().into(), weapon.bonus_told()]))
    }));
    let wasted = doubles(now, declared).filter(|(effect, _)| is_immune(target, effect));
    let immunity = wasted.map(|(effect, _)| Said::Immune(target.name().clone(), effect).into());
    let factor = (factor > 1).then_some(factor);
    let how = Said::Damage(factor, each, damage, guard.term(), value, halved, immunity);
    Some(Grade { how: how.into(), damage: halved.or(Some(damage)), ..grade })
}

/// The weapon's Doubles effect and the matched value, if the First Roll set it off.
fn doubles(now: &Situation, declared: &DeclaredAction) -> Option<(Term, u32)> {
    let roll = declared.roll.as_ref()?;
    let first = roll.faces.first_chunk()?.map(|die| die.1);
    gear(now, declared).doubles.zip(first_roll::matched(first, Bloom::of(&roll.modifiers)))
}

fn is_immune(target: &Actor, effect: &Term) -> bool {
    Entry::Immunity.value(&target.sheet.stats, effect) != 0
}

pub fn impacts(now: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    let Some((damage, &target)) =
        declared.grade.as_ref().and_then(|grade| grade.damage).zip(declared.action.targets.first())
    else {
        return Vec::new();
    };
    let effect = doubles(now, declared)
        .filter(|(effect, _)| !is_immune(&now.cast[target], effect))
        .map(|(name, value)| Change::Gain(doubles_effect(name, value as i32)));
    Impact::all(target, [Change::Move(Statistic::Hp.term(), -damage)].into_iter().chain(effect))
}

pub fn doubles_effect(name: Term, value: i32) -> Effect {
    Effect { what: What::Valued(name.clone(), value), source: name, until: Until::EndOfNextTurn }
}
