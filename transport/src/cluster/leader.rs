//! One node's time with the lease, and its engine's commits.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serene_core::bot::http::FetchId;
use serene_core::bot::lane::Lane;
use serene_core::bot::records::Change;
use serene_core::library::commit::{self, Payload};
use serene_core::storage::{Result, Transaction};
use serene_core::time::Time;
use tokio_util::sync::CancellationToken;

use super::heartbeat::Election;
use super::roster::{Lease, Member, NodeId};
use super::{Cluster, LEASE, View};
use crate::driver::Bot;
use crate::env::Clock;
use crate::lock;

pub(super) struct Term {
    pub epoch: u64,
    pub bot: Bot,
    pub ended: CancellationToken,
    last_inherited_request: Time,
    valid_until: Mutex<Duration>,
    commits: AtomicU64,
    /// The exchanges at other nodes that may still be running.
    pub unsettled: AtomicUsize,
    /// The scheduled requests that each node has open.
    open: Mutex<BTreeMap<NodeId, usize>>,
}

/// What the driver has of a cluster.
pub(crate) struct Leader {
    pub(super) cluster: Arc<Cluster>,
    pub(super) term: Arc<Term>,
}

/// Room for one request at a node, until it is dropped.
pub(super) struct Room<'a>(&'a Term, NodeId);

impl Term {
    /// It allows no request until its first renewal.
    pub fn new(election: Election, bot: Bot) -> Term {
        Term {
            epoch: election.epoch,
            bot,
            ended: CancellationToken::new(),
            last_inherited_request: election.last_inherited_request,
            valid_until: Mutex::default(),
            commits: AtomicU64::default(),
            unsettled: AtomicUsize::default(),
            open: Mutex::default(),
        }
    }

    /// A renewal that `began` then is durable.
    pub fn renewed(&self, began: Duration) {
        let mut valid_until = lock(&self.valid_until);
        *valid_until = (began + LEASE).max(*valid_until);
    }

    /// The moment from which no permit may be used.
    pub fn valid_until(&self) -> Duration {
        match self.ended.is_cancelled() {
            true => Duration::ZERO,
            false => *lock(&self.valid_until),
        }
    }

    /// Ends once no permit may be used, as when the database has been away for a while.
    pub async fn lapsed(&self, clock: &Arc<dyn Clock>) {
        while clock.elapsed() < self.valid_until() {
            (clock.before(self.valid_until(), self.ended.cancelled())).await;
        }
    }

    /// A reader waits for a request in another lane, and other limits bound those.
    pub fn take_room(&self, member: &Member, lane: Lane) -> Option<Room<'_>> {
        let mut open = lock(&self.open);
        let open = open.entry(member.id).or_default();
        (*open < member.max_jobs || lane != Lane::Scheduled).then(|| {
            *open += 1;
            Room(self, member.id)
        })
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        lock(&self.0.open)
            .entry(self.1)
            .and_modify(|open| *open -= 1);
    }
}

impl Leader {
    pub(crate) fn last_inherited_request(&self) -> Time {
        self.term.last_inherited_request
    }

    /// Makes one of the engine's commits exactly once, however often its acknowledgement is lost.
    /// If another node has taken the lease, this ends the term and never returns.
    pub(crate) async fn commit(
        &self,
        changes: Vec<Change>,
        payloads: BTreeMap<FetchId, Payload>,
    ) -> Result<()> {
        let (store, term) = (&self.cluster.store, &*self.term);
        let (epoch, number) = (term.epoch, term.commits.fetch_add(1, Ordering::Relaxed) + 1);
        let attempt = || {
            let (began, changes, payloads) = (store.now().time, changes.clone(), payloads.clone());
            store.write(move |tx: &mut Transaction| {
                let mut lease = Lease::of(tx)?;
                if lease.epoch != epoch || lease.holder.is_none() {
                    return Ok(None);
                }
                if std::mem::replace(&mut lease.commits, number) < number {
                    commit::apply(tx, changes, payloads)?;
                }
                lease.renew(tx, began).map(|_| Some(began))
            })
        };
        match store.patiently(Duration::MAX, attempt).await? {
            Some(began) => term.renewed(store.elapsed_at(began)),
            None => {
                term.ended.cancel();
                std::future::pending().await
            }
        }
        Ok(())
    }

    /// How many scheduled requests the fetching nodes can have open together, once that is not `known`.
    pub(crate) async fn capacity_other_than(&self, known: Option<usize>) -> usize {
        let other = |view: &View| {
            Some(self.cluster.capacity(&view.members)).filter(|capacity| known != Some(*capacity))
        };
        self.cluster.view.wait_for(other).await
    }
}
