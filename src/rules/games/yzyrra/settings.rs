//! The choices that the rulebook leaves to a table.

use crate::rules::model::spec::{NumberInRange, Setting, vocabulary};

/// What an uncontested strain must reach, unless the GM says.
pub const TARGET_NUMBER: Setting<NumberInRange<0, 99>> =
    Setting { name: "target-number", default: NumberInRange(11) };

/// What an Evasion is before its statistic is added.
pub const EVASION_BASE: Setting<NumberInRange<0, 99>> =
    Setting { name: "evasion-base", default: NumberInRange(11) };

pub const CRITICAL_DAMAGE: Setting<CriticalDamage> =
    Setting { name: "critical-damage", default: CriticalDamage::Multiply };

vocabulary! {
    /// Whether a critical multiplies one roll of the damage, or rolls it that many times.
    pub enum CriticalDamage { Multiply = "multiply", Reroll = "reroll" }
}
