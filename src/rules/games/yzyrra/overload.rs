//! Overload: damage that exceeds its target's Defense or Resistance is dealt whole, and any other
//! is halved. Those two are called guards here.

use super::SPEC;
use super::said::Said;
use super::statistic::YzyrraStatistic;
use crate::rules::model::character::Actor;
use crate::rules::model::spec::{Vocabulary, vocabulary};

vocabulary! {
    /// Any other kind of damage is an element, and so is magical.
    pub enum DamageKind { Physical = "physical", Magical = "magical" }
}

/// Some damage, set against the guard that it must overload.
pub struct Overload {
    pub guard: YzyrraStatistic,
    guard_value: i32,
    damage: i32,
}

impl Overload {
    pub fn of(target: &Actor, damage: i32, kind: DamageKind, piercing: i32) -> Self {
        let guard = match kind {
            DamageKind::Physical => YzyrraStatistic::Defense,
            DamageKind::Magical => YzyrraStatistic::Resistance,
        };
        let equipment = target.sheet.weapons.values();
        let from_armour: i32 = equipment.filter_map(|stored| stored.stats.get(&guard.term())).sum();
        let guard_value = (SPEC.current_stat(target, guard) + from_armour - piercing).max(0);
        Self { guard, guard_value, damage }
    }

    fn is_halved(&self) -> bool {
        self.damage <= self.guard_value
    }

    /// Half rounds up.
    pub fn damage_dealt(&self) -> i32 {
        if self.is_halved() { (self.damage + 1) / 2 } else { self.damage }
    }

    pub fn told(&self) -> Said {
        let halved = if self.is_halved() { Some(self.damage_dealt()) } else { None };
        Said::Overload { guard: self.guard.term(), value: self.guard_value, halved }
    }
}
