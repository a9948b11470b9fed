//! The database as a file: claiming it, telling its version, migrating it and copying it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::damage::{self, Types};

static MIGRATIONS: Migrator = sqlx::migrate!();
/// How long a command waits for another program's lock. Discord has been told to wait by then.
pub(super) const BUSY: Duration = Duration::from_secs(10);

pub struct Database {
    options: SqliteConnectOptions,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the database {}: {problem}", path.display())]
pub struct DatabaseError {
    path: PathBuf,
    problem: Problem,
}

const WRITABLE: &str = "Check that its folder exists and that this user can write to both, or set DATABASE_URL to another path.";

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("{0}. {WRITABLE}")]
    Sql(#[from] sqlx::Error),
    #[error("{0}. {WRITABLE}")]
    Io(#[from] io::Error),
    #[error("{0}. The copy that was made first is beside it.")]
    Migration(#[from] MigrateError),
    #[error(
        "another Crossroads process is using it. Stop that one first, or set DATABASE_URL to another path."
    )]
    InUse,
    #[error("a newer Crossroads wrote it (schema {0}, and this one knows up to {known}). It has not been changed. Upgrade, or restore the copy that was made before that version's migration.", known = latest())]
    Newer(i64),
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

fn latest() -> i64 {
    MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl Database {
    /// `url` is a path or a `sqlite:` address.
    pub fn at(url: &str) -> Result<Self, DatabaseError> {
        let options = match url.starts_with("sqlite:") {
            true => url.parse().map_err(|error| DatabaseError {
                path: url.into(),
                problem: Problem::Sql(error),
            })?,
            false => SqliteConnectOptions::new().filename(url),
        };
        Ok(Self { options: options.busy_timeout(BUSY).disable_statement_logging() })
    }

    /// The same for every link to the file.
    fn path(&self) -> PathBuf {
        let path = self.options.get_filename();
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    async fn named<T>(
        &self,
        work: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, DatabaseError> {
        work.await.map_err(|problem| DatabaseError { path: self.path(), problem })
    }

    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path(), suffix)
    }

    pub(super) fn read_only(&self) -> SqliteConnectOptions {
        // A backup inherits this. Without it, a page that is split keeps an old copy of its rows.
        self.options.clone().read_only(true).pragma("secure_delete", "ON")
    }

    /// Creates it if need be, and migrates it. No other bot can open it while the file is held.
    pub(super) async fn open(&self) -> Result<(SqliteConnection, File), DatabaseError> {
        self.named(async {
            let claim = self.claim()?;
            let version = self.version().await?;
            if (1..latest()).contains(&version) {
                self.copy(&with_suffix(&self.path(), &format!(".schema-{version}.bak"))).await?;
            }
            let options = self.options.clone().create_if_missing(true);
            let options =
                options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
            // Otherwise what a user has had deleted would linger in free pages.
            let options = options.pragma("secure_delete", "ON");
            // Each run of queued statements is one.
            let options = options.statement_cache_capacity(200);
            // Busy pages are copied into the database less often from a longer log.
            let options = options.pragma("wal_autocheckpoint", "4000");
            // A savepoint must not need room on another disk.
            let mut writer = options.pragma("temp_store", "MEMORY").connect().await?;
            MIGRATIONS.run(&mut writer).await?;
            probe(&mut writer).await?;
            Ok((writer, claim))
        })
        .await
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
    async fn version(&self) -> Result<i64, Problem> {
        if !self.path().exists() {
            return Ok(0);
        }
        let mut reader = self.read_only().connect().await?;
        let tables: Vec<String> =
            sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(&mut reader).await?;
        let version = match tables.iter().any(|name| name == "_sqlx_migrations") {
            true => {
                sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations")
                    .fetch_one(&mut reader)
                    .await?
            }
            false if tables.is_empty() => 0,
            false => return Err(Problem::Foreign),
        };
        reader.close().await?;
        if version > latest() { Err(Problem::Newer(version)) } else { Ok(version) }
    }

    /// Says what a start would find.
    pub async fn check(&self, types: &Types) -> Result<String, DatabaseError> {
        self.named(async {
            let (path, version) = (self.path(), self.version().await?);
            if !path.exists() {
                let trial = with_suffix(&path, ".check");
                File::create(&trial).and_then(|_| fs::remove_file(&trial))?;
                return Ok(format!("{} will be created", path.display()));
            }
            let mut connection = self.options.connect().await?;
            let verdict: String =
                sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut connection).await?;
            if verdict != "ok" {
                return Err(Problem::Damaged(verdict.replace('\n', " ")));
            }
            probe(&mut connection).await?;
            let rows = damage::search(&mut connection, types).await?;
            connection.close().await?;
            if !rows.is_empty() {
                return Err(Problem::Rows(rows));
            }
            let next = if version < latest() { ", and will be copied and migrated" } else { "" };
            Ok(format!("{} is sound, has schema {version}{next}", path.display()))
        })
        .await
    }

    pub async fn back_up(&self, to: &Path) -> Result<(), DatabaseError> {
        self.named(async {
            match (self.path().exists(), to.exists()) {
                (false, _) => Err(Problem::Missing),
                (_, true) => Err(Problem::Overwrite(to.to_owned())),
                _ => self.copy(to).await,
            }
        })
        .await
    }

    /// One instant's contents. The copy gets its name only once it is whole and on the disk.
    async fn copy(&self, to: &Path) -> Result<(), Problem> {
        let (mut reader, partial) =
            (self.read_only().connect().await?, with_suffix(to, ".partial"));
        let copied: Result<(), Box<dyn std::error::Error + Send + Sync>> = async {
            // It holds secret rolls, so it is no more readable than the original.
            File::create(&partial)?.set_permissions(fs::metadata(self.path())?.permissions())?;
            let name =
                std::path::absolute(&partial)?.to_str().ok_or("its name is not UTF-8")?.to_owned();
            sqlx::query("VACUUM INTO ?").bind(name).execute(&mut reader).await?;
            File::options().write(true).open(&partial)?.sync_all()?;
            Ok(fs::rename(&partial, to)?)
        }
        .await;
        reader.close().await?;
        copied.map_err(|error| {
            fs::remove_file(&partial).ok();
            Problem::Copy(to.to_owned(), error.to_string())
        })
    }
}

/// A read-only file opens and migrates without complaint. This writes, and takes it back.
async fn probe(connection: &mut SqliteConnection) -> Result<(), sqlx::Error> {
    let mut trial = connection.begin_with("BEGIN IMMEDIATE").await?;
    sqlx::query("CREATE TABLE probe (id INTEGER)").execute(&mut *trial).await?;
    trial.rollback().await
}
