//! An attack: Accuracy against Evasion, then criticals, Overload and the Doubles effect.

use super::bloom::Bloom;
use super::entry::is_immune;
use super::equipment::{DamageDice, Equipment};
use super::first_roll::{DicePair, critical_tier, is_a_critical_failure};
use super::outcome::{StrainOutcome, with_criticals};
use super::overload::Overload;
use super::rating::{evasion, revealed_by_evasion};
use super::said::Said;
use super::settings::{CRITICAL_DAMAGE, CriticalDamage};
use super::statistic::YzyrraStatistic;
use crate::dice::KeptDie;
use crate::rules::game::prelude::*;

/// How an attack that has been rolled went against one target. Its damage is rolled here.
pub fn grade(
    situation: &Situation,
    attack: &DeclaredAction,
    target_id: ActorId,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    let roll = attack.roll.as_ref()?;
    let target = &situation.cast[target_id];
    let weapon = weapon_used(situation, attack);
    let damage_dice = weapon.damage.as_ref()?;

    let mut grade = hit_or_miss(&roll.throw, &weapon, target, situation.settings);
    grade.is_hidden = situation.has_secret_numbers(target_id);

    // Damage goes by the GM's outcome, if there is one, and what was said of the dice's is dropped.
    let outcome = match &roll.ruled {
        Some(RuledOutcome(_, ruled_outcome)) => ruled_outcome,
        None => &grade.outcome,
    };
    let mut lines = Vec::new();
    if *outcome == grade.outcome {
        lines.push(grade.how.clone());
    }

    if let Some(multiplier) = damage_multiplier(outcome.read()?, &roll.throw, &weapon) {
        let extra = attack.action.plan.extra_damage();
        let (damage, working) =
            roll_damage(damage_dice, extra, multiplier, situation.settings, dice);
        let overload = Overload::of(target, damage, weapon.combat_type.damage_kind(), 0);
        let sentences = vec![
            situation.secret_of(attack.actor, working),
            situation.secret_of(target_id, overload.told()),
        ];
        lines.push(Phrase::Sentences(sentences.into()).into());
        grade.damage = Some(overload.damage_dealt());
        grade.revealed_stats.push(overload.guard.term());
    }
    if let Some(effect) = doubles_effect(situation, attack) {
        lines.push(effect.told(target).into());
    }

    grade.how = Phrase::Lines(lines.into()).into();
    if grade.is_hidden {
        // The lines mark their own secrets, so the table may see them though the grade is hidden.
        grade.how = Value::Secret(Box::new([grade.how.clone(), grade.how]));
    }
    Some(grade)
}

/// What an attack does to one target, once it has been graded.
pub fn impacts(
    situation: &Situation,
    attack: &DeclaredAction,
    target: ActorId,
    grade: Option<&Grade>,
) -> Vec<Impact> {
    let Some(grade) = grade else { return Vec::new() };
    let mut changes = Vec::new();
    if let Some(damage) = grade.damage {
        changes.push(Change::Move(YzyrraStatistic::Hp.term(), -damage));
    }
    if let Some(DoublesEffect { name, value }) = doubles_effect(situation, attack) {
        let what = EffectKind::Valued(name.clone(), value);
        changes.push(Change::Gain(Effect::new(what, name, Until::EndOfNextTurn)));
    }
    situation.deliver(target, changes)
}

fn weapon_used(situation: &Situation, attack: &DeclaredAction) -> Equipment {
    Equipment::of(&situation.cast[attack.actor].sheet, attack.action.with.as_ref())
}

fn hit_or_miss(throw: &Throw, weapon: &Equipment, target: &Actor, settings: &Settings) -> Grade {
    let evasion = i64::from(evasion(target, weapon, settings));
    let outcome = if critical_tier(throw, weapon.minimum_critical).is_some() {
        StrainOutcome::CriticalHit
    } else if throw.total >= evasion {
        StrainOutcome::Hit
    } else {
        StrainOutcome::Miss
    };
    let shows = vec![revealed_by_evasion(target, weapon)];
    let grade = Grade { revealed_stats: shows, ..Grade::new(evasion, outcome.term()) };
    if is_a_critical_failure(throw) { with_criticals(throw, grade) } else { grade }
}

/// How many times over an outcome deals the weapon's damage, if it deals any.
fn damage_multiplier(outcome: StrainOutcome, throw: &Throw, weapon: &Equipment) -> Option<u32> {
    match outcome {
        StrainOutcome::CriticalHit | StrainOutcome::CriticalSuccess => {
            // A critical that is only the GM's word is of the first tier.
            let tier = critical_tier(throw, weapon.minimum_critical).unwrap_or(1);
            Some(tier + 1)
        }
        StrainOutcome::Hit | StrainOutcome::Success => Some(1),
        _ => None,
    }
}

/// The damage before Overload, and its working.
fn roll_damage(
    damage_dice: &DamageDice,
    extra: i32,
    multiplier: u32,
    settings: &Settings,
    dice: &mut dyn Dice,
) -> (i32, Said) {
    let (rolls, factor) = match settings.get(&CRITICAL_DAMAGE) {
        CriticalDamage::Multiply => (1, multiplier),
        CriticalDamage::Reroll => (multiplier, 1),
    };
    let mut sum = 0;
    let mut workings = Vec::new();
    for _ in 0..rolls {
        let (damage, working) = damage_dice.roll(extra, dice);
        sum += damage;
        workings.push(working);
    }

    let total = sum * factor.cast_signed();
    let factor = if factor > 1 { Some(factor) } else { None };
    (total, Said::Damage { factor, dice: workings.into(), total })
}

/// A weapon's Doubles effect that has been set off.
struct DoublesEffect {
    name: Term,
    /// The First Roll's matched value.
    value: i32,
}

/// It goes by the First Roll alone, whether or not the attack hits.
fn doubles_effect(situation: &Situation, attack: &DeclaredAction) -> Option<DoublesEffect> {
    let roll = attack.roll.as_ref()?;
    let &[KeptDie(_, first), KeptDie(_, second)] = roll.faces.first_chunk()?;
    let value = DicePair { first, second }.matched_value(Bloom::of(&roll.modifiers))?;
    let name = weapon_used(situation, attack).doubles_effect?;
    Some(DoublesEffect { name, value: value.cast_signed() })
}

impl DoublesEffect {
    fn told(self, target: &Actor) -> Said {
        if is_immune(&target.sheet.stats, &self.name) {
            Said::Immune { name: target.name().clone(), effect: self.name }
        } else {
            Said::SetsOff(self.name)
        }
    }
}
