//! The service over a real node that sends no request. The tests store what responses would bring.

mod accounts;
mod bot_rows;
mod damage;
mod entries;
mod erasure;
mod files;
mod fixture;
mod housekeeping;
mod merges;
mod namesakes;
mod paging;
mod privacy;
mod round_trips;
mod rules;
mod world;

use std::time::Duration;

use serene_core::bot::reason::Reason;
use serene_core::bot::records::{
    AddressRecord, Change, FeedId, FeedRecord, FeedState, HostKey, Key, PageState, Row, UrlKey,
};
use serene_core::library::model::*;
use serene_core::library::query::*;
use serene_core::storage::StoreError;
use serene_core::time::{Time, Wall};
use url::Url;

use self::world::World;
use super::{Missing, ServiceError};

const HOUR: Duration = Duration::from_hours(1);
const DAY: Duration = Duration::from_hours(24);
/// 2026-01-01T00:00:00Z.
const START: Wall = Wall(1_767_225_600_000);
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const A: FeedId = FeedId(1);
const B: FeedId = FeedId(2);
const C: FeedId = FeedId(3);

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn feed_url(feed: FeedId) -> String {
    format!("https://site{feed}.example/feed")
}

/// An entry whose id, title and link come from `name`.
fn item_with(name: &str, published: Option<Wall>, html: &str) -> String {
    let date = published.map_or(String::new(), |date| format!("<pubDate>{date}</pubDate>"));
    format!(
        "<item><guid isPermaLink='false'>{name}</guid><title>{name}</title>\
         <link>https://blog.example/{name}</link>{date}\
         <description><![CDATA[{html}]]></description></item>"
    )
}

/// A minute of the day before [`START`].
fn minute(number: i64) -> Wall {
    Wall::from_seconds(START.seconds() - 86_400 + 60 * number)
}

/// An entry for each letter. Later letters were published later.
fn items(names: &str) -> Vec<String> {
    let item = |name: char| {
        let published = Some(minute(i64::from(u32::from(name))));
        item_with(&name.to_string(), published, &format!("About {name}"))
    };
    names.chars().map(item).collect()
}

fn describe(entries: &[Entry]) -> String {
    let describe = |entry: &Entry| {
        let read = if entry.read { "+" } else { "" };
        let starred = if entry.starred { "*" } else { "" };
        format!("{}{read}{starred}", entry.title.as_deref().unwrap())
    };
    Vec::from_iter(entries.iter().map(describe)).join(" ")
}

fn queued(due: Time, failures: u8) -> PageState {
    PageState::Queued {
        due,
        failures,
        throttle: None,
        redirects: None,
    }
}

fn done(image: &str) -> PageState {
    let image = Some(url(image));
    PageState::Done { image }
}

#[track_caller]
fn assert_missing<T: std::fmt::Debug>(result: Result<T, ServiceError>, what: Missing) {
    assert_eq!(result.unwrap_err(), ServiceError::NotFound(what));
}
