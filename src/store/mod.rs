//! SQLite. Everything that one command changes goes through one [`Tx`].

mod away;
mod boards;
mod bundles;
mod campaigns;
mod characters;
mod daily_storage;
mod damage;
mod database;
mod departures;
mod edits;
mod encounters;
mod erasures;
mod games;
mod gifts;
mod healings;
mod imports;
mod log;
mod migrations;
mod outbox;
mod packing;
mod places;
mod portraits;
mod search;
mod settings;
mod tables;
mod threads;
mod tx;
mod undo;
mod upgrade;
mod users;
mod values;
mod waits;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::away::Away;
pub use self::boards::Board;
pub use self::campaigns::Link;
pub use self::characters::Listed;
pub use self::damage::{Readable, Types};
pub use self::database::{Database, DatabaseError};
pub use self::edits::OwedEdit;
pub use self::games::GameUses;
pub use self::gifts::Gift;
pub use self::healings::Healing;
pub use self::imports::ImportKey;
pub use self::log::{PastConflict, Stamp};
pub use self::outbox::{Delivery, Owing};
pub use self::places::Visit;
pub use self::search::{LogFilter, Logged};
pub use self::settings::{Author, Set};
pub use self::tables::{Address, Loaded};
pub use self::threads::{Store, Writer, in_a_thread, unless_it_panics};
pub use self::tx::Tx;
pub use self::users::{Belongings, without_words_of};
use self::values::Bytes;
pub use self::waits::{Heartbeat, Wait};

/// The version of every JSON value that is stored.
const FORMAT: i64 = 2;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}", in_sqlites_words(.0))]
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
    #[error("an earlier error ended the transaction")]
    RolledBack,
    #[error("the bot is stopping")]
    Closed,
    #[error("it panicked")]
    Panic,
}

impl StoreError {
    /// Another program has held the database for as long as a command can wait.
    pub fn is_a_lock(&self) -> bool {
        const SQLITE_BUSY: i32 = 5;
        let Self::Sql(sqlx::Error::Database(error)) = self else { return false };
        let extended_code = error.code().and_then(|code| code.parse::<i32>().ok());
        // The low byte of an extended code is its primary code.
        extended_code.is_some_and(|code| code & 0xff == SQLITE_BUSY)
    }
}

/// SQLite's own message, without the preamble and the code that sqlx adds.
fn in_sqlites_words(error: &sqlx::Error) -> String {
    match error.as_database_error() {
        Some(error) => error.message().to_owned(),
        None => error.to_string(),
    }
}

type Result<T, E = StoreError> = std::result::Result<T, E>;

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
