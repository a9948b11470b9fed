use serde::{Deserialize, Serialize};

use crate::text::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TeamId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: Name,
    /// Allied teams share a side.
    pub side: usize,
}

impl TeamId {
    /// Counted from 0, in the order in which the teams formed.
    pub fn number(self) -> usize {
        self.0
    }
}
