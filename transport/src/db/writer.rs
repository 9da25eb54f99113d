//! The one writer. Whatever arrives during a commit, from the engine or from readers, forms the next.

use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::store::RELEASES;
use serene_core::library;
use serene_core::storage::{CLOCK, Result, StoreError, Transaction};
use tokio::sync::mpsc;

use super::Shared;
use super::backend::transact;
use crate::env::Pool;
use crate::metrics::Metrics;

/// How stale the stored clocks may get. Only a wall clock that is set meanwhile makes it matter.
const HEARTBEAT: Duration = Duration::from_mins(5);
/// Bounds how long the first of a commit's writes waits for the others.
const MOST_WRITES: usize = 256;

/// Tells a write's caller how it went, once the commit is durable.
pub(super) type Acknowledge = Box<dyn FnOnce() + Send>;
pub(super) type Write = Box<dyn FnOnce(&mut Transaction) -> Acknowledge + Send>;

/// Ends when a commit fails, the store is closed, or nobody is left to write.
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
        let for_commit = shared.clone();
        let done = shared
            .env
            .run(Pool::Write, move || commit(&for_commit, writes));
        match done.await.unwrap_or(Err(StoreError::Bug)) {
            Ok(acknowledgements) => acknowledgements
                .into_iter()
                .for_each(|acknowledge| acknowledge()),
            Err(failure) => break failure,
        }
        metrics.commit(clock.elapsed().saturating_sub(started));
    };
    shared.ended.send_replace(Some(failure));
}

fn commit(shared: &Arc<Shared>, writes: Vec<Write>) -> Result<Vec<Acknowledge>> {
    shared.with_database(|database| {
        transact(database, shared.now(), |tx| {
            let mut acknowledgements = Vec::from_iter(writes.into_iter().map(|write| write(tx)));
            tx.put(CLOCK, (), &tx.now())?;
            if library::is_news(tx.batch()) {
                let (shared, last) = (shared.clone(), library::last_entry(tx)?);
                acknowledgements.insert(0, Box::new(move || _ = shared.ticks.send_replace(last)));
            }
            if tx.batch().adds_to(RELEASES) {
                let shared = shared.clone();
                acknowledgements.insert(0, Box::new(move || shared.released.notify_one()));
            }
            Ok(acknowledgements)
        })
    })
}
