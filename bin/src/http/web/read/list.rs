//! Looking through unread, all or starred entries, of everything, a folder or a feed.

use crate::app::{EntryId, Missing, Scope, ServiceError, Subscription};
use askama::Template;
use axum::extract::Query;
use serene_core::bot::records::FeedState;

use super::place::Position;
use super::{ListParams, Rows, Show};
use crate::http::web::language::{Translate, t};
use crate::http::web::manage::Cause;
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;

/// The ages, in days, past which entries can be marked as read together.
const AGES: [u32; 3] = [1, 7, 30];

#[derive(Template)]
#[template(path = "read/list.html")]
struct List<'a> {
    reader: &'a Reader,
    place: &'a ListParams,
    title: &'a str,
    /// The feed, if the list is of one.
    feed: Option<&'a Subscription>,
    cause: Option<Cause<'a>>,
    unread: u64,
    /// Whether any of its feeds has yet to be fetched.
    waiting: bool,
    horizon: EntryId,
    rows: Rows<'a>,
    more: Option<String>,
    is_oldest_first: bool,
    /// The query by which the script asks what the list lacks. Only its first page can tell.
    follows: Option<String>,
}

/// What a reader without feeds sees.
#[derive(Template)]
#[template(path = "read/start.html")]
struct Start<'a> {
    reader: &'a Reader,
}

pub async fn show(
    reader: Reader,
    Query(mut place): Query<ListParams>,
    Query(position): Query<Position>,
) -> Result {
    // This page offers to mark its whole scope as read, so it must not show just a search's hits.
    place.q = None;
    let scope = place.filter().scope;
    let is_in_scope = |feed: &&Subscription| scope.holds(feed.id, feed.folder.as_deref());
    let feeds: Vec<_> = reader
        .subscriptions()
        .await?
        .iter()
        .filter(is_in_scope)
        .collect();
    let collection = reader.collections().await?.named_by(&place.filter());
    let title = match (&scope, feeds.first(), place.show) {
        _ if place.label.is_some() || place.saved.is_some() => {
            collection.ok_or_else(Problem::not_found)?.0.to_owned()
        }
        (Scope::Feed(_), None, _) => return Err(ServiceError::from(Missing::Feed).into()),
        (Scope::Folder(_) | Scope::FolderTree(_), None, _) => {
            return Err(ServiceError::from(Missing::Folder).into());
        }
        (Scope::Feed(_), Some(feed), _) => feed.title.clone(),
        (Scope::Folder(name) | Scope::FolderTree(name), ..) => name.clone(),
        (Scope::All, _, Show::Starred) => t("starred").to_string(),
        (Scope::All, _, Show::Recent) => t("recent").to_string(),
        (Scope::All, None, _) => {
            return reader
                .show(t("welcome"), place.spot(), &Start { reader: &reader })
                .await;
        }
        (Scope::All, _, Show::Unread) => t("unread").to_string(),
        (Scope::All, _, Show::All) => t("all-entries").to_string(),
    };
    let page = place.page(&reader, &position).await?.page;
    let feed = place.feed.and(feeds.first().copied());
    let cause = match feed {
        Some(feed) => Cause::of(&reader, feed).await?,
        None => None,
    };
    let (pinned, sweeps) = (place.pinned(&reader), place.show.is_timeline());
    let unread = (feeds.iter())
        .filter(|feed| scope != Scope::All || !feed.options.keep_out_of_unread)
        .map(|feed| feed.unread)
        .sum();
    let list = List {
        reader: &reader,
        place: &place,
        title: &title,
        feed,
        cause,
        unread: collection.map_or(unread, |(_, unread)| unread),
        waiting: feeds
            .iter()
            .any(|feed| feed.state == FeedState::New && !feed.options.paused),
        horizon: page.horizon,
        rows: Rows::new(&reader, &place, &page.items)
            .await?
            .up_to(sweeps.then_some(page.horizon)),
        more: pinned.after(&page),
        is_oldest_first: pinned.oldest_first == Some(true),
        follows: (position.up_to.is_none() && place.show != Show::Recent).then(|| pinned.query()),
    };
    reader.show(&title, place.spot(), &list).await
}
