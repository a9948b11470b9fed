//! The threads on which the store's work is done: one that writes, and a few that read.
//!
//! The runtime has one thread, which talks to Discord and never waits for SQLite. The writer's
//! thread has the one connection that writes, and decides each command from start to end, so
//! commands never meet each other's locks. Suggestions, odds, help, the log, imports and exports
//! use the readers.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use futures_executor::block_on;
use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection, query_scalar};
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

use super::database::LOCK_TIMEOUT;
use super::{Database, DatabaseError, Result, StoreError, Tx};
use crate::sync::lock;

const MOST_READERS: u32 = 4;

const CHECKPOINT_TRIES: u32 = 50;
const BETWEEN_CHECKPOINT_TRIES: Duration = Duration::from_millis(100);

/// An open database.
pub struct Store {
    /// The writer's queue, which it works through in order.
    writer_jobs: mpsc::Sender<WriterJob>,
    readers: Arc<Readers>,
    pub(super) erasures_path: PathBuf,
    /// Keeps any other bot from opening the database.
    _lock_file: File,
}

type WriterJob = Box<dyn FnOnce(&mut Writer) + Send>;

impl Store {
    /// `url` is a path or a `sqlite:` address.
    pub async fn open(url: &str) -> Result<Self, DatabaseError> {
        let database = Database::at(url)?;
        let (writer_jobs, queue) = mpsc::channel();
        let (report, opened) = oneshot::channel();
        let writers_database = database.clone();
        let runtime = Handle::current();
        std::thread::spawn(move || match writers_database.open() {
            Ok((connection, lock_file)) => {
                report.send(Ok(lock_file)).ok();
                Writer { connection: Some(connection) }.serve(queue, &runtime);
            }
            Err(error) => {
                report.send(Err(error)).ok();
            }
        });
        let lock_file = opened.await.map_err(|_| database.error(StoreError::Panic.into()))??;

        Ok(Self {
            writer_jobs,
            erasures_path: database.beside(".erasures"),
            readers: Arc::new(Readers::new(database)),
            _lock_file: lock_file,
        })
    }

    /// Does `work` in one transaction, which is committed if it succeeds.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_the_writer(|writer| writer.write(work)).await
    }

    /// Does `work` on a reader's thread, where it sees the database as of one instant.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let readers = Arc::clone(&self.readers);
        let permit = Arc::clone(&readers.permits).acquire_owned().await;
        let permit = permit.map_err(|_| StoreError::Closed)?;
        in_a_thread(move || {
            let _permit = permit;
            readers.read(work)
        })
        .await?
    }

    /// Does `work` on the writer's thread, unless nobody is waiting for it when its turn comes.
    pub async fn with_the_writer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, outcome) = oneshot::channel();
        self.give_the_writer(move |writer| {
            // A bot that is stopping must not wait for a lock once for each chore that it has given
            // up.
            if !sender.is_closed() {
                sender.send(work(writer)).ok();
            }
        });
        outcome.await.unwrap_or(Err(StoreError::Panic))
    }

    /// Queues a job, which is done in its turn whether or not anyone waits for it.
    pub fn give_the_writer(&self, job: impl FnOnce(&mut Writer) + Send + 'static) {
        self.writer_jobs.send(Box::new(job)).ok();
    }

    /// Folds the write-ahead log into the database, and empties it. This waits a while for readers
    /// to finish, and leaves the writer free meanwhile.
    pub async fn checkpoint(&self) -> Result<()> {
        for _ in 0..CHECKPOINT_TRIES {
            if self.with_the_writer(Writer::try_checkpoint).await? {
                break;
            }
            tokio::time::sleep(BETWEEN_CHECKPOINT_TRIES).await;
        }
        Ok(())
    }

    /// Closes every connection, so that a stopped bot's data is one file.
    pub async fn close(&self) -> Result<()> {
        self.readers.close().await?;
        self.checkpoint().await?;
        self.with_the_writer(Writer::close).await
    }
}

/// The one connection that writes.
pub struct Writer {
    /// `None` once the store has been closed.
    connection: Option<SqliteConnection>,
}

impl Writer {
    pub fn begin(&mut self) -> Result<Tx<'_>> {
        Tx::to_write(self.connection()?)
    }

    /// Does `work` in one transaction, which is committed if it succeeds.
    pub fn write<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        let mut tx = self.begin()?;
        let outcome = work(&mut tx)?;
        tx.commit()?;
        Ok(outcome)
    }

    /// Does each job in turn, until the store is dropped. A job that panics stops no other.
    fn serve(mut self, queue: mpsc::Receiver<WriterJob>, runtime: &Handle) {
        // A job may start a task, such as the one that sends its posts.
        let _runtime = runtime.enter();
        for job in queue {
            catch_unwind(AssertUnwindSafe(|| job(&mut self))).ok();
        }
    }

    fn connection(&mut self) -> Result<&mut SqliteConnection> {
        self.connection.as_mut().ok_or(StoreError::Closed)
    }

    /// Returns whether the checkpoint was made. It does not wait for a reader that is in its way.
    fn try_checkpoint(&mut self) -> Result<bool> {
        let connection = self.connection()?;
        set_lock_timeout(connection, Duration::ZERO)?;
        let checkpoint = query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)");
        let was_blocked = block_on(checkpoint.fetch_one(&mut *connection));
        set_lock_timeout(connection, LOCK_TIMEOUT)?;
        Ok(!was_blocked?)
    }

    fn close(&mut self) -> Result<()> {
        if let Some(connection) = self.connection.take() {
            block_on(connection.close())?;
        }
        Ok(())
    }
}

fn set_lock_timeout(connection: &mut SqliteConnection, timeout: Duration) -> Result<()> {
    let sql = format!("PRAGMA busy_timeout = {}", timeout.as_millis());
    block_on(connection.execute(AssertSqlSafe(sql)))?;
    Ok(())
}

/// The connections that only read. Each is opened when it is first needed.
struct Readers {
    database: Database,
    idle: Mutex<Vec<SqliteConnection>>,
    /// One is held for each read in progress.
    permits: Arc<Semaphore>,
}

impl Readers {
    fn new(database: Database) -> Self {
        let permits = Arc::new(Semaphore::new(MOST_READERS as usize));
        Self { database, idle: Mutex::default(), permits }
    }

    fn read<T>(&self, work: impl FnOnce(Tx<'_>) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None => self.database.connect_reader()?,
        };
        let outcome = work(Tx::to_read(&mut connection)?);
        lock(&self.idle).push(connection);
        outcome
    }

    /// Waits for the reads in progress, and refuses any more.
    async fn close(&self) -> Result<()> {
        let _every_permit = self.permits.acquire_many(MOST_READERS).await;
        self.permits.close();
        let connections = std::mem::take(&mut *lock(&self.idle));
        for connection in connections {
            connection.close().await?;
        }
        Ok(())
    }
}

/// Turns a panic in `work` into an error. Any `Tx` that it held is dropped, and so rolled back.
pub fn unless_it_panics<T, E: From<StoreError>>(
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(StoreError::Panic.into()))
}

/// Does work that blocks, away from the runtime's thread.
pub async fn in_a_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| StoreError::Panic)
}
