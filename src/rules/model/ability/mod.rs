//! One language for abilities and for the GM's effects: `Elevated, spend x STR: deal x Slash DMG`.
//!
//! Only the text is stored. `reader` turns it into a [`Reading`], with the words in its game's
//! [`Lexicon`]. That never fails: a phrase that cannot be read is a [`Clause`] too, and becomes a
//! ruling for the GM. `rules::game::Invocation` turns a reading into costs and changes.

mod clause;
mod gloss;
mod lexicon;
mod magnitude;
mod reader;
mod reading;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::clause::{Clause, Coverage, Deed, Whom};
pub use self::gloss::Gloss;
pub use self::lexicon::{
    AddedDamage, Lasts, Lexicon, OpposedAbilities, Shared, Status, StatusForm, UnsaidModifiers,
};
pub use self::magnitude::Magnitude;
pub use self::reading::{AbilityCost, Reading};
use super::character::Rolls;
use super::spec::{Spec, Term};
use crate::text::{Prose, Typed, pick_word};

/// An ability as it stands on a sheet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ability {
    pub text: Prose,
    /// How long it takes to use, in its game's words.
    pub speed: Option<Typed>,
    /// Kept once it is worked out, because one command asks for it many times.
    #[serde(skip)]
    reading: OnceLock<Arc<Reading>>,
}

impl PartialEq for Ability {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.speed == other.speed
    }
}

impl Ability {
    pub fn new(text: Prose, speed: Option<Typed>) -> Self {
        Self { text, speed, reading: OnceLock::new() }
    }

    /// `spec` must be that of the sheet's own game, since the first reading is the one kept.
    pub fn reading(&self, spec: &Spec) -> &Reading {
        self.reading.get_or_init(|| Arc::new(self.read(spec)))
    }

    fn read(&self, spec: &Spec) -> Reading {
        let mut reading = Reading::of(self.text.as_str(), spec, &[]);
        reading.is_instant = self.has_speed_among(spec.lexicon.instant.as_slice());
        reading.is_passive = self.has_speed_among(&spec.lexicon.passive);

        // A passive ability is always there, so its modifiers cannot be for the next action alone.
        if reading.is_passive {
            for clause in &mut reading.clauses {
                if let Deed::Mods(_, coverage @ Coverage::Unsaid) = &mut clause.deed {
                    *coverage = Coverage::Rolls(Rolls::All);
                }
            }
        }
        reading
    }

    fn has_speed_among(&self, speeds: &[Term]) -> bool {
        let Some(typed) = &self.speed else { return false };
        pick_word("speed", typed, speeds, |speed| speed.as_str()).is_ok()
    }
}
