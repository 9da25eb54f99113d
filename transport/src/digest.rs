//! Reads a body as a [`Recipe`] says. This is blocking work, for the CPU pool.

use serene_core::content::{self, FeedError};
use serene_core::protocol::{Digest, FeedSummary, Recipe};
use serene_core::robots::Rules;
use xxhash_rust::xxh3::xxh3_64;

use crate::client::Encoded;
use crate::store::{Payload, Store, StoreError};

/// What the engine is told of a body, and what is stored of it if the engine says so.
pub(crate) type Digested = (Digest, Option<Payload>);

pub(crate) fn digest(
    mut body: Encoded,
    recipe: Recipe,
    store: &Store,
) -> Result<Digested, StoreError> {
    let content_type = body.content_type.take();
    let content_type = content_type.as_deref();
    let bytes = match body.decode() {
        Ok(bytes) => bytes,
        Err(failure) => return Ok((Digest::Failed(failure), None)),
    };
    let digest = match recipe {
        Recipe::Feed { url, known } => match content::parse_feed(&bytes, &url, content_type) {
            Ok(feed) => {
                let mut summary = Box::new(FeedSummary {
                    title: feed.title.clone(),
                    site_url: feed.site_url.clone(),
                    icon_url: feed.icon_url.clone(),
                    ttl: feed.ttl,
                    complete: feed.complete,
                    body_hash: xxh3_64(&bytes),
                    ..FeedSummary::default()
                });
                drop(bytes);
                let prepared = store.prepare(known, feed)?;
                (summary.new_entries, summary.pages) = (prepared.new_entries, prepared.pages);
                return Ok((
                    Digest::Feed(summary),
                    Some(Payload::Entries(prepared.batch)),
                ));
            }
            Err(FeedError::WebPage(feeds)) => Digest::WebPage(feeds),
            Err(error) => Digest::Unreadable(error.to_string()),
        },
        Recipe::Page { url } => Digest::Page(content::og_image(&bytes, &url, content_type)),
        Recipe::Icon if content::icon_type(&bytes).is_some() => {
            return Ok((Digest::Icon, Some(Payload::Icon(bytes))));
        }
        Recipe::Icon => Digest::Unreadable("this is not an image".into()),
        Recipe::Robots => Digest::Robots(Rules::parse(&bytes)),
    };
    Ok((digest, None))
}
