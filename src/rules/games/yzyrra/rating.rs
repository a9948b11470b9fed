//! An attacker's Accuracy and their target's Evasion, for one weapon.

use super::SPEC;
use super::entry::EntryKind;
use super::equipment::{Equipment, affinity};
use super::settings::EVASION_BASE;
use super::statistic::YzyrraStatistic;
use crate::rules::model::character::Actor;
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Settings, Term, Vocabulary};

/// With the weapon's own bonus.
pub fn accuracy(attacker: &Actor, weapon: &Equipment) -> Modifier {
    let accuracy = weapon.combat_type.accuracy();
    Modifier::statistic(accuracy.term(), rating(attacker, accuracy, weapon, 0) + weapon.accuracy)
}

pub fn evasion(target: &Actor, weapon: &Equipment, settings: &Settings) -> i32 {
    rating(target, weapon.combat_type.evasion(), weapon, settings.get(&EVASION_BASE).0)
}

/// The number on a target's sheet that the table can work out from their Evasion.
pub fn revealed_by_evasion(target: &Actor, weapon: &Equipment) -> Term {
    let evasion = weapon.combat_type.evasion();
    let is_stated = target.sheet.stats.get(&evasion.term()).is_some();
    match (evasion.basis(), &weapon.element) {
        _ if is_stated => evasion.term(),
        (Some(basis), _) => basis.term(),
        (None, Some(element)) => EntryKind::Affinity.key(element),
        (None, None) => evasion.term(),
    }
}

/// An Accuracy or an Evasion: as the sheet states it, or else `base` plus what it is worked out
/// from.
fn rating(actor: &Actor, statistic: YzyrraStatistic, weapon: &Equipment, base: i32) -> i32 {
    let unshifted = match actor.sheet.stats.get(&statistic.term()) {
        Some(stated) => stated,
        None if actor.is_an_object => 0,
        None => base + basis_value(actor, statistic, weapon),
    };
    // A change to plain Accuracy or Evasion counts for all three types of combat.
    let plain_name = Term::fixed(if statistic.is_an_evasion() { "Evasion" } else { "Accuracy" });
    unshifted + actor.condition.shift(&statistic.term()) + actor.condition.shift(&plain_name)
}

fn basis_value(actor: &Actor, statistic: YzyrraStatistic, weapon: &Equipment) -> i32 {
    match (statistic.basis(), &weapon.element) {
        (Some(basis), _) => SPEC.current_stat(actor, basis),
        (None, Some(element)) => affinity(&actor.sheet, &actor.condition, element),
        (None, None) => 0,
    }
}
