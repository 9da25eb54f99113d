//! What the library answers readers with. Times are [`Wall`]s, which print as `2026-01-02T03:04:05Z`.

use std::fmt;

use crate::bot::command::BotStatus;
use crate::bot::reason::Reason;
use crate::bot::records::{FeedId, FeedState, UrlKey};
use crate::content::{Direction, Enclosure, SafeHtml, Warning};
use crate::time::Wall;
use serde::{Deserialize, Serialize};
use url::Url;

use super::query::Cursor;
use super::rules::{Effect, RuleId};
use crate::storage::keys;

/// Counts from 1 in the order of commits, and is never reused.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct EntryId(pub u64);

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Counts from 1, and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccountId(pub u64);

/// Counts from 1 within its account, and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LabelId(pub u32);

keys! {
    EntryId: |EntryId(id)| id, EntryId;
    AccountId: |AccountId(id)| id, AccountId;
    LabelId: |LabelId(id)| id, LabelId;
}

/// Names a set of an account's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    Read,
    Starred,
    Label(LabelId),
    /// The reader has asked for its full article.
    FullText,
    /// The entries that match a rule, or one part of a saved search.
    Matches(RuleId, u8),
    /// Those that have this effect from this rule, and not from the reader.
    ByRule(RuleId, Effect),
    /// Those from which the reader has taken this effect, so that no rule brings it back.
    Refused(Effect),
}

impl Mark {
    /// Whether it keeps an entry past retention, and after its feed is left or erased.
    pub fn keeps(self) -> bool {
        matches!(self, Mark::Starred | Mark::Label(_))
    }

    pub fn label(self) -> Option<LabelId> {
        match self {
            Mark::Label(label) => Some(label),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub id: LabelId,
    pub name: String,
}

/// The account that exists from the start, and cannot be removed.
pub const OWNER: AccountId = AccountId(1);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    /// Nobody can sign in to an account without one.
    pub has_password: bool,
    pub created: Wall,
}

impl Account {
    pub fn is_owner(&self) -> bool {
        self.id == OWNER
    }
}

/// A session or an API token, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub id: u64,
    /// A token's name, or the browser of a session.
    pub label: String,
    pub created: Wall,
    /// To within an hour.
    pub last_used: Option<Wall>,
}

/// Whoever showed a valid session or token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    pub account: Account,
    /// The id of that session or token.
    pub credential: u64,
}

/// A feed as one account has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subscription {
    pub id: FeedId,
    /// Without credentials.
    pub url: Url,
    /// The reader's own name for it, else the feed's, else its host.
    pub title: String,
    pub folder: Option<String>,
    pub options: super::options::FeedOptions,
    pub site_url: Option<Url>,
    pub state: FeedState,
    /// Failures in a row.
    pub failures: u32,
    pub last_error: Option<String>,
    /// What had to be repaired when it was last read.
    pub warnings: Vec<Warning>,
    pub next_fetch: Wall,
    /// The rule that set `next_fetch`.
    pub reason: Reason,
    /// Names the address of its stored icon, if it has one.
    pub icon: Option<UrlKey>,
    pub unread: u64,
    pub entries: u64,
    /// When its latest entry arrived.
    pub last_arrival: Option<Wall>,
    /// The date of its newest entry.
    pub latest: Option<Wall>,
    /// Whether the reader has ever read or starred an entry of it. Marking all as read is neither.
    pub opened: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub name: String,
    pub feeds: u64,
    pub unread: u64,
}

/// What a reader has chosen for a subscription.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubscriptionSettings {
    /// The reader's own name for the feed.
    pub title: Option<String>,
    pub folder: Option<String>,
}

/// A change to a subscription. A field that is `None` stays; an empty text clears it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubscriptionEdit {
    pub title: Option<String>,
    pub folder: Option<String>,
}

/// Where an account has put a subscription.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub folder: Option<String>,
    pub options: super::options::FeedOptions,
}

/// An entry as a list shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub id: EntryId,
    /// The feed that it is listed under, which after a merge is the feed that took over.
    pub feed: FeedId,
    /// As in [`Subscription::title`]. A starred entry outlives its subscription.
    pub feed_title: String,
    pub feed_site_url: Option<Url>,
    pub feed_icon: Option<UrlKey>,
    /// `None` if the account does not subscribe to its feed.
    pub placement: Option<Placement>,
    /// The id that its publisher gave it.
    pub guid: Option<String>,
    pub url: Option<Url>,
    /// Where it is discussed.
    pub comments: Option<Url>,
    pub title: Option<String>,
    pub author: Option<String>,
    /// The publisher's own.
    pub categories: Vec<String>,
    pub published: Option<Wall>,
    pub updated: Option<Wall>,
    /// When it reached the account, which is later than it was stored if the account came later.
    pub arrived: Wall,
    /// Its place in lists: its own date, or its arrival if that date is missing or later.
    pub date: Wall,
    /// Its own, or else the preview image of its page.
    pub image: Option<Url>,
    /// The start of its content, as plain text.
    pub excerpt: String,
    /// The feed's language tag.
    pub language: Option<String>,
    pub direction: Option<Direction>,
    pub enclosures: Vec<Enclosure>,
    pub read: bool,
    pub starred: bool,
    pub labels: Vec<LabelId>,
}

impl Entry {
    /// Continues a list after this entry.
    pub fn cursor(&self) -> Cursor {
        Cursor {
            date: self.date,
            id: self.id,
        }
    }
}

/// An entry with its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Article {
    pub entry: Entry,
    /// The full article, if the account wants it and it is there, and else the feed's content.
    pub content: SafeHtml,
    /// The feed's content, if `content` is the full article.
    pub original: Option<SafeHtml>,
}

/// An entry without anything that takes time to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryRef {
    pub id: EntryId,
    pub feed: FeedId,
    pub date: Wall,
    pub arrived: Wall,
}

/// An account's entries in the order of their arrival.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Arrivals {
    pub articles: Vec<Article>,
    /// Every id up to this one has been looked at: ask after it next.
    pub through: EntryId,
    /// Whether to ask again at once, even if `articles` is empty.
    pub more: bool,
}

/// How far a search index has followed the entries. The default is the beginning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogPosition {
    pub(super) database: u64,
    pub(super) entry: u64,
    pub(super) edit: u64,
}

/// What a search index must do to catch up, in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LogPage {
    /// The position was from another database, or too old. Empty the index.
    pub reset: bool,
    /// Delete these, which changed or were removed.
    pub stale: Vec<EntryId>,
    /// Add these, which are new or changed.
    pub documents: Vec<Document>,
    pub next: LogPosition,
    /// Whether to ask again at once.
    pub more: bool,
}

/// An entry's words, whoever may see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub id: EntryId,
    /// The feed that it is stored under, which never changes.
    pub source: FeedId,
    /// Its position among that feed's entries.
    pub seq: u32,
    pub date: Wall,
    pub url: Option<Url>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub categories: Vec<String>,
    pub text: String,
    /// The text of its full article, which counts only for those who asked for that.
    pub article: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Icon {
    /// By its bytes. An SVG can hold scripts, so serve it with a policy that forbids them.
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// A feed of the Discover catalogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub id: FeedId,
    pub url: Url,
    pub title: String,
    pub category: String,
    pub site_url: Option<Url>,
    pub icon: Option<UrlKey>,
    /// Whether the account that asked subscribes to it.
    pub subscribed: bool,
}

/// The whole install.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub bot: BotStatus,
    pub entries: u64,
    pub accounts: u64,
    pub subscriptions: u64,
    pub catalogue: u64,
    pub icons: u64,
    pub pages_queued: u64,
}
