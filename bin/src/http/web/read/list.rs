//! Looking through unread, all or starred entries, of everything, a folder or a feed.

use crate::app::{EntryId, FeedCount, FeedName, Filter, Missing, Overview, Scope};
use askama::Template;
use axum::extract::Query;
use serene_core::bot::records::{FeedId, FeedState};

use super::place::Position;
use super::{ListParams, Rows, Show};
use crate::http::web::language::{Translate, t};
use crate::http::web::manage::Cause;
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::counts;

/// The ages, in days, past which entries can be marked as read together.
const AGES: [u32; 3] = [1, 7, 30];

#[derive(Template)]
#[template(path = "read/list.html")]
struct List<'a> {
    reader: &'a Reader,
    place: &'a ListParams,
    title: &'a str,
    /// The feed, if the list is of one.
    feed: Option<(FeedId, &'a FeedName)>,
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
    let (page, filter) = (place.page(&reader, &position).await?.page, place.filter());
    let overview = reader.overview(&filter.scope).await?;
    let is_in_scope = |feed: &&FeedCount| filter.scope.holds(feed.id, feed.folder.as_deref());
    let feeds = Vec::from_iter(overview.feeds.iter().filter(is_in_scope));
    let feed = place.feed.and(feeds.first().copied());
    let name = feed.and_then(|feed| feed.name.as_ref());
    let collection = collection(overview, &filter);
    let title = match (&filter.scope, feeds.first(), place.show) {
        _ if place.label.is_some() || place.saved.is_some() => {
            collection.ok_or_else(Problem::not_found)?.0.to_owned()
        }
        (Scope::Feed(_), ..) => name.ok_or(Missing::Feed)?.title.clone(),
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
    let troubled = match feed.filter(|feed| !feed.state.is_healthy()) {
        Some(feed) => Some(reader.service().subscription(reader.id(), feed.id).await?),
        None => None,
    };
    let cause = match &troubled {
        Some(feed) => Cause::of(&reader, feed).await?,
        None => None,
    };
    let (pinned, sweeps) = (place.pinned(&reader), place.show.is_timeline());
    let unread = counts::within(&overview.feeds, &filter.scope);
    let list = List {
        reader: &reader,
        place: &place,
        title: &title,
        feed: place.feed.zip(name),
        cause,
        unread: collection.map_or(unread, |(_, unread)| unread),
        waiting: feeds
            .iter()
            .any(|feed| feed.state == FeedState::New && !feed.options.paused),
        horizon: page.horizon,
        rows: Rows::new(&reader, &place, &page.items).up_to(sweeps.then_some(page.horizon)),
        more: pinned.after(&page),
        is_oldest_first: pinned.oldest_first == Some(true),
        follows: (position.up_to.is_none() && place.show != Show::Recent).then(|| pinned.query()),
    };
    reader.show(&title, place.spot(), &list).await
}

/// The name and unread count of the label or saved search that a filter keeps to.
fn collection<'a>(overview: &'a Overview, filter: &Filter) -> Option<(&'a str, u64)> {
    let (mut labels, mut searches) = (overview.labels.iter(), overview.searches.iter());
    let label = labels.find(|label| Some(label.id) == filter.label);
    let search = searches.find(|search| Some(search.id) == filter.search);
    (label.map(|label| (&*label.name, label.unread)))
        .or(search.map(|search| (&*search.name, search.unread)))
}
