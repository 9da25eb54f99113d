//! Which stored entry, if any, each entry of a response is (rule F8).
//!
//! An entry's key is its id, else its link, else its title and date. Nearly always a key names one
//! entry. But publishers give one key to several entries and new keys to old ones, so a fingerprint
//! is kept too. Where the evidence is unclear an entry is new: losing a post is worse than showing
//! it twice.

mod hash;
mod new_key;
mod same_key;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Entry;

/// All that is kept of an entry to recognise it, and to notice that it changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub key: EntryKey,
    pub fingerprint: Fingerprint,
}

/// Names an entry within its feed, or several if the publisher repeats ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryKey(pub [u8; 16]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// A hash of every field but the id.
    whole: u64,
    /// Hashes of the link, title, date and text; 0 for one that is absent.
    traits: [u32; 4],
    /// How many entries before it in its response had the same key, link, title and date.
    rank: u32,
}

const LINK: usize = 0;
const TITLE: usize = 1;
const DATE: usize = 2;
const TEXT: usize = 3;
const HEADING: &[usize] = &[LINK, TITLE, DATE];

/// What to do with one entry of a response. `T` is the store's name for a stored entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Match<T> {
    /// Store it and its identity, beside any others under its key.
    New,
    /// Update this entry in place, and its whole identity: the key may be what changed.
    Changed(T),
    Unchanged(T),
    /// An exact copy of an earlier entry of the same response.
    Repeated,
}

/// The identities of a response's entries, in the same order.
pub fn identify(entries: &[Entry]) -> Vec<Identity> {
    let mut counts = BTreeMap::new();
    let identify = |entry: &Entry| {
        let (key, mut fingerprint) = (entry.key(), entry.fingerprint());
        let count = counts.entry((key, fingerprint.only(HEADING))).or_insert(0);
        fingerprint.rank = *count;
        *count += 1;
        Identity { key, fingerprint }
    };
    entries.iter().map(identify).collect()
}

/// One verdict for each of `offered`, naming an index of `stored`, which is everything that the
/// feed has stored, oldest first. No index is named twice. It takes O(n log n) time.
pub fn match_identities(offered: &[Identity], stored: &[Identity]) -> Vec<Match<usize>> {
    let mut verdicts = vec![Match::Repeated; offered.len()];
    let mut seen = BTreeSet::new();
    let mut by_key: BTreeMap<EntryKey, [Vec<usize>; 2]> = BTreeMap::new();
    for (index, entry) in offered.iter().enumerate() {
        if seen.insert((entry.key, entry.fingerprint.whole)) {
            verdicts[index] = Match::New;
            by_key.entry(entry.key).or_default()[0].push(index);
        }
    }
    for (index, entry) in stored.iter().enumerate() {
        if let Some([_, old]) = by_key.get_mut(&entry.key) {
            old.push(index);
        }
    }
    let fingerprints = |indexes: &[usize], all: &[Identity]| {
        Vec::from_iter(indexes.iter().map(|&index| all[index].fingerprint))
    };
    for [new, old] in by_key.values().filter(|[_, old]| !old.is_empty()) {
        let partners = same_key::pair(&fingerprints(new, offered), &fingerprints(old, stored));
        for (&new, partner) in new.iter().zip(partners) {
            if let Some(partner) = partner {
                verdicts[new] = offered[new].compared_with(stored, old[partner]);
            }
        }
    }
    new_key::recognise(offered, stored, &mut verdicts);
    verdicts
}

impl Identity {
    /// The same key and rank, with the traits that `entry` has today. This is for an identity of
    /// storage format 1, whose text trait was a hash of the markup.
    pub fn refreshed(mut self, entry: &Entry) -> Identity {
        self.fingerprint.traits = entry.fingerprint().traits;
        self
    }

    pub fn to_bytes(&self) -> [u8; 44] {
        let Fingerprint {
            whole,
            traits,
            rank,
        } = self.fingerprint;
        let mut bytes = [0; 44];
        bytes[..16].copy_from_slice(&self.key.0);
        bytes[16..24].copy_from_slice(&whole.to_le_bytes());
        bytes[24..40].copy_from_slice(traits.map(u32::to_le_bytes).as_flattened());
        bytes[40..].copy_from_slice(&rank.to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: [u8; 44]) -> Identity {
        fn at<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
            std::array::from_fn(|index| bytes[start + index])
        }
        Identity {
            key: EntryKey(at(&bytes, 0)),
            fingerprint: Fingerprint {
                whole: u64::from_le_bytes(at(&bytes, 16)),
                traits: [24, 28, 32, 36].map(|start| u32::from_le_bytes(at(&bytes, start))),
                rank: u32::from_le_bytes(at(&bytes, 40)),
            },
        }
    }

    fn compared_with(&self, stored: &[Identity], index: usize) -> Match<usize> {
        let old = stored[index];
        if (self.key, self.fingerprint.whole) == (old.key, old.fingerprint.whole) {
            Match::Unchanged(index)
        } else {
            Match::Changed(index)
        }
    }
}

impl Fingerprint {
    /// These traits, with 0 for the others.
    fn only(&self, names: &[usize]) -> [u32; 4] {
        std::array::from_fn(|name| self.traits[name] * u32::from(names.contains(&name)))
    }
}

impl<T> Match<T> {
    /// The stored entry that the verdict names.
    pub fn stored(self) -> Option<T> {
        match self {
            Match::Changed(name) | Match::Unchanged(name) => Some(name),
            Match::New | Match::Repeated => None,
        }
    }

    /// The same verdict, with another name for the stored entry.
    pub fn map<U>(self, rename: impl FnOnce(T) -> U) -> Match<U> {
        match self {
            Match::New => Match::New,
            Match::Changed(name) => Match::Changed(rename(name)),
            Match::Unchanged(name) => Match::Unchanged(rename(name)),
            Match::Repeated => Match::Repeated,
        }
    }
}
