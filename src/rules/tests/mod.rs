//! Tests of the rules, played through the engine with loaded dice and no I/O.
//!
//! Each game has a folder. `corrections` and `odds` hold what must be true of all of them.

mod corrections;
mod lcon;
mod odds;
mod play;
mod sf;
mod yzyrra;

use std::sync::LazyLock;

pub use self::play::Play;
use self::play::input;
use super::model::spec::Settings;
use crate::rules::game::{Game, Games, Rules, TableGames};
use crate::rules::games::bundled;

pub static GAMES: LazyLock<Games> = LazyLock::new(bundled);

pub fn game(name: &str) -> &'static dyn Game {
    let id = GAMES.find(&name.into()).unwrap();
    GAMES.get(&id).unwrap()
}

pub fn rules<'a>(game_name: &str, settings: &'a Settings) -> Rules<'a> {
    TableGames { games: &GAMES, settings }.rules(&game(game_name).spec().id).unwrap()
}
