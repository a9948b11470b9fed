//! The teams of a conflict.

use serde::{Deserialize, Serialize};

use crate::text::Name;

/// Characters who win or lose together. Each actor says which team they are on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: Name,
    /// Allied teams have the same number here.
    pub side: usize,
}

/// A team's position in the cast. A team that empties is kept, so every id stays valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TeamId(pub(super) usize);

impl TeamId {
    /// Counted from 0, in the order in which the teams formed.
    pub fn number(self) -> usize {
        self.0
    }
}
