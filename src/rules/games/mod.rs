//! The games that come with the bot.

pub mod lcon;
pub mod sf;
pub mod yzyrra;

use crate::rules::game::Game;

/// Every game. The first is the default.
pub const GAMES: &[&dyn Game] = &[&sf::CrossroadsSf, &yzyrra::Yzyrra, &lcon::LCon];
