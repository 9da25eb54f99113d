//! Opening a store: setting up a new database, and resuming the timeline.

use std::sync::{Arc, RwLock};

use serene_core::library;
use serene_core::storage::{
    self, CLOCK, FORMAT_VERSION, Result, Snapshot, StoreError, Transaction,
};
use serene_core::time::{Now, Wall};

use super::backend::{RedbSnapshot, apply};
use super::timeline::{DatabaseClock, Timeline};
use super::{Backend, Remote, Signals, Store};
use crate::cluster::roster;
use crate::env::{Clock, Env, Pool};
use crate::metrics::Metrics;

impl Store {
    /// Spawns the writer on the current runtime.
    pub async fn open(database: redb::Database, env: Env, metrics: Metrics) -> Result<Store> {
        let clock = env.clock.clone();
        let start = move || -> Result<_> {
            let (elapsed, wall) = (clock.elapsed(), clock.wall());
            let snapshot = RedbSnapshot::begin(&database)?;
            if storage::format_of(&snapshot)? == Some(FORMAT_VERSION) {
                snapshot.check_names()?;
            }
            let (now, mut tx) = resume(&snapshot, wall)?;
            tx.put(CLOCK, (), &now)?;
            let mut batch = tx.into_batch();
            batch.set_format();
            drop(snapshot);
            apply(&database, batch)?;
            Ok((database, Timeline::new(clock, now.time, elapsed)))
        };
        let (database, timeline) = env.run(Pool::Write, start).await??;
        let backend = Backend::File(RwLock::new(Some(database)));
        Ok(Store::start(backend, timeline, env, metrics))
    }

    /// The same for a database that other nodes use too, all of which must have this `version`.
    /// The store's [`Env`] has that database's wall clock.
    pub async fn join(
        remote: Arc<dyn Remote>,
        version: &'static str,
        mut env: Env,
        metrics: Metrics,
    ) -> Result<Store> {
        let clock = Arc::new(DatabaseClock::new(env.clock.clone()));
        env.clock = clock.clone();
        let start = move || -> Result<_> {
            let mut timeline = None;
            remote.commit(Box::new(|snapshot, wall| {
                clock.take_sample(wall);
                let (now, mut tx) = resume(snapshot, wall)?;
                timeline = Some(Timeline::new(clock.clone(), now.time, clock.elapsed()));
                roster::claim_version(&mut tx, version, now.time)?;
                let mut batch = tx.into_batch();
                batch.set_format();
                Ok((batch, Signals::default()))
            }))?;
            let backend = Backend::Remote {
                remote,
                clock,
                version,
            };
            Ok((backend, timeline.ok_or(StoreError::Bug)?))
        };
        let (backend, timeline) = env.run(Pool::Write, start).await??;
        Ok(Store::start(backend, timeline, env, metrics))
    }
}

/// The present on the database's timeline, and the transaction that sets it up if it is new.
fn resume(snapshot: &dyn Snapshot, wall: Wall) -> Result<(Now, Transaction<'_>)> {
    let first = storage::first_moment(wall);
    let mut tx = Transaction::new(snapshot, first);
    match storage::format_of(snapshot)? {
        None => {
            library::initialize(&mut tx)?;
            tx.put(CLOCK, (), &first)?;
        }
        Some(FORMAT_VERSION) => {}
        Some(_) => return Err(StoreError::Bug),
    }
    // Without its counters the library is of no use, so their damage is told at once.
    library::last_entry(&tx)?;
    Ok((tx.need(CLOCK, ())?.resumed_at(wall), tx))
}
