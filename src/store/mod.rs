//! SQLite. Everything that one command changes goes through one [`Tx`].
//!
//! `+?` in a busy statement hides the value from the planner, which would otherwise look at it, and
//! so have to prepare the statement afresh on every run.

mod away;
mod boards;
mod bundles;
mod campaigns;
mod characters;
mod damage;
mod database;
mod departures;
mod edits;
mod encounters;
mod erasures;
mod games;
mod imports;
mod log;
mod outbox;
mod packing;
mod portraits;
mod search;
mod settings;
mod tables;
mod tx;
mod undo;
mod upgrade;
mod users;
mod waits;

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::sqlite::SqlitePoolOptions;
use sqlx::{AssertSqlSafe, SqlitePool};
use tokio::sync::{Mutex, MutexGuard};

pub use self::away::Away;
pub use self::boards::Board;
pub use self::characters::Listed;
pub use self::damage::{Readable, Types};
pub use self::database::{Database, DatabaseError};
pub use self::edits::OwedEdit;
pub use self::imports::ImportKey;
pub use self::log::{PastConflict, Stamp};
pub use self::outbox::{Delivery, Owing};
pub use self::search::{LogFilter, Logged};
pub use self::settings::{Author, Set};
pub use self::tables::{Address, Loaded};
use self::tx::Pen;
pub use self::tx::Tx;
pub use self::users::{Belongings, without_words_of};
pub use self::waits::{Heartbeat, Wait};

/// The version of every JSON value that is stored.
const FORMAT: i64 = 2;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),

    #[error("stored data cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("stored data cannot be packed or unpacked: {0}")]
    Packing(std::io::Error),
    #[error("stored data has format {0}, and this version reads format {FORMAT}")]
    Format(i64),
    #[error("a table's record cannot be read; `crossroads check` names it")]
    DamagedTable,
    #[error("the list of erasures cannot be used: {0}")]
    Erasures(#[from] std::io::Error),
    #[error("the transaction that it shared could not begin")]
    Shared,
    #[error("it panicked")]
    Panic,
}

impl StoreError {
    /// Another program has held the database for as long as a command can wait.
    pub fn is_a_lock(&self) -> bool {
        const BUSY: i32 = 5;
        let Self::Sql(sqlx::Error::Database(error)) = self else { return false };
        error.code().and_then(|it| it.parse::<i32>().ok()).is_some_and(|it| it & 0xff == BUSY)
    }
}

type Result<T> = std::result::Result<T, StoreError>;

pub struct Store {
    /// SQLite has one writer at a time, so commands queue here, in order, and never meet a lock.
    writer: Mutex<Pen>,
    readers: SqlitePool,
    erasures: std::path::PathBuf,
    _claim: std::fs::File,
}

pub struct Writer<'a>(MutexGuard<'a, Pen>);

impl Store {
    /// `url` is a path or a `sqlite:` address.
    pub async fn open(url: &str) -> std::result::Result<Self, DatabaseError> {
        let database = Database::at(url)?;
        let (writer, claim) = database.open().await?;
        let readers = SqlitePoolOptions::new()
            .max_connections(4)
            .test_before_acquire(false)
            .acquire_timeout(Duration::from_secs(2));
        Ok(Self {
            writer: Mutex::new(Pen::new(writer)),
            readers: readers.connect_lazy_with(database.read_only()),
            erasures: database.beside(".erasures"),
            _claim: claim,
        })
    }

    pub async fn writer(&self) -> Writer<'_> {
        Writer(self.writer.lock().await)
    }

    /// One transaction, which is committed if `work` succeeds.
    pub async fn write<T>(&self, work: impl AsyncFnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        let mut writer = self.writer().await;
        let mut tx = writer.begin().await;
        let done = work(&mut tx).await?;
        tx.commit().await.map(|()| done)
    }

    pub async fn read(&self) -> Result<Tx<'static>> {
        Ok(Tx::to_read(self.readers.begin().await?))
    }

    /// So that a stopped bot's data is one file.
    pub async fn close(&self) -> Result<()> {
        self.readers.close().await;
        self.checkpoint().await
    }

    /// Folds the write-ahead log into the database, and empties it. It waits a while for readers
    /// to finish, but never with the writer in hand.
    pub async fn checkpoint(&self) -> Result<()> {
        for _ in 0..50 {
            let mut pen = self.writer.lock().await;
            let writer = pen.connection().await;
            let wait = |time: Duration| {
                sqlx::query(AssertSqlSafe(format!("PRAGMA busy_timeout = {}", time.as_millis())))
            };
            wait(Duration::ZERO).execute(&mut *writer).await?;
            let is_busy = sqlx::query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)")
                .fetch_one(&mut *writer)
                .await;
            wait(database::BUSY).execute(&mut *writer).await?;
            drop(pen);
            if !is_busy? {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }
}

impl Writer<'_> {
    pub async fn begin(&mut self) -> Tx<'_> {
        self.0.begin().await
    }
}

fn encode(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

fn decode<T: DeserializeOwned>((format, json): (i64, impl AsRef<[u8]>)) -> Result<T> {
    match format {
        // Sheets are read from a `str`, and a second reader for bytes would be compiled for every type.
        FORMAT => Ok(serde_json::from_str(
            str::from_utf8(json.as_ref())
                .map_err(<serde_json::Error as serde::de::Error>::custom)?,
        )?),
        other => Err(StoreError::Format(other)),
    }
}
