//! What a table can change about Yzyrra.

use crate::rules::model::{Between, Setting, vocabulary};

vocabulary! { pub enum CriticalDamage { Multiply = "multiply", Reroll = "reroll" } }

pub static TARGET_NUMBER: Setting<Between<0, 99>> = Setting {
    name: "target-number",
    about: "What a strain must reach when the GM names no number.",
    default: Between(11),
};

pub static EVASION_BASE: Setting<Between<0, 99>> = Setting {
    name: "evasion-base",
    about: "An Evasion is this plus its statistic, unless a sheet gives its own.",
    default: Between(11),
};

pub static CRITICAL_DAMAGE: Setting<CriticalDamage> = Setting {
    name: "critical-damage",
    about: "Whether a critical multiplies one roll of the damage, or rolls it that many times.",
    default: CriticalDamage::Multiply,
};
