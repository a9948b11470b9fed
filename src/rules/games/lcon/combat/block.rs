//! Blocking, which needs gear or an ability that says how much damage it neutralises.

use std::cmp::Reverse;

use super::attack;
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::ability::LconSpeed;
use crate::rules::games::lcon::gear::Gear;

/// Gear or an ability to block with.
pub struct Shield {
    pub name: Term,
    pub block: i32,
    /// It costs nothing, and has no condition that the GM must rule on.
    pub is_free: bool,
}

/// What a character can block with now: the free shields first, and then the strongest.
pub fn shields(situation: &Situation, id: ActorId) -> Vec<Shield> {
    let sheet = &situation.cast[id].sheet;

    let mut shields = Vec::new();
    for (name, gear) in Gear::all(sheet) {
        if gear.block > 0 {
            shields.push(Shield { name, block: gear.block, is_free: true });
        }
    }
    shields
        .extend(Invocation::all(situation, id).filter_map(|ability| as_a_shield(sheet, ability)));

    shields.sort_by_key(|shield| Reverse((shield.is_free, shield.block)));
    shields
}

fn as_a_shield(sheet: &Sheet, ability: Invocation) -> Option<Shield> {
    let block = ability.reading.block(1);
    if block <= 0 || ability.why_barred(None, &[]).is_some() {
        return None;
    }

    // Nobody asks the GM about a passive ability, so its conditions must be known to hold.
    let is_known_to_hold = ability.unmet(None).is_empty();
    let is_passive = LconSpeed::named(sheet, Some(ability.name)).is_some_and(LconSpeed::is_passive);
    if is_passive && !is_known_to_hold {
        return None;
    }

    let is_free = is_known_to_hold && ability.reading.is_free();
    Some(Shield { name: ability.name.clone(), block, is_free })
}

/// How much damage a Block that wins takes off.
pub fn amount_blocked(situation: &Situation, id: ActorId, block: &Action) -> i32 {
    match Invocation::of(situation, id, block) {
        Some(ability) => ability.reading.block(ability.x),
        None => attack::gear_used(&situation.cast[id].sheet, block).block,
    }
}

/// Adds the ability's cost to a Block's plan, and whatever else the ability does on a win.
pub fn plan_with_an_ability(
    situation: &Situation,
    ability: Invocation,
    block: &mut Action,
    attack: &DeclaredAction,
) -> Result {
    if block.spend.is_none() {
        block.spend = Some(x_needed(situation, ability, &attack.action));
    }

    let mut aimed_at_the_attacker = Action { targets: vec![attack.actor], ..block.clone() };
    let notes = ability.with_x(block.spend).plan(&mut aimed_at_the_attacker)?;
    block.plan = aimed_at_the_attacker.plan;
    block.plan.told = Phrase::Bracketed(notes.into()).into();

    // If the ability harms nobody, what it gives is for the blocker. Only a part that the bot could
    // not read may still be about the attacker.
    if !ability.reading.is_hostile() {
        let plan = &mut block.plan;
        let benefits =
            plan.for_targets.extract_if(.., |change| !matches!(change, Change::Unread(_)));
        plan.for_own_side.extend(Impact::all_on(ability.user, benefits));
    }
    Ok(())
}

/// The least x that stops all of an attack's damage, or else the most that can be paid.
fn x_needed(situation: &Situation, ability: Invocation, attack: &Action) -> u8 {
    if !ability.reading.has_x() {
        return 1;
    }
    let parts = attack::undefended_damage(situation, ability.user, attack);
    let damage: i32 = parts.iter().filter_map(|part| part.through).sum();

    let most = ability.most_x();
    (1..most).find(|&x| ability.reading.block(x.into()) >= damage).unwrap_or(most)
}
