//! The database as a file: claiming it, telling its version, migrating it and copying it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::damage::Types;
use super::migrations::{self, LATEST, LEDGER};
use super::{StoreError, Tx};

/// How long a command waits for another program's lock. Discord has been told to wait by then.
pub(super) const BUSY: Duration = Duration::from_secs(10);

/// What may follow `?` in an address. Only the first changes anything.
const OPTIONS: [&str; 5] = ["mode=ro", "mode=rw", "mode=rwc", "cache=private", "cache=shared"];

#[derive(Clone)]
pub struct Database {
    file: PathBuf,
    is_read_only: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the database {}: {problem}", path.display())]
pub struct DatabaseError {
    path: PathBuf,
    problem: Problem,
}

const WRITABLE: &str = "Check that its folder exists and that this user can write to both, or set DATABASE_URL to another path.";

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("{0}. {WRITABLE}")]
    Sql(#[from] rusqlite::Error),
    #[error("{0}. {WRITABLE}")]
    Store(#[from] StoreError),
    #[error("{0}. {WRITABLE}")]
    Io(#[from] io::Error),
    #[error("{0}. The copy that was made first is beside it.")]
    Migration(rusqlite::Error),
    #[error(
        "another Crossroads process is using it. Stop that one first, or set DATABASE_URL to another path."
    )]
    InUse,
    #[error(
        "a newer Crossroads wrote it (schema {0}, and this one knows up to {LATEST}). It has not been changed. Upgrade, or restore the copy that was made before that version's migration."
    )]
    Newer(usize),
    #[error("its address has `{0}`, which the bot cannot use. Take that out of DATABASE_URL.")]
    Option(String),
    #[error("it is not a file, so nothing would be kept. Set DATABASE_URL to a path.")]
    NoFile,
    #[error("it holds another program's tables. Set DATABASE_URL to another path.")]
    Foreign,
    #[error("it is damaged ({0}). Restore a backup.")]
    Damaged(String),
    #[error("these rows cannot be read:\n  {}\nThe bot runs without them. `/gm reset` in a channel clears its table, undo steps and damaged posts; or restore a backup.", .0.join("\n  "))]
    Rows(Vec<String>),
    #[error("there is no such file. Run this in the bot's working directory, or set DATABASE_URL.")]
    Missing,
    #[error("{} already exists. Give the backup a new name.", .0.display())]
    Overwrite(PathBuf),
    #[error("the copy {} could not be written: {}", .0.display(), .1)]
    Copy(PathBuf, String),
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl Database {
    /// `url` is a path or a `sqlite:` address.
    pub fn at(url: &str) -> Result<Self, DatabaseError> {
        let (file, options) = match url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:")) {
            Some(address) => {
                let (file, options) = address.split_once('?').unwrap_or((address, ""));
                (
                    percent_decode_str(file).decode_utf8_lossy(),
                    Vec::from_iter(options.split_terminator('&')),
                )
            }
            None => (url.into(), Vec::new()),
        };
        let it = Self { file: file.as_ref().into(), is_read_only: options.contains(&"mode=ro") };
        match options.iter().find(|it| !OPTIONS.contains(it)) {
            Some(option) => Err(it.error(Problem::Option(option.to_string()))),
            None if ["", ":memory:"].contains(&&*file) => Err(it.error(Problem::NoFile)),
            None => Ok(it),
        }
    }

    /// The same for every link to the file.
    fn path(&self) -> PathBuf {
        self.file.canonicalize().unwrap_or_else(|_| self.file.clone())
    }

    pub(super) fn error(&self, problem: Problem) -> DatabaseError {
        DatabaseError { path: self.path(), problem }
    }

    fn named<T>(&self, work: impl FnOnce() -> Result<T, Problem>) -> Result<T, DatabaseError> {
        work().map_err(|problem| self.error(problem))
    }

    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path(), suffix)
    }

    pub(super) fn reader(&self) -> rusqlite::Result<Connection> {
        self.connect(true)
    }

    fn connect(&self, is_read_only: bool) -> rusqlite::Result<Connection> {
        let flags = match is_read_only {
            true => OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
            false => OpenFlags::default(),
        };
        let connection = Connection::open_with_flags(&self.file, flags)?;
        connection.busy_timeout(BUSY)?;
        connection.set_prepared_statement_cache_capacity(100);
        // Otherwise the planner looks at a statement's values, and so prepares it afresh for each run.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // Otherwise what a user has had deleted would linger in free pages, a backup's too.
        connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")?;
        Ok(connection)
    }

    /// Creates it if need be, and migrates it. No other bot can open it while the file is held.
    pub(super) fn open(&self) -> Result<(Connection, File), DatabaseError> {
        self.named(|| {
            let claim = self.claim()?;
            let version = self.version()?;
            if (1..LATEST).contains(&version) {
                self.copy(&with_suffix(&self.path(), &format!(".schema-{version}.bak")))?;
            }
            let mut writer = self.connect(self.is_read_only)?;
            writer.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                 -- Busy pages are copied into the database less often from a longer log.
                 PRAGMA wal_autocheckpoint = 4000;
                 -- A savepoint must not need room on another disk.
                 PRAGMA temp_store = MEMORY",
            )?;
            migrations::run(&mut writer, version).map_err(Problem::Migration)?;
            probe(&mut writer)?;
            Ok((writer, claim))
        })
    }

    /// The lock is on a file of its own, since closing the database would release SQLite's locks.
    fn claim(&self) -> Result<File, Problem> {
        let file =
            File::options().create(true).append(true).open(with_suffix(&self.path(), ".lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(Problem::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The last migration that it has had, or 0. It only reads, so a refusal leaves the file as it was.
    fn version(&self) -> Result<usize, Problem> {
        if !self.path().exists() {
            return Ok(0);
        }
        let mut reader = self.reader()?;
        let tx = Tx::to_read(&mut reader)?;
        let tables: Vec<String> = tx.column("SELECT name FROM sqlite_schema", ())?;
        let (version,) = match tables.iter().any(|name| name == LEDGER) {
            true => tx.one(&format!("SELECT coalesce(max(version), 0) FROM {LEDGER}"), ())?,
            false if tables.is_empty() => (0,),
            false => return Err(Problem::Foreign),
        };
        if version > LATEST { Err(Problem::Newer(version)) } else { Ok(version) }
    }

    /// Says what a start would find.
    pub fn check(&self, types: &Types) -> Result<String, DatabaseError> {
        self.named(|| {
            let (path, version) = (self.path(), self.version()?);
            if !path.exists() {
                let trial = with_suffix(&path, ".check");
                File::create(&trial).and_then(|_| fs::remove_file(&trial))?;
                return Ok(format!("{} will be created", path.display()));
            }
            let mut connection = self.connect(self.is_read_only)?;
            let verdict: String =
                connection.query_row("PRAGMA integrity_check(1)", (), |row| row.get(0))?;
            if verdict != "ok" {
                return Err(Problem::Damaged(verdict.replace('\n', " ")));
            }
            probe(&mut connection)?;
            let rows = Tx::to_read(&mut connection)?.damaged_rows(types)?;
            if !rows.is_empty() {
                return Err(Problem::Rows(rows));
            }
            let next = if version < LATEST { ", and will be copied and migrated" } else { "" };
            Ok(format!("{} is sound, has schema {version}{next}", path.display()))
        })
    }

    pub fn back_up(&self, to: &Path) -> Result<(), DatabaseError> {
        self.named(|| match (self.path().exists(), to.exists()) {
            (false, _) => Err(Problem::Missing),
            (_, true) => Err(Problem::Overwrite(to.to_owned())),
            _ => self.copy(to),
        })
    }

    /// One instant's contents. The copy gets its name only once it is whole and on the disk.
    fn copy(&self, to: &Path) -> Result<(), Problem> {
        let (reader, partial) = (self.reader()?, with_suffix(to, ".partial"));
        let copy = || -> Result<(), Box<dyn std::error::Error>> {
            // It holds secret rolls, so it is no more readable than the original.
            File::create(&partial)?.set_permissions(fs::metadata(self.path())?.permissions())?;
            let name =
                std::path::absolute(&partial)?.to_str().ok_or("its name is not UTF-8")?.to_owned();
            reader.execute("VACUUM INTO ?", [name])?;
            File::options().write(true).open(&partial)?.sync_all()?;
            Ok(fs::rename(&partial, to)?)
        };
        copy().map_err(|error| {
            fs::remove_file(&partial).ok();
            Problem::Copy(to.to_owned(), error.to_string())
        })
    }
}

/// A read-only file opens and migrates without complaint. This writes, and takes it back.
fn probe(connection: &mut Connection) -> Result<(), StoreError> {
    Tx::to_write(connection)?.run("CREATE TABLE probe (id INTEGER)", ())
}
