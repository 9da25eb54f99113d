//! The ids and hashes that name rows.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

/// Counts from 1, and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FeedId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct IntentId(pub u64);

/// Stands for a host name, so that the schedule holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HostKey(pub [u8; 8]);

/// Stands for an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UrlKey(pub [u8; 16]);

impl HostKey {
    /// `name` is as [`Url::host_str`] gives it. A final dot names the same host.
    pub fn named(name: &str) -> HostKey {
        HostKey(hash(name.strip_suffix('.').unwrap_or(name)))
    }

    /// Stands for all the hosts of a registrable domain together. No host's name has a slash.
    pub fn of_domain(domain: &str) -> HostKey {
        HostKey(hash(&format!("/{domain}")))
    }

    pub fn of(url: &Url) -> HostKey {
        HostKey::named(url.host_str().unwrap_or_default())
    }
}

impl UrlKey {
    pub fn of(url: &Url) -> UrlKey {
        UrlKey(hash(url.as_str()))
    }
}

/// Publishers choose these names, so one must not be able to aim at another's row.
fn hash<const N: usize>(text: &str) -> [u8; N] {
    let digest = Sha256::digest(text);
    std::array::from_fn(|index| digest[index])
}

impl fmt::Display for FeedId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
