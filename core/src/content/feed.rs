//! Telling the formats apart, and saying why a body is none of them.

use url::Url;

use super::Feed;
use crate::command::FeedLink;
use crate::policy::{FEED_MAX_BYTES, FEED_MAX_DEPTH, FEED_MAX_ENTRIES};

/// Why a body could not be read as a feed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FeedError {
    /// It holds the feeds that the page declares, comment feeds last.
    #[error("this is a web page, not a feed")]
    WebPage(Vec<FeedLink>),
    #[error("the document is empty, not a feed")]
    Empty,
    #[error("this is not a feed: it is neither RSS, Atom nor JSON Feed")]
    Unknown,
    #[error("this is an OPML list of subscriptions, not a feed; import it instead")]
    Opml,
    #[error("this is not a feed: the JSON is damaged at line {line}, column {column}")]
    Json { line: usize, column: usize },
    #[error("the feed is cut short before the end of its first entry")]
    CutShort,
    #[error("the feed is larger than the limit of {} MiB", FEED_MAX_BYTES >> 20)]
    TooLarge,
    #[error("the feed has more than the limit of {},{:03} entries", FEED_MAX_ENTRIES / 1000, FEED_MAX_ENTRIES % 1000)]
    TooManyEntries,
    #[error("the feed's elements are nested deeper than the limit of {FEED_MAX_DEPTH}")]
    TooDeep,
}

/// Reads RSS, RDF, Atom or JSON Feed, repairing what it can. `url` is where the body came from.
pub fn parse_feed(
    _body: &[u8],
    _url: &Url,
    _content_type: Option<&str>,
) -> Result<Feed, FeedError> {
    todo!()
}
