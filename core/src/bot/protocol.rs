//! Everything that goes into the engine and comes out of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::bot::command::{Answer, Command, FeedLink};
use crate::bot::http::{Failure, FetchId, Head, Permit};
use crate::bot::records::{Change, FeedId, HostKey, HostRecord, Intent, IntentId, Key, Row, Slot};
use crate::bot::robots::Rules;
use crate::content::Warning;
use crate::time::{Time, Wall};

/// Pairs a [`Command`] with its [`Answer`]. The driver chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

pub enum Input {
    /// At start-up. Commands wait until [`Restored::Done`].
    Restored(Restored),
    /// Answers [`Output::Load`], with every key that it named.
    Loaded(Vec<(Key, Option<Row>)>),
    /// The outstanding [`Output::Commit`] is durable.
    Committed,
    Asked(Ticket, Command),
    /// The exchange is over. The driver keeps the body of a 2xx until a [`Change`] or
    /// [`Output::Discard`] names it.
    Fetched(FetchId, Result<Head, Failure>),
    Parsed(FetchId, Parsed),
    /// Whether the budget for bodies is spent (S3) or the cores are behind, so that no job may start.
    Congested(bool),
    /// Replaces [`Policy::max_jobs`](super::policy::Policy::max_jobs), as fetching nodes come and go.
    Capacity(usize),
}

pub enum Output {
    /// Read these rows from any state that includes every acknowledged commit.
    Load(Vec<Key>),
    /// Apply these in one durable transaction. Only one is outstanding at a time.
    Commit(Vec<Change>),
    Reply(Ticket, Answer),
    Fetch(Permit),
    /// Read the body of a 2xx response.
    Parse(FetchId, ParseAs),
    /// Forget the body, and whatever was made of it.
    Discard(FetchId),
}

/// The stored state that the engine keeps in memory, in pieces of any size and in any order.
pub enum Restored {
    /// The slot of every feed row.
    Feeds(Vec<(FeedId, Slot)>),
    /// Each host that has queued pages, with the earliest due time among them.
    PageHosts(Vec<(HostKey, Time)>),
    /// At least the hosts that are paused or on hold.
    Hosts(Vec<(HostKey, HostRecord)>),
    Intents(Vec<(IntentId, Intent)>),
    Done,
}

/// How to read a body. `url` is where it came from, after redirects and without credentials.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParseAs {
    /// `known` is the feed whose stored entries tell which of these are new.
    Feed {
        url: Url,
        known: Option<FeedId>,
        /// It came from a new address, so its entries may be stored under another feed.
        moved: bool,
    },
    Page {
        url: Url,
    },
    /// A page whose article is wanted as well as its image.
    Article {
        url: Url,
    },
    Icon,
    Robots,
    /// Only decompress it.
    Bytes,
}

/// What the engine needs to know of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parsed {
    Feed(Box<FeedSummary>),
    /// A web page came in place of a feed. These are the feeds that it declares.
    WebPage(Vec<FeedLink>),
    /// The page's preview image.
    Page(Option<Url>),
    /// The same, of a page in which an article was found.
    Article(Option<Url>),
    /// The body is an image.
    Icon,
    Robots(Rules),
    Bytes(Vec<u8>),
    /// The body is not what was asked for, for this reason.
    Unreadable(String),
    /// The body could not be decompressed, or passed a limit.
    Failed(Failure),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedSummary {
    pub title: Option<String>,
    pub site_url: Option<Url>,
    pub icon_url: Option<Url>,
    pub ttl: Option<Duration>,
    /// Its WebSub hub, and its `rel=self`.
    pub hub: Option<Url>,
    pub self_url: Option<Url>,
    /// False if the document was cut short.
    pub complete: bool,
    pub warnings: Vec<Warning>,
    pub body_hash: u64,
    /// Entries that were not stored before.
    pub new_entries: u32,
    /// The date of each entry.
    pub dates: Vec<Option<Wall>>,
    /// P7: the fetchable links of the newest imageless entries, changed or not, newest first.
    pub pages: Vec<Url>,
    /// The same of all its newest entries, if a subscriber wants their articles (A1).
    pub articles: Vec<Url>,
    /// The owner has turned full articles on, whatever the operator's policy says (A2).
    pub owner_allows_articles: bool,
}
