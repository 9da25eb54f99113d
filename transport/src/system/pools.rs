//! The threads that do blocking work.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::env::{BoxFuture, Offload, Pool};

/// How long a thread with no work stays. Its buffers and its allocator's cache go with it.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// Each pool is the blocking half of a tokio runtime: first in, first out, with threads that
/// start on demand and sleep without spinning.
#[derive(Default)]
pub(super) struct Threads([OnceLock<Runtime>; 6]);

impl Offload for Threads {
    fn run(&self, pool: Pool, work: Box<dyn FnOnce() + Send>) -> BoxFuture<()> {
        let runtime = self.0[pool as usize].get_or_init(|| build(pool));
        let done = runtime.spawn_blocking(work);
        Box::pin(async { drop(done.await) })
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // A plain drop would block, and the last owner may be a task or one of these threads.
        let runtimes = self.0.iter_mut().filter_map(OnceLock::take);
        runtimes.for_each(Runtime::shutdown_background);
    }
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn build(pool: Pool) -> Runtime {
    let (name, threads) = match pool {
        Pool::Write => ("write", 1),
        Pool::Load => ("load", 2),
        Pool::Read => ("read", cores().max(4)),
        Pool::Cpu => ("parse", cores()),
        Pool::Bulk => ("bulk", cores().div_ceil(4)),
        // Enough that a few which nobody reads hold up no other.
        Pool::Backup => ("backup", 32),
    };
    Builder::new_current_thread()
        .thread_name(name)
        .max_blocking_threads(threads)
        .thread_keep_alive(KEEP_ALIVE)
        .build()
        .expect("a runtime without I/O or timers asks nothing of the system")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, RwLock};

    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn work_that_has_not_begun_is_dropped_with_its_future_unless_it_writes() {
        for (pool, threads, is_run) in [(Pool::Load, 2, false), (Pool::Write, 1, true)] {
            let (env, gate) = (crate::system::env(), Arc::new(RwLock::new(())));
            let closed = gate.write().unwrap();
            for _ in 0..threads {
                let gate = gate.clone();
                drop(env.offload.run(pool, Box::new(move || drop(gate.read()))));
            }
            let ran = Arc::new(AtomicBool::new(false));
            let flag = ran.clone();
            let abandoned = env.run(pool, move || flag.store(true, Ordering::SeqCst));
            assert!(abandoned.now_or_never().is_none());
            drop(closed);
            // The work lets go of the flag whether it runs or not.
            while Arc::strong_count(&ran) > 1 {
                std::thread::yield_now();
            }
            assert_eq!(ran.load(Ordering::SeqCst), is_run);
        }
    }
}
