//! How often a password may be tried: from one network, and at one account from all networks together.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use serene_core::storage::{self, Table, Transaction};

use crate::app::limit::{Limit, Slot, Turn};
use crate::app::{Service, composed};
use crate::http::web::problem::{Problem, Result};

const BY_NETWORK: Limit = Limit::new("transient_guesses_by_network", 10, Duration::from_mins(1));
const BY_NAME: Limit = Limit::new("transient_guesses_by_name", 30, Duration::from_mins(2));
/// Hashes of names with the networks that they have signed in from. Those skip [`BY_NAME`], so
/// that a stranger's guesses do not lock a reader out at home.
const FAMILIAR: Table<u64, u64> = Table::new("transient_familiar");

/// A guess that counts as wrong until it is shown to be right, so parallel ones count too.
#[derive(Clone)]
pub struct Guess {
    name: String,
    network: String,
    is_familiar: bool,
}

impl Guess {
    pub async fn begin(service: &Service, name: &str, client: IpAddr) -> Result<Guess> {
        let guess = Guess::new(name, client);
        let network = guess.network.clone();
        // A refusal takes only a read, so that a flood holds up no commit.
        let looked = service
            .scratch
            .read(move |tx| BY_NETWORK.look(tx, &network));
        looked.await?.map_err(Problem::too_many_guesses)?;
        let counted = service.scratch.write(|tx| guess.count(tx));
        counted.await?.map_err(Problem::too_many_guesses)
    }

    pub async fn was_right(self, service: &Service) -> Result<()> {
        Ok(service.scratch.write(|tx| self.forgive(tx)).await?)
    }

    fn new(name: &str, client: IpAddr) -> Guess {
        Guess {
            name: composed(name).to_lowercase(),
            network: network(client).to_string(),
            is_familiar: false,
        }
    }

    fn count(mut self, tx: &mut Transaction) -> storage::Result<Turn<Guess>> {
        if let Err(wait) = BY_NETWORK.take(tx, &self.network)? {
            return Ok(Err(wait));
        }
        let Slot { index, hash } = self.pair(tx)?;
        self.is_familiar = tx.get(FAMILIAR, index)? == Some(hash);
        Ok(match self.is_familiar {
            true => Ok(self),
            false => BY_NAME.take(tx, &self.name)?.map(|()| self),
        })
    }

    fn forgive(self, tx: &mut Transaction) -> storage::Result<()> {
        BY_NETWORK.give_back(tx, &self.network)?;
        if !self.is_familiar {
            BY_NAME.give_back(tx, &self.name)?;
        }
        let Slot { index, hash } = self.pair(tx)?;
        tx.put(FAMILIAR, index, &hash)
    }

    fn pair(&self, tx: &Transaction) -> storage::Result<Slot> {
        Slot::of(tx, &format!("{} {}", self.network, self.name))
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
    use serene_core::storage::Memory;
    use serene_core::time::Now;

    use super::*;

    fn guess(memory: &mut Memory, name: &str, client: IpAddr) -> Turn<Guess> {
        let count = |tx: &mut Transaction| Guess::new(name, client).count(tx);
        memory.write(Now::default(), count).unwrap()
    }

    #[test]
    fn one_ipv6_network_is_one_guesser() {
        let memory = &mut Memory::default();
        let client = |host| Ipv6Addr::new(0x2001, 0xdb8, 0, 1, host, 0, 0, host).into();
        let allowed = (0..50).filter(|&host| guess(memory, "ann", client(host)).is_ok());
        assert_eq!(allowed.count(), 10);
    }

    #[test]
    fn the_spellings_of_one_name_share_its_limit() {
        let memory = &mut Memory::default();
        let names = ["Zoe\u{308}", "zo\u{eb}"].into_iter().cycle().zip(0..200);
        let allowed =
            names.filter(|&(name, host)| guess(memory, name, [192, 0, 2, host].into()).is_ok());
        assert_eq!(allowed.count(), 30);
    }

    #[test]
    fn guesses_from_everywhere_are_limited_but_spare_the_reader_at_home() {
        let memory = &mut Memory::default();
        let home = IpAddr::from([198, 51, 100, 1]);
        for _ in 0..50 {
            let right = guess(memory, "ann", home).unwrap();
            memory
                .write(Now::default(), |tx| right.forgive(tx))
                .unwrap();
        }
        let stranger = |host| IpAddr::from([192, 0, 2, host]);
        let allowed = (0..200).filter(|&host| guess(memory, " ANN", stranger(host)).is_ok());
        assert_eq!(allowed.count(), 30);
        assert!(guess(memory, "ann", home).is_ok());
    }
}
