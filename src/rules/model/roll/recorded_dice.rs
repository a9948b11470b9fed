use serde::{Deserialize, Serialize};

use crate::dice::{KeptDie, Mods};
use crate::ids::{RollNumber, Ticket};
use crate::rules::model::{Occasion, Term, apply, is_default, stored};

/// The dice of one roll, or of something that is settled without a number of its own.
#[apply(stored!)]
pub struct Thrown {
    pub occasion: Occasion,
    pub faces: Vec<KeptDie>,
    pub number: Option<RollNumber>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub amendment: Amendment,
}

/// What the GM has changed about a roll after it was made.
#[apply(stored!)]
#[derive(Default)]
pub struct Amendment {
    pub mods: Mods,
    pub ruled: Option<Ruled>,
}

/// An outcome in place of the dice's. Where two rolls share one outcome, the later ticket holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ruled(pub Ticket, pub Term);
