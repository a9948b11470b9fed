//! Squares, and the room that a creature takes up.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::{Typed, fold};

/// Counted from 0 at the top left.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Display,
)]
#[display("{}{}", column_name(*_0), _1 + 1)]
pub struct Square(pub i32, pub i32);

impl Square {
    /// Reads `C4`, `c 4` or `4C`.
    pub fn read(text: &str) -> Option<Self> {
        let text = fold(text).trim_end_matches('.').replace(' ', "");
        let letters = text.trim_matches(|c: char| c.is_ascii_digit());
        let digits = text.strip_prefix(letters).or(text.strip_suffix(letters))?;
        let is_column =
            (1..=2).contains(&letters.len()) && letters.bytes().all(|b| b.is_ascii_lowercase());
        let column =
            is_column.then(|| letters.bytes().fold(0, |n, b| n * 26 + i32::from(b - b'a') + 1))?;
        Some(Self(column - 1, i32::from(digits.parse::<u8>().ok()?) - 1))
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| Refusal::Square(text.into()))
    }

    /// Reads squares and rectangles, such as `A1, B2:D5`, as pairs of corners.
    pub fn parse_ranges(typed: &Typed) -> Result<Vec<(Self, Self)>> {
        let text = fold(typed.as_str()).replace(" to ", ":").replace("..", ":").replace('-', ":");
        let text = text.replace(" :", ":").replace(": ", ":").replace(" and ", " ");
        let ranges = text.split([',', ';', ' ']).filter(|part| !part.is_empty()).map(|part| {
            let (first, last) = part.split_once(':').unwrap_or((part, part));
            Ok((Self::parse(first)?, Self::parse(last)?))
        });
        let ranges = ranges.collect::<Result<Vec<_>>>()?;
        if ranges.is_empty() { Err(Refusal::Square(typed.clone())) } else { Ok(ranges) }
    }

    /// The rectangle with this and `other` at its corners.
    pub fn rectangle(self, other: Self) -> impl Iterator<Item = Self> {
        let rows = self.1.min(other.1)..=self.1.max(other.1);
        let columns = self.0.min(other.0)..=self.0.max(other.0);
        rows.flat_map(move |row| columns.clone().map(move |column| Self(column, row)))
    }

    /// A diagonal step counts as one.
    pub fn steps(self, other: Self) -> i32 {
        (self.0 - other.0).abs().max((self.1 - other.1).abs())
    }

    /// The square of the true distance, for choosing the straightest of equal ways.
    pub fn spread(self, other: Self) -> i32 {
        (self.0 - other.0).pow(2) + (self.1 - other.1).pow(2)
    }

    /// The squares of a straight line from here, ending with `other`.
    pub fn line(self, other: Self) -> impl Iterator<Item = Self> {
        let steps = self.steps(other);
        let along = move |from: i32, to: i32, step: i32| {
            from + (2 * (to - from) * step + steps).div_euclid(2 * steps)
        };
        (1..=steps)
            .map(move |step| Self(along(self.0, other.0, step), along(self.1, other.1, step)))
    }
}

/// A creature on the map, by its top left square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub square: Square,
    pub size: i32,
}

impl Place {
    pub fn at(self, square: Square) -> Self {
        Self { square, ..self }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        self.square.rectangle(Square(self.square.0 + self.size - 1, self.square.1 + self.size - 1))
    }

    /// Between their nearest squares, so neighbours are 1 apart.
    pub fn steps(self, other: Self) -> i32 {
        self.squares().flat_map(|a| other.squares().map(move |b| a.steps(b))).min().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_read_as_people_type_them() {
        for (text, shown) in
            [("C4", "C4"), ("c 4", "C4"), ("4C", "C4"), ("z1", "Z1"), ("az52", "AZ52")]
        {
            assert_eq!(Square::parse(text).unwrap().to_string(), shown);
        }
        for text in ["", "C", "4", "4C4", "CCC4", "C-4", "é中4", "C999"] {
            assert_eq!(Square::read(text), None, "{text}");
        }
        for text in ["B2:D5", "b2 – d5", "B2 to D5", "B2..D5"] {
            assert_eq!(Square::parse_ranges(&text.into()).unwrap(), [(Square(1, 1), Square(3, 4))]);
        }
    }
}
