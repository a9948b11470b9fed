//! The games that come with the bot.

pub mod lcon;
pub mod sf;
pub mod yzyrra;

use std::sync::Arc;

use crate::rules::game::Games;

pub fn bundled() -> Games {
    Games::new(Arc::new(sf::CrossroadsSf)).with(yzyrra::Yzyrra).with(lcon::LCon)
}
