//! A map as it is to be drawn. It depends on nothing else in the crate, so the benchmark shares it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terrain {
    #[default]
    #[serde(rename = "")]
    Open,
    Difficult,
    Wall,
    Gap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapView {
    /// The column and row of the top left square that is shown.
    pub origin: (i32, i32),
    pub rows: Vec<Vec<Terrain>>,
    pub tokens: Vec<Token>,
    /// The teams' names, as raw text, each with its number.
    pub teams: Vec<(usize, String)>,
    /// The picture in words, as raw text.
    pub alt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub label: String,
    pub team: usize,
    pub column: i32,
    pub row: i32,
    pub size: i32,
    pub in_action: bool,
    /// What a star on it stands for, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
}

/// `A` to `Z`, then `AA`.
pub fn column_name(column: i32) -> String {
    let letter = |n: i32| char::from(b'A' + n.rem_euclid(26) as u8);
    (column >= 26).then(|| letter(column / 26 - 1)).into_iter().chain([letter(column)]).collect()
}
