//! An attack, with gear or with an ability: its kind, its range and its damage.

use super::actions::LconAction;
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::gear::{AttackKind, DamageType, Gear};
use crate::rules::games::lcon::statistic::ResourcePool;
use crate::rules::games::lcon::{SPEC, pools};

vocabulary! {
    /// The two families of damage types.
    enum DamageFamily { Physical = "physical", Elemental = "elemental" }
}

/// Everything that a standing order can tell attacks apart by.
pub fn all_kinds() -> Vec<Term> {
    let mut kinds = [AttackKind::terms(), DamageFamily::terms(), DamageType::terms()].concat();
    kinds.push(LconAction::Clash.term());
    kinds
}

pub fn kinds_of(situation: &Situation, attack: &DeclaredAction) -> Vec<Term> {
    let action = &attack.action;

    let mut kinds = Vec::new();
    if let Some(damage) = first_damage(action)
        && let Some(damage_type) = damage.kind.read::<DamageType>()
    {
        let is_physical = damage_type.absorbed_by() == ResourcePool::Strength;
        let family = if is_physical { DamageFamily::Physical } else { DamageFamily::Elemental };
        kinds.extend([damage_type.term(), family.term()]);
    }
    if !action.verb.is(LconAction::Clash) {
        kinds.push(range(&situation.cast[attack.actor], action).reach.term());
    }
    kinds
}

/// A plain Clash is contested too, but it does nothing to its target.
pub fn is_an_attack(action: &Action) -> bool {
    action.nature == ActionNature::Contested && !action.verb.is(LconAction::Clash)
}

/// How an attack gets to its target, and how far.
pub struct AttackRange {
    pub reach: AttackKind,
    pub metres: i32,
}

pub fn range(attacker: &Actor, action: &Action) -> AttackRange {
    let Actor { sheet, condition, .. } = attacker;
    let reading = action.ability(sheet).map(|(_, ability)| ability.reading(&SPEC));

    let (reach, metres) = match reading {
        Some(reading) if has_a_range_of_its_own(reading) => {
            let reach = AttackKind::of(reading.reach.as_ref().and_then(Term::read), reading.range);
            (reach, reading.range.or(reach.usual_range()))
        }
        _ => {
            let gear = gear_used(sheet, action);
            (gear.reach, gear.range)
        }
    };

    // Only a psionic attack can be without a number. It reaches as far as its user's maximum
    // Spirit.
    let metres = metres.unwrap_or(pools::maximum(sheet, condition, ResourcePool::Spirit));
    AttackRange { reach, metres }
}

/// An ability that only adds to a weapon has the weapon's range, unless its text says otherwise.
fn has_a_range_of_its_own(reading: &AbilityReading) -> bool {
    !adds_to_a_weapon(reading) || reading.reach.is_some() || reading.range.is_some()
}

/// A plain Clash can be made from any distance.
pub fn distance(situation: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
    let metres = range(&situation.cast[id], action).metres;
    if situation.require_reach(id, other, metres).is_ok() {
        Distance::Within
    } else if action.verb.is(LconAction::Clash) {
        Distance::Stretched
    } else {
        Distance::Beyond
    }
}

/// The gear that an action names, or else bare hands.
pub fn gear_used(sheet: &Sheet, action: &Action) -> Gear {
    Gear::of(sheet, action.with.as_ref())
}

/// Whether an ability says `+2 DMG` or the like, with no damage of its own for that to add to.
pub fn adds_to_a_weapon(reading: &AbilityReading) -> bool {
    let adds_damage =
        reading.clauses.iter().any(|clause| matches!(clause.kind, ClauseKind::ExtraDamage(_)));
    let deals_damage =
        reading.clauses.iter().any(|clause| matches!(clause.kind, ClauseKind::Deal(..)));
    adds_damage && !deals_damage
}

pub fn damage_of_the_gear(sheet: &Sheet, action: &Action) -> Option<Change> {
    let (amount, damage_type) = gear_used(sheet, action).damage?;
    Some(Change::Damage(Damage { amount, kind: damage_type.term(), ..Damage::default() }))
}

/// The first damage in an action's plan, which is its weapon's if it has one.
pub fn first_damage(action: &Action) -> Option<&Damage> {
    action.plan.for_targets.iter().find_map(Change::planned_damage)
}

pub fn first_damage_mut(plan: &mut Plan) -> Option<&mut Change> {
    plan.for_targets.iter_mut().find(|change| change.planned_damage().is_some())
}

pub fn add_to_first_damage(plan: &mut Plan, extra: i32) {
    if let Some(amount) = first_damage_mut(plan).and_then(Change::amount_mut) {
        *amount += extra;
    }
}

/// Each part of an attack's damage, as it would reach a target who made no defence.
/// Dice count for the most that they can show.
pub fn undefended_damage(situation: &Situation, target: ActorId, attack: &Action) -> Vec<Damage> {
    let changes = attack.plan.for_targets.iter().map(Change::at_its_highest);
    let received = situation.deliver(target, changes.filter(|change| change.damage().is_some()));
    received.iter().filter_map(|Impact(_, change)| change.damage()).cloned().collect()
}
