//! An attack with a weapon or a spell: its range, its modifiers and its outcome.

use super::actions::CombatAction;
use super::stance::{self, DEFENSIVE_STANCE};
use super::status::CombatStatus;
use super::weapon::{SfReach, SfWeapon, UNARMED};
use super::{progress, range};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::skill_roll::{self, advantage, disadvantage};
use crate::rules::games::sf::statistic::{self, Statistic};

/// Plans an Attack or a Quick Attack.
pub fn plan(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    let weapon = SfWeapon::of(actor, action.with.as_ref());
    let weapon_name = action.with.clone().unwrap_or(UNARMED);
    require_at_most_targets(weapon.targets, &weapon_name.clone().into(), &action.targets)?;

    if let Some(farthest) = range::farthest(situation, id, &action.targets)? {
        if weapon.bands_past(farthest.band).is_none() {
            return Err(farthest.out_of_range(situation, &weapon_name));
        }
        action.plan.told = Said::AtRange(farthest.band.term()).into();
    }
    plan_use_of_the_weapon(actor, action)
}

/// Spends any shot and any channelling that the weapon needs.
pub fn plan_use_of_the_weapon(actor: &Actor, action: &mut Action) -> Result {
    let weapon_name = action.with.clone().unwrap_or(UNARMED);
    action.plan.before_the_roll.extend(progress::spend_a_shot(actor, &weapon_name)?);
    action.plan.cues.push(Cue::Attacks);
    action.plan.before_the_roll.extend(progress::spend_channelling(actor, &weapon_name)?);
    Ok(())
}

/// How an action's weapon reaches someone. An ability's range is left to its plan.
pub fn distance(situation: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
    if action.verb.is(CombatAction::ActivateAbility) {
        return Distance::Within;
    }
    let weapon = SfWeapon::of(&situation.cast[id], action.with.as_ref());
    match bands_past_its_range(&weapon, situation, id, other) {
        Some(0) => Distance::Within,
        Some(_) => Distance::Stretched,
        None => Distance::Beyond,
    }
}

/// `None` if the weapon cannot reach the target at all.
fn bands_past_its_range(
    weapon: &SfWeapon,
    situation: &Situation,
    attacker: ActorId,
    target: ActorId,
) -> Option<i32> {
    let band = range::between(situation, attacker, target).ok()?;
    weapon.bands_past(band)
}

/// Whether an attack is melee or ranged.
pub fn reach(situation: &Situation, attack: &DeclaredAction) -> SfReach {
    let weapon = SfWeapon::of(&situation.cast[attack.actor], attack.action.with.as_ref());
    if weapon.is_melee { SfReach::Melee } else { SfReach::Ranged }
}

/// An ability adds only a statistic: the one chosen for it, the one that its text names, or Power.
pub fn modifiers(situation: &Situation, id: ActorId, attack: &Action) -> Vec<Modifier> {
    let Some(ability) = Invocation::of(situation, id, attack) else {
        return modifiers_with_a_weapon(situation, id, attack);
    };
    let named = attack.stat.as_ref().or(ability.reading.stat.as_ref());
    let statistic = named.cloned().unwrap_or(Statistic::Power.term());
    vec![statistic::modifier(&situation.cast[id], &statistic)]
}

fn modifiers_with_a_weapon(situation: &Situation, id: ActorId, attack: &Action) -> Vec<Modifier> {
    let attacker = &situation.cast[id];
    let weapon = SfWeapon::of(attacker, attack.with.as_ref());
    let statistic = attack.stat.clone().unwrap_or(weapon.stat.term());

    let mut modifiers = vec![statistic::modifier(attacker, &statistic)];
    if attack.verb.is(CombatAction::QuickAttack) {
        modifiers.push(disadvantage(1, CombatAction::QuickAttack));
    }
    if attacker.condition.has_plain_status(CombatStatus::OffensiveStance) {
        modifiers.push(advantage(1, CombatStatus::OffensiveStance));
    }
    if stance::is_defensive(&attacker.condition) {
        modifiers.push(disadvantage(2, DEFENSIVE_STANCE));
    }
    if attacker.condition.has_plain_status(CombatStatus::Prone) {
        modifiers.push(disadvantage(1, CombatStatus::Prone));
    }

    // One roll serves for all the targets, so it goes by the hardest to hit.
    let is_prone =
        |&target: &ActorId| situation.cast[target].condition.has_plain_status(CombatStatus::Prone);
    if !weapon.is_melee && attack.targets.iter().any(is_prone) {
        modifiers.push(disadvantage(1, "Prone target"));
    }
    let bands_past = |&target: &ActorId| bands_past_its_range(&weapon, situation, id, target);
    let most_bands_past = attack.targets.iter().filter_map(bands_past).max().unwrap_or(0);
    if most_bands_past > 0 {
        modifiers.push(disadvantage(most_bands_past, "range"));
    }

    if let Some(weapon_name) = &attack.with {
        modifiers.extend(Modifier::mods_if_any(weapon_name.clone(), weapon.mods));
    }
    modifiers
}

/// The attack's outcome against one target. A target who waives their roll or has left is hit.
/// Against one who is unable to roll, the attack faces the difficulty.
pub fn grade(situation: &Situation, attack: &DeclaredAction, exchange: &Exchange) -> Option<Grade> {
    let total = attack.roll.as_ref()?.throw.total;
    let avoidance_total = exchange.roll.as_ref().map(|roll| roll.throw.total);

    let has_answered = exchange.defence().is_some();
    let has_left = !situation.cast[exchange.target].present;
    if avoidance_total.is_none() && (has_answered || has_left) {
        return Some(skill_roll::grade_unopposed(total, situation.settings));
    }

    let grade = skill_roll::grade(total, avoidance_total, situation.settings);
    Some(Grade { opposed: Some(total), ..grade })
}
