//! One language for abilities and for the GM's effects: `Elevated, spend x STR: deal x Slash DMG`.
//!
//! Only the text is stored. `reader` turns it into a [`AbilityReading`], with the words in its
//! game's [`Lexicon`]. That never fails: a phrase that cannot be read is a [`Clause`] too, and
//! becomes a ruling for the GM. `rules::game::Invocation` turns a reading into costs and changes.

mod amount_formula;
mod clause;
mod lexicon;
mod magnitude;
mod phrase;
mod reader;
mod reading;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::amount_formula::AmountFormula;
pub use self::clause::{Clause, ClauseKind, Coverage, Whom};
pub use self::lexicon::{
    AddedDamage, Lasts, Lexicon, OpposedAbilities, SharedStatus, Status, StatusForm, StatusNature,
    UnsaidModifiers,
};
pub use self::magnitude::Magnitude;
pub use self::phrase::AbilityPhrase;
pub use self::reading::{AbilityCost, AbilityPace, AbilityReading};
use super::character::AffectedRolls;
use super::spec::{Spec, Term};
use crate::text::{AbilityText, Typed, pick_word};

/// An ability as it stands on a sheet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ability {
    pub text: AbilityText,
    /// How long it takes to use, in its game's words.
    pub speed: Option<Typed>,
    /// Kept once it is worked out, because one command asks for it many times.
    #[serde(skip)]
    reading: OnceLock<Arc<AbilityReading>>,
}

impl PartialEq for Ability {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.speed == other.speed
    }
}

impl Ability {
    pub fn new(text: AbilityText, speed: Option<Typed>) -> Self {
        Self { text, speed, reading: OnceLock::new() }
    }

    /// `spec` must be that of the sheet's own game, since the first reading is the one kept.
    pub fn reading(&self, spec: &Spec) -> &AbilityReading {
        self.reading.get_or_init(|| Arc::new(self.read(spec)))
    }

    fn read(&self, spec: &Spec) -> AbilityReading {
        let mut reading = AbilityReading::read(self.text.as_str(), spec, &[]);
        if let Some(speed) = &self.speed {
            reading.read_speed(speed, spec);
        }
        reading.is_instant = self.has_speed_among(spec.lexicon.instant.as_slice());
        reading.is_passive = self.has_speed_among(&spec.lexicon.passive);

        // A passive ability is always there, so its modifiers cannot be for the next action alone.
        if reading.is_passive {
            for clause in &mut reading.clauses {
                // A statistic cannot be kept up by dice, or by another that may depend on it.
                if let (ClauseKind::Shift(..), Some(formula)) = (&clause.kind, &clause.formula) {
                    *clause = Clause::unread(formula.phrase.clone(), clause.whom);
                }
                if let ClauseKind::Mods(_, coverage @ Coverage::Unsaid) = &mut clause.kind {
                    *coverage = Coverage::Rolls(AffectedRolls::All);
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
