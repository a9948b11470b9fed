//! Where SQLite runs: one thread that writes, and a few that read. The runtime never waits for either.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};

use rusqlite::Connection;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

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
pub struct Writer(Option<Connection>);

struct Readers {
    database: Database,
    idle: Mutex<Vec<Connection>>,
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
    fn connection(&mut self) -> Result<&mut Connection> {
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
        connection.busy_timeout(std::time::Duration::ZERO)?;
        let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", (), |row| row.get(0));
        connection.busy_timeout(super::database::BUSY)?;
        Ok(is_busy.map(|is_busy: bool| !is_busy)?)
    }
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
            let mut connection = idle.map_or_else(|| readers.database.reader(), Ok)?;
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
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// So that a stopped bot's data is one file.
    pub async fn close(&self) -> Result<()> {
        let _all = self.readers.places.acquire_many(MOST_READERS).await;
        self.readers.places.close();
        lock(&self.readers.idle).clear();
        self.checkpoint().await?;
        self.with_the_writer(|writer| Ok(writer.0.take())).await.map(drop)
    }
}
