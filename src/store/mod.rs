//! SQLite. Everything that one command changes goes through one [`Tx`].

mod away;
mod boards;
mod characters;
mod encounters;
mod imports;
mod log;
mod outbox;
mod settings;
mod tables;
mod undo;
mod waits;

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Sqlite, SqliteConnection, SqlitePool, Transaction};
use tokio::sync::{Mutex, MutexGuard};

pub use self::away::Away;
pub use self::boards::Board;
pub use self::characters::Listed;
pub use self::imports::ImportKey;
pub use self::log::{LogFilter, Logged, PastConflict, Stamp};
pub use self::outbox::{Delivery, Owing};
pub use self::waits::{Heartbeat, Wait};

/// The version of every JSON value that is stored.
const FORMAT: i64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("stored data cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("stored data has format {0}, and this version reads format {FORMAT}")]
    Format(i64),
}

type Result<T> = std::result::Result<T, StoreError>;

pub struct Store {
    /// SQLite has one writer at a time, so commands queue here, in order, and never meet a lock.
    writer: Mutex<SqliteConnection>,
    readers: SqlitePool,
}

pub struct Writer<'a>(MutexGuard<'a, SqliteConnection>);

/// A transaction. Dropping it rolls it back.
pub struct Tx<'a>(Transaction<'a, Sqlite>);

impl Store {
    /// Creates the database if need be, and migrates it. `url` is a path or a `sqlite:` address.
    pub async fn open(url: &str) -> Result<Self> {
        let options = if url.starts_with("sqlite:") {
            url.parse()?
        } else {
            SqliteConnectOptions::new().filename(url)
        };
        let options = options.busy_timeout(Duration::from_secs(2)).disable_statement_logging();
        let durable = options.clone().create_if_missing(true).synchronous(SqliteSynchronous::Full);
        let mut writer = durable.journal_mode(SqliteJournalMode::Wal).connect().await?;
        sqlx::migrate!().run(&mut writer).await?;
        // A read-only file opens and migrates without complaint, so find out now.
        let mut probe = writer.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query("DELETE FROM interactions WHERE id = 0").execute(&mut *probe).await?;
        probe.commit().await?;
        let readers =
            SqlitePoolOptions::new().max_connections(2).acquire_timeout(Duration::from_secs(2));
        Ok(Self {
            writer: Mutex::new(writer),
            readers: readers.connect_lazy_with(options.read_only(true)),
        })
    }

    pub async fn writer(&self) -> Writer<'_> {
        Writer(self.writer.lock().await)
    }

    pub async fn read(&self) -> Result<Tx<'static>> {
        Ok(Tx(self.readers.begin().await?))
    }

    /// Folds the write-ahead log into the database, so that a stopped bot's data is one file.
    pub async fn close(&self) -> Result<()> {
        self.readers.close().await;
        let mut writer = self.writer.lock().await;
        sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut *writer).await?;
        Ok(())
    }
}

impl Writer<'_> {
    pub async fn begin(&mut self) -> Result<Tx<'_>> {
        Ok(Tx(self.0.begin_with("BEGIN IMMEDIATE").await?))
    }
}

impl Tx<'_> {
    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}

fn encode(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

fn decode<T: DeserializeOwned>((format, json): (i64, String)) -> Result<T> {
    match format {
        FORMAT => Ok(serde_json::from_str(&json)?),
        other => Err(StoreError::Format(other)),
    }
}
