//! How often a password may be tried.

use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::app::limit::{Limit, SLOTS, lock, slot};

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

#[cfg(test)]
mod tests {
    use super::*;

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
