//! The games that one table can play: the bundled ones, its server's, and its conflict's own
//! version.
//!
//! A game file's version is the hash of its text. A conflict stores its version, and the text is
//! kept, a bundled game's too, so a conflict ends by the rules that it began with.
//!
//! Reading a large file is long work, so it is never done while a connection is held. Opening a
//! table whose games are not all in memory fails with [`StoreError::UnreadGames`], and
//! [`Tables::with_games_read`] then reads them and tries again.

use std::collections::HashMap;
use std::hash::RandomState;
use std::sync::{Arc, Mutex, Weak};

use quick_cache::Weighter;
use quick_cache::unsync::{Cache, DefaultLifecycle};
use tokio::sync::OnceCell;

use super::open::record::Record;
use super::{Stored, Tables};
use crate::game_file::FileGame;
use crate::ids::{GameVersion, ServerId};
use crate::rules::game::{Game, Games};
use crate::rules::model::state::Conflict;
use crate::store::{StoreError, Tx, in_a_thread};
use crate::sync::lock;

/// Enough for one member's games at their largest, since every command on their server needs them.
const MOST_BYTES_CACHED: u64 = 120_000_000;
/// How many games of an ordinary size fill the cache.
const USUAL_COUNT: usize = 1200;
/// A file of up to so many bytes is read without waiting its turn among other long work.
const LONGEST_QUICK_FILE: usize = 64 * 1024;

pub struct Library {
    pub bundled: Games,
    /// Keeps the games that are most used in memory.
    cache: Mutex<Cache<GameKey, Arc<StoredGame>, ByMemory, RandomState>>,
    /// Also has those that are being read, or that only some work in hand keeps in memory.
    in_memory: Mutex<HashMap<GameKey, Weak<StoredGame>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GameKey {
    server: ServerId,
    version: GameVersion,
}

/// Filled once, however many commands wait for it. It then holds `None` if the text is gone, or can
/// no longer be read.
type StoredGame = OnceCell<Option<Arc<FileGame>>>;

/// Weighs a cached game by the memory that it takes.
#[derive(Clone)]
struct ByMemory;

impl Weighter<GameKey, Arc<StoredGame>> for ByMemory {
    fn weight(&self, _: &GameKey, stored: &Arc<StoredGame>) -> u64 {
        stored.get().and_then(Option::as_ref).map_or(1, |game| game.memory() as u64)
    }
}

impl Tables {
    /// Makes `attempt`, and again each time that it fails for want of a game that is not in memory.
    /// Each game that is read for it stays in memory until it is done, so it cannot go on for ever.
    pub(super) async fn with_games_read<T, Attempt: Future<Output = Stored<T>>>(
        &self,
        mut attempt: impl FnMut() -> Attempt,
    ) -> Stored<T> {
        let mut held = Vec::new();
        loop {
            let (server, versions) = match attempt().await {
                Err(StoreError::UnreadGames { server, versions }) => (server, versions),
                outcome => return outcome,
            };
            for version in versions {
                let key = GameKey { server, version };
                let stored = self.library.place_for(key);
                // A text that is gone may be added again, so that is not remembered.
                if stored.get_or_try_init(|| self.read_game(key)).await?.is_some() {
                    lock(&self.library.cache).insert(key, Arc::clone(&stored));
                }
                held.push(stored);
            }
        }
    }

    async fn read_game(&self, key: GameKey) -> Stored<Option<Arc<FileGame>>> {
        let GameKey { server, version } = key;
        let fetch =
            move |mut tx: Tx| Ok((tx.game_file(server, version)?, tx.game_versions(server)?));
        let (text, stored_versions) = self.store.read(fetch).await?;
        // A version that is new to the cache has often taken an older one's place.
        lock(&self.library.cache).retain(|cached, _| {
            cached.server != server || stored_versions.contains(&cached.version)
        });

        let Some(text) = text else { return Ok(None) };
        let is_quick = text.len() <= LONGEST_QUICK_FILE;
        let read = move || FileGame::read(text.as_bytes()).ok().map(Arc::new);
        let game =
            if is_quick { in_a_thread(read).await? } else { self.run_long_work(read).await? };
        if game.is_none() {
            tracing::error!(version = version.0, "a game file can no longer be read");
        }
        Ok(game)
    }
}

impl Library {
    pub fn new(bundled: Games) -> Self {
        let hasher = RandomState::new();
        let lifecycle = DefaultLifecycle::default();
        let cache = Cache::with(USUAL_COUNT, MOST_BYTES_CACHED, ByMemory, hasher, lifecycle);
        Self { bundled, cache: Mutex::new(cache), in_memory: Mutex::default() }
    }

    /// The games of the table that has `record`, on a server that has `added` games of its own.
    pub fn games(
        &self,
        server: ServerId,
        added: &[GameVersion],
        record: Option<&Record>,
    ) -> Stored<Games> {
        let mut games = self.bundled.clone();
        for game in self.already_read(server, added)? {
            games = games.offering(game);
        }

        if let Some(record) = record
            && let Ok(conflict) = record.state.latest_conflict()
            && let Some(version) = outdated_version(conflict, &games)
            && let Some(game) = self.already_read(server, &[version])?.pop()
        {
            games = if conflict.is_over() { games.keeping(game) } else { games.playing(game) };
        }
        Ok(games)
    }

    /// It leaves out a version whose text is gone, or can no longer be read.
    fn already_read(
        &self,
        server: ServerId,
        versions: &[GameVersion],
    ) -> Stored<Vec<Arc<dyn Game>>> {
        let mut games: Vec<Arc<dyn Game>> = Vec::new();
        let mut has_all = true;
        for &version in versions {
            match self.find(GameKey { server, version }).as_deref().and_then(OnceCell::get) {
                Some(Some(game)) => games.push(game.clone()),
                Some(None) => {}
                None => has_all = false,
            }
        }
        // It asks for them all, so that reading one cannot push another out of memory.
        if has_all {
            Ok(games)
        } else {
            Err(StoreError::UnreadGames { server, versions: versions.to_vec() })
        }
    }

    fn find(&self, key: GameKey) -> Option<Arc<StoredGame>> {
        let cached = lock(&self.cache).get(&key).cloned();
        cached.or_else(|| lock(&self.in_memory).get(&key)?.upgrade())
    }

    /// The one that is in memory, or else a new one that has yet to be filled.
    fn place_for(&self, key: GameKey) -> Arc<StoredGame> {
        let mut in_memory = lock(&self.in_memory);
        if let Some(stored) = in_memory.get(&key).and_then(Weak::upgrade) {
            return stored;
        }
        in_memory.retain(|_, stored| stored.strong_count() > 0);
        let stored = Arc::default();
        in_memory.insert(key, Arc::downgrade(&stored));
        stored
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
    use crate::clock::Clock;
    use crate::dice::Random;
    use crate::ids::UserId;
    use crate::store::Store;

    /// The least that one of `add_a_long_game`'s games takes in the cache.
    const BYTES_OF_A_LONG_GAME: u64 = 14_000_000;

    async fn open(folder: &tempfile::TempDir) -> Arc<Tables> {
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let dice = Arc::new(Mutex::new(Random));
        Tables::open(store, crate::rules::games::bundled(), dice, Clock::default()).await.unwrap()
    }

    /// It replaces any earlier revision of that name.
    async fn add_a_long_game(tables: &Tables, name: &str, revision: u64) -> GameVersion {
        let padding = " ".repeat(1_000_000);
        let text = format!("version = 1\nname = \"{name}\"\n# {revision}{padding}");
        let add = move |tx: &mut Tx| {
            let game = FileGame::read(text.as_bytes()).unwrap();
            let file = game.spec().file.as_ref().unwrap();
            tx.set_game(ServerId(1), &game.spec().id, Some((file, UserId(1))))?;
            Ok(file.version)
        };
        tables.store.write(add).await.unwrap()
    }

    async fn games_read(tables: &Tables, versions: &[GameVersion]) -> Games {
        let attempt = || std::future::ready(tables.library.games(ServerId(1), versions, None));
        tables.with_games_read(attempt).await.unwrap()
    }

    #[tokio::test]
    async fn opening_a_table_reads_no_file_and_replaced_versions_are_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let tables = open(&folder).await;
        for revision in 0..3 {
            let versions = [add_a_long_game(&tables, "Long", revision).await];
            let unread = tables.library.games(ServerId(1), &versions, None);
            assert!(matches!(unread, Err(StoreError::UnreadGames { .. })));

            games_read(&tables, &versions).await;
            assert!(tables.library.games(ServerId(1), &versions, None).is_ok());
        }
        assert_eq!(lock(&tables.library.cache).len(), 1);
    }

    #[tokio::test]
    async fn a_server_whose_games_overfill_the_cache_is_given_them_all() {
        let folder = tempfile::tempdir().unwrap();
        let tables = open(&folder).await;
        let mut versions = Vec::new();
        for number in 0..12 {
            versions.push(add_a_long_game(&tables, &format!("Long {number}"), 0).await);
        }

        let games = games_read(&tables, &versions).await;
        assert_eq!(games.all().filter(|game| game.spec().file.is_some()).count(), 12);
        let cached = lock(&tables.library.cache).len() as u64;
        assert!(cached <= MOST_BYTES_CACHED / BYTES_OF_A_LONG_GAME);
    }
}
