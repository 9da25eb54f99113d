//! What a database must offer so that several nodes can share it.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use serene_core::bot::store::RELEASES;
use serene_core::library;
use serene_core::storage::{Batch, Result, Snapshot, StoreError, Transaction};
use serene_core::time::{Now, Wall};

use super::backend::log_damage;
use crate::cluster::roster;
use crate::env::BoxFuture;

/// Starts the name of a table that describes the running nodes, and is no part of a backup.
pub const TRANSIENT: &str = "transient_";

pub type Read<'a> = Box<dyn FnOnce(&dyn Snapshot) + 'a>;
/// Is given the latest state and the database's clock, and says what to commit.
pub type Commit<'a> = Box<dyn FnOnce(&dyn Snapshot, Wall) -> Result<(Batch, Signals)> + 'a>;
pub type Hear = Box<dyn Fn(Signals) + Send + Sync>;

/// A database across a network. Its calls block, and fail with
/// [`Unavailable`](serene_core::storage::StoreError::Unavailable) while it is out of reach.
pub trait Remote: Send + Sync {
    /// The snapshot holds every commit that was acknowledged before the call, on any node. A
    /// question that `recurs` is worth keeping the rows of.
    fn read(&self, recurs: bool, work: Read) -> Result<()>;

    /// No other node commits while `work` runs. Ends once the batch is durable.
    fn commit(&self, work: Commit) -> Result<()>;

    /// Passes on every node's signals. After a time in which some may have been missed, it
    /// passes on [`Signals::ALL`].
    fn listen(&self, hear: Hear) -> BoxFuture<Infallible>;

    /// The bytes that it takes on disk.
    fn size(&self) -> Result<u64>;

    /// Makes the space of deleted rows free for new ones.
    fn vacuum(&self) -> Result<()>;
}

/// Who must hear of a commit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signals {
    /// Whoever follows the library's log.
    pub news: bool,
    /// The engine, since a feed has lost its last subscriber.
    pub release: bool,
    /// Every node, since one has come or gone, or the lease has changed hands.
    pub roster: bool,
}

impl Signals {
    pub const ALL: Signals = Signals {
        news: true,
        release: true,
        roster: true,
    };

    pub(super) fn of(batch: &Batch) -> Signals {
        Signals {
            news: library::is_news(batch),
            release: batch.adds_to(RELEASES),
            roster: batch.touches(roster::CHANGES),
        }
    }
}

/// Runs `work` on a snapshot, and gives its result.
pub(super) fn read<T>(
    remote: &dyn Remote,
    recurs: bool,
    work: impl FnOnce(&dyn Snapshot) -> T,
) -> Result<T> {
    let mut done = None;
    remote.read(recurs, Box::new(|snapshot| done = Some(work(snapshot))))?;
    done.ok_or(StoreError::Bug)
}

/// Runs `work` as one commit, at the moment that `now` makes of the database's clock.
pub(super) fn transact<T>(
    remote: &dyn Remote,
    now: impl FnOnce(Wall) -> Now,
    work: impl FnOnce(&mut Transaction) -> Result<T>,
) -> Result<T> {
    let mut done = None;
    remote.commit(Box::new(|snapshot, wall| {
        let mut tx = Transaction::new(snapshot, now(wall));
        done = Some(work(&mut tx)?);
        log_damage(&tx);
        let signals = Signals::of(tx.batch());
        Ok((tx.into_batch(), signals))
    }))?;
    done.ok_or(StoreError::Bug)
}
