//! One square of a map, and lines and rectangles of them.

use serde::{Deserialize, Serialize};

use super::column_name;
use crate::rules::model::fact::{Refusal, Result};
use crate::text::{Typed, fold};

/// A column and a row, each counted from 0 at the top left. It is displayed as `C4`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    derive_more::Display,
)]
#[display("{}{}", column_name(self.column()), self.row() + 1)]
pub struct Square(pub i32, pub i32);

impl Square {
    pub fn column(self) -> i32 {
        self.0
    }

    pub fn row(self) -> i32 {
        self.1
    }

    /// The square so far to the right, and so far down.
    pub(super) fn offset(self, columns: i32, rows: i32) -> Self {
        Self(self.column() + columns, self.row() + rows)
    }

    /// Reads `C4`, `c 4` or `4C`.
    pub fn read(text: &str) -> Option<Self> {
        let text = fold(text).trim_end_matches('.').replace(' ', "");
        let letters = text.trim_matches(|character: char| character.is_ascii_digit());
        let digits = text.strip_prefix(letters).or(text.strip_suffix(letters))?;
        let row_number: u8 = digits.parse().ok()?;
        Some(Self(read_column(letters)?, i32::from(row_number) - 1))
    }

    /// As [`Self::read`], with a refusal.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| Refusal::Square(text.into()))
    }

    /// Reads squares and rectangles, such as `A1, B2:D5`, each as a pair of corners.
    pub fn parse_ranges(typed: &Typed) -> Result<Vec<(Self, Self)>> {
        let mut text = fold(typed.as_str());
        for between_corners in [" to ", "..", "-", " :", ": "] {
            text = text.replace(between_corners, ":");
        }
        let text = text.replace(" and ", " ");

        let mut ranges = Vec::new();
        for part in text.split([',', ';', ' ']).filter(|part| !part.is_empty()) {
            let (first, last) = part.split_once(':').unwrap_or((part, part));
            ranges.push((Self::parse(first)?, Self::parse(last)?));
        }
        if ranges.is_empty() { Err(Refusal::Square(typed.clone())) } else { Ok(ranges) }
    }

    /// The squares of the rectangle with this and `other` at its corners, row by row.
    pub fn rectangle(self, other: Self) -> impl Iterator<Item = Self> {
        let rows = self.row().min(other.row())..=self.row().max(other.row());
        let columns = self.column().min(other.column())..=self.column().max(other.column());
        rows.flat_map(move |row| columns.clone().map(move |column| Self(column, row)))
    }

    /// The distance in squares. A diagonal step counts as one.
    pub fn distance(self, other: Self) -> i32 {
        let columns_apart = (self.column() - other.column()).abs();
        let rows_apart = (self.row() - other.row()).abs();
        columns_apart.max(rows_apart)
    }

    /// The true distance, squared, for choosing the straightest of ways that cost the same.
    pub fn squared_distance(self, other: Self) -> i32 {
        (self.column() - other.column()).pow(2) + (self.row() - other.row()).pow(2)
    }

    /// The squares of a straight line, from the one after this to `end`.
    pub fn line(self, end: Self) -> impl Iterator<Item = Self> {
        let steps = self.distance(end);
        (1..=steps).map(move |step| {
            let columns = divide_and_round((end.column() - self.column()) * step, steps);
            let rows = divide_and_round((end.row() - self.row()) * step, steps);
            self.offset(columns, rows)
        })
    }
}

/// `a` is 0, `z` is 25, and `aa` is 26.
fn read_column(letters: &str) -> Option<i32> {
    let index = |letter: u8| i32::from(letter - b'a');
    match *letters.as_bytes() {
        [only @ b'a'..=b'z'] => Some(index(only)),
        [first @ b'a'..=b'z', second @ b'a'..=b'z'] => {
            Some(26 * (index(first) + 1) + index(second))
        }
        _ => None,
    }
}

/// To the nearest whole number. A half goes up.
fn divide_and_round(dividend: i32, divisor: i32) -> i32 {
    (2 * dividend + divisor).div_euclid(2 * divisor)
}

#[cfg(test)]
mod tests {
    use super::Square;

    #[test]
    fn squares_read_as_people_type_them() {
        for (text, shown) in
            [("C4", "C4"), ("c 4", "C4"), ("4C", "C4"), ("z1", "Z1"), ("az52", "AZ52")]
        {
            assert_eq!(Square::parse(text).unwrap().to_string(), shown);
        }
    }

    #[test]
    fn other_text_is_no_square() {
        for text in ["", "C", "4", "4C4", "CCC4", "C-4", "é中4", "C999"] {
            assert_eq!(Square::read(text), None, "{text}");
        }
    }

    #[test]
    fn rectangles_read_as_people_type_them() {
        for text in ["B2:D5", "b2 – d5", "B2 to D5", "B2..D5"] {
            assert_eq!(Square::parse_ranges(&text.into()).unwrap(), [(Square(1, 1), Square(3, 4))]);
        }
    }
}
