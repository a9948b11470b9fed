//! Extra damage that waits, as an effect, for a character's next attack.

use crate::rules::model::ability::SharedStatus;
use crate::rules::model::action::Plan;
use crate::rules::model::character::{Change, Condition, Effect, EffectKind};

/// The changes by which an attack uses up all the extra damage that waits for it.
pub fn use_extra_damage(condition: &Condition) -> Vec<Change> {
    condition.changes_to_lose_if(|what| {
        what.name().is_some_and(|name| name.is(SharedStatus::ExtraDamage))
    })
}

impl Plan {
    /// How much extra damage this attack uses up.
    pub fn extra_damage(&self) -> i32 {
        let mut total = 0;
        for change in &self.before_the_roll {
            if let Change::Lose(Effect { kind: EffectKind::Valued(name, amount), .. }) = change
                && name.is(SharedStatus::ExtraDamage)
            {
                total += amount;
            }
        }
        total
    }
}
