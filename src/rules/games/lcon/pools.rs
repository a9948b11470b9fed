//! Stamina, Strength and Spirit, and the lasting marks that go with them.
//!
//! In a conflict, each pool's track holds what is left of it. On a sheet, its harm is how far it is
//! below its maximum. A *mark* is a track that counts a lasting affliction, or death.

use super::affliction::Affliction;
use super::statistic::ResourcePool;
use super::{SPEC, damage};
use crate::rules::game::prelude::*;

pub fn lasting_marks() -> Vec<Term> {
    let lasting = Affliction::VARIANTS.iter().filter(|affliction| affliction.is_lasting());
    let mut marks: Vec<Term> = lasting.map(|affliction| affliction.term()).collect();
    marks.push(SharedStatus::Dead.term());
    marks
}

pub fn maximum(sheet: &Sheet, condition: &Condition, pool: ResourcePool) -> i32 {
    let lowered_by = condition.track(Affliction::that_lowers(pool));
    (SPEC.base_stat(sheet, pool) - lowered_by).max(0)
}

pub fn is_dead(condition: &Condition) -> bool {
    condition.track(SharedStatus::Dead) > 0
}

pub fn is_in_action(condition: &Condition) -> bool {
    condition.track(Affliction::Incapacitated) == 0 && !is_dead(condition)
}

pub fn starting_condition(sheet: &Sheet) -> Condition {
    let harm_to = |track: &Term| sheet.harm.get(track).copied().unwrap_or(0);

    let mut condition = Condition::default();
    for mark in lasting_marks() {
        let count = harm_to(&mark);
        condition.tracks.insert(mark, count);
    }
    for &pool in ResourcePool::VARIANTS {
        let left = maximum(sheet, &condition, pool) - harm_to(&pool.term());
        condition.tracks.insert(pool.term(), left.max(0));
    }
    incapacitate_at_no_stamina(&mut condition);
    condition
}

/// What goes back to the sheet: the marks, and how far each pool is below its maximum.
pub fn harm(actor: &Actor) -> BTreeMap<Term, i32> {
    let Actor { sheet, condition, .. } = actor;
    let mut harm = condition.tracks.clone();
    for &pool in ResourcePool::VARIANTS {
        let lost = maximum(sheet, condition, pool) - condition.track(pool);
        harm.insert(pool.term(), lost.max(0));
    }
    harm
}

/// Gives so much back to each pool, or with no amount, heals everything. Any rest ends
/// Incapacitated, and none helps the dead.
pub fn rest(harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
    let is_dead = harm.get(&SharedStatus::Dead.term()).is_some_and(|&count| count > 0);
    if is_dead {
        return;
    }
    let Some(amount) = amount else {
        harm.clear();
        return;
    };

    harm.remove(&Affliction::Incapacitated.term());
    for pool in ResourcePool::terms() {
        let lost = harm.remove(&pool).unwrap_or(0);
        let still_lost = lost.saturating_sub_unsigned(amount);
        if still_lost > 0 {
            harm.insert(pool, still_lost);
        }
    }
}

/// The marks move first, since they set the pools' maximums. Then the pools move, and then any
/// damage is taken.
pub fn land(actor: &mut Actor, changes: &[&Change]) {
    let Actor { sheet, condition, .. } = actor;
    let was_out_of_action = !is_in_action(condition);
    let net_move = |track: &Term| Change::net_move(changes.iter().copied(), track);

    for mark in lasting_marks() {
        let amount = net_move(&mark);
        let count = condition.tracks.entry(mark).or_default();
        *count = (*count + amount).max(0);
    }
    for &pool in ResourcePool::VARIANTS {
        let left = condition.track(pool) + net_move(&pool.term());
        let left = left.clamp(0, maximum(sheet, condition, pool));
        condition.tracks.insert(pool.term(), left);
    }

    // Whoever is brought round with nothing to heal them would fall again at once.
    let is_brought_round = net_move(&Affliction::Incapacitated.term()) < 0;
    if is_brought_round && condition.track(ResourcePool::Stamina) == 0 {
        let stamina = maximum(sheet, condition, ResourcePool::Stamina).min(1);
        condition.tracks.insert(ResourcePool::Stamina.term(), stamina);
    }

    let unabsorbed = damage::take(condition, changes);

    // The Incapacitated die of any unabsorbed damage, and being Wounded deals 1.
    let is_wounded = net_move(&Affliction::Wounded.term()) > 0;
    if was_out_of_action && (unabsorbed > 0 || is_wounded) {
        condition.tracks.insert(SharedStatus::Dead.term(), 1);
    }
    incapacitate_at_no_stamina(condition);
}

/// Incapacitated is never counted more than once, and regaining Stamina does not end it.
fn incapacitate_at_no_stamina(condition: &mut Condition) {
    let is_incapacitated = condition.track(ResourcePool::Stamina) == 0
        || condition.track(Affliction::Incapacitated) > 0;
    condition.tracks.insert(Affliction::Incapacitated.term(), i32::from(is_incapacitated));
}

/// The marks as effects, one for each time that they were suffered.
pub fn implied(condition: &Condition) -> Vec<ImpliedEffect> {
    let mut implied = Vec::new();
    for mark in lasting_marks() {
        if mark.is(Affliction::Incapacitated) && is_dead(condition) {
            continue;
        }
        let count = condition.tracks.get(&mark).copied().unwrap_or(0);
        for _ in 0..count {
            implied.push(ImpliedEffect {
                effect: Effect::status(mark.clone(), Until::Removed),
                lifted_by: vec![Change::Move(mark.clone(), -1)],
            });
        }
    }
    implied
}

/// `STM 7/10, STR 4/4, SPR 0/0`
pub fn score(actor: &Actor) -> Value {
    let mut gauges = Vec::new();
    for &pool in ResourcePool::VARIANTS {
        gauges.push(Phrase::Gauge {
            track: Term::fixed(pool.abbreviation()),
            value: actor.condition.track(pool),
            most: maximum(&actor.sheet, &actor.condition, pool),
        });
    }
    Value::commas(gauges)
}
