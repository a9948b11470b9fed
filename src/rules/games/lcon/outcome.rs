//! How a clash or a check turns out.

use super::said::Said;
use crate::rules::game::prelude::*;

vocabulary! {
    /// The first four are a clash's, as the active side sees it. The last two are a check's.
    pub enum LconOutcome {
        WonWithACrit = "Won with a crit",
        Won,
        Lost,
        LostToACrit = "Lost to a crit",
        Passed,
        Failed,
    }
}

impl LconOutcome {
    pub fn is_a_success(self) -> bool {
        matches!(self, Self::WonWithACrit | Self::Won | Self::Passed)
    }

    /// Whether the winner of the clash, on either side, rolled a crit.
    pub fn has_a_crit(self) -> bool {
        matches!(self, Self::WonWithACrit | Self::LostToACrit)
    }

    /// What the engine knows of this outcome.
    pub fn spec(self) -> Outcome {
        Outcome {
            remark: if self.has_a_crit() { Some(Said::CritBonus.into()) } else { None },
            is_critical: self == Self::WonWithACrit,
            is_notable: self.has_a_crit(),
            ..Outcome::new(self, !self.is_a_success())
        }
    }
}
