//! A transaction, and one command's part of it.

use sqlx::error::BoxDynError;
use sqlx::query::{Query, QueryScalar};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{AssertSqlSafe, Sqlite, SqliteConnection, Transaction};

use super::Result;

/// Each different run of statements is prepared and cached, so runs are kept short.
const MOST_QUEUED: usize = 14;

const BEGIN: &str = "BEGIN IMMEDIATE";

/// Unless it is committed, it is rolled back.
///
/// A trip to sqlx's thread costs more than most statements do. So the writes that every command
/// makes are queued, and go together with the next statement that must be waited for.
pub struct Tx<'a> {
    link: Link<'a>,
    queue: Queue,
}

/// The one connection that writes. It begins and commits in the same trip as other statements,
/// which sqlx's own transactions cannot.
pub(super) struct Pen {
    connection: SqliteConnection,
    /// A transaction was dropped, and has yet to be rolled back.
    is_open: bool,
}

impl Pen {
    pub fn new(connection: SqliteConnection) -> Self {
        Self { connection, is_open: false }
    }

    /// With no transaction open.
    pub async fn connection(&mut self) -> &mut SqliteConnection {
        if self.is_open {
            // SQLite has already rolled back after some errors, and never began after others.
            sqlx::query("ROLLBACK").execute(&mut self.connection).await.ok();
            self.is_open = false;
        }
        &mut self.connection
    }

    pub async fn begin(&mut self) -> Tx<'_> {
        self.connection().await;
        self.is_open = true;
        let queue = Queue { statements: vec![BEGIN], ..Queue::default() };
        Tx { link: Link::Write(self), queue }
    }
}

enum Link<'a> {
    Read(Transaction<'a, Sqlite>),
    Write(&'a mut Pen),
    /// `afterwards` is the whole's queue, which is empty until the part has a savepoint.
    Part {
        connection: &'a mut SqliteConnection,
        afterwards: &'a mut Queue,
    },
}

#[derive(Default)]
struct Queue {
    statements: Vec<&'static str>,
    arguments: SqliteArguments,
}

/// Queues a statement whose parameters are all plain `?`s.
macro_rules! queue {
    ($tx:expr, $statement:literal, $($value:expr),+ $(,)?) => {
        $tx.queue($statement, |arguments| {
            $(sqlx::Arguments::add(arguments, $value)?;)+
            Ok(())
        })
    };
}
pub(super) use queue;

impl Queue {
    fn take(&mut self) -> Query<'static, Sqlite, SqliteArguments> {
        let Self { statements, arguments } = std::mem::take(self);
        sqlx::query_with(AssertSqlSafe(statements.join(";")), arguments)
    }
}

impl Link<'_> {
    fn connection(&mut self) -> &mut SqliteConnection {
        match self {
            Self::Read(open) => open,
            Self::Write(pen) => &mut pen.connection,
            Self::Part { connection, .. } => connection,
        }
    }
}

impl<'a> Tx<'a> {
    pub(super) fn to_read(open: Transaction<'a, Sqlite>) -> Self {
        Self { link: Link::Read(open), queue: Queue::default() }
    }

    /// A part that is dropped leaves no trace. One that is committed lasts if the whole does.
    pub async fn part(&mut self) -> Result<Tx<'_>> {
        self.connection().await?;
        let link = Link::Part { connection: self.link.connection(), afterwards: &mut self.queue };
        Ok(Tx { link, queue: Queue::default() })
    }

    pub(super) async fn queue(
        &mut self,
        statement: &'static str,
        bind: impl FnOnce(&mut SqliteArguments) -> std::result::Result<(), BoxDynError>,
    ) -> Result<()> {
        if self.queue.statements.len() >= MOST_QUEUED {
            self.connection().await?;
        }
        bind(&mut self.queue.arguments).map_err(sqlx::Error::Encode)?;
        self.queue.statements.push(statement);
        Ok(())
    }

    /// Does all that is queued, of which only the last may give a row.
    pub(super) async fn row(&mut self) -> Result<SqliteRow> {
        self.mark();
        Ok(self.queue.take().fetch_one(self.link.connection()).await?)
    }

    /// With all that was queued done.
    pub(super) async fn connection(&mut self) -> Result<&mut SqliteConnection> {
        self.mark();
        if !self.queue.statements.is_empty() {
            self.queue.take().execute(self.link.connection()).await?;
        }
        Ok(self.link.connection())
    }

    /// The same for a statement that only reads these tables. What is queued for others can wait, which saves a trip.
    pub(super) async fn reading(&mut self, tables: &[&str]) -> Result<&mut SqliteConnection> {
        let matters = |it: &&str| *it == BEGIN || tables.iter().any(|table| it.contains(table));
        if self.queue.statements.iter().any(matters) {
            self.connection().await
        } else {
            Ok(self.link.connection())
        }
    }

    /// Most parts send nothing before they are committed, so a savepoint is made only when one does.
    fn mark(&mut self) {
        if let Link::Part { afterwards, .. } = &mut self.link
            && afterwards.statements.is_empty()
        {
            self.queue.statements.insert(0, "SAVEPOINT part");
            afterwards.statements.push("ROLLBACK TO part; RELEASE part");
        }
    }

    pub async fn commit(mut self) -> Result<()> {
        if let Link::Part { afterwards, .. } = self.link {
            self.queue.statements.extend(afterwards.statements.pop().map(|_| "RELEASE part"));
            *afterwards = self.queue;
            return Ok(());
        }
        if let Link::Write(pen) = self.link {
            // sqlx stops at the first statement that fails.
            self.queue.statements.push("COMMIT");
            self.queue.take().execute(&mut pen.connection).await?;
            pen.is_open = false;
        }
        Ok(())
    }

    /// Runs a query whose rows are each one id.
    pub(super) async fn ids<T>(
        &mut self,
        query: QueryScalar<'_, Sqlite, i64, SqliteArguments>,
        id: fn(i64) -> T,
    ) -> Result<Vec<T>> {
        Ok(query.fetch_all(self.connection().await?).await?.into_iter().map(id).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::ids::{ChannelId, ServerId};
    use crate::store::Store;

    #[tokio::test]
    async fn a_part_lasts_only_if_it_and_the_whole_are_committed() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        // Each bit of a number makes one choice: the part is committed, it is sent early, the whole is.
        for whole in [0..4, 4..8] {
            let mut writer = store.writer().await;
            let mut tx = writer.begin().await;
            for number in whole.clone() {
                let mut part = tx.part().await.unwrap();
                part.save_table(ServerId(1), ChannelId(number), &number).await.unwrap();
                if number & 2 != 0 {
                    assert_eq!(part.table(ChannelId(number)).await.unwrap(), Some(number));
                }
                if number & 1 != 0 {
                    part.commit().await.unwrap();
                }
            }
            if whole.start == 4 {
                tx.commit().await.unwrap();
            }
        }
        let kept = store.read().await.unwrap().channels(ServerId(1)).await.unwrap();
        assert_eq!(kept, [5, 7].map(ChannelId));
    }
}
