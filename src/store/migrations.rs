//! The schema's migrations, which sqlx embeds from the `migrations` folder and runs at start.
//!
//! A new migration is a new file there. A released one is never edited, since each database holds
//! the checksums of those that it has had. The databases in `tests/fixtures` are the record of each
//! release, and are never written again.

use futures_executor::block_on;
use sqlx::migrate::Migrator;
use sqlx::{SqliteConnection, query};

use super::database::DatabaseProblem;
use super::{Result, Tx};

static MIGRATOR: Migrator = sqlx::migrate!();

/// The version of the schema that this build uses.
pub fn latest_version() -> i64 {
    MIGRATOR.iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// Runs those that a database has not had, each in a transaction of its own.
pub fn run(connection: &mut SqliteConnection) -> Result<(), DatabaseProblem> {
    block_on(MIGRATOR.run(connection)).map_err(DatabaseProblem::Migration)
}

/// The last migration that a database has had, or 0 if it is empty.
///
/// This refuses a database that the migrator would refuse, but by reading only. So
/// `crossroads check` can ask, and a start that is refused leaves the file as it was.
pub fn version_of(connection: &mut SqliteConnection) -> Result<i64, DatabaseProblem> {
    let mut tx = Tx::to_read(connection)?;
    let tables = tx.names_in_schema()?;
    if tables.is_empty() {
        return Ok(0);
    }
    if !tables.iter().any(|name| name == "_sqlx_migrations") {
        return Err(DatabaseProblem::Foreign);
    }

    let version = tx.one_value(query("SELECT coalesce(max(version), 0) FROM _sqlx_migrations"))?;
    if version > latest_version() {
        return Err(DatabaseProblem::Newer(version));
    }

    for migration in MIGRATOR.iter() {
        let sql = "SELECT checksum FROM _sqlx_migrations WHERE version = ?";
        let checksum: Option<Vec<u8>> = tx.value(query(sql).bind(migration.version))?;
        if checksum.is_some_and(|checksum| checksum != *migration.checksum) {
            return Err(DatabaseProblem::ChangedMigration(migration.version));
        }
    }
    Ok(version)
}

impl Tx<'_> {
    /// The names of the database's tables and indexes.
    pub(super) fn names_in_schema(&mut self) -> Result<Vec<String>> {
        self.column(query("SELECT name FROM sqlite_schema"))
    }
}

#[cfg(test)]
pub fn migrated_in_memory() -> SqliteConnection {
    use sqlx::Connection;

    let mut connection = block_on(SqliteConnection::connect("sqlite::memory:")).unwrap();
    run(&mut connection).unwrap();
    connection
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sqlx::{Connection, Executor};

    use super::*;

    #[test]
    fn every_file_in_the_folder_is_a_migration() {
        assert_eq!(fs::read_dir("migrations").unwrap().count(), MIGRATOR.iter().count());
    }

    #[test]
    fn the_databases_of_each_release_can_be_migrated() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["social.db", "1-l-con.db", "2-campaign.db"] {
            let copy = folder.path().join(name);
            fs::copy(format!("tests/fixtures/{name}"), &copy).unwrap();
            let mut connection =
                block_on(SqliteConnection::connect(copy.to_str().unwrap())).unwrap();
            assert!(version_of(&mut connection).unwrap() > 0);
            run(&mut connection).unwrap();
            assert_eq!(version_of(&mut connection).unwrap(), latest_version());
        }
    }

    #[test]
    fn a_migration_that_has_changed_is_named() {
        let mut connection = migrated_in_memory();
        let sql = "UPDATE _sqlx_migrations SET checksum = x'00' WHERE version = 3";
        block_on(connection.execute(sql)).unwrap();
        assert!(matches!(version_of(&mut connection), Err(DatabaseProblem::ChangedMigration(3))));
    }
}
