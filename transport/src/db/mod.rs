//! The redb database: the engine's rows, the entries, and what each account has made of them.
//!
//! `docs/storage.md` explains the layout. The driver uses [`Store`]'s own methods. The service
//! asks named questions of a snapshot and makes named edits; no table leaves this module.

mod abandoned;
mod accounts;
mod backup;
mod batch;
mod check;
mod crawl;
mod error;
mod feeds;
mod file;
mod housekeeping;
mod ingest;
mod key;
mod lens;
mod log;
mod marks;
pub(crate) mod model;
mod pack;
pub(crate) mod query;
mod schema;
mod shelf;
mod source;
mod subscription;
mod table;
mod timeline;
mod writer;

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use serene_core::time::{Now, Time};
use tokio::sync::{mpsc, oneshot, watch};

pub(crate) use self::accounts::{CredentialKind, SESSION_LIFETIME, SecretHash};
pub use self::backup::{BackupReport, MAGIC as BACKUP_MAGIC, restore};
pub use self::batch::{Batch, Prepared};
pub use self::check::CheckReport;
pub use self::crawl::{Payload, Scan};
use self::error::Result;
pub use self::error::StoreError;
pub(crate) use self::feeds::Access;
pub use self::file::{FILE_NAME, open_backend, open_file};
pub use self::model::EntryId;
use self::schema::{FORMAT, META, NAMES, State};
pub(crate) use self::table::{Edit, Snapshot};
use self::table::{Raw, Rows, transact};
use crate::env::{Env, Pool};
use crate::metrics::Metrics;

/// The format that this version writes. It reads every earlier one.
pub const FORMAT_VERSION: u32 = 1;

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
    /// Why the writer has stopped.
    ended: watch::Sender<Option<StoreError>>,
}

impl Store {
    /// Refuses a newer format, resumes the timeline, and spawns the writer on the current runtime.
    pub async fn open(database: redb::Database, env: Env, metrics: Metrics) -> Result<Store> {
        let clock = env.clock.clone();
        let start = move || -> Result<_> {
            file::check_format(&database)?;
            let (elapsed, wall) = (clock.elapsed(), clock.wall());
            let state = transact(&database, |edit| resume(edit, wall))?;
            Ok((database, state, elapsed))
        };
        let started = env.run(Pool::Write, || file::catch_redb_panic(start));
        let (database, state, elapsed) = started.await??;
        let shared = Arc::new(Shared {
            database: RwLock::new(Some(database)),
            env,
            resumed: (state.now.time, elapsed),
            ticks: watch::Sender::new(state.last_entry),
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
        let blob = self.read(|rows| rows.get(META, name.to_owned())).await?;
        Ok(blob.map(|Raw(bytes)| bytes))
    }

    pub async fn put_meta(&self, name: &'static str, blob: Vec<u8>) -> Result<()> {
        self.write(move |edit| edit.put(META, name.to_owned(), &Raw(blob)))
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
        let closed = self.exclusively(|database| Ok(database.take().map(redb::Database::close)));
        let closed = closed.await?.transpose();
        flushed.and(closed.map(drop).map_err(StoreError::from))
    }

    pub(crate) fn env(&self) -> &Env {
        &self.shared.env
    }

    /// The greatest entry id, which ticks after each commit that readers may be waiting for.
    pub(crate) fn watch(&self) -> watch::Receiver<EntryId> {
        self.shared.ticks.subscribe()
    }

    /// Asks a reader's or operator's question.
    pub(crate) async fn read<T, E>(
        &self,
        question: impl FnOnce(&Snapshot) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StoreError> + Send + 'static,
    {
        self.read_on(Pool::Read, question).await
    }

    async fn read_on<T, E>(
        &self,
        pool: Pool,
        question: impl FnOnce(&Snapshot) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StoreError> + Send + 'static,
    {
        let shared = self.shared.clone();
        let answer = self.env().run(pool, move || shared.with_snapshot(question));
        answer.await.map_err(StoreError::from)?
    }

    /// Makes `work` part of the next commit, and ends when that is durable. An error stops the
    /// writer for good, so a refusal belongs in `T`.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Edit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        drop(self.writes.send(Box::new(move |edit| {
            let done = work(edit)?;
            Ok(Box::new(move || drop(reply.send(done))))
        })));
        match result.await {
            Ok(done) => Ok(done),
            Err(_) => Err(self.ended().await),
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
        question: impl FnOnce(&Snapshot) -> Result<T, E>,
    ) -> Result<T, E> {
        self.with_database(|database| question(&Snapshot::begin(database, self.now())?))
    }
}

/// Sets up a new database, or moves an old one's timeline past its downtime.
fn resume(edit: &mut Edit, wall: serene_core::time::Wall) -> Result<State> {
    if edit.has(FORMAT, ())? {
        edit.state.now = edit.now().resumed_at(wall);
        return Ok(edit.state);
    }
    // Far from zero, so that no default time looks recent.
    let time = Time(wall.0.unsigned_abs());
    edit.state = State {
        database: time.0 | 1,
        now: Now { time, wall },
        last_housekeeping: time,
        ..State::default()
    };
    for index in 0..NAMES.len() {
        edit.raw(index)?;
    }
    edit.put(FORMAT, (), &FORMAT_VERSION)?;
    edit.add_account("owner", None)?;
    Ok(edit.state)
}

#[cfg(test)]
mod tests;
