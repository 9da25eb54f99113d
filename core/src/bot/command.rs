//! What readers and operators may ask of the bot, and what it answers.
//!
//! The engine checks no permissions: its caller knows who may ask what.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::{Address, Typed};
use crate::bot::cadence::Forecast;
use crate::bot::hosts::{HostChange, HostName, HostReport};
use crate::bot::http::Method;
use crate::bot::reason::{Attempt, Outcome, Reason};
use crate::bot::records::{Claim, FeedId, Key, UrlKey};
use crate::bot::websub::{Callback, HubCall, HubStatus, Secret};
use crate::time::Wall;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// Checks a feed and makes it wanted (F9). Answers [`Reply::Subscribed`] with one feed, or
    /// [`Reply::Choices`].
    Add {
        typed: Typed,
        claim: Claim,
        /// If a page declares several feeds, answer with them and add none.
        offer_choices: bool,
    },
    /// Makes feeds wanted without a request (F9), in one commit; a few thousand at a time is a
    /// good size. Answers [`Reply::Subscribed`], in the same order.
    Import(Vec<(Typed, Claim)>),
    /// The same without making the feeds wanted, for subscriptions that begin paused.
    Register(Vec<(Address, Claim)>),
    /// Makes feeds that have no address and are never fetched, to store imported entries under.
    /// Answers [`Reply::Subscribed`], in the same order.
    Reserve(Vec<Placeholder>),
    /// Stops refreshing the feeds whose [`Releases`](super::records::Releases) are stored.
    Release,
    /// Erases those of these feeds that are still neither wanted nor listed, but not their waits.
    /// Answers once none of them is being fetched.
    Erase(Vec<Erasure>),
    /// Deletes those of these rows that are still spent. A finished page or an overdue icon counts
    /// as spent, so name one only if nothing shows it.
    Prune(Vec<Key>),
    /// One pass over what is due. Answers [`Reply::Refreshed`].
    Refresh(Pass),
    /// Refreshes a feed now, because a reader asks (F10). Answers [`Reply::Retried`].
    Retry(FeedId),
    /// D2: vets a feed and lists it in the catalogue. Answers [`Reply::Listed`].
    Vet {
        typed: Typed,
        category: String,
    },
    Unlist(FeedId),
    /// D1: sees to it that entries are stored for a catalogue feed.
    Preview(FeedId),
    /// Queues a page that an entry of `feed` links to, to be read for its article (A1). The caller
    /// knows whether full articles are on.
    Article {
        url: Url,
        feed: FeedId,
    },
    /// Answers [`Reply::Explained`].
    ExplainFeed(FeedId),
    /// The same for a page or an icon.
    ExplainUrl(Url),
    /// Sends one request to a reader's own service. Answers [`Reply::Called`] whatever the status,
    /// [`Refusal::Failed`] if no response came, or [`Refusal::Wait`] if nothing may be sent yet.
    Call(Box<Call>),
    /// A WebSub hub calls (W1, W2).
    Hub(Callback, HubCall),
    /// Answers [`Reply::Host`].
    ExplainHost(HostName),
    /// Pauses or slows a host, or reads its robots.txt again (H7).
    ChangeHost(HostName, HostChange),
    /// Answers [`Reply::Status`].
    Status,
    /// Starts no further request. Answers once those in flight have ended and all is committed.
    Stop,
}

/// What a feed without an address is shown as.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placeholder {
    pub title: String,
    pub site_url: Option<Url>,
}

/// A feed that nobody needs any more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    pub feed: FeedId,
    /// How often it had been claimed when it was picked. A later claim saves it.
    pub claims: u64,
    /// Someone keeps one of its entries, which is shown with the feed's title, site and icon.
    pub keep_name: bool,
    /// The pages that its entries link to.
    pub pages: Vec<UrlKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    /// Make every healthy feed due now.
    pub all: bool,
    /// Leave pages and icons queued.
    pub feeds_only: bool,
    /// The pass ends when none of its work can start within this time.
    pub wait: Duration,
}

/// A request to a service that a reader named, such as a webhook or their old feed reader (O1).
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// Calls with the same number share one rate limit.
    pub caller: u64,
    pub method: Method,
    /// Its credentials, if it has any, are sent as Basic authentication.
    pub address: Address,
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Whether the response's body is wanted, within the limits of a feed. If not, it is not read.
    pub reads_body: bool,
}

/// Shows the host alone, since any other part may hold a secret.
impl std::fmt::Debug for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let host = self.address.expose().host_str().unwrap_or_default();
        write!(f, "{:?} to {host}", self.method)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallResponse {
    pub status: u16,
    /// Empty unless the status is a 2xx and the call asked for the body.
    pub body: Vec<u8>,
}

/// An answer is given only once everything that the command changed is durable.
pub type Answer = Result<Reply, Refusal>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Done,
    Subscribed(Vec<FeedId>),
    Choices(Vec<FeedLink>),
    Refreshed(PassReport),
    /// The request was sent; `error` says how it failed, if it did.
    Retried {
        attempt: Attempt,
        error: Option<String>,
    },
    Listed(FeedId),
    Called(CallResponse),
    Explained(Explanation),
    Host(Box<HostReport>),
    Status(BotStatus),
    Secret(Secret),
}

/// A feed that a web page declares or links to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedLink {
    pub url: Url,
    pub title: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("{reason} (rule {}); try again after {until}", reason.rule())]
    Wait { until: Wall, reason: Reason },
    #[error("{} (rule {}); only its publisher can lift that", Reason::Blocked, Reason::Blocked.rule())]
    Blocked,
    #[error("{} (rule {}); `serene host NAME --resume` ends that", Reason::Paused, Reason::Paused.rule())]
    Paused,
    /// The request was sent, or tried, and gave no feed. The outcome is what can be translated.
    #[error("{1}")]
    Failed(Option<Outcome>, String),
    #[error("SereneReader knows no such feed, page or icon")]
    Unknown,
    #[error("too many feeds are being checked at once; try again in a moment")]
    Busy,
    #[error("SereneReader is stopping; try again when it is back")]
    Stopping,
    #[error(
        "no node can do that just now; if one has failed, another takes over within two minutes, \
         and `serene status` shows them"
    )]
    NoNode,
}

/// How a pass went, or is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassReport {
    /// The feeds that were due at its start.
    pub due: u64,
    pub changed: u64,
    pub unchanged: u64,
    pub failed: u64,
    pub blocked: u64,
    /// Those that have not had their turn.
    pub waiting: u64,
    pub new_entries: u64,
    /// Requests for pages and icons.
    pub pages: u64,
    pub icons: u64,
    /// Whether this server was offline at its end.
    pub offline: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// Without credentials.
    pub url: Url,
    /// `feed`, `page` or `icon`.
    pub kind: crate::bot::lane::Kind,
    /// A feed's state; `queued`, `retrying`, `resting`, `failed`, `blocked`, `skipped` or `done`
    /// for a page; `found` or `missing` for an icon.
    pub state: String,
    /// The earliest that the next request can go, holds and crawl-delay included.
    pub next_fetch: Option<Wall>,
    pub reason: Reason,
    pub last_error: Option<String>,
    /// Oldest first.
    pub history: Vec<Attempt>,
    /// For a healthy feed with a subscriber.
    pub forecast: Option<Forecast>,
    /// For a feed that declares a WebSub hub.
    pub hub: Option<HubStatus>,
}

/// The bot as a whole. Feed counts are of feeds with a subscriber.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotStatus {
    pub feeds: u64,
    pub new: u64,
    pub ok: u64,
    pub failing: u64,
    pub blocked: u64,
    pub gone: u64,
    pub feeds_due: u64,
    pub icons_queued: u64,
    pub in_flight: u64,
    pub hosts_on_hold: u64,
    pub hosts_paused: u64,
    /// Since when no host has been reached, if we take this server to be offline.
    pub offline_since: Option<Wall>,
    /// The longest that a request which is free to go has waited for us. What a host makes us wait
    /// does not count.
    pub lateness: Duration,
    /// Since start-up, of every kind.
    pub requests: u64,
    /// Since start-up: responses to feed requests, and the 304s among them.
    pub feed_responses: u64,
    pub not_modified: u64,
    /// The newest pass that is running.
    pub pass: Option<PassReport>,
}
