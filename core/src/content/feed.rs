//! Telling the formats apart, and saying why a body is none of them.

use url::Url;

use super::context::ParseContext;
use super::format::{atom, json, rss};
use super::html::feed_links::feed_links;
use super::xml::{Document, Element, Ns};
use super::{Feed, Format, Warning, charset, text};
use crate::bot::command::FeedLink;
use crate::bot::policy::{FEED_MAX_BYTES, FEED_MAX_DEPTH, FEED_MAX_ENTRIES};

/// Why a body could not be read as a feed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FeedError {
    /// It holds the feeds that the page leads to, comment feeds last.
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
    #[error("the feed's entities, addresses or damaged markup expand past the limit on work")]
    TooCostly,
}

/// Reads RSS, RDF, Atom or JSON Feed, repairing what it can. `url` is where the body came from.
pub fn parse_feed(body: &[u8], url: &Url, content_type: Option<&str>) -> Result<Feed, FeedError> {
    if body.len() > FEED_MAX_BYTES {
        return Err(FeedError::TooLarge);
    }
    let context = ParseContext::new(body);
    let (decoded, fits) = charset::decode(body, content_type, Some(url));
    context.warn_if(!fits, Warning::Encoding);
    let source = text::without_controls(&decoded);
    context.warn_if(source.len() != decoded.len(), Warning::ControlCharacters);
    let start = source.trim_start_matches(text::is_padding);
    let feed = match start {
        "" => Err(FeedError::Empty),
        _ if json::opens_object(start) => json::read(&source, url, &context),
        _ => {
            let mut xml = Document::new(&source, Some(url), &context);
            match xml.root(&["rss", "rdf", "feed", "opml"]) {
                Some(root) => read_xml(xml, &root, url),
                None => match feed_links(body, url, content_type) {
                    links if xml.is_html() || !links.is_empty() => Err(FeedError::WebPage(links)),
                    _ => read_json_after_junk(&source, url, &context),
                },
            }
        }
    };
    let mut feed = match (feed, context.exceeded()) {
        (Err(page @ FeedError::WebPage(_)), _) => return Err(page),
        (_, Some(limit)) => return Err(limit),
        (feed, None) => feed?,
    };
    if !feed.complete && feed.entries.is_empty() {
        return Err(FeedError::CutShort);
    }
    context.warn_if(!feed.complete, Warning::CutShort);
    feed.warnings = context.into_warnings();
    Ok(feed)
}

fn read_xml<'a>(mut xml: Document<'a>, root: &Element<'a>, url: &Url) -> Result<Feed, FeedError> {
    let mut feed = match (root.ns, &*root.name) {
        (_, "rss" | "channel") => rss::read(&mut xml, root, Format::Rss, url),
        (_, "rdf") => rss::read(&mut xml, root, Format::Rdf, url),
        (Ns::Atom | Ns::Plain, "feed") | (Ns::Atom, "entry") => Ok(atom::read(&mut xml, root, url)),
        (_, "opml") => Err(FeedError::Opml),
        _ => Err(FeedError::Unknown),
    }?;
    feed.complete = xml.finish();
    Ok(feed)
}

/// A server's warnings may come before a JSON Feed.
fn read_json_after_junk(
    source: &str,
    url: &Url,
    context: &ParseContext,
) -> Result<Feed, FeedError> {
    context.warn(Warning::Junk);
    match source.contains(json::VERSION_HOST) {
        true => json::read(source, url, context),
        false => Err(FeedError::Unknown),
    }
}
