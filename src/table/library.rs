//! The games that one table can play: the bundled ones, its server's, and its conflict's own version.

use std::hash::RandomState;

use quick_cache::Weighter;
use quick_cache::unsync::{Cache, DefaultLifecycle};

use crate::game_file::FileGame;
use crate::ids::GameVersion;
use crate::rules::game::Game;
use crate::sync::lock;
use crate::table::prelude::*;

/// In bytes. It holds all of one server's games at their largest, since every command there needs them.
const MOST_AT_HAND: u64 = 30_000_000;
/// So many games of an ordinary size fill it.
const USUAL_COUNT: usize = 300;

type CacheKey = (ServerId, GameVersion);

pub struct Library {
    pub bundled: Games,
    at_hand: Mutex<Cache<CacheKey, Arc<FileGame>, ByMemory, RandomState>>,
}

#[derive(Clone)]
struct ByMemory;

impl Weighter<CacheKey, Arc<FileGame>> for ByMemory {
    fn weight(&self, _: &CacheKey, game: &Arc<FileGame>) -> u64 {
        game.memory() as u64
    }
}

impl Library {
    pub fn new(bundled: Games) -> Self {
        let hasher = RandomState::new();
        let cache =
            Cache::with(USUAL_COUNT, MOST_AT_HAND, ByMemory, hasher, DefaultLifecycle::default());
        Self { bundled, at_hand: Mutex::new(cache) }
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
            return Ok(Some(game.clone()));
        }
        let Some(text) = tx.game_file(server, version)? else { return Ok(None) };
        let Ok(game) = FileGame::read(text.as_bytes()) else {
            tracing::error!(version = version.0, "a game file can no longer be read");
            return Ok(None);
        };
        let game = Arc::new(game);
        // A version that is new here has often taken an older one's place.
        let stored = tx.game_versions(server)?;
        let mut at_hand = lock(&self.at_hand);
        at_hand.retain(|(other, version), _| *other != server || stored.contains(version));
        at_hand.insert((server, version), Arc::clone(&game));
        Ok(Some(game))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn replaced_versions_are_dropped_and_many_servers_games_are_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let work = |tx: &mut Tx| {
            let library = Library::new(crate::rules::games::bundled());
            let mut add = |server: u64, version: u64| {
                let text = format!("version = 1\nname = \"Long\"\n# {version:60000}");
                let game = FileGame::read(text.as_bytes()).unwrap();
                let (id, file) = (&game.spec().id, game.spec().file.as_ref().unwrap());
                tx.set_game(ServerId(server), id, Some((file, UserId(1)))).unwrap();
                let games = library.games(tx, ServerId(server), &[file.version], None).unwrap();
                assert_eq!(games.get(id).unwrap().spec().version(), Some(file.version));
            };
            (0..5).for_each(|version| add(1, version));
            assert_eq!(lock(&library.at_hand).len(), 1);
            (2..45).for_each(|server| add(server, 0));
            assert!(lock(&library.at_hand).len() as u64 <= MOST_AT_HAND / 800_000);
            assert_eq!(tx.game_versions(ServerId(1))?.len(), 1);
            Ok(())
        };
        store.write(work).await.unwrap();
    }
}
