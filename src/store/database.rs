//! The database as a file: claiming it, opening it, checking it and copying it.
//!
//! Everything here blocks. The file is in WAL mode with `synchronous=FULL`, so a commit is on the
//! disk before it returns, and readers never wait for the writer.

use std::error::Error;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_executor::block_on;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection, query, query_scalar};

use super::damage::StoredTypes;
use super::migrations::{self, latest_version};
use super::{Result, StoreError, Tx};

/// How long a command waits for another program's lock. Discord has been told to wait by then.
pub(super) const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// How far sqlx reads ahead in a stream of rows. A table's record can take a megabyte.
const ROWS_READ_AHEAD: usize = 8;

/// What may follow `?` in an address. sqlx knows others, under which data might not be kept.
const ALLOWED_OPTIONS: [&str; 5] =
    ["mode=ro", "mode=rw", "mode=rwc", "cache=private", "cache=shared"];

/// Where the database is, and how to connect to it.
#[derive(Clone)]
pub struct Database {
    options: SqliteConnectOptions,
}

/// Why a database cannot be used, in words for whoever hosts the bot.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the database {}: {problem}", path.display())]
pub struct DatabaseError {
    path: PathBuf,
    problem: DatabaseProblem,
}

const WRITABLE: &str = "Check that its folder exists and that this user can write to both, or set DATABASE_URL to another path.";

#[derive(Debug, thiserror::Error)]
pub(super) enum DatabaseProblem {
    #[error("{0}. {WRITABLE}")]
    Store(#[from] StoreError),
    #[error("{0}. {WRITABLE}")]
    Io(#[from] io::Error),
    #[error("{0}. The copy that was made first is beside it.")]
    Migration(MigrateError),
    #[error(
        "another Crossroads process is using it. Stop that one first, or set DATABASE_URL to another path."
    )]
    InUse,
    #[error(
        "a newer Crossroads wrote it (schema {0}, and this one knows up to {latest}). It has not been changed. Upgrade, or restore the copy that was made before that version's migration.",
        latest = latest_version()
    )]
    Newer(i64),
    #[error(
        "its migration {0} differs from the one in this build. It has not been changed. Build Crossroads again with that file in `migrations` as it was, line endings included."
    )]
    ChangedMigration(i64),
    #[error("its address has `{0}`, which the bot cannot use. Take that out of DATABASE_URL.")]
    UnusableOption(String),
    #[error("it is not a file, so nothing would be kept. Set DATABASE_URL to a path.")]
    NotAFile,
    #[error("it holds another program's tables. Set DATABASE_URL to another path.")]
    Foreign,
    #[error("it is damaged ({0}). Restore a backup.")]
    Damaged(String),
    #[error("these rows cannot be read:\n  {}\nThe bot runs without them. `/gm reset` in a channel clears its table, undo steps and damaged posts; or restore a backup.", .0.join("\n  "))]
    DamagedRows(Vec<String>),
    #[error("there is no such file. Run this in the bot's working directory, or set DATABASE_URL.")]
    Missing,
    #[error("{} already exists. Give the backup a new name.", .0.display())]
    BackupExists(PathBuf),
    #[error("the copy {} could not be written: {reason}", path.display())]
    CopyFailed { path: PathBuf, reason: String },
}

impl Database {
    /// `url` is a path or a `sqlite:` address.
    pub fn at(url: &str) -> Result<Self, DatabaseError> {
        let options = parse_url(url)
            .map_err(|problem| DatabaseError { path: url.into(), problem })?
            // With a shared cache, readers would wait for the writer.
            .shared_cache(false)
            .busy_timeout(LOCK_TIMEOUT)
            .row_buffer_size(ROWS_READ_AHEAD)
            .foreign_keys(true)
            // Otherwise what a user has had deleted would linger in free pages, a backup's too.
            .pragma("secure_delete", "ON")
            // Otherwise sqlx logs every statement, and warns of each slow one.
            .disable_statement_logging();
        Ok(Self { options })
    }

    /// Creates the database if need be, and migrates it. Returns the connection that writes, and a
    /// lock file: no other bot can open the database while that is held.
    pub(super) fn open(&self) -> Result<(SqliteConnection, File), DatabaseError> {
        self.try_open().map_err(|problem| self.error(problem))
    }

    /// Says what a start would find, and changes nothing.
    pub fn check(&self, types: &StoredTypes) -> Result<String, DatabaseError> {
        self.try_check(types).map_err(|problem| self.error(problem))
    }

    pub fn back_up(&self, destination: &Path) -> Result<(), DatabaseError> {
        if !self.path().exists() {
            return Err(self.error(DatabaseProblem::Missing));
        }
        if destination.exists() {
            return Err(self.error(DatabaseProblem::BackupExists(destination.to_owned())));
        }
        self.copy_to(destination).map_err(|problem| self.error(problem))
    }

    pub(super) fn connect_reader(&self) -> Result<SqliteConnection> {
        connect(&self.reader_options())
    }

    /// The path of a file that is named after the database.
    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path(), suffix)
    }

    pub(super) fn error(&self, problem: DatabaseProblem) -> DatabaseError {
        DatabaseError { path: self.path(), problem }
    }

    /// The same for every link to the file.
    fn path(&self) -> PathBuf {
        let path = self.options.get_filename();
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn reader_options(&self) -> SqliteConnectOptions {
        self.options.clone().read_only(true)
    }

    fn writer_options(&self) -> SqliteConnectOptions {
        self.options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // Busy pages are copied into the database less often from a longer log.
            .pragma("wal_autocheckpoint", "4000")
            // A savepoint must not need room on another disk.
            .pragma("temp_store", "MEMORY")
    }

    fn try_open(&self) -> Result<(SqliteConnection, File), DatabaseProblem> {
        let lock_file = self.claim()?;

        let version = self.version()?;
        if version > 0 && version < latest_version() {
            self.copy_to(&self.beside(&format!(".schema-{version}.bak")))?;
        }

        let mut writer = connect(&self.writer_options())?;
        if let Err(problem) = migrate_and_try_writing(&mut writer) {
            block_on(writer.close()).ok();
            return Err(problem);
        }
        Ok((writer, lock_file))
    }

    /// The lock is on a file of its own, since closing the database would release SQLite's locks.
    fn claim(&self) -> Result<File, DatabaseProblem> {
        let file = File::options().create(true).append(true).open(self.beside(".lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(DatabaseProblem::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The version of the database's schema, or 0 if it has yet to be created.
    fn version(&self) -> Result<i64, DatabaseProblem> {
        if !self.path().exists() {
            return Ok(0);
        }
        with_connection(&self.reader_options(), migrations::version_of)
    }

    fn try_check(&self, types: &StoredTypes) -> Result<String, DatabaseProblem> {
        let path = self.path();
        if !path.exists() {
            let trial = self.beside(".check");
            File::create(&trial)?;
            fs::remove_file(&trial)?;
            return Ok(format!("{} will be created", path.display()));
        }

        let version = self.version()?;
        with_connection(&self.options, |connection| check_contents(connection, types))?;

        let verdict = format!("{} is sound, has schema {version}", path.display());
        if version < latest_version() {
            return Ok(format!("{verdict}, and will be copied and migrated"));
        }
        Ok(verdict)
    }

    /// Copies one instant's contents. The copy gets its name only once it is whole and on the disk.
    fn copy_to(&self, destination: &Path) -> Result<(), DatabaseProblem> {
        let partial = with_suffix(destination, ".partial");
        with_connection(&self.reader_options(), |reader| {
            self.write_copy(reader, &partial, destination).map_err(|error| {
                fs::remove_file(&partial).ok();
                DatabaseProblem::CopyFailed {
                    path: destination.to_owned(),
                    reason: error.to_string(),
                }
            })
        })
    }

    fn write_copy(
        &self,
        reader: &mut SqliteConnection,
        partial: &Path,
        destination: &Path,
    ) -> Result<(), Box<dyn Error>> {
        // The copy holds secret rolls, so it is no more readable than the original.
        let permissions = fs::metadata(self.path())?.permissions();
        File::create(partial)?.set_permissions(permissions)?;

        let absolute = std::path::absolute(partial)?;
        let name = absolute.to_str().ok_or("its name is not UTF-8")?;
        block_on(query("VACUUM INTO ?").bind(name).execute(reader)).map_err(StoreError::Sql)?;

        File::options().write(true).open(partial)?.sync_all()?;
        fs::rename(partial, destination)?;
        Ok(())
    }
}

fn parse_url(url: &str) -> Result<SqliteConnectOptions, DatabaseProblem> {
    if !url.starts_with("sqlite:") {
        if url.is_empty() || url == ":memory:" {
            return Err(DatabaseProblem::NotAFile);
        }
        return Ok(SqliteConnectOptions::new().filename(url));
    }

    let (location, options) = url.split_once('?').unwrap_or((url, ""));
    for option in options.split_terminator('&') {
        if !ALLOWED_OPTIONS.contains(&option) {
            return Err(DatabaseProblem::UnusableOption(option.to_owned()));
        }
    }

    let parsed: SqliteConnectOptions = url.parse().map_err(StoreError::Sql)?;
    // sqlx makes up a name for a database in memory, unless `:memory:` was percent-encoded.
    let file = parsed.get_filename();
    if location.ends_with(":memory:") || file == ":memory:" || file == "" {
        return Err(DatabaseProblem::NotAFile);
    }
    Ok(parsed)
}

fn connect(options: &SqliteConnectOptions) -> Result<SqliteConnection> {
    Ok(block_on(options.connect())?)
}

/// Closes the connection before it returns. One that is only dropped closes later, on its own
/// thread.
fn with_connection<T>(
    options: &SqliteConnectOptions,
    work: impl FnOnce(&mut SqliteConnection) -> Result<T, DatabaseProblem>,
) -> Result<T, DatabaseProblem> {
    let mut connection = connect(options)?;
    let outcome = work(&mut connection);
    block_on(connection.close()).map_err(StoreError::Sql)?;
    outcome
}

fn migrate_and_try_writing(writer: &mut SqliteConnection) -> Result<(), DatabaseProblem> {
    migrations::run(writer)?;
    Ok(try_writing(writer)?)
}

/// A read-only file opens and migrates without complaint. This writes, and takes it back.
fn try_writing(connection: &mut SqliteConnection) -> Result<()> {
    Tx::to_write(connection)?.run(query("CREATE TABLE probe (id INTEGER)"))
}

fn check_contents(
    connection: &mut SqliteConnection,
    types: &StoredTypes,
) -> Result<(), DatabaseProblem> {
    let integrity_check = query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *connection);
    let verdict: String = block_on(integrity_check).map_err(StoreError::Sql)?;
    if verdict != "ok" {
        return Err(DatabaseProblem::Damaged(verdict.replace('\n', " ")));
    }

    try_writing(connection)?;

    let damaged_rows = Tx::to_read(connection)?.damaged_rows(types)?;
    if !damaged_rows.is_empty() {
        return Err(DatabaseProblem::DamagedRows(damaged_rows));
    }
    Ok(())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_or_an_address_names_the_file() {
        for (url, file) in [
            ("data/what?.db", "data/what?.db"),
            ("sqlite:bot.db", "bot.db"),
            ("sqlite://bot.db?mode=rwc", "bot.db"),
            ("sqlite:///var/my%20bot.db?mode=rw&cache=shared", "/var/my bot.db"),
        ] {
            assert_eq!(parse_url(url).unwrap().get_filename(), file);
        }
    }

    #[test]
    fn an_address_under_which_data_might_be_lost_is_refused() {
        for url in ["", ":memory:", "sqlite:", "sqlite::memory:", "sqlite://%3Amemory%3A"] {
            assert!(matches!(parse_url(url), Err(DatabaseProblem::NotAFile)), "{url}");
        }
        for option in ["mode=memory", "immutable=1", "vfs=memdb"] {
            let url = format!("sqlite:bot.db?{option}");
            assert!(matches!(parse_url(&url), Err(DatabaseProblem::UnusableOption(_))), "{url}");
        }
    }
}
