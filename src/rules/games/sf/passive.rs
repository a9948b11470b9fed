//! Passive abilities, which change their owner's statistics and rolls while their conditions hold.
//!
//! Their effects are never stored, but worked out from the sheet whenever they are needed.

use super::SPEC;
use crate::rules::game::prelude::*;

/// The constant effect that a clause of a passive ability has on its owner. A clause that is for
/// someone else, is timed or must be paid for has none, and is left to the GM.
pub fn constant_effect(reading: &AbilityReading, clause: &Clause) -> Option<EffectKind> {
    let is_for_the_owner = clause.whom.is_none_or(|whom| whom == Whom::User);
    if !is_for_the_owner || clause.rounds.is_some() || !reading.is_free() {
        return None;
    }

    match &clause.kind {
        ClauseKind::Shift(amount, statistic) => {
            Some(EffectKind::Stat(statistic.clone(), amount.at(1)))
        }
        ClauseKind::Mods(mods, Coverage::Rolls(rolls)) => Some(EffectKind::Mods(*mods, *rolls)),
        ClauseKind::Mods(mods, Coverage::Statistic(statistic)) => {
            Some(EffectKind::ModsWith(*mods, statistic.clone()))
        }
        _ => None,
    }
}

/// How far a character's passive abilities move one of their statistics.
pub fn shift(sheet: &Sheet, condition: &Condition, statistic: &Term) -> i32 {
    effects_in_force(sheet, condition, None).shift(statistic)
}

pub fn add_to_action(
    modifiers: &mut Vec<Modifier>,
    situation: &Situation,
    id: ActorId,
    action: &Action,
) {
    let actor = &situation.cast[id];
    let target = action.targets.first().map(|&target| &situation.cast[target].condition);
    let effects = effects_in_force(&actor.sheet, &actor.condition, target);
    add_effects(modifiers, &effects, AffectedRolls::of(action, None));
}

/// For an ability's conditions, the attacker counts as the defender's target.
pub fn add_to_defence(
    modifiers: &mut Vec<Modifier>,
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) {
    let defender = &situation.cast[id];
    let attacker = &situation.cast[attack.actor];
    let effects = effects_in_force(&defender.sheet, &defender.condition, Some(&attacker.condition));
    add_effects(modifiers, &effects, AffectedRolls::Defences);
}

pub fn add_to_roll_outside_the_turns(
    modifiers: &mut Vec<Modifier>,
    sheet: &Sheet,
    condition: &Condition,
) {
    add_effects(modifiers, &effects_in_force(sheet, condition, None), AffectedRolls::Actions);
}

fn add_effects(modifiers: &mut Vec<Modifier>, effects: &Condition, kind_of_roll: AffectedRolls) {
    // No passive ability gives an effect that only the next action uses.
    let is_the_next_action = false;
    let added = effects.modifiers(modifiers, kind_of_roll, is_the_next_action);
    modifiers.extend(added);
}

/// The effects of the passive abilities whose conditions hold, in a condition of their own.
fn effects_in_force(sheet: &Sheet, condition: &Condition, target: Option<&Condition>) -> Condition {
    let is_met =
        |prerequisite| CharacterCircumstances::new(&SPEC, condition, target).satisfy(prerequisite);

    let mut effects = Vec::new();
    for (name, ability) in &sheet.abilities {
        let reading = ability.reading(&SPEC);
        if !reading.is_passive || !reading.prerequisites.iter().all(is_met) {
            continue;
        }
        for what in reading.clauses.iter().filter_map(|clause| constant_effect(reading, clause)) {
            effects.push(Effect::new(what, name.clone(), Until::Removed));
        }
    }
    Condition { effects, ..Condition::default() }
}
