//! One budget for the bodies that are downloading, awaiting a parser or awaiting a commit (S3).
//!
//! A body of ordinary size never waits for another server. Large bodies take turns, which keeps
//! them to half of the budget. If unfinished bodies still come to three quarters of it, the largest
//! are given up. So a spent budget always means a queue for our own parsers or disk.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// A body is large once it passes this part of the budget, which makes 8 MiB.
const LARGE_PART: usize = 32;

pub(crate) struct Budget {
    limit: usize,
    ledger: Mutex<Ledger>,
    /// Told whenever a paused read, or the driver, should look again.
    changed: Notify,
}

#[derive(Default)]
struct Ledger {
    used: usize,
    /// The part of `used` that `reads` hold.
    unfinished: usize,
    reads: BTreeMap<u64, Read>,
    /// The large bodies, finished or not, in the order of their turns.
    large: VecDeque<u64>,
    leases: u64,
}

struct Read {
    bytes: usize,
    given_up: CancellationToken,
}

/// One body's share of the budget, until it is dropped.
pub(crate) struct Lease {
    budget: Arc<Budget>,
    number: u64,
    is_large: bool,
    /// What it holds once its read is over.
    settled: usize,
    given_up: CancellationToken,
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
    pub(crate) fn lease(self: &Arc<Self>) -> Lease {
        let given_up = CancellationToken::new();
        let mut ledger = self.ledger();
        ledger.leases += 1;
        let number = ledger.leases;
        let read = Read {
            bytes: 0,
            given_up: given_up.clone(),
        };
        ledger.reads.insert(number, read);
        Lease {
            budget: self.clone(),
            number,
            is_large: false,
            settled: 0,
            given_up,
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

    /// Changes the ledger, and wakes those who wait if that can matter to them.
    fn update(&self, change: impl FnOnce(&mut Ledger)) {
        let marks = |ledger: &Ledger| {
            let levels = [self.limit / 4, self.limit].map(|level| ledger.used >= level);
            (levels, ledger.large.front().copied())
        };
        let mut ledger = self.ledger();
        let before = marks(&ledger);
        change(&mut ledger);
        if marks(&ledger) != before {
            self.changed.notify_waiters();
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        crate::lock(&self.ledger)
    }
}

impl Ledger {
    fn end_read(&mut self, number: u64) -> Option<Read> {
        let read = self.reads.remove(&number)?;
        self.used -= read.bytes;
        self.unfinished -= read.bytes;
        Some(read)
    }

    /// Spares the large body whose turn it is, so that large bodies do get through.
    fn give_up_largest(&mut self) -> Option<()> {
        let turn = self.large.front();
        let others = self.reads.iter().filter(|(it, _)| Some(*it) != turn);
        let (&largest, _) = others.max_by_key(|(_, read)| read.bytes)?;
        self.end_read(largest).map(|read| read.given_up.cancel())
    }
}

impl Lease {
    /// Whether this read may go on.
    pub(super) fn has_room(&self) -> bool {
        let (ledger, limit) = (self.budget.ledger(), self.budget.limit);
        let waits_its_turn = self.is_large && ledger.large.front() != Some(&self.number);
        ledger.used < if waits_its_turn { limit / 4 } else { limit }
    }

    pub(super) async fn room(&self) {
        self.budget.until(|| self.has_room()).await;
    }

    /// Cancelled if the read must stop, and free its memory for smaller ones.
    pub(super) fn given_up(&self) -> CancellationToken {
        self.given_up.clone()
    }

    /// The body will be at least this long.
    pub(super) fn expect(&mut self, bytes: usize) {
        if !self.is_large && bytes > self.budget.limit / LARGE_PART {
            self.is_large = true;
            self.budget.ledger().large.push_back(self.number);
        }
    }

    /// The read goes on, and now holds this much.
    pub(super) fn grow_to(&mut self, bytes: usize) {
        self.expect(bytes);
        let most = self.budget.limit / 4 * 3;
        self.budget.update(|ledger| {
            if let Some(read) = ledger.reads.get_mut(&self.number) {
                let more = bytes - std::mem::replace(&mut read.bytes, bytes);
                ledger.used += more;
                ledger.unfinished += more;
            }
            while ledger.unfinished > most && ledger.give_up_largest().is_some() {}
        });
    }

    /// The read is over, and this much is kept of it.
    pub(crate) fn settle_at(&mut self, bytes: usize) {
        let before = std::mem::replace(&mut self.settled, bytes);
        self.budget.update(|ledger| {
            ledger.end_read(self.number);
            ledger.used = ledger.used - before + bytes;
        });
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.settle_at(0);
        if self.is_large {
            let leave = |ledger: &mut Ledger| ledger.large.retain(|it| *it != self.number);
            self.budget.update(leave);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    /// A unit is a mebibyte of the real budget.
    fn budget() -> Arc<Budget> {
        Arc::new(Budget::new(256))
    }

    /// A read of a body of this size, taken as far as the budget lets it.
    fn read(budget: &Arc<Budget>, size: usize) -> Lease {
        let mut lease = budget.lease();
        for bytes in 1..=size {
            if !lease.has_room() {
                break;
            }
            lease.grow_to(bytes);
        }
        lease
    }

    #[test]
    fn large_bodies_take_turns() {
        let budget = budget();
        let [mut first, second, third] = [(); 3].map(|()| read(&budget, 60));
        assert_eq!(budget.ledger().used, 60 + 9 + 9);
        first.settle_at(60);
        let mut paused = Box::pin(second.room());
        assert!((&mut paused).now_or_never().is_none());
        let _ordinary = [(); 8].map(|()| read(&budget, 8));
        drop(first);
        assert!(paused.now_or_never().is_some() && !third.has_room());
    }

    #[test]
    fn s3_no_crowd_of_unfinished_bodies_keeps_a_smaller_one_waiting() {
        for size in [4, 8, 9, 60] {
            let budget = budget();
            let crowd: Vec<_> = (0..300).map(|_| read(&budget, size)).collect();
            let small = read(&budget, 3);
            assert_eq!(budget.ledger().reads[&small.number].bytes, 3, "{size}");
            assert!(budget.ledger().used <= 192 && !budget.is_spent());
            assert!(crowd.iter().any(|it| it.given_up.is_cancelled()));
            assert!(!crowd[0].given_up.is_cancelled());
            drop((crowd, small));
            let ledger = budget.ledger();
            assert!(ledger.used + ledger.unfinished == 0 && ledger.large.is_empty());
        }
    }

    #[test]
    fn finished_bodies_that_spend_the_budget_pause_every_read() {
        let budget = budget();
        let [mut finished, reading] = [(); 2].map(|()| budget.lease());
        let mut spent = Box::pin(budget.becomes(true));
        assert!((&mut spent).now_or_never().is_none());
        finished.settle_at(256);
        assert!(spent.now_or_never().is_some());
        let mut paused = Box::pin(reading.room());
        assert!((&mut paused).now_or_never().is_none());
        finished.settle_at(10);
        assert!(paused.now_or_never().is_some() && !budget.is_spent());
    }
}
