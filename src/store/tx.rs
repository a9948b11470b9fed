//! A transaction, and one command's part of it.

use rusqlite::types::FromSql;
use rusqlite::{CachedStatement, Connection, OptionalExtension, Params, Row};

use super::{Result, StoreError};

/// Unless it is committed, it is rolled back.
pub struct Tx<'a> {
    connection: &'a Connection,
    kind: Kind,
    is_committed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With how many rows the connection had changed when it began.
    Whole(u64),
    /// Nothing was written before it, so it is taken back by beginning again. That saves copying each page.
    FirstPart,
    LaterPart,
}

/// A tuple, with a field for each column.
pub(super) trait Columns: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error> {}

impl<T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>> Columns for T {}

impl<'a> Tx<'a> {
    pub(super) fn to_read(connection: &'a mut Connection) -> Result<Self> {
        Self::begin(connection, "BEGIN")
    }

    pub(super) fn to_write(connection: &'a mut Connection) -> Result<Self> {
        Self::begin(connection, "BEGIN IMMEDIATE")
    }

    fn begin(connection: &'a Connection, sql: &str) -> Result<Self> {
        connection.prepare_cached(sql)?.execute(())?;
        Ok(Self { connection, kind: Kind::Whole(connection.total_changes()), is_committed: false })
    }

    /// A part that is dropped leaves no trace. One that is committed lasts if the whole does.
    pub fn part(&mut self) -> Result<Tx<'_>> {
        let kind = match self.kind == Kind::Whole(self.connection.total_changes()) {
            true => Kind::FirstPart,
            false => self.run("SAVEPOINT part", ()).map(|()| Kind::LaterPart)?,
        };
        Ok(Tx { connection: self.connection, kind, is_committed: false })
    }

    pub fn commit(mut self) -> Result<()> {
        match self.kind {
            Kind::Whole(_) => self.run("COMMIT", ())?,
            Kind::FirstPart => {}
            Kind::LaterPart => self.run("RELEASE part", ())?,
        }
        self.is_committed = true;
        Ok(())
    }

    pub(super) fn prepare(&self, sql: &str) -> Result<CachedStatement<'a>> {
        // After some errors SQLite rolls back by itself. Each later write would then be kept alone.
        if self.connection.is_autocommit() {
            return Err(StoreError::RolledBack);
        }
        Ok(self.connection.prepare_cached(sql)?)
    }

    pub(super) fn run(&mut self, sql: &str, values: impl Params) -> Result<()> {
        Ok(self.prepare(sql)?.execute(values).map(drop)?)
    }

    pub(super) fn rows<T: Columns>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        let mut statement = self.prepare(sql)?;
        Ok(statement.query_map(values, |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn row<T: Columns>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.prepare(sql)?.query_row(values, |row| row.try_into()).optional()?)
    }

    /// For a query that must give a row.
    pub(super) fn one<T: Columns>(&self, sql: &str, values: impl Params) -> Result<T> {
        Ok(self.row(sql, values)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub(super) fn column<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        Ok(self.rows(sql, values)?.into_iter().map(|(it,)| it).collect())
    }

    pub(super) fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.row(sql, values)?.map(|(it,)| it))
    }
}

impl Drop for Tx<'_> {
    fn drop(&mut self) {
        let undo = match self.kind {
            _ if self.is_committed => return,
            Kind::Whole(_) => "ROLLBACK",
            Kind::FirstPart => "ROLLBACK; BEGIN IMMEDIATE",
            Kind::LaterPart => "ROLLBACK TO part; RELEASE part",
        };
        // A part that cannot be taken back takes the whole with it.
        if self.connection.execute_batch(undo).is_err() {
            self.connection.execute_batch("ROLLBACK").ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers() -> Connection {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch("CREATE TABLE numbers (n INTEGER UNIQUE)").unwrap();
        connection
    }

    fn kept(connection: &mut Connection) -> Vec<u8> {
        Tx::to_read(connection).unwrap().column("SELECT n FROM numbers", ()).unwrap()
    }

    #[test]
    fn a_part_lasts_only_if_it_and_the_whole_are_committed() {
        let mut connection = numbers();
        for whole in [0..4, 4..8] {
            let mut tx = Tx::to_write(&mut connection).unwrap();
            for number in whole.clone() {
                let mut part = tx.part().unwrap();
                part.run("INSERT INTO numbers VALUES (?)", [number]).unwrap();
                if number % 2 == 1 {
                    part.commit().unwrap();
                }
            }
            if whole.start == 4 {
                tx.commit().unwrap();
            }
        }
        assert_eq!(kept(&mut connection), [5, 7]);
    }

    #[test]
    fn nothing_is_written_once_sqlite_has_rolled_back() {
        let mut connection = numbers();
        let mut tx = Tx::to_write(&mut connection).unwrap();
        tx.run("INSERT OR ROLLBACK INTO numbers VALUES (1), (1)", ()).unwrap_err();
        tx.run("INSERT INTO numbers VALUES (2)", ()).unwrap_err();
        tx.commit().unwrap_err();
        assert_eq!(kept(&mut connection), [0; 0]);
    }
}
