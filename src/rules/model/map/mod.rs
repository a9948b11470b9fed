//! The battle map, which all games share. It counts in squares; a game says how long one is.

mod ground;
mod square;
mod view;

pub use ground::*;
pub use square::*;
pub use view::*;

use serde::{Deserialize, Serialize};

use crate::rules::model::*;

pub const MOST_SQUARES_A_SIDE: i32 = 52;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    terrain: Vec<Terrain>,
}

impl Map {
    pub fn new(width: i32, height: i32) -> Result<Self> {
        let sides = 2..=MOST_SQUARES_A_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Refusal::MapSize { low: 2, high: MOST_SQUARES_A_SIDE });
        }
        Ok(Self { width, height, terrain: vec![Terrain::Open; (width * height) as usize] })
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        Square(0, 0).rectangle(self.corner())
    }

    fn corner(&self) -> Square {
        Square(self.width - 1, self.height - 1)
    }

    fn index(&self, Square(column, row): Square) -> Option<usize> {
        let is_on = (0..self.width).contains(&column) && (0..self.height).contains(&row);
        is_on.then(|| (row * self.width + column) as usize)
    }

    /// `None` off the map.
    pub fn terrain(&self, square: Square) -> Option<Terrain> {
        self.terrain.get(self.index(square)?).copied()
    }

    pub fn check(&self, square: Square) -> Result<Square> {
        self.index(square).map(|_| square).ok_or(Refusal::OffMap { square, corner: self.corner() })
    }

    pub fn paint(&mut self, square: Square, terrain: Terrain) {
        if let Some(cell) = self.index(square).and_then(|at| self.terrain.get_mut(at)) {
            *cell = terrain;
        }
    }

    /// Whether a straight line between the two is free of walls. It is the same both ways.
    pub fn in_sight(&self, a: Place, b: Place) -> bool {
        let is_clear = |from: Square, to: Square| {
            let mut last = from;
            from.line(to).all(|next| {
                let passes = !self.is_pinched(last, next) && (next == to || !self.is_wall(next));
                last = next;
                passes
            })
        };
        a.squares().any(|from| b.squares().any(|to| is_clear(from, to) || is_clear(to, from)))
    }

    fn is_wall(&self, square: Square) -> bool {
        self.terrain(square) == Some(Terrain::Wall)
    }

    /// Two walls that meet at a corner leave no way between them.
    fn is_pinched(&self, from: Square, to: Square) -> bool {
        from.0 != to.0
            && from.1 != to.1
            && self.is_wall(Square(from.0, to.1))
            && self.is_wall(Square(to.0, from.1))
    }
}
