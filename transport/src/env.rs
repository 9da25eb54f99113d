//! The seams where simulation replaces the machine. The fourth is redb's `StorageBackend`.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use serene_core::time::Wall;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;

pub type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

#[derive(Clone)]
pub struct Env {
    pub dial: Arc<dyn Dial>,
    pub clock: Arc<dyn Clock>,
    pub offload: Arc<dyn Offload>,
}

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Names and sockets. The address guard, TLS and signing sit above it, so simulation runs them.
pub trait Dial: Send + Sync {
    fn resolve(&self, name: &str) -> BoxFuture<io::Result<Vec<IpAddr>>>;

    fn connect(
        &self,
        to: SocketAddr,
        from: Option<IpAddr>,
    ) -> BoxFuture<io::Result<Box<dyn Stream>>>;

    /// Whether connections can leave from this address.
    fn check_source(&self, from: IpAddr) -> io::Result<()>;

    /// The certificates to trust. Called at each `https` request until it gives some.
    fn roots(&self) -> rustls::RootCertStore;
}

pub trait Clock: Send + Sync {
    /// Monotonic time since some fixed moment, counting any time that the machine was suspended.
    fn elapsed(&self) -> Duration;

    fn wall(&self) -> Wall;

    /// Ends once [`Clock::elapsed`] has reached `elapsed`.
    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()>;
}

impl dyn Clock {
    /// The outcome of `work`, unless [`Clock::elapsed`] reaches `deadline` first.
    pub async fn before<T>(&self, deadline: Duration, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            // No timer is made for work that is ready at once.
            () = async { self.sleep_until(deadline).await } => None,
        }
    }
}

/// Separate threads for each sort of blocking work, so that none starves another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// The one database writer.
    Write,
    /// The rows that the engine waits for.
    Load,
    /// Readers' and operators' questions.
    Read,
    /// Decompressing and parsing, on every core.
    Cpu,
    /// The same for large bodies, so that few are unpacked at once and no small one queues behind them.
    Bulk,
    /// Backups, which go at the pace of whoever reads them.
    Backup,
}

pub trait Offload: Send + Sync {
    /// Runs `work`, which does not panic. The future ends after it has run.
    fn run(&self, pool: Pool, work: Box<dyn FnOnce() + Send>) -> BoxFuture<()>;
}

/// Offloaded work panicked. That costs only the request or question that it served.
#[derive(Debug, thiserror::Error)]
#[error("SereneReader hit a bug of its own; please report it, with the log")]
pub struct Panicked;

impl Env {
    /// Runs blocking work without blocking the caller's thread. Dropping the future drops work
    /// that has not begun, except a write, which others may be waiting for.
    pub async fn run<T: Send + 'static>(
        &self,
        pool: Pool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Panicked> {
        let (sender, result) = oneshot::channel();
        let work = move || {
            if pool == Pool::Write || !sender.is_closed() {
                drop(sender.send(catch_unwind(AssertUnwindSafe(work))));
            }
        };
        self.offload.run(pool, Box::new(work)).await;
        result.await.ok().and_then(Result::ok).ok_or(Panicked)
    }
}
