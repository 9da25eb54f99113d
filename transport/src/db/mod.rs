//! The database: redb or PostgreSQL behind [`serene_core::storage`], its one writer, and its backups.

mod backend;
mod backup;
mod check;
mod file;
mod open;
pub mod postgres;
pub mod remote;
mod timeline;
mod writer;

use std::convert::Infallible;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use serene_core::storage::{Result, Snapshot, StoreError, Transaction};
use serene_core::time::{Now, Time};
use tokio::sync::{Notify, mpsc, oneshot, watch};

pub use self::backend::{RedbSnapshot, apply, open_backend};
use self::backend::{guarded, log_damage};
pub use self::backup::{BackupReport, MAGIC as BACKUP_MAGIC, restore};
pub use self::check::{CheckReport, repair, repair_remote};
pub use self::file::{FILE_NAME, OnProgress, PARTIAL_FILE_NAMES, Upgrading, open_in};
use self::remote::{Remote, Signals};
use self::timeline::{DatabaseClock, Timeline};
use crate::env::{Env, Panicked, Pool};
use crate::metrics::Metrics;

/// How long to leave a remote database alone after it did not answer.
pub(crate) const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    writes: mpsc::UnboundedSender<writer::Write>,
}

struct Shared {
    backend: Backend,
    env: Env,
    timeline: Timeline,
    news: watch::Sender<()>,
    /// A commit has stored a release, which the engine must hear of.
    released: Notify,
    roster_changed: Notify,
    /// Why the writer has stopped.
    ended: watch::Sender<Option<StoreError>>,
}

enum Backend {
    /// Transactions share the lock, a backup's aside.
    /// Checking, compacting and closing need it to themselves.
    File(RwLock<Option<redb::Database>>),
    Remote {
        remote: Arc<dyn Remote>,
        clock: Arc<DatabaseClock>,
        version: &'static str,
    },
}

impl Store {
    fn start(backend: Backend, timeline: Timeline, env: Env, metrics: Metrics) -> Store {
        let shared = Arc::new(Shared {
            backend,
            env,
            timeline,
            news: watch::Sender::new(()),
            released: Notify::new(),
            roster_changed: Notify::new(),
            ended: watch::Sender::new(None),
        });
        let (writes, queue) = mpsc::unbounded_channel();
        tokio::spawn(writer::run(shared.clone(), queue, metrics));
        Store { shared, writes }
    }

    /// The present, on the timeline that goes on across restarts.
    pub fn now(&self) -> Now {
        self.shared.now()
    }

    /// The reading of [`Clock::elapsed`](crate::env::Clock::elapsed) at which `time` comes.
    pub fn elapsed_at(&self, time: Time) -> Duration {
        self.shared.timeline.elapsed_at(time)
    }

    /// Keeps a node that does not lead in step with the moment that the leader has just stored.
    pub(crate) fn follow_clock(&self, stored: Now) {
        self.shared.timeline.follow(stored);
    }

    /// Whether other nodes share the database.
    pub fn is_remote(&self) -> bool {
        self.shared.remote().is_some()
    }

    /// The bytes that a remote database takes.
    pub async fn remote_size(&self) -> Result<Option<u64>> {
        let remote = self.shared.remote().cloned();
        let size = move || remote.map(|remote| remote.size()).transpose();
        self.env().run(Pool::Read, size).await?
    }

    /// Tries again for as long as the database is unavailable, or until `deadline` on the monotonic clock.
    pub(crate) async fn patiently<T, Try: Future<Output = Result<T>>>(
        &self,
        deadline: Duration,
        attempt: impl Fn() -> Try,
    ) -> Result<T> {
        let clock = &self.env().clock;
        loop {
            match attempt().await {
                Err(StoreError::Unavailable(_)) if clock.elapsed() < deadline => {}
                outcome => return outcome,
            }
            clock.sleep_until(clock.elapsed() + RETRY_PAUSE).await;
        }
    }

    /// Ends if a commit fails for good, whoever asked for it. Nothing is written after that.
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

    /// Likewise when a node has come or gone, or the lease has changed hands.
    pub(crate) async fn roster_changed(&self) {
        self.shared.roster_changed.notified().await;
    }

    /// Makes other nodes' commits known here.
    pub(crate) async fn hear_other_nodes(&self) -> Infallible {
        let shared = self.shared.clone();
        match self.shared.remote() {
            Some(remote) => (remote.listen(Box::new(move |signals| shared.signal(signals)))).await,
            None => std::future::pending().await,
        }
    }

    pub fn env(&self) -> &Env {
        &self.shared.env
    }

    /// Ticks after each commit that readers may be waiting for.
    pub fn watch(&self) -> watch::Receiver<()> {
        self.shared.news.subscribe()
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
        let answer = self.env().run(pool, move || {
            shared.with_snapshot(pool == Pool::Read, question)
        });
        answer.await.map_err(StoreError::from)?
    }

    /// The same on the caller's thread, which blocks.
    pub(crate) fn read_here<T>(
        &self,
        question: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        self.shared.with_snapshot(false, question)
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
        let (answer, result) = oneshot::channel();
        let (acknowledge, durable) = oneshot::channel();
        drop(self.writes.send(writer::Write {
            work: Box::new(move |tx| drop(answer.send(tx.attempt(work)))),
            acknowledge,
        }));
        match durable.await {
            Ok(outcome) => outcome?,
            Err(_) => return Err(self.ended().await.into()),
        }
        result.await.or(Err(StoreError::Bug))?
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

    /// Runs `work` on the file, while no transaction does.
    async fn exclusively<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Option<redb::Database>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.shared.clone();
        let work = move || {
            work(
                &mut shared
                    .file()?
                    .write()
                    .unwrap_or_else(PoisonError::into_inner),
            )
        };
        self.env().run(Pool::Write, work).await?
    }
}

impl Shared {
    fn now(&self) -> Now {
        self.timeline.now()
    }

    fn signal(&self, signals: Signals) {
        if signals.release {
            self.released.notify_one();
        }
        if signals.roster {
            self.roster_changed.notify_one();
        }
        if signals.news {
            self.news.send_replace(());
        }
    }

    fn remote(&self) -> Option<&Arc<dyn Remote>> {
        match &self.backend {
            Backend::File(_) => None,
            Backend::Remote { remote, .. } => Some(remote),
        }
    }

    fn file(&self) -> Result<&RwLock<Option<redb::Database>>> {
        match &self.backend {
            Backend::File(file) => Ok(file),
            Backend::Remote { .. } => Err(StoreError::Bug),
        }
    }

    fn with_file<T>(&self, work: impl FnOnce(&redb::Database) -> Result<T>) -> Result<T> {
        let database = self.file()?.read().unwrap_or_else(PoisonError::into_inner);
        work(database.as_ref().ok_or(StoreError::Closed)?)
    }

    fn with_raw_snapshot<T>(
        &self,
        recurs: bool,
        work: impl FnOnce(&dyn Snapshot) -> T,
    ) -> Result<T> {
        match self.remote() {
            Some(remote) => remote::read(&**remote, recurs, work),
            None => self.with_file(|database| Ok(work(&RedbSnapshot::begin(database)?))),
        }
    }

    fn with_snapshot<T, E: From<StoreError>>(
        &self,
        recurs: bool,
        question: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.with_raw_snapshot(recurs, |snapshot| {
            let tx = Transaction::new(snapshot, self.now());
            let answer = question(&tx);
            log_damage(&tx);
            answer
        })?
    }
}

fn random() -> Result<u64> {
    getrandom::u64().map_err(|error| StoreError::Io(error.to_string()))
}

impl From<Panicked> for StoreError {
    fn from(_: Panicked) -> StoreError {
        StoreError::Bug
    }
}
