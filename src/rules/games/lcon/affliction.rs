//! The thirteen afflictions.
//!
//! Most are effects that end by themselves. Four are *lasting*: they outlast a conflict, so each is
//! counted on a track of its own name, which goes back to the sheet.

use super::statistic::{ResourcePool, Statistic};
use crate::rules::game::prelude::*;

vocabulary! {
    pub enum Affliction {
        Incapacitated, Wounded, Poisoned, Burned, Feeble, Immobilised, Enraged, Scared, Blind,
        Staggered, Dazed, Exhausted, Confused,
    }
}

impl Affliction {
    /// The one that lowers this pool's maximum by 1, each time that it is suffered.
    pub fn that_lowers(pool: ResourcePool) -> Self {
        match pool {
            ResourcePool::Stamina => Self::Wounded,
            ResourcePool::Strength => Self::Poisoned,
            ResourcePool::Spirit => Self::Burned,
        }
    }

    /// The one that gives disadvantage on this statistic.
    pub fn that_hinders(statistic: Statistic) -> Self {
        match statistic {
            Statistic::Dexterity => Self::Staggered,
            Statistic::Perception => Self::Blind,
            Statistic::Willpower => Self::Dazed,
        }
    }

    fn pool_lowered(self) -> Option<ResourcePool> {
        ResourcePool::VARIANTS.iter().copied().find(|&pool| Self::that_lowers(pool) == self)
    }

    pub fn is_lasting(self) -> bool {
        self == Self::Incapacitated || self.pool_lowered().is_some()
    }

    /// The duration that the book gives it.
    pub fn lasts(self) -> Lasts {
        match self {
            Self::Exhausted => Lasts::Until(Until::EndOfNextTurn),
            Self::Confused => Lasts::Until(Until::Removed),
            _ if self.is_lasting() => Lasts::Counted,
            _ => Lasts::ARound,
        }
    }

    /// As an effect. [`receive`] moves a lasting one onto its track.
    pub fn inflict(self, situation: &Situation) -> Change {
        let until = match self.lasts() {
            Lasts::Until(until) => until,
            _ => situation.until_rounds_from_now(1),
        };
        Change::Gain(Effect::named(self, until))
    }
}

/// What gaining an effect comes to. Death and the lasting afflictions go onto their tracks, and
/// one that lowers a pool's maximum also deals 1 damage to that pool.
pub fn receive(effect: Effect) -> Vec<Change> {
    if effect.name() == Some(SharedStatus::Dead) {
        return vec![Change::Move(SharedStatus::Dead.term(), 1)];
    }

    match effect.name::<Affliction>() {
        Some(affliction) if affliction.is_lasting() => {
            let mut changes = vec![Change::Move(affliction.term(), 1)];
            if let Some(pool) = affliction.pool_lowered() {
                changes.push(Change::Move(pool.term(), -1));
            }
            changes
        }
        _ => vec![Change::Gain(effect)],
    }
}

/// Whether Exhausted costs a character an action. It does not in the turn in which they gain it,
/// when it still lasts until the end of the *next* turn.
pub fn is_exhausted_in_this_turn(condition: &Condition) -> bool {
    condition.effects.iter().any(|effect| {
        effect.name() == Some(Affliction::Exhausted) && effect.until != Until::EndOfNextTurn
    })
}
