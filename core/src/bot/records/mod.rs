//! The rows that the engine keeps on disk, and the changes that it asks for.
//!
//! A stored struct may gain a last field that has a default, and an enum any variant. Any other
//! change to these types is a new version of the row.

mod activity;
mod feed;
mod host;
mod icon;
mod keys;
mod outage;
mod pace;
mod page;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::activity::{Activity, Day, Tally};
pub use self::feed::{AddressRecord, FeedIcon, FeedRecord, FeedState, Slot, Validators};
pub use self::host::{Controls, Hold, HostRecord, RobotsRecord, Sampling};
pub use self::icon::IconRecord;
pub use self::keys::{FeedId, HostKey, IntentId, UrlKey};
pub use self::outage::{Outage, Reach};
pub use self::pace::LearntPace;
pub(crate) use self::pace::TooSoon;
pub use self::page::{ArticleState, PageQueue, PageRecord, PageState, Throttle};
use crate::address::Address;
pub use crate::bot::fetch::Cookies;
use crate::bot::http::FetchId;
use crate::bot::lane::Lane;
use crate::bot::reason::Attempt;
use crate::time::Time;

/// Names a [`Row`] of the same variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    Outage,
    /// Only ever loaded: the store derives it from [`PageRecord::queue_position`].
    PageQueue(HostKey),
    /// Only ever loaded: the library writes them.
    Releases,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Feed(Box<FeedRecord>),
    Address(AddressRecord),
    Host(Box<HostRecord>),
    Robots(Box<RobotsRecord>),
    Page(Box<PageRecord>),
    Icon(Box<IconRecord>),
    Intent(Intent),
    Outage(Outage),
    PageQueue(PageQueue),
    Releases(Releases),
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
        /// They are the first from the feed's new address (F6). Later subscribers see only what
        /// has come from there.
        moved: bool,
    },
    /// The body of `fetch` holds the article of `page`, which entries of `feeds` link to.
    Article {
        page: UrlKey,
        feeds: Vec<FeedId>,
        fetch: FetchId,
    },
    /// The body of `fetch` is the image of `icon`.
    IconImage {
        icon: UrlKey,
        fetch: FetchId,
    },
    /// `feed` is wanted, on behalf of whoever made `claim`.
    Claimed {
        feed: FeedId,
        claim: Claim,
    },
    /// The bot has seen this release, which can go.
    ReleaseHeeded {
        feed: FeedId,
        claims: u64,
    },
    /// The feed is no longer refreshed, so nothing shows that its address still gives its entries.
    Dormant(FeedId),
    /// A dormant feed is wanted again, and a fetch of it has succeeded.
    Resumed(FeedId),
    /// `from` has moved to the address of `into` (F6). Its subscribers keep their entries and marks,
    /// see an entry that is in both once, and show nobody else the entries of `from`.
    Merged {
        from: FeedId,
        into: FeedId,
    },
    /// `feed` enters the catalogue under a category, or leaves it.
    Listed {
        feed: FeedId,
        category: Option<String>,
    },
    /// The entries that were kept only for previews go (D1).
    PreviewExpired(FeedId),
    /// The feed's row has been erased, and its entries may follow.
    Erased {
        feed: FeedId,
        /// What the row held until now. Its key still leads to the feed.
        address: Address,
    },
}

/// Says who wants a feed, in bytes that only the library reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim(pub Vec<u8>);

/// Feeds whose last subscriber has left, each with its [`FeedRecord::claims`] at that moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Releases(pub Vec<(FeedId, u64)>);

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
    /// A request to this feed's hub.
    Hub(FeedId),
}

/// How far a fetch has come along its redirects. It is stored while a hop waits its turn (R6).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redirects {
    pub url: Url,
    pub hops: u8,
    /// Whether every hop so far was a 301 or 308.
    pub permanent: bool,
    #[serde(default)]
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
