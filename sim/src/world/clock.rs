//! The clock of the turmoil world. It stands still until the conductor moves it, so idle time is free.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serene_core::time::Wall;
use serene_transport::env::{self, BoxFuture};

use crate::time::{Millis, NEVER, wall};

/// A bot that reads the clock this often while it stands still is spinning.
const MAX_READINGS: u32 = 200_000;

#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Works>>);

#[derive(Default)]
struct Works {
    now: Millis,
    /// How far ahead the bot's wall clock is.
    skew: i64,
    timers: BTreeMap<(Millis, u64), Waker>,
    timers_made: u64,
    readings: u32,
}

pub struct Sleep {
    clock: Clock,
    key: (Millis, u64),
}

impl Clock {
    pub fn now(&self) -> Millis {
        self.works().now
    }

    pub fn sleep(&self, span: Millis) -> Sleep {
        let mut works = self.works();
        works.timers_made += 1;
        Sleep {
            clock: self.clone(),
            key: (works.now + span, works.timers_made),
        }
    }

    pub fn jump_wall(&self, by: i64) {
        self.works().skew += by;
    }

    /// Moves on to `limit`, or to the next timer if that is sooner, and wakes what is due.
    pub fn advance(&self, limit: Millis) {
        let mut works = self.works();
        let next = works.timers.keys().next().map_or(NEVER, |(at, _)| *at);
        let now = works.now.max(next.min(limit));
        (works.now, works.readings) = (now, 0);
        let later = works.timers.split_off(&(now + 1, 0));
        let due = std::mem::replace(&mut works.timers, later);
        drop(works);
        due.into_values().for_each(Waker::wake);
    }

    fn works(&self) -> MutexGuard<'_, Works> {
        self.0
            .lock()
            .expect("nothing panics while it holds the clock")
    }
}

impl env::Clock for Clock {
    fn elapsed(&self) -> Duration {
        let mut works = self.works();
        works.readings += 1;
        let (now, readings) = (works.now, works.readings);
        drop(works);
        assert!(readings != MAX_READINGS, "the bot is spinning");
        Duration::from_millis(now)
    }

    fn wall(&self) -> Wall {
        let works = self.works();
        Wall(wall(works.now, works.skew))
    }

    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()> {
        let until = Millis::try_from(elapsed.as_nanos().div_ceil(1_000_000)).unwrap_or(NEVER);
        Box::pin(self.sleep(until.min(NEVER).saturating_sub(self.now())))
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let mut works = self.clock.works();
        if self.key.0 <= works.now {
            return Poll::Ready(());
        }
        let replaced = works.timers.insert(self.key, context.waker().clone());
        drop(works);
        drop(replaced);
        Poll::Pending
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        // Dropping a waker may drop a task, and with it another timer: so not under the lock.
        let waker = self.clock.works().timers.remove(&self.key);
        drop(waker);
    }
}
