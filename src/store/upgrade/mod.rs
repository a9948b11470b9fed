//! Rewriting a database of an older format, once, in one transaction.
//!
//! Each value goes through the steps from its own format on, as plain JSON. It is then read as its
//! type and written again, which puts it in today's shape. That last step is all that is needed
//! where a tuple has become a struct with the same fields, since serde reads either from an array.

mod format_1;
mod format_2;
mod json;

use serde_json::Value;
use sqlx::{AssertSqlSafe, FromRow, query};

use self::format_1::People;
use self::format_2::ServerGames;
use super::damage::{CheckedColumn, Readable, StoredTypes};
use super::packing::{Packed, pack, unpack};
use super::{FORMAT, Result, StoreError, Tx};
use crate::rules::model::fact::Entry;

/// Rows in memory at once. A record can take a megabyte.
const PAGE: usize = 50;

/// What the steps need to know about the place where a value is stored.
#[derive(Default)]
pub(super) struct Surroundings {
    people: People,
    games: ServerGames,
}

/// A value of an older format, in today's. `None` if it cannot be read.
pub(super) fn upgraded(
    column: &CheckedColumn,
    format: i64,
    json: &[u8],
    surroundings: &Surroundings,
) -> Option<String> {
    let mut value: Value = serde_json::from_slice(json).ok()?;
    if format == 1 {
        format_1::upgrade(column.table, &mut value, &surroundings.people);
    }
    format_2::upgrade(column.table, &mut value, &surroundings.games);
    column.readable.written_again(value.to_string().as_bytes())
}

/// An entry in a bundle, in today's format. No step is needed, since format 1 had no bundles and
/// format 2 logged nothing that has gone.
pub(super) fn upgraded_bundled_entry(json: &[u8]) -> Option<String> {
    Readable::json::<Entry>().written_again(json)
}

/// A row of an older format. A key of one column is both `first_key` and `last_key`.
#[derive(FromRow)]
struct OldRow {
    first_key: i64,
    last_key: i64,
    format: i64,
    json: Vec<u8>,
    /// For an undo step that has been compressed.
    packed: Option<Vec<u8>>,
}

impl Tx<'_> {
    /// A row that cannot be read is left as it was, and named. A kill leaves them all as they were.
    pub fn upgrade(&mut self, types: &StoredTypes) -> Result<()> {
        match self.one_value::<i64>(query("PRAGMA user_version"))? {
            FORMAT => return Ok(()),
            newer @ FORMAT.. => return Err(StoreError::Format(newer)),
            2 => {}
            _ => self.fold_names()?,
        }
        // Format 1's names become ids by a table's record as it was, so the records go last.
        let columns = types.columns();
        for (index, column) in columns.iter().enumerate().rev() {
            // Two columns of one row share its `format`, which changes with the last to be done.
            let finishes_the_row = columns[..index].iter().all(|other| other.table != column.table);
            self.upgrade_column(column, finishes_the_row)?;
        }
        self.rewrite_bundles(upgraded_bundled_entry)?;
        self.bundle_everything()?;
        self.run(query(AssertSqlSafe(format!("PRAGMA user_version = {FORMAT}"))))
    }

    fn upgrade_column(&mut self, column: &CheckedColumn, finishes_the_row: bool) -> Result<()> {
        let mut after = None;
        let mut surroundings = Surroundings::default();
        loop {
            let page = self.old_rows(column, after)?;
            if page.is_empty() {
                return Ok(());
            }
            if after.is_none() {
                tracing::info!(table = column.table, "upgrading what is stored to format {FORMAT}");
            }
            for row in page {
                if after.is_none_or(|(first_key, _)| first_key != row.first_key) {
                    surroundings = self.surroundings(column, &row)?;
                }
                after = Some((row.first_key, row.last_key));
                let format = if finishes_the_row { FORMAT } else { row.format };
                self.upgrade_row(column, &row, format, &surroundings)?;
            }
        }
    }

    /// The next page, after the row with that key.
    fn old_rows(
        &mut self,
        column: &CheckedColumn,
        after: Option<(i64, i64)>,
    ) -> Result<Vec<OldRow>> {
        let CheckedColumn { table, name, .. } = column;
        let (first, last) = column.ends_of_the_key();
        let packed = if *table == "undo" { "packed" } else { "NULL" };
        let sql = format!(
            "SELECT {first} AS first_key, {last} AS last_key, format, {name} AS json, {packed} AS packed
             FROM {table} WHERE format BETWEEN 1 AND {FORMAT} - 1 AND ({first}, {last}) > (?, ?)
             ORDER BY {first}, {last} LIMIT {PAGE}"
        );
        let (first_key, last_key) = after.unwrap_or((i64::MIN, i64::MIN));
        self.rows(query(AssertSqlSafe(sql)).bind(first_key).bind(last_key))
    }

    fn surroundings(&mut self, column: &CheckedColumn, row: &OldRow) -> Result<Surroundings> {
        let (first, _) = column.ends_of_the_key();
        let mut surroundings = Surroundings::default();
        if row.format == 1 {
            surroundings.people = self.people(first, row.first_key)?;
        }
        if format_2::holds_throws(column.table) {
            surroundings.games = self.games_for_the_upgrade(row.first_key)?;
        }
        Ok(surroundings)
    }

    fn upgrade_row(
        &mut self,
        column: &CheckedColumn,
        row: &OldRow,
        new_format: i64,
        surroundings: &Surroundings,
    ) -> Result<()> {
        let CheckedColumn { table, name, .. } = column;
        let old = match &row.packed {
            Some(packed) => &unpack(packed).unwrap_or_default(),
            None => &row.json,
        };
        let Some(json) = upgraded(column, row.format, old, surroundings) else {
            let key = (row.first_key, row.last_key);
            tracing::error!(table, ?key, "a row cannot be read, and is set aside");
            return Ok(());
        };

        let (first, last) = column.ends_of_the_key();
        let update = |columns: &str| {
            let sql = format!(
                "UPDATE {table} SET format = ?3, {columns} WHERE {first} = ?1 AND {last} = ?2"
            );
            query(AssertSqlSafe(sql)).bind(row.first_key).bind(row.last_key).bind(new_format)
        };
        if row.packed.is_some() {
            let Packed { users, bytes } = pack(json.as_bytes())?;
            self.run(update("step = ?4, packed = ?5").bind(users).bind(bytes))
        } else {
            self.run(update(&format!("{name} = ?4")).bind(json))
        }
    }
}

impl CheckedColumn {
    /// The names of its first column and its last. No key has more than two.
    fn ends_of_the_key(&self) -> (&'static str, &'static str) {
        let first = self.key.first().copied().unwrap_or_default();
        (first, self.key.last().copied().unwrap_or(first))
    }
}
