//! Reads a body as a [`ParseAs`] says. This is blocking work, for the CPU pool.

use serene_core::bot::protocol::{FeedSummary, ParseAs, Parsed};
use serene_core::bot::robots::Rules;
use serene_core::content::{self, FeedError};
use serene_core::library::commit::Payload;
use serene_core::library::entries::prepare;
use serene_core::library::full_text;
use serene_core::storage::StoreError;
use xxhash_rust::xxh3::xxh3_64;

use crate::db::Store;
use crate::http::Encoded;

/// What the engine is told of a body, and what is stored of it if the engine says so.
pub(crate) type ParsedBody = (Parsed, Option<Payload>);

pub(crate) fn parse(
    mut body: Encoded,
    parse_as: ParseAs,
    store: &Store,
) -> Result<ParsedBody, StoreError> {
    let content_type = body.content_type.take();
    let content_type = content_type.as_deref();
    let bytes = match body.decode() {
        Ok(bytes) => bytes,
        Err(failure) => return Ok((Parsed::Failed(failure), None)),
    };
    let parsed = match parse_as {
        ParseAs::Feed { url, known, moved } => {
            match content::parse_feed(&bytes, &url, content_type) {
                Ok(feed) => {
                    let mut summary = Box::new(FeedSummary {
                        title: feed.title.clone(),
                        site_url: feed.site_url.clone(),
                        icon_url: feed.icon_url.clone(),
                        ttl: feed.ttl,
                        hub: feed.hub.clone(),
                        self_url: feed.self_url.clone(),
                        dates: feed.entries.iter().map(content::Entry::date).collect(),
                        complete: feed.complete,
                        warnings: feed.warnings.iter().copied().collect(),
                        body_hash: xxh3_64(&bytes),
                        ..FeedSummary::default()
                    });
                    drop(bytes);
                    let prepared = match store.read_here(|tx| prepare(tx, known, moved, feed)) {
                        // Damage fails this feed's refreshes, and no other's.
                        Err(error @ StoreError::Damaged(_)) => {
                            return Ok((Parsed::Unreadable(error.to_string()), None));
                        }
                        prepared => prepared?,
                    };
                    (summary.new_entries, summary.pages) = (prepared.new_entries, prepared.pages);
                    summary.articles = prepared.articles;
                    summary.owner_allows_articles = prepared.owner_allows_articles;
                    return Ok((
                        Parsed::Feed(summary),
                        Some(Payload::Entries(prepared.delivery)),
                    ));
                }
                Err(FeedError::WebPage(feeds)) => Parsed::WebPage(feeds),
                Err(error) => Parsed::Unreadable(error.to_string()),
            }
        }
        ParseAs::Page { url } => Parsed::Page(content::og_image(&bytes, &url, content_type)),
        ParseAs::Article { url } => {
            let image = content::og_image(&bytes, &url, content_type);
            match content::article::extract(&bytes, &url, content_type) {
                Ok(article) => {
                    let packed = full_text::pack(&article.content)?;
                    return Ok((Parsed::Article(image), Some(Payload::Article(packed))));
                }
                Err(_) => Parsed::Page(image),
            }
        }
        ParseAs::Icon if content::icon_type(&bytes).is_some() => {
            return Ok((Parsed::Icon, Some(Payload::Icon(bytes))));
        }
        ParseAs::Icon => Parsed::Unreadable("this is not an image".into()),
        ParseAs::Bytes => Parsed::Bytes(bytes),
        ParseAs::Robots => Parsed::Robots(Rules::parse(&bytes)),
    };
    Ok((parsed, None))
}
