//! What can go wrong in the store once it is open.

use std::io;

use super::FORMAT;
use crate::ids::{GameVersion, ServerId};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}", in_sqlites_words(.0))]
    Sql(#[from] sqlx::Error),
    #[error("stored data cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("stored data cannot be packed or unpacked: {0}")]
    Packing(io::Error),
    #[error("stored data has format {0}, and this version reads format {FORMAT}")]
    Format(i64),
    #[error("a table's record cannot be read; `crossroads check` names it")]
    DamagedTable,
    /// Nothing was done. The work is to be tried again once these have been read.
    #[error("a game file has yet to be read")]
    UnreadGames { server: ServerId, versions: Vec<GameVersion> },
    #[error("the list of erasures cannot be used: {0}")]
    Erasures(#[from] io::Error),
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
    /// Whether another program has held the database for as long as a command can wait.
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
