//! What jobs run on.
//!
//! A job is an `async fn`, so that its life cycle reads from top to bottom. There is no async
//! runtime behind it: the engine polls jobs itself, in a fixed order, and they can wait only for
//! an [`Input`](crate::bot::protocol::Input), a moment in injected time, or each other.

mod outbox;
mod rows;
mod waits;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::future::poll_fn;
use std::ops::Deref;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::Poll;

pub use self::rows::{Held, Record, Stored};
pub use self::waits::{Event, TaskId};
use self::{outbox::Outbox, rows::Rows, waits::Waits};
use crate::bot::backoff::Jitter;
use crate::bot::fetch::{Callers, Connectivity, Traffic};
use crate::bot::job::Passes;
use crate::bot::policy::Policy;
use crate::bot::protocol::Output;
use crate::bot::records::{Change, Key};
use crate::bot::schedule::Schedule;
use crate::time::{Now, Time};

pub type Task = Pin<Box<dyn Future<Output = ()>>>;

/// A job's handle on the engine.
#[derive(Clone)]
pub struct Cx(Rc<Shared>);

pub struct Shared {
    pub policy: Policy,
    pub now: Cell<Now>,
    pub phase: Cell<Phase>,
    pub waits: RefCell<Waits>,
    pub rows: RefCell<Rows>,
    pub outbox: RefCell<Outbox>,
    pub outputs: RefCell<VecDeque<Output>>,
    pub schedule: RefCell<Schedule>,
    pub traffic: RefCell<Traffic>,
    pub callers: RefCell<Callers>,
    pub connectivity: RefCell<Connectivity>,
    pub passes: RefCell<Passes>,
    /// How many adds and vettings are under way.
    pub checks: Cell<usize>,
    locks: RefCell<BTreeSet<Key>>,
    random: RefCell<fastrand::Rng>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Restoring,
    Running,
    Stopping,
}

/// The sole right to fetch for a row, until it is dropped.
pub struct Lock {
    cx: Cx,
    key: Key,
}

impl Deref for Cx {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Cx {
    pub fn new(policy: Policy, seed: u64) -> Cx {
        Cx(Rc::new(Shared {
            schedule: RefCell::new(Schedule::new(policy.clone())),
            policy,
            now: Cell::default(),
            phase: Cell::new(Phase::Restoring),
            waits: RefCell::default(),
            rows: RefCell::default(),
            outbox: RefCell::default(),
            outputs: RefCell::default(),
            traffic: RefCell::default(),
            callers: RefCell::default(),
            connectivity: RefCell::default(),
            passes: RefCell::default(),
            checks: Cell::default(),
            locks: RefCell::default(),
            random: RefCell::new(fastrand::Rng::with_seed(seed)),
        }))
    }

    pub fn now(&self) -> Now {
        self.now.get()
    }

    pub fn time(&self) -> Time {
        self.now().time
    }

    pub fn is_stopping(&self) -> bool {
        self.phase.get() == Phase::Stopping
    }

    pub fn jitter(&self) -> Jitter {
        Jitter(self.random.borrow_mut().u16(..))
    }

    pub fn emit(&self, output: Output) {
        self.outputs.borrow_mut().push_back(output);
    }

    pub fn notify(&self, event: Event) {
        self.waits.borrow_mut().notify(event);
    }

    /// Adds a fact to the next commit.
    pub fn record(&self, fact: Change) {
        self.outbox.borrow_mut().push(fact);
    }

    /// Waits until `check` gives something. It is called now, and again after each `event`.
    pub async fn wait_for<T>(&self, event: Event, mut check: impl FnMut() -> Option<T>) -> T {
        poll_fn(|_| {
            check().map_or_else(
                || {
                    self.waits.borrow_mut().listen(event);
                    Poll::Pending
                },
                Poll::Ready,
            )
        })
        .await
    }

    /// Waits for `future`, but no longer than until `deadline`, or until the engine is stopping.
    pub async fn until<T>(&self, deadline: Time, future: impl Future<Output = T>) -> Option<T> {
        let mut future = pin!(future);
        poll_fn(|context| match future.as_mut().poll(context) {
            Poll::Ready(value) => Poll::Ready(Some(value)),
            Poll::Pending if deadline <= self.time() || self.is_stopping() => Poll::Ready(None),
            Poll::Pending => {
                self.waits.borrow_mut().set_timer(deadline);
                Poll::Pending
            }
        })
        .await
    }

    pub async fn sleep_until(&self, at: Time) {
        self.until(at, std::future::pending::<()>()).await;
    }

    /// Waits until every change so far is durable.
    pub async fn committed(&self) {
        let commit = self.outbox.borrow().covering_commit();
        let is_durable = || self.outbox.borrow().is_durable(commit).then_some(());
        self.wait_for(Event::Committed(commit), is_durable).await;
    }

    pub fn try_lock(&self, key: Key) -> Option<Lock> {
        let is_free = self.locks.borrow_mut().insert(key);
        is_free.then(|| Lock {
            cx: self.clone(),
            key,
        })
    }

    /// Waiting in the order address, feed, icon or page, robots.txt cannot deadlock.
    pub async fn lock(&self, key: Key) -> Lock {
        self.wait_for(Event::Unlocked(key), || self.try_lock(key))
            .await
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.cx.locks.borrow_mut().remove(&self.key);
        self.cx.notify(Event::Unlocked(self.key));
    }
}
