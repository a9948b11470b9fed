//! What a table can change about Yzyrra.

use crate::rules::game::prelude::*;

vocabulary! { pub enum CriticalDamage { Multiply = "multiply", Reroll = "reroll" } }

pub const TARGET_NUMBER: Setting<Between<0, 99>> =
    Setting { name: "target-number", default: Between(11) };

pub const EVASION_BASE: Setting<Between<0, 99>> =
    Setting { name: "evasion-base", default: Between(11) };

pub const CRITICAL_DAMAGE: Setting<CriticalDamage> =
    Setting { name: "critical-damage", default: CriticalDamage::Multiply };
