//! The database: redb behind [`serene_core::storage`], its one writer, its file and its backups.

mod backend;
mod backup;
mod check;
mod file;
mod writer;

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use serene_core::library::{self, EntryId};
use serene_core::storage::{
    self, CLOCK, FORMAT_VERSION, META, Raw, Result, StoreError, Transaction,
};
use serene_core::time::{Now, Time, Wall};
use tokio::sync::{Notify, mpsc, oneshot, watch};

pub use self::backend::open_backend;
use self::backend::{RedbSnapshot, apply, guarded, log_damage};
pub use self::backup::{BackupReport, MAGIC as BACKUP_MAGIC, restore};
pub use self::check::{CheckReport, repair};
pub use self::file::{FILE_NAME, OnProgress, PARTIAL_FILE_NAMES, open_in};
use crate::env::{Env, Panicked, Pool};
use crate::metrics::Metrics;

#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    writes: mpsc::UnboundedSender<writer::Write>,
}

struct Shared {
    /// Transactions share the lock, a backup's aside.
    /// Checking, compacting and closing need it to themselves.
    database: RwLock<Option<redb::Database>>,
    env: Env,
    /// Where the timeline resumed, and what the monotonic clock read then.
    resumed: (Time, Duration),
    ticks: watch::Sender<EntryId>,
    /// A commit has stored a release, which the engine must hear of.
    released: Notify,
    /// Why the writer has stopped.
    ended: watch::Sender<Option<StoreError>>,
}

impl Store {
    /// Resumes the timeline, and spawns the writer on the current runtime.
    pub async fn open(database: redb::Database, env: Env, metrics: Metrics) -> Result<Store> {
        let clock = env.clock.clone();
        let start = move || -> Result<_> {
            let (elapsed, wall) = (clock.elapsed(), clock.wall());
            let resumed = resume(&database, wall)?;
            Ok((database, resumed, elapsed))
        };
        let (database, (now, last_entry), elapsed) = env.run(Pool::Write, start).await??;
        let shared = Arc::new(Shared {
            database: RwLock::new(Some(database)),
            env,
            resumed: (now.time, elapsed),
            ticks: watch::Sender::new(last_entry),
            released: Notify::new(),
            ended: watch::Sender::new(None),
        });
        let (writes, queue) = mpsc::unbounded_channel();
        tokio::spawn(writer::run(shared.clone(), queue, metrics));
        Ok(Store { shared, writes })
    }

    /// The present, on the timeline that goes on across restarts.
    pub fn now(&self) -> Now {
        self.shared.now()
    }

    /// The reading of [`Clock::elapsed`](crate::env::Clock::elapsed) at which `time` comes.
    pub fn elapsed_at(&self, time: Time) -> Duration {
        let (resumed, elapsed) = self.shared.resumed;
        elapsed + time.since(resumed)
    }

    /// A named blob, such as the signing keys.
    pub async fn get_meta(&self, name: &'static str) -> Result<Option<Vec<u8>>> {
        let blob = self.read(|tx| tx.get(META, name.to_owned())).await?;
        Ok(blob.map(|Raw(bytes)| bytes))
    }

    pub async fn put_meta(&self, name: &'static str, blob: Vec<u8>) -> Result<()> {
        self.write(move |tx| tx.put(META, name.to_owned(), &Raw(blob)))
            .await
    }

    /// Ends if a commit fails, whoever asked for it. Nothing is written after that.
    pub async fn failed(&self) -> StoreError {
        match self.ended().await {
            StoreError::Closed => std::future::pending().await,
            failure => failure,
        }
    }

    /// Finishes the writes that are waiting and releases the file, whatever clones are left.
    pub async fn close(&self) -> Result<()> {
        let flushed = self.write(|_| Ok(())).await;
        let close = |database: &mut Option<redb::Database>| {
            (database.take()).map_or(Ok(()), |database| guarded(|| database.close()))
        };
        flushed.and(self.exclusively(close).await)
    }

    /// Ends when a commit has stored a release since it last ended.
    pub(crate) async fn released(&self) {
        self.shared.released.notified().await;
    }

    pub fn env(&self) -> &Env {
        &self.shared.env
    }

    /// The greatest entry id, which ticks after each commit that readers may be waiting for.
    pub fn watch(&self) -> watch::Receiver<EntryId> {
        self.shared.ticks.subscribe()
    }

    /// Asks a reader's or operator's question.
    pub async fn read<T, E>(
        &self,
        question: impl FnOnce(&Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StoreError> + Send + 'static,
    {
        self.read_on(Pool::Read, question).await
    }

    pub(crate) async fn read_on<T, E>(
        &self,
        pool: Pool,
        question: impl FnOnce(&Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StoreError> + Send + 'static,
    {
        let shared = self.shared.clone();
        let answer = self.env().run(pool, move || shared.with_snapshot(question));
        answer.await.map_err(StoreError::from)?
    }

    /// The same on the caller's thread, which blocks.
    pub(crate) fn read_here<T>(
        &self,
        question: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        self.shared.with_snapshot(question)
    }

    /// Makes `work` part of the next commit, and ends when that is durable. If `work` fails, nothing
    /// that it wrote is kept. It goes ahead even if its caller stops waiting.
    pub async fn write<T, E>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StoreError> + Send + 'static,
    {
        let (reply, result) = oneshot::channel();
        drop(self.writes.send(Box::new(move |tx| {
            let done = tx.attempt(work);
            Box::new(move || drop(reply.send(done)))
        })));
        match result.await {
            Ok(done) => done,
            Err(_) => Err(self.ended().await.into()),
        }
    }

    async fn ended(&self) -> StoreError {
        // The writer says why before it drops its queue, unless its runtime went away.
        self.writes.closed().await;
        self.shared
            .ended
            .borrow()
            .clone()
            .unwrap_or(StoreError::Closed)
    }

    /// Runs `work` while no transaction does.
    async fn exclusively<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Option<redb::Database>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.shared.clone();
        let work = move || {
            work(
                &mut shared
                    .database
                    .write()
                    .unwrap_or_else(PoisonError::into_inner),
            )
        };
        self.env().run(Pool::Write, work).await?
    }
}

impl Shared {
    fn now(&self) -> Now {
        let (time, elapsed) = self.resumed;
        Now {
            time: time + self.env.clock.elapsed().saturating_sub(elapsed),
            wall: self.env.clock.wall(),
        }
    }

    fn with_database<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&redb::Database) -> Result<T, E>,
    ) -> Result<T, E> {
        let database = self.database.read().unwrap_or_else(PoisonError::into_inner);
        work(database.as_ref().ok_or(StoreError::Closed)?)
    }

    fn with_snapshot<T, E: From<StoreError>>(
        &self,
        question: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.with_database(|database| {
            let snapshot = RedbSnapshot::begin(database)?;
            let tx = Transaction::new(&snapshot, self.now());
            let answer = question(&tx);
            log_damage(&tx);
            answer
        })
    }
}

/// Sets up a new database, or moves an old one's timeline past its downtime.
fn resume(database: &redb::Database, wall: Wall) -> Result<(Now, EntryId)> {
    let snapshot = RedbSnapshot::begin(database)?;
    let mut tx = Transaction::new(&snapshot, storage::first_moment(wall));
    let now = match storage::format_of(&snapshot)? {
        None => library::initialize(&mut tx).map(|()| tx.now())?,
        Some(FORMAT_VERSION) => {
            snapshot.check_names()?;
            tx.need(CLOCK, ())?.resumed_at(wall)
        }
        Some(_) => return Err(StoreError::Bug),
    };
    tx.put(CLOCK, (), &now)?;
    let last_entry = library::last_entry(&tx)?;
    let mut batch = tx.into_batch();
    batch.set_format();
    drop(snapshot);
    apply(database, batch)?;
    Ok((now, last_entry))
}

fn random() -> Result<u64> {
    getrandom::u64().map_err(|error| StoreError::Io(error.to_string()))
}

impl From<Panicked> for StoreError {
    fn from(_: Panicked) -> StoreError {
        StoreError::Bug
    }
}
