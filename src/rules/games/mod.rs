//! The three games that are written in Rust.
//!
//! Each is a value in the [`Games`] registry. What is constant about it is its [`Spec`], and it
//! answers the engine's questions through [`Game`] and [`Mode`]. A game keeps no state of its own.
//! No game imports another, and the games and `play` never import each other.

pub mod lcon;
pub mod sf;
pub mod yzyrra;

use crate::rules::game::prelude::*;

pub fn bundled() -> Games {
    Games::new(Arc::new(sf::CrossroadsSf)).with(yzyrra::Yzyrra).with(lcon::LCon)
}
