//! The schema, step by step.

use rusqlite::Connection;
use sha2::{Digest, Sha384};

macro_rules! migrations {
    ($($name:literal),+ $(,)?) => {
        [$(($name, include_str!(concat!("../../migrations/", $name, ".sql")))),+]
    };
}

const ALL: &[(&str, &str)] = &migrations![
    "0001_tables",
    "0002_deadlines",
    "0003_desk",
    "0004_departures",
    "0005_safety",
    "0006_story",
    "0007_campaigns",
    "0008_pace",
    "0009_games",
    "0010_bundles",
    "0011_daily_storage",
    "0012_places",
    "0013_consent",
    "0014_gifts",
    "0015_healings"
];

pub const LATEST: usize = ALL.len();

/// The table of those that a database has had. Every release looks in it, and refuses a newer database.
pub const LEDGER: &str = "_sqlx_migrations";

/// Runs those after `version`, each in a transaction with its line in the ledger.
pub fn run(connection: &mut Connection, version: usize) -> rusqlite::Result<()> {
    for ((name, sql), version) in ALL.iter().zip(1_usize..).skip(version) {
        let tx = connection.transaction()?;
        tx.execute_batch(&format!(
            "CREATE TABLE IF NOT EXISTS {LEDGER} (
                version BIGINT PRIMARY KEY,
                description TEXT NOT NULL,
                installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
                success BOOLEAN NOT NULL,
                checksum BLOB NOT NULL,
                execution_time BIGINT NOT NULL
            ); {sql}"
        ))?;
        let line = format!("INSERT INTO {LEDGER} VALUES (?, ?, CURRENT_TIMESTAMP, true, ?, 0)");
        tx.execute(&line, (version, name, Sha384::digest(sql).as_slice()))?;
        tx.commit()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_migration_is_listed_and_no_released_one_has_changed() {
        assert_eq!(std::fs::read_dir("migrations").unwrap().count(), LATEST);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("released.db");
        std::fs::copy("tests/fixtures/2-campaign.db", &path).unwrap();
        let mut new = Connection::open_in_memory().unwrap();
        run(&mut new, 0).unwrap();
        let [released, new] = [Connection::open(path).unwrap(), new].map(|it| {
            let sql = format!("SELECT group_concat(version || hex(checksum)) FROM {LEDGER}");
            it.query_row(&sql, (), |row| row.get::<_, String>(0)).unwrap()
        });
        assert!(new.starts_with(&released));
    }
}
