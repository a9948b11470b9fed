//! A game's own roll, in the form that all games share.

mod chances;
mod counters;
mod grade;
mod modifier;
mod occasion;
mod recorded_dice;
mod request;
mod throw;

pub use chances::{Chances, Facing, Odds, Tally};
pub use counters::Counters;
pub use grade::Grade;
pub use modifier::{Amount, Modifier, Origin};
pub use occasion::{Occasion, Purpose, Showing};
pub use recorded_dice::{Amendment, Ruled, Thrown};
pub use request::{RollKind, RollRequest, RollValue, RollValues};
pub use throw::Throw;

use crate::dice::KeptDie;
use crate::ids::RollNumber;
use crate::rules::model::{apply, stored};

#[apply(stored!)]
#[derive(Default)]
pub struct Roll {
    pub number: RollNumber,
    pub faces: Vec<KeptDie>,
    pub modifiers: Vec<Modifier>,
    pub throw: Throw,
    pub ruled: Option<Ruled>,
}

impl Roll {
    /// One that is only imagined, for reckoning odds. It has no number.
    pub fn supposed(throw: &Throw) -> Self {
        Self { throw: throw.clone(), ..Self::default() }
    }

    pub fn is_supposed(&self) -> bool {
        self.number == RollNumber::default()
    }
}
