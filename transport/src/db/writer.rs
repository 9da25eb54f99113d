//! The one writer. Whatever arrives during a commit, from the engine or from readers, forms the next.

use std::sync::Arc;
use std::time::Duration;

use serene_core::storage::{CLOCK, Result, StoreError, Transaction};
use tokio::sync::{mpsc, oneshot};

use super::backend::transact;
use super::{Backend, Shared, Signals, remote};
use crate::cluster::roster;
use crate::env::Pool;
use crate::metrics::Metrics;

/// How stale the stored clocks may get. Only a wall clock that is set meanwhile makes it matter.
const HEARTBEAT: Duration = Duration::from_mins(5);
/// Bounds how long the first of a commit's writes waits for the others.
const MOST_WRITES: usize = 256;

type Work = Box<dyn FnOnce(&mut Transaction) + Send>;

pub(super) struct Write {
    pub(super) work: Work,
    /// Hears that the commit is durable, or that the database is unavailable.
    pub(super) acknowledge: oneshot::Sender<Result<()>>,
}

/// Ends when a commit fails for good, the store is closed, or nobody is left to write.
pub(super) async fn run(
    shared: Arc<Shared>,
    mut queue: mpsc::UnboundedReceiver<Write>,
    metrics: Metrics,
) {
    let clock = &shared.env.clock;
    let failure = loop {
        let mut writes = Vec::new();
        tokio::select! {
            biased;
            count = queue.recv_many(&mut writes, MOST_WRITES) => if count == 0 { return },
            () = clock.sleep_until(clock.elapsed() + HEARTBEAT) => {}
        }
        let started = clock.elapsed();
        let parts = writes.into_iter().map(|it| (it.work, it.acknowledge));
        let (works, callers): (Vec<_>, Vec<_>) = parts.unzip();
        let for_commit = shared.clone();
        let done = (shared.env).run(Pool::Write, move || commit(&for_commit, works));
        let outcome = match done.await.unwrap_or(Err(StoreError::Bug)) {
            Ok(signals) => {
                metrics.commit(clock.elapsed().saturating_sub(started));
                shared.signal(signals);
                Ok(())
            }
            Err(unavailable @ StoreError::Unavailable(_)) => Err(unavailable),
            Err(failure) => break failure,
        };
        for caller in callers {
            drop(caller.send(outcome.clone()));
        }
    };
    shared.ended.send_replace(Some(failure));
}

fn commit(shared: &Shared, works: Vec<Work>) -> Result<Signals> {
    let run_all = |tx: &mut Transaction| {
        works.into_iter().for_each(|work| work(tx));
        Signals::of(tx.batch())
    };
    let Backend::Remote {
        remote,
        clock,
        version,
    } = &shared.backend
    else {
        return shared.with_file(|database| {
            transact(database, shared.now(), |tx| {
                tx.put(CLOCK, (), &tx.now())?;
                Ok(run_all(tx))
            })
        });
    };
    let now = |wall| {
        clock.take_sample(wall);
        shared.now()
    };
    remote::transact(&**remote, now, |tx| {
        roster::check_version(tx, version).map(|()| run_all(tx))
    })
}
