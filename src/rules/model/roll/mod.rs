//! A game's own roll, in the form that all games share.
//!
//! 1. A [`RollRequest`] has all that decides a roll but the dice, with its [`Modifier`]s.
//! 2. The game throws the dice and adds up, which gives a [`Throw`].
//! 3. With its number in the log and the faces of its dice, that is a [`Roll`].
//! 4. The game judges it against a number or another roll, which gives a [`Grade`].
//!
//! Every roll goes through `rules::game::Context`, which numbers it, keeps its dice as
//! [`RecordedDice`], and applies whatever the GM has amended. [`Counters`] holds the numbers, and
//! the dice of undone rolls. For `/odds`, a game gives the [`Chances`] of a request instead of
//! throwing it.

mod chances;
mod counters;
mod grade;
mod modifier;
mod occasion;
mod odds;
mod recorded_dice;
mod request;
mod throw;
mod typed_mods;

pub use chances::{Chances, RolledAgainst};
pub use counters::Counters;
pub use grade::Grade;
pub use modifier::{Modifier, ModifierAmount, Origin};
pub use occasion::{Occasion, RollPurpose, RollVisibility};
pub use odds::{Odds, Tally};
pub use recorded_dice::{Amendment, RecordedDice, RuledOutcome};
pub use request::{RollKind, RollRequest, RollValue, RollValues};
pub use throw::Throw;

use super::{apply, stored};
use crate::dice::KeptDie;
use crate::ids::RollNumber;
use crate::rules::model::action::Chosen;

/// A throw that has been made at the table, with its number in the log.
#[apply(stored!)]
#[derive(Default)]
pub struct Roll {
    pub number: RollNumber,
    /// Every die that was thrown for it.
    pub faces: Vec<KeptDie>,
    pub modifiers: Vec<Modifier>,
    pub throw: Throw,
    /// The outcome that the GM has given it, whatever the dice say.
    pub ruled: Option<RuledOutcome>,
    /// The offers that were taken up after it, now that its step is being played again.
    pub chosen: Vec<Chosen>,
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
