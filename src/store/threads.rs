//! Where SQLite runs: one thread that writes, and a few that read. The runtime never waits for either.

use std::panic::{AssertUnwindSafe, catch_unwind};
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

pub struct Store {
    /// SQLite has one writer at a time, so commands queue here, in order, and never meet a lock.
    jobs: mpsc::Sender<Job>,
    readers: Arc<Readers>,
    pub(super) erasures: std::path::PathBuf,
    _claim: std::fs::File,
}

type Job = Box<dyn FnOnce(&mut Writer) + Send>;

/// The one connection that writes, until the store is closed.
pub struct Writer(Option<SqliteConnection>);

struct Readers {
    database: Database,
    idle: Mutex<Vec<SqliteConnection>>,
    places: Arc<Semaphore>,
}

/// What it was doing is dropped, and so rolled back.
pub fn unless_it_panics<T, E: From<StoreError>>(
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(StoreError::Panic.into()))
}

/// Away from the runtime's thread.
pub async fn in_a_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| StoreError::Panic)
}

impl Writer {
    fn connection(&mut self) -> Result<&mut SqliteConnection> {
        self.0.as_mut().ok_or(StoreError::Closed)
    }

    pub fn begin(&mut self) -> Result<Tx<'_>> {
        Tx::to_write(self.connection()?)
    }

    /// One transaction, which is committed if `work` succeeds.
    pub fn write<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        let mut tx = self.begin()?;
        let done = work(&mut tx)?;
        tx.commit().map(|()| done)
    }

    /// Says whether it could, without waiting for any reader.
    fn checkpoint(&mut self) -> Result<bool> {
        let connection = self.connection()?;
        set_lock_timeout(connection, Duration::ZERO)?;
        let checkpoint = query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)");
        let was_blocked = block_on(checkpoint.fetch_one(&mut *connection));
        set_lock_timeout(connection, LOCK_TIMEOUT)?;
        Ok(!was_blocked?)
    }

    fn close(&mut self) -> Result<()> {
        if let Some(connection) = self.0.take() {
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

impl Store {
    /// `url` is a path or a `sqlite:` address.
    pub async fn open(url: &str) -> Result<Self, DatabaseError> {
        let (database, runtime) = (Database::at(url)?, Handle::current());
        let ((jobs, queue), (done, opened)) = (mpsc::channel::<Job>(), oneshot::channel());
        let own = database.clone();
        std::thread::spawn(move || {
            // A job may start a task, such as the one that sends its posts.
            let _runtime = runtime.enter();
            let (connection, claim) = match own.open() {
                Ok(opened) => opened,
                Err(error) => return drop(done.send(Err(error))),
            };
            done.send(Ok(claim)).ok();
            let mut writer = Writer(Some(connection));
            for job in queue {
                catch_unwind(AssertUnwindSafe(|| job(&mut writer))).ok();
            }
        });
        let _claim = opened.await.map_err(|_| database.error(StoreError::Panic.into()))??;
        let (erasures, places) = (database.beside(".erasures"), Semaphore::new(MOST_READERS as _));
        let readers = Readers { database, idle: Mutex::default(), places: places.into() };
        Ok(Self { jobs, readers: readers.into(), erasures, _claim })
    }

    /// It is done in its turn, whether or not anyone waits for it.
    pub fn give_the_writer(&self, job: impl FnOnce(&mut Writer) + Send + 'static) {
        self.jobs.send(Box::new(job)).ok();
    }

    pub async fn with_the_writer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (done, outcome) = oneshot::channel();
        self.give_the_writer(move |writer| {
            // A bot that is stopping must not wait for a lock once for each chore that it has given up.
            if !done.is_closed() {
                done.send(work(writer)).ok();
            }
        });
        outcome.await.unwrap_or(Err(StoreError::Panic))
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_the_writer(|writer| writer.write(work)).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let readers = Arc::clone(&self.readers);
        let place = Arc::clone(&readers.places).acquire_owned().await;
        in_a_thread(move || {
            let _place = place.map_err(|_| StoreError::Closed)?;
            let idle = lock(&readers.idle).pop();
            let mut connection = idle.map_or_else(|| readers.database.connect_reader(), Ok)?;
            let done = work(Tx::to_read(&mut connection)?);
            lock(&readers.idle).push(connection);
            done
        })
        .await?
    }

    /// Folds the write-ahead log into the database, and empties it. It waits a while for readers
    /// to finish, but never with the writer in hand.
    pub async fn checkpoint(&self) -> Result<()> {
        for _ in 0..50 {
            if self.with_the_writer(Writer::checkpoint).await? {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// So that a stopped bot's data is one file.
    pub async fn close(&self) -> Result<()> {
        let _all = self.readers.places.acquire_many(MOST_READERS).await;
        self.readers.places.close();
        let readers = std::mem::take(&mut *lock(&self.readers.idle));
        for reader in readers {
            reader.close().await?;
        }
        self.checkpoint().await?;
        self.with_the_writer(Writer::close).await
    }
}
