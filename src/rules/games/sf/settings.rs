//! What a table can change about Crossroads SF.

use super::outcome::OutcomeBands;
use crate::rules::game::prelude::*;

pub const DIFFICULTY: Setting<NumberInRange<0, 99>> =
    Setting { name: "difficulty", default: NumberInRange(10) };

pub const OUTCOME_BANDS: Setting<OutcomeBands> =
    Setting { name: "outcome-bands", default: OutcomeBands([6, 2, 0, -2]) };

/// The most Advantage or Disadvantage that one roll can have.
pub const ADVANTAGE_CAP: Setting<NumberInRange<0, 20>> =
    Setting { name: "advantage-cap", default: NumberInRange(3) };

pub const STARTING_STANDING: Setting<NumberInRange<0, 99>> =
    Setting { name: "starting-standing", default: NumberInRange(2) };

pub const STARTING_DECORUM: Setting<NumberInRange<1, 99>> =
    Setting { name: "starting-decorum", default: NumberInRange(2) };

/// When an action's effects on other characters land.
pub const EFFECTS: Setting<Timing> = Setting { name: "effects", default: Timing::EndOfTurn };

/// Whether Repetition gives Disadvantage in a Social Conflict.
pub const REPETITION: Setting<Switch> = Setting { name: "repetition", default: Switch::On };

pub fn all() -> Vec<Arc<dyn AnySetting>> {
    vec![
        Arc::new(DIFFICULTY),
        Arc::new(OUTCOME_BANDS),
        Arc::new(ADVANTAGE_CAP),
        Arc::new(STARTING_STANDING),
        Arc::new(STARTING_DECORUM),
        Arc::new(EFFECTS),
        Arc::new(REPETITION),
        Arc::new(GM_ROLLS),
    ]
}
