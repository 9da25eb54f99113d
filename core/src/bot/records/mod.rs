//! The rows that the engine keeps on disk, and the changes that it asks for.
//!
//! These types are serialised by position, so any change to them is a new database format.

mod feed;
mod host;
mod icon;
mod keys;
mod page;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::feed::{AddressRecord, FeedIcon, FeedRecord, FeedState, Slot, Validators};
pub use self::host::{Hold, HostRecord, RobotsRecord};
pub use self::icon::IconRecord;
pub use self::keys::{AccountId, FeedId, HostKey, IntentId, UrlKey};
pub use self::page::{PageQueue, PageRecord, PageState, Throttle};
pub use crate::bot::fetch::Cookies;
use crate::bot::http::FetchId;
use crate::bot::lane::Lane;
use crate::bot::reason::Attempt;
use crate::time::Time;

/// Names a [`Row`] of the same variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Feed(FeedId),
    /// By [`Address::key`](crate::address::Address::key).
    Address(UrlKey),
    Host(HostKey),
    /// By the address of the robots.txt.
    Robots(UrlKey),
    Page(UrlKey),
    Icon(UrlKey),
    Intent(IntentId),
    /// Only ever loaded: the store derives it from [`PageRecord::place`].
    PageQueue(HostKey),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Feed(Box<FeedRecord>),
    Address(AddressRecord),
    Host(HostRecord),
    Robots(Box<RobotsRecord>),
    Page(Box<PageRecord>),
    Icon(Box<IconRecord>),
    Intent(Intent),
    PageQueue(PageQueue),
}

/// Part of a commit. A commit lists its rows first, then the other facts in the order they arose.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Put(Key, Row),
    Delete(Key),
    /// The entries that `fetch` was parsed into belong to `feed`.
    Entries {
        feed: FeedId,
        fetch: FetchId,
    },
    /// The body of `fetch` is the image of `icon`.
    IconImage {
        icon: UrlKey,
        fetch: FetchId,
    },
    Subscribed {
        account: AccountId,
        feed: FeedId,
        filing: SubscriptionSettings,
    },
    Unsubscribed {
        account: AccountId,
        feed: FeedId,
    },
    /// F6: `feed` has a new address. Later subscribers see only the entries that come from there.
    Moved {
        feed: FeedId,
    },
    /// F6: the subscribers of `from` now subscribe to `into`. They keep their entries and read
    /// state, see an entry that is in both once, and show nobody else the entries of `from`.
    Merged {
        from: FeedId,
        into: FeedId,
    },
    /// `feed` enters or leaves the catalogue.
    Listed {
        feed: FeedId,
        listed: bool,
    },
    /// D1: the entries of a feed without subscribers go, except those that someone starred.
    PreviewExpired {
        feed: FeedId,
    },
    /// S2: the same for a private feed, whose row has been erased.
    Erased {
        feed: FeedId,
        /// The key of the address that the row held until now. It still leads to the feed.
        address: Option<UrlKey>,
    },
}

/// Where a reader files a subscription.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubscriptionSettings {
    /// The reader's own name for the feed.
    pub title: Option<String>,
    pub folder: Option<String>,
}

/// A request that may have been sent. One found at start-up counts as a failed attempt (H5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    pub subject: Subject,
    pub host: HostKey,
    pub lane: Lane,
    pub at: Time,
}

/// What a fetch is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    Feed(FeedId),
    Page(UrlKey),
    Icon(UrlKey),
    /// An address that is being added or vetted.
    Candidate,
    /// A reader's own service.
    Service,
}

/// How far a fetch has come along its redirects. It is stored while a hop waits its turn (R6).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redirects {
    pub url: Url,
    pub hops: u8,
    /// Whether every hop so far was a 301 or 308.
    pub permanent: bool,
    #[serde(skip)]
    pub cookies: Cookies,
}

/// The latest attempts, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History(pub Vec<Attempt>);

impl History {
    /// Enough to see a pattern, and small enough to rewrite with every refresh.
    pub const LENGTH: usize = 20;

    pub(crate) fn push(&mut self, attempt: Attempt) {
        if self.0.len() >= History::LENGTH {
            self.0.remove(0);
        }
        self.0.push(attempt);
    }
}
