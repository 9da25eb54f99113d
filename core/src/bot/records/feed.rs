//! What is stored about a feed, once for all its subscribers.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{FeedId, History, HostKey, Redirects, UrlKey};
use crate::address::Address;
use crate::bot::cadence::Cadence;
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::bot::websub::HubRecord;
use crate::content::Warning;
use crate::time::Time;

/// A feed's row. It may be erased but is never deleted, so an id always means the same feed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeedRecord {
    /// First, so that start-up can decode it and skip the rest.
    pub slot: Slot,
    pub address: Address,
    pub title: Option<String>,
    pub site_url: Option<Url>,
    pub icon: FeedIcon,
    /// How often it has been claimed, which tells a current release from an outdated one.
    #[serde(default)]
    pub claims: u64,
    /// No fetch has succeeded for a subscriber since the last one left.
    #[serde(default)]
    pub dormant: bool,
    /// It is in the catalogue.
    #[serde(default)]
    pub listed: bool,
    pub validators: Validators,
    /// How long the last response said that it stays fresh.
    #[serde(default)]
    pub fresh_for: Duration,
    /// F3: the feed's own `<ttl>`, which also counts after a 304.
    pub ttl: Option<Duration>,
    /// Failures in a row.
    pub failures: u32,
    pub last_error: Option<String>,
    /// When the next request may go, by `reason`.
    pub next_fetch: Time,
    pub reason: Reason,
    /// F5: nothing skips this wait.
    pub retry_after: Option<Time>,
    /// The last successful refresh, if its entries are still stored.
    pub last_success: Option<Time>,
    /// F10, D1: when a reader last caused a request.
    pub last_asked: Option<Time>,
    /// D1: when entries that are kept only for previews go.
    pub preview_expires: Option<Time>,
    pub redirects: Option<Redirects>,
    /// F6: the feed that took over its subscribers.
    pub merged_into: Option<FeedId>,
    pub history: History,
    /// Until it has been read: the `http` twin of an address that was imported without a scheme.
    #[serde(default)]
    pub fallback: Option<Address>,
    /// Until it has been read: the addresses that are being tried in place of its own, next first.
    #[serde(default)]
    pub alternatives: Vec<Address>,
    /// What had to be repaired in the last body that was read.
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// It answered 410 and has not succeeded since. This outlasts a block, which `slot.state` shows.
    #[serde(default)]
    pub was_gone: bool,
    #[serde(default)]
    pub cadence: Cadence,
    #[serde(default)]
    pub hub: Option<Box<HubRecord>>,
}

impl FeedRecord {
    /// C1: where its icon is looked for, in order.
    pub fn icon_addresses(&self) -> Vec<Url> {
        let site = (self.site_url.clone()).unwrap_or_else(|| self.address.public());
        let usual = policy::ICON_PATHS
            .iter()
            .filter_map(|path| site.join(path).ok());
        self.icon.declared.iter().cloned().chain(usual).collect()
    }

    /// Whether it only names imported entries, and has never had an address.
    pub fn is_placeholder(&self) -> bool {
        self.address.is_erased()
            && self.title.is_some()
            && self.claims == 0
            && self.history.0.is_empty()
    }

    /// Whether it is erased, and neither a kept entry nor a wait needs its address to lead here.
    pub fn is_forgettable(&self, now: Time) -> bool {
        self.address.is_erased() && self.title.is_none() && !self.has_waits(now)
    }

    /// Whether a new feed at its address could be fetched sooner, or more often, than this one.
    fn has_waits(&self, now: Time) -> bool {
        // Kept past the backoff, so that the next one can be twice as long.
        let backoff = (self.failures > 0).then(|| self.next_fetch + policy::BACKOFF_MAX);
        let next_ask = self.last_asked.map(|last| last + policy::ASKED_INTERVAL);
        backoff.max(next_ask).max(self.retry_after) > Some(now)
    }
}

/// The part of a feed that the schedule keeps in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// Where its next request goes.
    pub host: HostKey,
    /// Its next refresh or, without subscribers, the expiry of its preview.
    pub due: Option<Time>,
    pub state: FeedState,
    pub subscribed: bool,
    /// The host at which a search for its icon is queued.
    pub icon_host: Option<HostKey>,
    /// The host and time of the next request to its hub.
    #[serde(default)]
    pub hub: Option<(HostKey, Time)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeedState {
    New,
    Ok,
    Failing,
    Blocked,
    Gone,
}

impl FeedState {
    pub fn name(self) -> &'static str {
        match self {
            FeedState::New => "new",
            FeedState::Ok => "ok",
            FeedState::Failing => "failing",
            FeedState::Blocked => "blocked",
            FeedState::Gone => "gone",
        }
    }

    pub fn is_healthy(self) -> bool {
        matches!(self, FeedState::New | FeedState::Ok)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedIcon {
    /// The one that the feed names.
    pub declared: Option<Url>,
    /// The stored image to show.
    pub shown: Option<UrlKey>,
    /// The first successful refresh after this searches again.
    pub search_after: Time,
}

/// F2: what makes the next request conditional, byte for byte as it came.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validators {
    pub etag: Option<Vec<u8>>,
    pub last_modified: Option<Vec<u8>>,
    /// Of the body that they stand for.
    pub body_hash: u64,
    /// The server does not recognise its own `-gzip` tags, as Apache's mod_deflate does not.
    pub gzip_blind: bool,
}

/// What is known about an address that readers may add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddressRecord {
    pub feed: Option<FeedId>,
    /// F5, F9: the end of its last `Retry-After`, which binds an add and a redirect to it.
    pub retry_after: Option<Time>,
}

impl AddressRecord {
    /// Whether the row says nothing any more, and may be deleted.
    pub fn is_spent(&self, now: Time) -> bool {
        self.feed.is_none() && self.retry_after.is_none_or(|until| until <= now)
    }
}
