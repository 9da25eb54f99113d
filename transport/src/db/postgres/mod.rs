//! PostgreSQL as the database of several nodes. `docs/cluster.md` says what it must guarantee.

mod cache;
mod connection;
mod snapshot;
mod url;

use std::convert::Infallible;
use std::error::Error;
use std::future::poll_fn;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use serene_core::storage::{Batch, Direction, KeyRange, Result, Snapshot, StoreError};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_postgres::AsyncMessage;
use tokio_postgres_rustls::MakeRustlsConnect;

use self::cache::Cache;
use self::connection::Connection;
use self::snapshot::PostgresSnapshot;
pub use self::url::{BadDatabaseUrl, DatabaseUrl};
use super::RETRY_PAUSE;
use super::remote::{Commit, Hear, Read, Remote, Signals};
use crate::env::BoxFuture;
use crate::{lock, system};

/// Where commits leave their [`Signals`].
const CHANNEL: &str = "serene";
/// They only move bytes between sockets and the threads that wait for them.
const THREADS: usize = 2;

pub struct Postgres {
    url: DatabaseUrl,
    tls: MakeRustlsConnect,
    pool: Mutex<Pool>,
    cache: Mutex<Cache>,
    handle: Handle,
    /// It is taken only when this is dropped.
    runtime: Option<Runtime>,
}

/// Each thread that asks has one connection at a time, and that bounds their number.
#[derive(Default)]
struct Pool {
    idle: Vec<Connection>,
    /// Callers get the last failure to connect for a moment, so that they do not queue for their own.
    refused: Option<(Instant, StoreError)>,
}

impl Postgres {
    /// It connects at its first use.
    pub fn new(url: DatabaseUrl) -> Result<Postgres> {
        let tls = url.tls(|| system::env().dial.roots())?;
        let runtime = (Builder::new_multi_thread().worker_threads(THREADS))
            .thread_name("postgres")
            .enable_all()
            .build()?;
        Ok(Postgres {
            url,
            tls,
            pool: Mutex::default(),
            cache: Mutex::default(),
            handle: runtime.handle().clone(),
            runtime: Some(runtime),
        })
    }

    /// Whether no install has ever used it. Blocks.
    pub fn is_empty(&self) -> Result<bool> {
        super::remote::read(self, false, |snapshot| Ok(snapshot.tables()?.is_empty()))?
    }

    /// Copies every row of `source` into this database, whole or not at all. It must be empty. Blocks.
    pub(super) fn fill(&self, source: &dyn Snapshot) -> Result<()> {
        self.with_connection(|connection| {
            connection.begin_write()?;
            if !PostgresSnapshot::new(connection).tables()?.is_empty() {
                return Err(StoreError::InUse);
            }
            let mut batch = Batch::default();
            for table in source.tables()? {
                for row in source.range(&table, KeyRange::ALL, Direction::Forward)? {
                    let (key, value) = row?;
                    batch.set(&table, key, Some(value));
                    if batch.is_large() {
                        connection.wait(connection.apply(std::mem::take(&mut batch)))?;
                    }
                }
            }
            connection.commit(batch, Signals::default())
        })
    }

    /// A connection whose work fails is closed, which ends its transaction.
    fn with_connection<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let connection = self.connection()?;
        let outcome = work(&connection);
        match &outcome {
            Ok(_) => self.pool().idle.push(connection),
            // After a failover the others are dead too, and each would take its time to show it.
            Err(StoreError::Unavailable(_)) => self.pool().idle.clear(),
            Err(_) => {}
        }
        outcome
    }

    fn connection(&self) -> Result<Connection> {
        let mut pool = self.pool();
        pool.idle.retain(|idle| !idle.client.is_closed());
        if let Some(connection) = pool.idle.pop() {
            return Ok(connection);
        }
        if let Some((_, failure)) =
            (pool.refused.as_ref()).filter(|(at, _)| at.elapsed() < RETRY_PAUSE)
        {
            return Err(failure.clone());
        }
        drop(pool);
        // The server may be another than before, with other commits under the same numbers.
        *lock(&self.cache) = Cache::default();
        Connection::open(&self.url, &self.tls, &self.handle)
            .inspect_err(|failure| self.pool().refused = Some((Instant::now(), failure.clone())))
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        lock(&self.pool)
    }
}

impl Remote for Postgres {
    fn read(&self, recurs: bool, work: Read) -> Result<()> {
        self.with_connection(|connection| {
            connection.begin_read();
            let mut snapshot = PostgresSnapshot::new(connection);
            if recurs {
                snapshot.use_cache(&self.cache)?;
            }
            work(&snapshot);
            connection.roll_back();
            snapshot.finish()
        })
    }

    fn commit(&self, work: Commit) -> Result<()> {
        self.with_connection(|connection| {
            let wall = connection.begin_write()?;
            let cache = Mutex::default();
            let snapshot = PostgresSnapshot::new(connection).remembering(&cache);
            let outcome = work(&snapshot, wall);
            snapshot.finish()?;
            let (batch, signals) = outcome?;
            connection.commit(batch, signals)
        })
    }

    fn listen(&self, hear: Hear) -> BoxFuture<Infallible> {
        let (url, tls) = (self.url.clone(), self.tls.clone());
        Box::pin(async move {
            loop {
                if let Err(error) = listen(&url, &tls, &hear).await {
                    tracing::debug!(cause = cause(&error), "cannot hear other nodes' commits");
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        })
    }

    fn size(&self) -> Result<u64> {
        self.with_connection(|connection| {
            let size = "SELECT pg_total_relation_size('serene_rows')";
            let size = connection.wait(connection.client.query_one(size, &[]))?;
            Ok(size.get::<_, i64>(0).unsigned_abs())
        })
    }

    fn vacuum(&self) -> Result<()> {
        self.with_connection(|connection| {
            // This takes as long as the database is large, so it has no time limit.
            let vacuum = connection.client.batch_execute("VACUUM serene_rows");
            self.handle.block_on(vacuum).map_err(unavailable)
        })
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // A plain drop would block, and the last owner may be a task.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Passes signals on until the connection ends.
async fn listen(
    url: &DatabaseUrl,
    tls: &MakeRustlsConnect,
    hear: &Hear,
) -> Result<(), tokio_postgres::Error> {
    let (client, mut socket) = url.config.connect(tls.clone()).await?;
    let subscribe = async {
        client.batch_execute(&format!("LISTEN {CHANNEL}")).await?;
        hear(Signals::ALL);
        std::future::pending().await
    };
    let receive = async {
        while let Some(message) = poll_fn(|context| socket.poll_message(context)).await {
            if let AsyncMessage::Notification(notification) = message? {
                hear(serde_json::from_str(notification.payload()).unwrap_or(Signals::ALL));
            }
        }
        Ok(())
    };
    tokio::select! {
        failed = subscribe => failed,
        ended = receive => ended,
    }
}

fn unavailable(error: tokio_postgres::Error) -> StoreError {
    StoreError::Unavailable(cause(&error))
}

/// The library's own words say only at which step it failed.
fn cause(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => source.to_string(),
        (None, None) => error.to_string(),
    }
}
