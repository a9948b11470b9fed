//! The battle map, which all games share: squares, terrain, sight and cheapest paths.
//!
//! It counts in squares, and a game says how long one is. A [`Map`] has only the terrain, since
//! each character's [`Place`] is part of their condition. [`Ground`] is the map as one creature can
//! cross it, and a [`MapView`] is what a post keeps in order to draw it.

mod ground;
mod place;
mod square;
mod view;

pub use ground::{Gait, Ground};
pub use place::Place;
use serde::{Deserialize, Serialize};
pub use square::Square;
pub use view::{MapView, Terrain, Token, column_name};

use super::fact::{Refusal, Result};

const FEWEST_SQUARES_A_SIDE: i32 = 2;
const MOST_SQUARES_A_SIDE: i32 = 52;

/// A grid of terrain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    terrain: Vec<Terrain>,
}

impl Map {
    /// A map of open ground.
    pub fn new(width: i32, height: i32) -> Result<Self> {
        let sides = FEWEST_SQUARES_A_SIDE..=MOST_SQUARES_A_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Refusal::MapSize { low: FEWEST_SQUARES_A_SIDE, high: MOST_SQUARES_A_SIDE });
        }
        Ok(Self { width, height, terrain: vec![Terrain::Open; (width * height) as usize] })
    }

    /// Every square, row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        Square(0, 0).rectangle(self.bottom_right())
    }

    fn bottom_right(&self) -> Square {
        Square(self.width - 1, self.height - 1)
    }

    /// Where a square is in `terrain`. `None` off the map.
    fn index(&self, Square(column, row): Square) -> Option<usize> {
        let is_on_the_map = (0..self.width).contains(&column) && (0..self.height).contains(&row);
        if is_on_the_map { Some((row * self.width + column) as usize) } else { None }
    }

    /// `None` off the map.
    pub fn terrain(&self, square: Square) -> Option<Terrain> {
        self.terrain.get(self.index(square)?).copied()
    }

    /// Refuses a square that is off the map.
    pub fn check(&self, square: Square) -> Result<Square> {
        match self.index(square) {
            Some(_) => Ok(square),
            None => Err(Refusal::OffMap { square, corner: self.bottom_right() }),
        }
    }

    /// Sets a square's terrain, if it is on the map.
    pub fn paint(&mut self, square: Square, terrain: Terrain) {
        if let Some(cell) = self.index(square).and_then(|index| self.terrain.get_mut(index)) {
            *cell = terrain;
        }
    }

    /// Whether any straight line between two creatures is free of walls. Each line is tried from
    /// both ends, so that sight is the same both ways.
    pub fn in_sight(&self, place: Place, other: Place) -> bool {
        place.squares().any(|here| {
            other.squares().any(|there| self.is_clear(here, there) || self.is_clear(there, here))
        })
    }

    /// Whether no wall stands between two squares.
    fn is_clear(&self, from: Square, to: Square) -> bool {
        let mut previous = from;
        for square in from.line(to) {
            if self.is_pinched(previous, square) || (square != to && self.is_wall(square)) {
                return false;
            }
            previous = square;
        }
        true
    }

    fn is_wall(&self, square: Square) -> bool {
        self.terrain(square) == Some(Terrain::Wall)
    }

    /// Whether a step would pass between two walls that meet at a corner, which leave no way.
    fn is_pinched(&self, from: Square, to: Square) -> bool {
        let is_diagonal = from.column() != to.column() && from.row() != to.row();
        is_diagonal
            && self.is_wall(Square(from.column(), to.row()))
            && self.is_wall(Square(to.column(), from.row()))
    }
}
