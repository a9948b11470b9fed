//! The games that one table can play: the bundled ones, its server's, and its conflict's own
//! version.
//!
//! A game file's version is the hash of its text. A conflict stores its version, and the text is
//! kept with its server, a bundled game's too, so a conflict ends by the rules that it began with.
//! Files that have been read are cached.

use std::hash::RandomState;
use std::sync::{Arc, Mutex};

use quick_cache::Weighter;
use quick_cache::unsync::{Cache, DefaultLifecycle};

use super::Stored;
use super::open::record::Record;
use crate::game_file::FileGame;
use crate::ids::{GameVersion, ServerId};
use crate::rules::game::{Game, Games};
use crate::rules::model::state::Conflict;
use crate::store::Tx;
use crate::sync::lock;

/// Enough for all of one server's games at their largest, since every command there needs them.
const MOST_BYTES_CACHED: u64 = 30_000_000;
/// How many games of an ordinary size fill the cache.
const USUAL_COUNT: usize = 300;

pub struct Library {
    pub bundled: Games,
    cache: Mutex<Cache<CacheKey, Arc<FileGame>, ByMemory, RandomState>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CacheKey {
    server: ServerId,
    version: GameVersion,
}

/// Weighs a cached game by the memory that it takes.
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
        let lifecycle = DefaultLifecycle::default();
        let cache = Cache::with(USUAL_COUNT, MOST_BYTES_CACHED, ByMemory, hasher, lifecycle);
        Self { bundled, cache: Mutex::new(cache) }
    }

    /// The games of the table that has `record`, on a server that has `added` games of its own.
    pub fn games(
        &self,
        tx: &mut Tx<'_>,
        server: ServerId,
        added: &[GameVersion],
        record: Option<&Record>,
    ) -> Stored<Games> {
        let mut games = self.bundled.clone();
        for &version in added {
            if let Some(game) = self.game(tx, server, version)? {
                games = games.offering(game);
            }
        }

        if let Some(record) = record
            && let Ok(conflict) = record.state.latest_conflict()
            && let Some(version) = outdated_version(conflict, &games)
            && let Some(game) = self.game(tx, server, version)?
        {
            games = if conflict.is_over() { games.keeping(game) } else { games.offering(game) };
        }
        Ok(games)
    }

    /// `None` if its text is gone, or can no longer be read.
    fn game(
        &self,
        tx: &mut Tx<'_>,
        server: ServerId,
        version: GameVersion,
    ) -> Stored<Option<Arc<dyn Game>>> {
        let key = CacheKey { server, version };
        if let Some(game) = lock(&self.cache).get(&key) {
            return Ok(Some(game.clone()));
        }

        let Some(text) = tx.game_file(server, version)? else { return Ok(None) };
        let Ok(game) = FileGame::read(text.as_bytes()) else {
            tracing::error!(version = version.0, "a game file can no longer be read");
            return Ok(None);
        };
        let game = Arc::new(game);

        // A version that is new to the cache has often taken an older one's place.
        let stored_versions = tx.game_versions(server)?;
        let mut cache = lock(&self.cache);
        cache.retain(|cached, _| {
            cached.server != server || stored_versions.contains(&cached.version)
        });
        cache.insert(key, Arc::clone(&game));
        Ok(Some(game))
    }
}

/// The version that a conflict is played by, if that is not the one in `games`.
fn outdated_version(conflict: &Conflict, games: &Games) -> Option<GameVersion> {
    let newest = games.get(&conflict.game_id).ok().and_then(|game| game.spec().version());
    if conflict.version == newest { None } else { conflict.version }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::UserId;
    use crate::store::Store;

    /// The least that one of `add_a_long_game`'s games takes in the cache.
    const BYTES_OF_A_LONG_GAME: u64 = 800_000;

    /// Stores a game, which replaces the server's earlier revision, and has the library read it.
    fn add_a_long_game(library: &Library, tx: &mut Tx, server: ServerId, revision: u64) {
        let text = format!("version = 1\nname = \"Long\"\n# {revision:60000}");
        let game = FileGame::read(text.as_bytes()).unwrap();
        let id = &game.spec().id;
        let file = game.spec().file.as_ref().unwrap();
        tx.set_game(server, id, Some((file, UserId(1)))).unwrap();

        let games = library.games(tx, server, &[file.version], None).unwrap();
        assert_eq!(games.get(id).unwrap().spec().version(), Some(file.version));
    }

    #[tokio::test]
    async fn replaced_versions_are_dropped_and_many_servers_games_are_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let work = |tx: &mut Tx| {
            let library = Library::new(crate::rules::games::bundled());
            for revision in 0..5 {
                add_a_long_game(&library, tx, ServerId(1), revision);
            }
            assert_eq!(lock(&library.cache).len(), 1);
            assert_eq!(tx.game_versions(ServerId(1))?.len(), 1);

            for server in 2..45 {
                add_a_long_game(&library, tx, ServerId(server), 0);
            }
            assert!(lock(&library.cache).len() as u64 <= MOST_BYTES_CACHED / BYTES_OF_A_LONG_GAME);
            Ok(())
        };
        store.write(work).await.unwrap();
    }
}
