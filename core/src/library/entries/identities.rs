//! What recognises each of a feed's entries in its next response (F8).

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::index::{CHUNK, FeedIndex};
use crate::bot::policy;
use crate::bot::records::FeedId;
use crate::content::{Identity, Match, match_identities};
use crate::storage::{Result, Table, Transaction};

/// `None` where an entry was forgotten, so that it may come back as new.
pub const IDENTITIES: Table<(FeedId, u32), Vec<Option<Stored>>> = Table::new("identities");

/// An entry is recognised among this many of its feed's latest, which bounds a refresh's work.
const MEMORY: u32 = 4 * policy::FEED_MAX_ENTRIES as u32;

/// An identity as one string of bytes, which is a third shorter than its fields would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stored(pub Identity);

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.to_bytes())
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Stored, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(Stored(Identity::from_bytes(
            bytes.try_into().map_err(Error::custom)?,
        )))
    }
}

/// The identities that a response is matched against, removed entries' too, oldest first.
#[derive(Default)]
pub struct Known {
    pub seqs: Vec<u32>,
    pub identities: Vec<Identity>,
}

impl Known {
    pub fn of(tx: &Transaction, feed: FeedId, index: &FeedIndex) -> Result<Known> {
        let mut known = Known::default();
        if index.len == 0 {
            return Ok(known);
        }
        let first = index.len.saturating_sub(MEMORY) / CHUNK;
        for row in tx.range(IDENTITIES, (feed, first)..=(feed, u32::MAX))? {
            let ((_, chunk), identities) = row?;
            for (seq, identity) in (chunk * CHUNK..).zip(identities) {
                if let Some(Stored(identity)) = identity {
                    known.seqs.push(seq);
                    known.identities.push(identity);
                }
            }
        }
        Ok(known)
    }

    /// Which seq, if any, each of `offered` has.
    pub fn verdicts(&self, offered: &[Identity]) -> Vec<Match<u32>> {
        let verdicts = match_identities(offered, &self.identities).into_iter();
        Vec::from_iter(verdicts.map(|verdict| verdict.map(|at| self.seqs[at])))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, Identity)> {
        (self.seqs.iter().copied()).zip(self.identities.iter().copied())
    }
}
