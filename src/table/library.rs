//! The games that one table can play: the bundled ones, its server's, and its conflict's own version.

use std::collections::HashMap;

use crate::game_file::FileGame;
use crate::ids::GameVersion;
use crate::rules::game::Game;
use crate::sync::lock;
use crate::table::prelude::*;

/// Past this many, they are all read again as they are wanted.
const MOST_AT_HAND: usize = 200;

pub struct Library {
    pub bundled: Games,
    at_hand: std::sync::Mutex<HashMap<(ServerId, GameVersion), Arc<dyn Game>>>,
}

impl Library {
    pub fn new(bundled: Games) -> Self {
        Self { bundled, at_hand: Default::default() }
    }

    pub fn games(
        &self,
        tx: &mut Tx<'_>,
        server: ServerId,
        own: &[GameVersion],
        record: Option<&Record>,
    ) -> Stored<Games> {
        let mut games = self.bundled.clone();
        for &version in own {
            games = self.version(tx, server, version)?.into_iter().fold(games, Games::offering);
        }
        let Some(conflict) = record.and_then(|it| it.state.latest().ok()) else { return Ok(games) };
        let is_the_newest = |version| {
            games.get(&conflict.game_id).is_ok_and(|it| it.spec().version() == Some(version))
        };
        let Some(version) = conflict.version.filter(|&it| !is_the_newest(it)) else {
            return Ok(games);
        };
        let keep = if conflict.is_over() { Games::keeping } else { Games::offering };
        Ok(self.version(tx, server, version)?.into_iter().fold(games, keep))
    }

    fn version(
        &self,
        tx: &mut Tx<'_>,
        server: ServerId,
        version: GameVersion,
    ) -> Stored<Option<Arc<dyn Game>>> {
        if let Some(game) = lock(&self.at_hand).get(&(server, version)) {
            return Ok(Some(Arc::clone(game)));
        }
        let Some(text) = tx.game_file(server, version)? else { return Ok(None) };
        let read = FileGame::read(text.as_bytes()).inspect_err(|_| {
            tracing::error!(version = version.0, "a game file can no longer be read")
        });
        let (game, mut at_hand) =
            (read.ok().map(|it| Arc::new(it) as Arc<dyn Game>), lock(&self.at_hand));
        if at_hand.len() >= MOST_AT_HAND {
            at_hand.clear();
        }
        at_hand.extend(game.clone().map(|it| ((server, version), it)));
        Ok(game)
    }
}
