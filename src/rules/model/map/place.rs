//! The room that a creature takes up on a map.

use serde::{Deserialize, Serialize};

use super::Square;

/// Where a creature stands. A large one covers several squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Its top left square.
    pub square: Square,
    /// How many squares a side it covers.
    pub size: i32,
}

impl Place {
    /// The same creature, on another square.
    pub fn at(self, square: Square) -> Self {
        Self { square, ..self }
    }

    /// Every square that it covers.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let bottom_right = self.square.offset(self.size - 1, self.size - 1);
        self.square.rectangle(bottom_right)
    }

    /// The distance between their nearest squares, so neighbours are 1 apart.
    pub fn distance(self, other: Self) -> i32 {
        let distances =
            self.squares().flat_map(|here| other.squares().map(move |there| here.distance(there)));
        distances.min().unwrap_or(0)
    }
}
