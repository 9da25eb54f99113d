//! Both clocks, as the store keeps them: the timeline that goes on across restarts, and the wall clock.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use serene_core::time::{Now, Time, Wall};

use crate::env::{BoxFuture, Clock};

/// A sample that is older than our own reading by less than this has only been on its way.
const SAMPLE_TRANSIT: Duration = Duration::from_secs(1);

pub(super) struct Timeline {
    clock: Arc<dyn Clock>,
    /// A moment on the timeline, and what the monotonic clock read then.
    anchor: RwLock<(Time, Duration)>,
}

impl Timeline {
    pub(super) fn new(clock: Arc<dyn Clock>, time: Time, elapsed: Duration) -> Timeline {
        let anchor = RwLock::new((time, elapsed));
        Timeline { clock, anchor }
    }

    pub(super) fn now(&self) -> Now {
        let (time, elapsed) = self.anchor();
        Now {
            time: time + self.clock.elapsed().saturating_sub(elapsed),
            wall: self.clock.wall(),
        }
    }

    pub(super) fn elapsed_at(&self, time: Time) -> Duration {
        let (anchor, elapsed) = self.anchor();
        elapsed + time.since(anchor)
    }

    /// Falls in behind the leader, which stored this moment. To get ahead of it would shorten its
    /// waits if we took over, so of our own clock and the database's the slower one counts.
    pub(super) fn follow(&self, stored: Now) {
        let own = self.now();
        let time = own.time.min(stored.resumed_at(own.wall).time);
        let anchor = (time.max(stored.time), self.clock.elapsed());
        *self.anchor.write().unwrap_or_else(PoisonError::into_inner) = anchor;
    }

    fn anchor(&self) -> (Time, Duration) {
        *self.anchor.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The machine's monotonic clock with the database's wall clock, so that a node's own may be wrong.
pub(super) struct DatabaseClock {
    machine: Arc<dyn Clock>,
    /// What the wall clock showed when the monotonic one read zero.
    origin: AtomicI64,
}

impl DatabaseClock {
    pub(super) fn new(machine: Arc<dyn Clock>) -> DatabaseClock {
        let origin = AtomicI64::new(0);
        DatabaseClock { machine, origin }
    }

    pub(super) fn take_sample(&self, sample: Wall) {
        let own = self.wall();
        if sample > own || own.since(sample) > SAMPLE_TRANSIT {
            let origin = sample.0 - self.elapsed().as_millis() as i64;
            self.origin.store(origin, Ordering::Relaxed);
        }
    }
}

impl Clock for DatabaseClock {
    fn elapsed(&self) -> Duration {
        self.machine.elapsed()
    }

    fn wall(&self) -> Wall {
        Wall(self.origin.load(Ordering::Relaxed) + self.elapsed().as_millis() as i64)
    }

    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()> {
        self.machine.sleep_until(elapsed)
    }
}
