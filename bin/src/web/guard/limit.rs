//! Rate limits that take the same memory however many callers there are.

use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Keys share slots by a secret hash. Sharing only makes a limit stricter, and nothing is ever
/// evicted, so a flood of new keys cannot make us forget an old one.
const SLOTS: usize = 1 << 14;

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
    fn give_back(&self, key: impl Hash) {
        lock(&self.full_at)[slot(&self.hasher, key)] -= self.refill;
    }
}

/// Limits password guesses from one network, and at one account from all networks together.
pub struct Guesses {
    by_network: Limit,
    by_name: Limit,
    hasher: RandomState,
    /// Hashes of names with the networks that they have signed in from. Those skip `by_name`,
    /// so that a stranger's guesses do not lock a reader out at home.
    familiar: Mutex<Vec<u64>>,
}

/// A guess that counts as wrong until it is shown to be right, so parallel ones count too.
pub struct Guess<'a> {
    guesses: &'a Guesses,
    name: String,
    network: IpAddr,
    familiar: bool,
}

impl Default for Guesses {
    fn default() -> Guesses {
        Guesses {
            by_network: Limit::new(10, Duration::from_mins(1)),
            by_name: Limit::new(30, Duration::from_mins(2)),
            hasher: RandomState::new(),
            familiar: Mutex::new(vec![0; SLOTS]),
        }
    }
}

impl Guesses {
    pub fn begin(&self, name: &str, client: IpAddr, now: Instant) -> Result<Guess<'_>, Duration> {
        let (name, network) = (name.trim().to_lowercase(), network(client));
        let pair = (&name, network);
        let familiar = lock(&self.familiar)[slot(&self.hasher, pair)] == self.hasher.hash_one(pair);
        self.by_network.take(network, now)?;
        if !familiar {
            self.by_name.take(&name, now)?;
        }
        Ok(Guess {
            guesses: self,
            name,
            network,
            familiar,
        })
    }
}

impl Guess<'_> {
    pub fn was_right(self) {
        let (guesses, pair) = (self.guesses, (&self.name, self.network));
        guesses.by_network.give_back(self.network);
        if !self.familiar {
            guesses.by_name.give_back(&self.name);
        }
        lock(&guesses.familiar)[slot(&guesses.hasher, pair)] = guesses.hasher.hash_one(pair);
    }
}

/// One IPv6 customer has a /64 at least.
fn network(client: IpAddr) -> IpAddr {
    match client.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}

fn slot(hasher: &RandomState, key: impl Hash) -> usize {
    hasher.hash_one(key) as usize % SLOTS
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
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

    #[test]
    fn one_ipv6_network_is_one_guesser() {
        let guesses = Guesses::default();
        let now = Instant::now();
        let client = |host| Ipv6Addr::new(0x2001, 0xdb8, 0, 1, host, 0, 0, host).into();
        let allowed = (0..50).filter(|&host| guesses.begin("ann", client(host), now).is_ok());
        assert_eq!(allowed.count(), 10);
    }

    #[test]
    fn guesses_from_everywhere_are_limited_but_spare_the_reader_at_home() {
        let guesses = Guesses::default();
        let now = Instant::now();
        let home = IpAddr::from([198, 51, 100, 1]);
        for _ in 0..50 {
            guesses.begin("ann", home, now).unwrap().was_right();
        }
        let stranger = |host| IpAddr::from([192, 0, 2, host]);
        let allowed = (0..200).filter(|&host| guesses.begin(" ANN", stranger(host), now).is_ok());
        assert_eq!(allowed.count(), 30);
        assert!(guesses.begin("ann", home, now).is_ok());
    }
}
