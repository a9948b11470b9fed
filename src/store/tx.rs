//! A transaction, through which every query of the store runs.
//!
//! sqlx is asynchronous, and gives each connection a thread of its own. The helpers here block
//! until that thread answers, which lets a command be a plain function. So a `Tx` belongs on the
//! writer's thread or a reader's, and never on the runtime's.
//!
//! Once a statement has failed, the whole transaction runs no more and commits nothing, whatever
//! its caller did with the error. After some errors, such as a full disk, SQLite rolls back by
//! itself, and each later write would then be kept alone. sqlx's own `Transaction` does not guard
//! against that.

use std::cell::Cell;
use std::rc::Rc;

use futures_executor::{block_on, block_on_stream};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Decode, FromRow, Sqlite, SqliteConnection, Type, query};

use super::{Result, StoreError};

/// A transaction, or a part of one. Unless it is committed, it is rolled back.
pub struct Tx<'a> {
    connection: &'a mut SqliteConnection,
    extent: Extent,
    is_committed: bool,
    /// Shared by a transaction and all of its parts.
    has_failed: Rc<Cell<bool>>,
}

enum Extent {
    Whole,
    /// A savepoint.
    Part,
}

/// A statement and its values, as `sqlx::query(sql).bind(value)` gives them.
type Query<'q> = sqlx::query::Query<'q, Sqlite, SqliteArguments>;

/// What a row can be read as: a tuple, or a struct that derives `FromRow`.
pub(super) trait RowType: for<'r> FromRow<'r, SqliteRow> {}

impl<T: for<'r> FromRow<'r, SqliteRow>> RowType for T {}

/// What one column can be read as.
pub(super) trait ColumnType: for<'r> Decode<'r, Sqlite> + Type<Sqlite> {}

impl<T: for<'r> Decode<'r, Sqlite> + Type<Sqlite>> ColumnType for T {}

impl<'a> Tx<'a> {
    pub(super) fn to_read(connection: &'a mut SqliteConnection) -> Result<Self> {
        Self::begin(connection, "BEGIN")
    }

    /// Takes the write lock at once. A read that became a write later would not wait for the lock.
    pub(super) fn to_write(connection: &'a mut SqliteConnection) -> Result<Self> {
        Self::begin(connection, "BEGIN IMMEDIATE")
    }

    fn begin(connection: &'a mut SqliteConnection, sql: &'static str) -> Result<Self> {
        block_on(query(sql).execute(&mut *connection))?;
        Ok(Self {
            connection,
            extent: Extent::Whole,
            is_committed: false,
            has_failed: Rc::default(),
        })
    }

    /// A part that is dropped leaves no trace. One that is committed lasts if the whole does.
    pub fn part(&mut self) -> Result<Tx<'_>> {
        self.run(query("SAVEPOINT part"))?;
        Ok(Tx {
            connection: self.connection,
            extent: Extent::Part,
            is_committed: false,
            has_failed: Rc::clone(&self.has_failed),
        })
    }

    pub fn commit(mut self) -> Result<()> {
        let sql = match self.extent {
            Extent::Whole => "COMMIT",
            Extent::Part => "RELEASE part",
        };
        self.run(query(sql))?;
        self.is_committed = true;
        Ok(())
    }

    /// Runs a statement for its effect.
    pub(super) fn run(&mut self, query: Query<'_>) -> Result<()> {
        self.rows::<()>(query)?;
        Ok(())
    }

    pub(super) fn rows<T: RowType>(&mut self, query: Query<'_>) -> Result<Vec<T>> {
        // The stream is read to its end even past a damaged value, so that no failure goes unseen.
        let rows: Vec<Result<T>> = self.stream(query)?.collect();
        rows.into_iter().collect()
    }

    /// The row of a query that gives at most one.
    pub(super) fn row<T: RowType>(&mut self, query: Query<'_>) -> Result<Option<T>> {
        Ok(self.rows(query)?.into_iter().next())
    }

    /// The row of a query that must give one.
    pub(super) fn one<T: RowType>(&mut self, query: Query<'_>) -> Result<T> {
        Ok(self.row(query)?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// The first column of every row.
    pub(super) fn column<T: ColumnType>(&mut self, query: Query<'_>) -> Result<Vec<T>> {
        let rows: Vec<(T,)> = self.rows(query)?;
        Ok(rows.into_iter().map(|(value,)| value).collect())
    }

    /// The first column of a query that gives at most one row.
    pub(super) fn value<T: ColumnType>(&mut self, query: Query<'_>) -> Result<Option<T>> {
        Ok(self.column(query)?.into_iter().next())
    }

    /// The first column of a query that must give one row.
    pub(super) fn one_value<T: ColumnType>(&mut self, query: Query<'_>) -> Result<T> {
        Ok(self.value(query)?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// The rows as they come, for a result that may not fit in memory.
    ///
    /// A caller that stops early must do so in a [`part`](Self::part), and commit the part. sqlx
    /// reads a few rows ahead, so an error that nobody saw may have rolled the transaction back,
    /// and the part's commit finds that out.
    pub(super) fn stream<'t, T: RowType>(
        &'t mut self,
        query: Query<'t>,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        if self.has_failed.get() {
            return Err(StoreError::RolledBack);
        }
        let has_failed = Rc::clone(&self.has_failed);
        let rows = block_on_stream(query.fetch(&mut *self.connection));
        Ok(rows.map(move |row| {
            let row = row.inspect_err(|_| has_failed.set(true))?;
            // A damaged value is not a failure of the statement, so the transaction can go on.
            Ok(T::from_row(&row)?)
        }))
    }
}

impl Drop for Tx<'_> {
    fn drop(&mut self) {
        if self.is_committed {
            return;
        }
        let sql = match self.extent {
            Extent::Whole => "ROLLBACK",
            Extent::Part => "ROLLBACK TO part; RELEASE part",
        };
        // A part that cannot be taken back takes the whole with it.
        if block_on(query(sql).execute(&mut *self.connection)).is_err() {
            self.has_failed.set(true);
        }
    }
}

#[cfg(test)]
mod tests {
    use sqlx::{Connection, Executor};

    use super::*;

    fn table_of_unique_numbers() -> SqliteConnection {
        let mut connection = block_on(SqliteConnection::connect("sqlite::memory:")).unwrap();
        block_on(connection.execute("CREATE TABLE numbers (number INTEGER UNIQUE)")).unwrap();
        connection
    }

    fn insert(tx: &mut Tx<'_>, number: u8) -> Result<()> {
        tx.run(query("INSERT INTO numbers VALUES (?)").bind(number))
    }

    fn kept(connection: &mut SqliteConnection) -> Vec<u8> {
        Tx::to_read(connection).unwrap().column(query("SELECT number FROM numbers")).unwrap()
    }

    #[test]
    fn only_the_parts_that_are_committed_last() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        for number in 0..4 {
            let mut part = tx.part().unwrap();
            insert(&mut part, number).unwrap();
            if number % 2 == 1 {
                part.commit().unwrap();
            }
        }
        tx.commit().unwrap();
        assert_eq!(kept(&mut connection), [1, 3]);
    }

    #[test]
    fn a_committed_part_is_lost_with_the_whole() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        let mut part = tx.part().unwrap();
        insert(&mut part, 1).unwrap();
        part.commit().unwrap();
        drop(tx);
        assert!(kept(&mut connection).is_empty());
    }

    #[test]
    fn nothing_is_committed_after_a_failure_that_was_ignored() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        insert(&mut tx, 1).unwrap();
        insert(&mut tx, 1).unwrap_err();
        assert!(matches!(tx.commit(), Err(StoreError::RolledBack)));
        assert!(kept(&mut connection).is_empty());
    }

    #[test]
    fn a_failure_in_a_part_fails_the_whole() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        insert(&mut tx, 1).unwrap();
        insert(&mut tx.part().unwrap(), 1).unwrap_err();
        tx.commit().unwrap_err();
        assert!(kept(&mut connection).is_empty());
    }

    #[test]
    fn nothing_is_written_once_sqlite_has_rolled_back() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        tx.run(query("INSERT OR ROLLBACK INTO numbers VALUES (1), (1)")).unwrap_err();
        insert(&mut tx, 2).unwrap_err();
        tx.commit().unwrap_err();
        assert!(kept(&mut connection).is_empty());
    }

    #[test]
    fn a_value_that_cannot_be_read_does_not_fail_the_transaction() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        tx.one_value::<String>(query("SELECT CAST(x'ff' AS TEXT)")).unwrap_err();
        insert(&mut tx, 1).unwrap();
        tx.commit().unwrap();
        assert_eq!(kept(&mut connection), [1]);
    }

    #[test]
    fn an_endless_stream_can_be_left_early() {
        let mut connection = table_of_unique_numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        let sql = "WITH endless (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless)
             SELECT n FROM endless";
        let mut part = tx.part().unwrap();
        assert_eq!(part.stream::<(i64,)>(query(sql)).unwrap().take(3).count(), 3);
        part.commit().unwrap();
        insert(&mut tx, 1).unwrap();
        tx.commit().unwrap();
        assert_eq!(kept(&mut connection), [1]);
    }
}
