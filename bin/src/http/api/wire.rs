//! The JSON forms that several routes share. They are a promise to programs, so they are kept
//! apart from the service's types, which may change.

use crate::app::{self, Article, Subscription};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serene_core::bot::reason;
use serene_core::time::Wall;
use utoipa::ToSchema;

/// RFC 3339. Answers are in UTC, to the second.
#[derive(Clone, Copy, ToSchema)]
#[schema(value_type = String, format = DateTime, example = "2026-01-02T03:04:05Z")]
pub struct Time(pub Wall);

impl Time {
    /// Takes in the whole second, since answers show no more than that.
    pub fn inclusive(self) -> Wall {
        Wall(self.0.seconds() * 1000 + 999)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        let stamp = jiff::Timestamp::deserialize(deserializer)
            .map_err(|_| de::Error::custom("expected a time such as 2026-01-02T03:04:05Z"))?;
        Ok(Time(Wall(stamp.as_millisecond())))
    }
}

/// A list that is never long enough to need pages.
#[derive(Serialize, ToSchema)]
pub struct List<T> {
    items: Vec<T>,
}

impl<T, U: Into<T>> From<Vec<U>> for List<T> {
    fn from(items: Vec<U>) -> List<T> {
        let items = items.into_iter().map(Into::into).collect();
        List { items }
    }
}

/// A feed as the caller subscribes to it.
#[derive(Serialize, ToSchema)]
pub struct Feed {
    id: u64,
    /// Without credentials.
    url: String,
    title: String,
    folder: Option<String>,
    site_url: Option<String>,
    /// `new`, `ok`, `failing`, `blocked` or `gone`.
    state: &'static str,
    /// Failures in a row.
    failures: u32,
    last_error: Option<String>,
    /// What had to be repaired when it was last read.
    warnings: Vec<String>,
    next_fetch: Time,
    /// Why `next_fetch` is what it is.
    reason: String,
    has_icon: bool,
    /// It takes no new entries.
    paused: bool,
    /// A list of all unread entries leaves its own out.
    keep_out_of_unread: bool,
    full_text: bool,
    unread: u64,
    entries: u64,
}

impl From<Subscription> for Feed {
    fn from(feed: Subscription) -> Feed {
        Feed {
            id: feed.id.0,
            url: feed.url.into(),
            title: feed.title,
            folder: feed.folder,
            site_url: feed.site_url.map(Into::into),
            state: feed.state.name(),
            failures: feed.failures,
            last_error: feed.last_error,
            warnings: feed.warnings.iter().map(ToString::to_string).collect(),
            next_fetch: Time(feed.next_fetch),
            reason: feed.reason.to_string(),
            has_icon: feed.icon.is_some(),
            paused: feed.options.paused,
            keep_out_of_unread: feed.options.keep_out_of_unread,
            full_text: feed.options.full_text,
            unread: feed.unread,
            entries: feed.entries,
        }
    }
}

/// Only `content` and `article` are HTML. All other text is plain, and needs escaping before it enters a page.
#[derive(Serialize, ToSchema)]
pub struct Entry {
    /// Greater for an entry that arrived later.
    pub id: u64,
    feed: u64,
    feed_title: String,
    url: Option<String>,
    title: Option<String>,
    author: Option<String>,
    published: Option<Time>,
    updated: Option<Time>,
    /// When it reached this account.
    arrived: Time,
    /// Its place in lists: its own date, or its arrival if that date is missing or later.
    date: Time,
    /// Its own image, or else its page's preview image.
    image: Option<String>,
    excerpt: String,
    language: Option<String>,
    enclosures: Vec<Enclosure>,
    read: bool,
    starred: bool,
    /// The publisher's own.
    categories: Vec<String>,
    /// The ids of the caller's labels on it.
    labels: Vec<u32>,
    /// The ids of the rules that hide it, if any do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub hidden_by: Vec<u32>,
    /// The ids of the same article in the caller's other feeds. Lists leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<Vec<u64>>,
    /// Sanitised HTML. Lists leave it out unless asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
    /// The full article from its page, sanitised, or null. It comes with `content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    article: Option<Option<String>>,
}

#[derive(Serialize, ToSchema)]
struct Enclosure {
    url: String,
    r#type: Option<String>,
    /// In bytes.
    length: Option<u64>,
}

impl From<app::Entry> for Entry {
    fn from(entry: app::Entry) -> Entry {
        let enclosures = entry.enclosures.into_iter().map(|enclosure| Enclosure {
            url: enclosure.url.into(),
            r#type: enclosure.media_type,
            length: enclosure.length,
        });
        Entry {
            id: entry.id.0,
            feed: entry.feed.0,
            feed_title: entry.feed_title,
            url: entry.url.map(Into::into),
            title: entry.title,
            author: entry.author,
            published: entry.published.map(Time),
            updated: entry.updated.map(Time),
            arrived: Time(entry.arrived),
            date: Time(entry.date),
            image: entry.image.map(Into::into),
            excerpt: entry.excerpt,
            language: entry.language,
            enclosures: enclosures.collect(),
            read: entry.read,
            starred: entry.starred,
            categories: entry.categories,
            labels: entry.labels.iter().map(|label| label.0).collect(),
            hidden_by: Vec::new(),
            copies: None,
            content: None,
            article: None,
        }
    }
}

impl From<Article> for Entry {
    fn from(article: Article) -> Entry {
        let (content, full) = match article.original {
            Some(original) => (original, Some(article.content.into_string())),
            None => (article.content, None),
        };
        Entry {
            content: Some(content.into_string()),
            article: Some(full),
            ..article.entry.into()
        }
    }
}

/// One request of the bot's.
#[derive(Serialize, ToSchema)]
pub struct Attempt {
    at: Time,
    /// `scheduled`, `first-add` or `admin`.
    lane: &'static str,
    millis: u32,
    ok: bool,
    /// What came of it, for a person.
    outcome: String,
}

impl From<reason::Attempt> for Attempt {
    fn from(attempt: reason::Attempt) -> Attempt {
        Attempt {
            at: Time(attempt.at),
            lane: attempt.lane.name(),
            millis: attempt.millis,
            ok: attempt.outcome.is_success(),
            outcome: attempt.outcome.to_string(),
        }
    }
}
