//! Rate limits that take the same memory however many callers there are.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Keys share slots by a secret hash. Sharing only makes a limit stricter, and nothing is ever
/// evicted, so a flood of new keys cannot make us forget an old one.
pub const SLOTS: usize = 1 << 14;

pub const MAX_OPML_BYTES: usize = serene_core::content::exports::MAX_UPLOADED_LIST_BYTES;
/// The largest upload of another reader's export. The command line takes larger ones.
pub const MAX_UPLOAD_BYTES: usize = 64 << 20;

/// What one account may do, by the web reader and the APIs together.
pub struct Limits {
    /// An add makes the bot send requests at once.
    pub adds: Limit,
    /// An upload is held in memory.
    pub imports: Limit,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            adds: Limit::new(30, Duration::from_secs(20)),
            imports: Limit::new(10, Duration::from_mins(2)),
        }
    }
}

/// A token bucket for each key.
pub struct Limit {
    burst: u32,
    refill: Duration,
    hasher: RandomState,
    /// When each bucket will be full again.
    full_at: Mutex<Vec<Instant>>,
}

impl Limit {
    /// Allows `burst` turns at once, and one more for each `refill` that passes.
    pub fn new(burst: u32, refill: Duration) -> Limit {
        Limit {
            burst,
            refill,
            hasher: RandomState::new(),
            full_at: Mutex::new(vec![Instant::now(); SLOTS]),
        }
    }

    /// Takes a turn, or says how long it is until the next.
    pub fn take(&self, key: impl Hash, now: Instant) -> Result<(), Duration> {
        let full_at = &mut lock(&self.full_at)[slot(&self.hasher, key)];
        let after = now.max(*full_at) + self.refill;
        let wait = (after - now).saturating_sub(self.refill * self.burst);
        if !wait.is_zero() {
            return Err(wait);
        }
        *full_at = after;
        Ok(())
    }

    /// Returns a turn that was taken.
    pub fn give_back(&self, key: impl Hash) {
        lock(&self.full_at)[slot(&self.hasher, key)] -= self.refill;
    }
}

pub fn slot(hasher: &RandomState, key: impl Hash) -> usize {
    hasher.hash_one(key) as usize % SLOTS
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_refills_one_turn_at_a_time() {
        let minute = Duration::from_mins(1);
        let limit = Limit::new(2, minute);
        let start = Instant::now();
        let turns = |now| [(); 3].map(|()| limit.take("key", now));
        assert_eq!(turns(start), [Ok(()), Ok(()), Err(minute)]);
        assert_eq!(turns(start + minute), [Ok(()), Err(minute), Err(minute)]);
        assert_eq!(turns(start + minute * 60), [Ok(()), Ok(()), Err(minute)]);
    }
}
