//! Looking through unread, all or starred entries, of everything, a folder or a feed.

use crate::app::{EntryId, Missing, Scope, ServiceError, Subscription};
use askama::Template;
use axum::extract::Query;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::FeedState;

use super::place::Position;
use super::{Place, Rows, Show};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{When, words};

#[derive(Template)]
#[template(path = "read/list.html")]
struct List<'a> {
    reader: &'a Reader,
    place: &'a Place,
    title: &'a str,
    /// The feed, if the list is of one.
    feed: Option<&'a Subscription>,
    unread: u64,
    /// Whether any of its feeds has yet to be fetched.
    waiting: bool,
    horizon: EntryId,
    rows: Rows<'a>,
    more: Option<String>,
}

/// What a reader without feeds sees.
#[derive(Template)]
#[template(path = "read/start.html")]
struct Start<'a> {
    reader: &'a Reader,
}

pub async fn show(
    reader: Reader,
    Query(mut place): Query<Place>,
    Query(position): Query<Position>,
) -> Result {
    // This page offers to mark its whole scope as read, so it must not show just a search's hits.
    place.q = None;
    let scope = place.filter().scope;
    let is_in_scope = |feed: &&Subscription| match &scope {
        Scope::All => true,
        Scope::Folder(name) => feed.folder.as_ref() == Some(name),
        Scope::Feed(id) => feed.id == *id,
    };
    let feeds: Vec<_> = reader
        .subscriptions()
        .await?
        .iter()
        .filter(is_in_scope)
        .collect();
    let title = match (&scope, feeds.first(), place.show) {
        (Scope::Feed(_), None, _) => return Err(ServiceError::from(Missing::Feed).into()),
        (Scope::Folder(_), None, _) => return Err(ServiceError::from(Missing::Folder).into()),
        (Scope::Feed(_), Some(feed), _) => &feed.title,
        (Scope::Folder(name), ..) => name,
        (Scope::All, _, Show::Starred) => "Starred",
        (Scope::All, None, _) => {
            return reader
                .show("Welcome", place.spot(), &Start { reader: &reader })
                .await;
        }
        (Scope::All, _, Show::Unread) => "Unread",
        (Scope::All, _, Show::All) => "All entries",
    };
    let page = place.page(&reader, &position).await?.page;
    let list = List {
        reader: &reader,
        place: &place,
        title,
        feed: place.feed.and(feeds.first().copied()),
        unread: feeds.iter().map(|feed| feed.unread).sum(),
        waiting: feeds.iter().any(|feed| feed.state == FeedState::New),
        horizon: page.horizon,
        rows: Rows::new(&reader, &place, &page.items).await?,
        more: place.after(&page),
    };
    reader.show(title, place.spot(), &list).await
}
