//! S3: one budget for the bodies that are downloading, awaiting a parser or awaiting a commit.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

pub(crate) struct Budget {
    limit: usize,
    ledger: Mutex<Ledger>,
    /// Told whenever a paused read, or the driver, should look again.
    changed: Notify,
}

#[derive(Default)]
struct Ledger {
    used: usize,
    /// The part of `used` that has finished downloading.
    settled: usize,
    /// The reads under way, oldest first.
    reading: BTreeSet<u64>,
    leases: u64,
}

/// One body's share of the budget, until it is dropped.
pub(crate) struct Lease {
    budget: Arc<Budget>,
    number: u64,
    bytes: usize,
}

impl Budget {
    pub(super) fn new(limit: usize) -> Budget {
        Budget {
            limit,
            ledger: Mutex::default(),
            changed: Notify::new(),
        }
    }

    /// A share for a read that starts now.
    pub(super) fn lease(self: &Arc<Self>) -> Lease {
        let mut ledger = self.ledger();
        ledger.leases += 1;
        let number = ledger.leases;
        ledger.reading.insert(number);
        Lease {
            budget: self.clone(),
            number,
            bytes: 0,
        }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.ledger().used >= self.limit
    }

    /// Ends once [`Budget::is_spent`] gives `spent`.
    pub(crate) async fn becomes(&self, spent: bool) {
        self.until(|| self.is_spent() == spent).await;
    }

    async fn until(&self, holds: impl Fn() -> bool) {
        loop {
            let changed = self.changed.notified();
            if holds() {
                return;
            }
            changed.await;
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lease {
    /// Whether this read may go on. The oldest may, so that reads never wait for each other;
    /// it waits only for a budget's worth of finished bodies, which need no network to go.
    pub(super) fn has_room(&self) -> bool {
        let (ledger, limit) = (self.budget.ledger(), self.budget.limit);
        let is_oldest = ledger.reading.first() == Some(&self.number);
        ledger.used < limit || is_oldest && ledger.settled < limit
    }

    pub(super) async fn room(&self) {
        self.budget.until(|| self.has_room()).await;
    }

    /// The read goes on, and now holds this much.
    pub(super) fn grow_to(&mut self, bytes: usize) {
        self.update(bytes, false);
    }

    /// The read is over, and this much is kept of it.
    pub(crate) fn settle_at(&mut self, bytes: usize) {
        self.update(bytes, true);
    }

    fn update(&mut self, bytes: usize, settled: bool) {
        let limit = self.budget.limit;
        let mut ledger = self.budget.ledger();
        let was_spent = ledger.used >= limit;
        ledger.used = ledger.used - self.bytes + bytes;
        if settled {
            if !ledger.reading.remove(&self.number) {
                ledger.settled -= self.bytes;
            }
            ledger.settled += bytes;
        }
        self.bytes = bytes;
        if was_spent != (ledger.used >= limit) || was_spent && settled {
            self.budget.changed.notify_waiters();
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.settle_at(0);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_spent_budget_pauses_every_read_but_the_oldest() {
        let budget = Arc::new(Budget::new(100));
        let [mut first, mut second, third] = [(); 3].map(|()| budget.lease());
        let mut spent = Box::pin(budget.becomes(true));
        first.grow_to(40);
        assert!((&mut spent).now_or_never().is_none() && third.has_room());

        second.grow_to(60);
        assert!(spent.now_or_never().is_some());
        assert!(first.has_room() && !second.has_room() && !third.has_room());

        let mut paused = Box::pin(third.room());
        first.settle_at(40);
        assert!(second.has_room() && (&mut paused).now_or_never().is_none());

        drop(first);
        assert!(paused.now_or_never().is_some() && !budget.is_spent());
    }

    #[test]
    fn finished_bodies_cannot_pile_up_behind_the_oldest_read() {
        let budget = Arc::new(Budget::new(100));
        let [mut first, second] = [(); 2].map(|()| budget.lease());
        first.settle_at(100);
        assert!(!second.has_room());
        first.settle_at(10);
        assert!(second.has_room());
    }
}
