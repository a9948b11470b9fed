//! A map as it is to be drawn.
//!
//! A post stores this, and not a picture: `discord::picture` draws it as the post is sent. The file
//! depends on nothing else in the crate, so that the benchmark can include it.

use serde::{Deserialize, Serialize};

/// All that is needed to draw the part of a map that one post shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapView {
    /// The column and row of the top left square that is shown.
    pub origin: (i32, i32),
    pub rows: Vec<Vec<Terrain>>,
    pub tokens: Vec<Token>,
    /// Each team's number, and its name as raw text.
    pub teams: Vec<(usize, String)>,
    /// The picture in words, as raw text.
    pub alt: String,
}

/// What a square is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terrain {
    /// Most squares are open, so they are stored as briefly as can be.
    #[default]
    #[serde(rename = "")]
    Open,
    /// Slow to cross.
    Difficult,
    /// Blocks movement and sight.
    Wall,
    /// Blocks movement, but not sight.
    Gap,
}

/// One character on the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    /// The few letters that are written on it.
    pub label: String,
    /// Its team's number, which decides its colour.
    pub team: usize,
    pub column: i32,
    pub row: i32,
    /// How many squares a side it covers.
    pub size: i32,
    pub in_action: bool,
    /// What a star on it stands for, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
}

/// `A` to `Z`, then `AA`.
pub fn column_name(column: i32) -> String {
    let letter = |index: i32| char::from(b'A' + index.rem_euclid(26) as u8);
    let mut name = String::new();
    if column >= 26 {
        name.push(letter(column / 26 - 1));
    }
    name.push(letter(column));
    name
}
