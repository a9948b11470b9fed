//! What a table can change about Crossroads SF.

use super::outcome::Bands;
use crate::rules::model::{AnySetting, Between, Setting, Switch, vocabulary};

vocabulary! {
    pub enum Timing { EndOfTurn = "end-of-turn", Immediate = "immediate" }
}

pub static DIFFICULTY: Setting<Between<0, 99>> =
    Setting { name: "difficulty", default: Between(10) };

pub static OUTCOME_BANDS: Setting<Bands> =
    Setting { name: "outcome-bands", default: Bands([6, 2, 0, -2]) };

pub static ADVANTAGE_CAP: Setting<Between<0, 20>> =
    Setting { name: "advantage-cap", default: Between(3) };

pub static STARTING_STANDING: Setting<Between<0, 99>> =
    Setting { name: "starting-standing", default: Between(2) };

pub static STARTING_DECORUM: Setting<Between<1, 99>> =
    Setting { name: "starting-decorum", default: Between(2) };

pub static EFFECTS: Setting<Timing> = Setting { name: "effects", default: Timing::EndOfTurn };

pub static REPETITION: Setting<Switch> = Setting { name: "repetition", default: Switch::On };

pub fn all() -> Vec<&'static dyn AnySetting> {
    vec![
        &DIFFICULTY,
        &OUTCOME_BANDS,
        &ADVANTAGE_CAP,
        &STARTING_STANDING,
        &STARTING_DECORUM,
        &EFFECTS,
        &REPETITION,
    ]
}
