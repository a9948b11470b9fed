//! An attack: Accuracy against Evasion, then criticals, Overload and the Doubles effect.

use super::first_roll::{Bloom, Outcome};
use super::said::Said;
use super::statistic::{Entry, Statistic};
use super::weapon::{Gear, Reach};
use super::{CRITICAL_DAMAGE, CriticalDamage, EVASION_BASE, SPEC, first_roll, weapon};
use crate::rules::game::prelude::*;

/// An Accuracy or Evasion that the sheet states, or else `base` plus what it is worked out from.
fn rating(actor: &Actor, own: Statistic, from: Option<Statistic>, gear: &Gear, base: i32) -> i32 {
    let affinity = || {
        gear.element.as_ref().map_or(0, |it| weapon::affinity(&actor.sheet, &actor.condition, it))
    };
    let usual = base + from.map_or_else(affinity, |stat| SPEC.current(actor, stat));
    // A change to plain Accuracy or Evasion counts for all three kinds.
    let plain = own.term().as_str().rsplit(' ').next().map(Term::from).unwrap_or_default();
    let shift = actor.condition.shift(&own.term()) + actor.condition.shift(&plain);
    actor.sheet.stats.get(&own.term()).unwrap_or(if actor.is_an_object { 0 } else { usual }) + shift
}

pub fn accuracy(actor: &Actor, gear: &Gear) -> Modifier {
    let (stated, from) = match gear.reach {
        Reach::Melee => (Statistic::MeleeAccuracy, Some(Statistic::Agility)),
        Reach::Ranged => (Statistic::RangedAccuracy, Some(Statistic::Wits)),
        Reach::Magical => (Statistic::MagicalAccuracy, None),
    };
    Modifier::statistic(stated.term(), rating(actor, stated, from, gear, 0) + gear.accuracy)
}

/// The Evasion that a weapon is set against, and what that is worked out from.
fn evasion(gear: &Gear) -> (Statistic, Option<Statistic>) {
    match gear.reach {
        Reach::Melee => (Statistic::MeleeEvasion, Some(Statistic::Wits)),
        Reach::Ranged => (Statistic::RangedEvasion, Some(Statistic::Agility)),
        Reach::Magical => (Statistic::MagicalEvasion, None),
    }
}

fn gear(now: &Situation, declared: &DeclaredAction) -> Gear {
    Gear::of(&now.cast[declared.actor].sheet, declared.action.with.as_ref())
}

/// Whether a throw hits. It needs no further dice.
fn judge(now: &Situation, gear: &Gear, target: &Actor, throw: &Throw) -> Grade {
    let (stated, from) = evasion(gear);
    let against = rating(target, stated, from, gear, now.settings.get(&EVASION_BASE).0).into();
    let outcome = match first_roll::tier(throw, gear.minimum_critical) {
        Some(_) => Outcome::CriticalHit,
        None if throw.total >= against && !first_roll::is_a_critical_failure(throw) => Outcome::Hit,
        None => Outcome::Miss,
    };
    let basis =
        from.map(Statistic::term).or(gear.element.as_ref().map(|it| Entry::Affinity.key(it)));
    let shown =
        basis.filter(|_| target.sheet.stats.get(&stated.term()).is_none()).unwrap_or(stated.term());
    let grade = Grade { shows: vec![shown], ..Grade::new(against, outcome.term()) };
    if first_roll::is_a_critical_failure(throw) {
        first_roll::criticals(throw, grade)
    } else {
        grade
    }
}

/// What damage comes to, with the Defense or Resistance that it had to overload.
pub fn overload(
    target: &Actor,
    damage: i32,
    is_magical: bool,
    piercing: i32,
) -> (i32, Statistic, i32) {
    let guard = if is_magical { Statistic::Resistance } else { Statistic::Defense };
    let worn: i32 =
        target.sheet.weapons.values().filter_map(|it| it.stats.get(&guard.term())).sum();
    let value = (SPEC.current(target, guard) + worn - piercing).max(0);
    (if damage <= value { (damage + 1) / 2 } else { damage }, guard, value)
}

pub fn grade(
    now: &Situation,
    declared: &DeclaredAction,
    id: ActorId,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    let (roll, gear, target) = (declared.roll.as_ref()?, gear(now, declared), &now.cast[id]);
    let mut grade =
        Grade { is_hidden: now.is_hidden(id), ..judge(now, &gear, target, &roll.throw) };
    let times = match roll.ruled.as_ref().map_or(&grade.outcome, |it| &it.1).read()? {
        Outcome::CriticalHit | Outcome::CriticalSuccess => {
            first_roll::tier(&roll.throw, gear.minimum_critical).unwrap_or(1) + 1
        }
        Outcome::Hit | Outcome::Success => 1,
        _ => 0,
    };
    let (rolls, factor) = match now.settings.get(&CRITICAL_DAMAGE) {
        CriticalDamage::Multiply => (times.min(1), times),
        CriticalDamage::Reroll => (times, 1),
    };
    let (weapon, extra) = (gear.damage.as_ref()?, declared.action.plan.extra_damage());
    let (totals, each): (Vec<i32>, Vec<Value>) =
        (0..rolls).map(|_| weapon.throw(extra, dice)).unzip();
    let damage = totals.iter().sum::<i32>() * factor as i32;
    let (dealt, guard, value) = overload(target, damage, gear.reach == Reach::Magical, 0);
    let is_overruled = roll.ruled.as_ref().is_some_and(|ruled| ruled.1 != grade.outcome);
    let mut lines = if is_overruled { Vec::new() } else { vec![grade.how] };
    if times > 0 {
        let rolled = Said::Damage {
            factor: (factor > 1).then_some(factor),
            dice: each.into(),
            total: damage,
        };
        let result = Said::Overload {
            guard: guard.term(),
            value,
            halved: (damage <= value).then_some(dealt),
        };
        let [rolled, result] =
            [(declared.actor, rolled), (id, result)].map(|(whose, it)| now.secret_of(whose, it));
        lines.push(Phrase::Sentences(Value::List(vec![rolled, result])).into());
        grade.shows.push(guard.term());
    }
    if let Some((effect, _)) = doubles(now, declared) {
        lines.push(match is_immune(target, &effect) {
            true => Said::Immune { name: target.name().clone(), effect }.into(),
            false => Said::SetsOff(effect).into(),
        });
    }
    let how = Value::from(Phrase::Lines(lines.into()));
    // Its lines mark their own secrets, so they may be shown even where the rest of the grade is not.
    let how = if grade.is_hidden { Value::Secret(Box::new([how.clone(), how])) } else { how };
    Some(Grade { how, damage: (times > 0).then_some(dealt), ..grade })
}

/// The weapon's Doubles effect and the matched value, if the First Roll set it off.
fn doubles(now: &Situation, declared: &DeclaredAction) -> Option<(Term, u32)> {
    let roll = declared.roll.as_ref()?;
    let first = roll.faces.first_chunk()?.map(|die| die.1);
    gear(now, declared).doubles.zip(first_roll::matched(first, Bloom::of(&roll.modifiers)))
}

pub fn is_immune(target: &Actor, effect: &Term) -> bool {
    Entry::Immunity.value(&target.sheet.stats, effect) != 0
}

/// The Doubles effect comes from the First Roll alone, whether or not the attack hits.
pub fn impacts(
    now: &Situation,
    declared: &DeclaredAction,
    target: ActorId,
    grade: Option<&Grade>,
) -> Vec<Impact> {
    let Some(grade) = grade else { return Vec::new() };
    let effect = doubles(now, declared)
        .map(|(name, value)| Change::Gain(doubles_effect(name, value as i32)));
    now.deliver(
        target,
        grade.damage.map(|it| Change::Move(Statistic::Hp.term(), -it)).into_iter().chain(effect),
    )
}

fn doubles_effect(name: Term, value: i32) -> Effect {
    Effect::new(What::Valued(name.clone(), value), name, Until::EndOfNextTurn)
}
