//! The dice that a step has thrown. They are kept so that the step can be played again with the
//! same dice after a correction, and so that an undo gives nobody a second try.

use serde::{Deserialize, Serialize};

use super::Occasion;
use crate::dice::{KeptDie, Mods};
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::action::Chosen;
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, is_default, stored};

/// The dice of one roll, or of something that has no roll number, such as a tie-break.
#[apply(stored!)]
pub struct RecordedDice {
    pub occasion: Occasion,
    pub faces: Vec<KeptDie>,
    pub number: Option<RollNumber>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub amendment: Amendment,
}

/// What has been changed about a roll after it was made, by the GM or by a choice.
#[apply(stored!)]
#[derive(Default)]
pub struct Amendment {
    /// On top of the roll's own.
    pub mods: Mods,
    pub ruled: Option<RuledOutcome>,
    /// The offers that have been taken up after it.
    pub chosen: Vec<Chosen>,
}

/// An outcome that the GM has put in place of the dice's, with a ticket to say when. An attack and
/// its defence share one outcome, so if both have been ruled on, the later ticket holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RuledOutcome(pub Ticket, pub Term);
