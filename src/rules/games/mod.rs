//! The games that come with the bot.

pub mod lcon;
pub mod sf;
pub mod yzyrra;

use crate::rules::game::prelude::*;

pub fn bundled() -> Games {
    Games::new(Arc::new(sf::CrossroadsSf)).with(yzyrra::Yzyrra).with(lcon::LCon)
}
