//! What damage comes to: Feeble first, then armour, then the defence, and then absorbing.
//!
//! One attack may deal damage of several types. Its parts make one *blow*, so Feeble, armour, a
//! block and absorbing each count once for them all.

use super::affliction::Affliction;
use super::gear::DamageType;
use super::statistic::ResourcePool;
use crate::rules::game::prelude::*;

/// Takes the damage among some changes, as one blow. Returns how much of it was not absorbed.
pub fn take(condition: &mut Condition, changes: &[&Change]) -> i32 {
    let mut blow = BlowSoFar::default();
    let mut unabsorbed = 0;
    for part in changes.iter().filter_map(|change| change.damage()) {
        let through = blow.let_through(condition, part);
        unabsorbed += through - blow.absorb(through, condition, part);
    }

    let stamina = condition.track(ResourcePool::Stamina) - unabsorbed;
    condition.tracks.insert(ResourcePool::Stamina.term(), stamina.max(0));
    unabsorbed
}

/// Notes in each part of a blow what worsens it and how much of it will get through, for telling.
pub fn foresee(condition: &Condition, changes: &mut [Change]) {
    let mut blow = BlowSoFar::default();
    for change in changes {
        let Change::Damage(part) = change else { continue };
        let is_worsened = blow.is_worsened_by_feeble(condition, part);
        part.worsened_by = if is_worsened { Some(Affliction::Feeble.term()) } else { None };
        part.through = Some(blow.let_through(condition, part));
    }
}

/// Strength absorbs physical damage, and Spirit absorbs elemental.
pub fn pool_that_absorbs(damage: &Damage) -> ResourcePool {
    damage.kind.read().unwrap_or(DamageType::Basic).absorbed_by()
}

/// What the earlier parts of a blow have used up.
#[derive(Default)]
struct BlowSoFar {
    has_begun: bool,
    /// By armour and by a block.
    stopped: i32,
    absorbed: i32,
}

impl BlowSoFar {
    fn is_worsened_by_feeble(&self, condition: &Condition, part: &Damage) -> bool {
        condition.has_plain_status(Affliction::Feeble) && part.amount > 0 && !self.has_begun
    }

    /// How much of the next part gets past armour and the defence.
    fn let_through(&mut self, condition: &Condition, part: &Damage) -> i32 {
        let mut amount = part.amount;
        if self.is_worsened_by_feeble(condition, part) {
            amount += 1;
        }
        self.has_begun = true;

        let protection_left = part.armour + part.blocked - self.stopped;
        let stopped = protection_left.min(amount).max(0);
        self.stopped += stopped;
        amount -= stopped;

        // Resisting rounds up.
        if part.is_halved { (amount + 1) / 2 } else { amount }
    }

    /// Spends Strength or Spirit on what got through, as far as the target chose to.
    /// Returns how much was spent.
    fn absorb(&mut self, through: i32, condition: &mut Condition, part: &Damage) -> i32 {
        let pool = pool_that_absorbs(part);
        let in_the_pool = condition.track(pool);
        let still_willing = part.absorb - self.absorbed;

        let absorbed = through.min(still_willing).min(in_the_pool).max(0);
        condition.tracks.insert(pool.term(), in_the_pool - absorbed);
        self.absorbed += absorbed;
        absorbed
    }
}
