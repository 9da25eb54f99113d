//! Rate limits that take the same room however many callers there are, and hold across nodes.

use std::fmt::Display;
use std::time::Duration;

use serene_core::storage::{Result, StoreError, Table, Transaction};
use serene_core::time::Time;
use sha2::{Digest, Sha256};

use super::scratch::Scratch;

/// Keys share slots by a secret hash. Sharing only makes a limit stricter, and nothing is ever
/// evicted, so a flood of new keys cannot make us forget an old one.
const SLOTS: u64 = 1 << 14;
const SALT: Table<(), u64> = Table::new("transient_salt");

pub const MAX_OPML_BYTES: usize = serene_core::content::exports::MAX_UPLOADED_LIST_BYTES;
/// The largest upload of another reader's export. The command line takes larger ones.
pub const MAX_UPLOAD_BYTES: usize = 64 << 20;

/// An add makes the bot send requests at once. The web reader and the APIs count together.
pub const ADDS: Limit = Limit::new("transient_adds", 30, Duration::from_secs(20));
/// An upload is held in memory.
pub const IMPORTS: Limit = Limit::new("transient_imports", 10, Duration::from_mins(2));
/// Whoever has a shared list's address can make us search its account.
pub const SHARED_LISTS: Limit = Limit::new("transient_shared_lists", 60, Duration::from_secs(10));

/// A turn, or how long it is until the next.
pub type Turn<T = ()> = std::result::Result<T, Duration>;

/// A token bucket for each key.
#[derive(Clone, Copy)]
pub struct Limit {
    /// When each bucket will be full again.
    full_at: Table<u64, Time>,
    burst: u32,
    refill: Duration,
}

impl Limit {
    /// Allows `burst` turns at once, and one more for each `refill` that passes.
    pub const fn new(table: &'static str, burst: u32, refill: Duration) -> Limit {
        Limit {
            full_at: Table::new(table),
            burst,
            refill,
        }
    }

    /// When the key's bucket would be full again after one more turn.
    pub fn look(self, tx: &Transaction, key: &str) -> Result<Turn<Time>> {
        let (now, full_at) = (
            tx.now().time,
            tx.get(self.full_at, Slot::of(tx, key)?.index)?,
        );
        let after = now.max(full_at.unwrap_or(now)) + self.refill;
        let wait = after.since(now).saturating_sub(self.refill * self.burst);
        Ok(if wait.is_zero() { Ok(after) } else { Err(wait) })
    }

    pub fn take(self, tx: &mut Transaction, key: &str) -> Result<Turn> {
        if !tx.has(SALT, ())? {
            let salt = getrandom::u64().map_err(|error| StoreError::Io(error.to_string()))?;
            tx.put(SALT, (), &salt)?;
        }
        match self.look(tx, key)? {
            Ok(after) => (tx.put(self.full_at, Slot::of(tx, key)?.index, &after)).map(Ok),
            Err(wait) => Ok(Err(wait)),
        }
    }

    /// Returns a turn that was taken.
    pub fn give_back(self, tx: &mut Transaction, key: &str) -> Result<()> {
        let index = Slot::of(tx, key)?.index;
        let Time(full_at) = tx.get(self.full_at, index)?.unwrap_or_default();
        let sooner = full_at.saturating_sub(self.refill.as_millis() as u64);
        tx.put(self.full_at, index, &Time(sooner))
    }
}

impl Scratch {
    /// A refusal takes only a read, so that a flood holds up no commit.
    pub async fn take_turn(&self, limit: Limit, key: impl Display) -> Result<Turn> {
        let key = key.to_string();
        let looked = key.clone();
        match self.read(move |tx| limit.look(tx, &looked)).await? {
            Ok(_) => self.write(move |tx| limit.take(tx, &key)).await,
            Err(wait) => Ok(Err(wait)),
        }
    }
}

/// Where a key is kept, and what tells it from the others there.
pub struct Slot {
    pub index: u64,
    pub hash: u64,
}

impl Slot {
    pub fn of(tx: &Transaction, key: &str) -> Result<Slot> {
        let salt = tx.get(SALT, ())?.unwrap_or(0);
        let digest = Sha256::digest(format!("{salt} {key}"));
        let hash = u64::from_le_bytes(std::array::from_fn(|at| digest[at]));
        let index = hash % SLOTS;
        Ok(Slot { index, hash })
    }
}

#[cfg(test)]
mod tests {
    use serene_core::storage::Memory;
    use serene_core::time::Now;

    use super::*;

    #[test]
    fn a_limit_refills_one_turn_at_a_time() {
        let (minute, mut memory) = (Duration::from_mins(1), Memory::default());
        let limit = Limit::new("turns", 2, minute);
        let mut turns = |minutes| {
            let time = Time(0) + minute * minutes;
            let now = Now {
                time,
                ..Now::default()
            };
            [(); 3].map(|()| memory.write(now, |tx| limit.take(tx, "key")).unwrap())
        };
        assert_eq!(turns(0), [Ok(()), Ok(()), Err(minute)]);
        assert_eq!(turns(1), [Ok(()), Err(minute), Err(minute)]);
        assert_eq!(turns(60), [Ok(()), Ok(()), Err(minute)]);
    }
}
