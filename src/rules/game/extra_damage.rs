//! Extra damage that waits, as an effect, for a character's next attack.

use crate::rules::model::ability::Shared;
use crate::rules::model::action::Plan;
use crate::rules::model::character::{Change, Condition, Effect, What};

/// The changes by which an attack uses up all the extra damage that waits for it.
pub fn use_extra_damage(condition: &Condition) -> Vec<Change> {
    condition.shed(|what| what.name().is_some_and(|name| name.is(Shared::ExtraDamage)))
}

impl Plan {
    /// How much extra damage this attack uses up.
    pub fn extra_damage(&self) -> i32 {
        let mut total = 0;
        for change in &self.sure {
            if let Change::Lose(Effect { what: What::Valued(name, amount), .. }) = change
                && name.is(Shared::ExtraDamage)
            {
                total += amount;
            }
        }
        total
    }
}
