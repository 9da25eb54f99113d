//! Listing, searching and marking entries, and asking for their full articles.

use crate::app::{self, EntryId, EntryQuery, Filter, Missing, Page, Scope, ServiceError};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serene_core::bot::records::FeedId;
use serene_core::library::full_text::Standing;
use utoipa::{IntoParams, ToSchema};

use super::input::{self, Body, Path, Query};
use super::problem::{Problem, Result};
use super::token::Caller;
use super::wire::{Entry, Time};
use crate::app::App;
use crate::app::search::Hits;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct EntriesQuery {
    /// Only this feed's entries.
    feed: Option<u64>,
    /// Only this folder's entries.
    folder: Option<String>,
    read: Option<bool>,
    starred: Option<bool>,
    /// Only entries with this label.
    label: Option<u32>,
    /// Only the matches of this saved search.
    search: Option<u32>,
    /// The entries that rules hide, each with `hidden_by`, in place of the others.
    hidden: Option<bool>,
    /// The earliest `date`.
    #[param(inline)]
    since: Option<Time>,
    /// The latest `date`.
    #[param(inline)]
    until: Option<Time>,
    /// A search, such as `title:tide* -"sea level" after:7d`.
    q: Option<String>,
    #[param(inline)]
    order: Option<Order>,
    /// Include each entry's `content`. A page then ends early once it holds 4 MiB of that.
    content: Option<bool>,
    /// The last page's `next`.
    cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<usize>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Newest,
    Oldest,
}

#[derive(Serialize, ToSchema)]
pub struct EntryPage {
    items: Vec<Entry>,
    /// The `cursor` of the next page, if there is one.
    next: Option<String>,
    /// No entry had a greater id when this page was read. Use it as `up_to` or `Last-Event-ID`.
    horizon: u64,
    /// In a search: the index is still catching up, so entries may be missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    indexing: Option<bool>,
    /// In a search that found nothing: the likely reason, if the query holds one.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

impl<T: Into<Entry>> From<Page<T>> for EntryPage {
    fn from(page: Page<T>) -> EntryPage {
        EntryPage {
            items: page.items.into_iter().map(Into::into).collect(),
            next: page.next.map(|cursor| cursor.to_string()),
            horizon: page.horizon.0,
            indexing: None,
            hint: None,
        }
    }
}

pub fn scope(feed: Option<u64>, folder: Option<String>) -> Result<Scope> {
    match (feed, folder) {
        (None, None) => Ok(Scope::All),
        (Some(feed), None) => Ok(Scope::Feed(FeedId(feed))),
        (None, Some(folder)) => Ok(Scope::Folder(folder)),
        (Some(_), Some(_)) => Err(Problem::bad_request("give feed or folder, not both")),
    }
}

/// List or search entries, by date
///
/// Paging neither skips nor repeats an entry while new ones arrive.
#[utoipa::path(get, path = "/entries", params(EntriesQuery), responses((status = OK, body = EntryPage)))]
pub async fn list_entries(
    State(app): State<App>,
    caller: Caller,
    Query(asked): Query<EntriesQuery>,
) -> Result<Json<EntryPage>> {
    let default = EntryQuery::default();
    let query = EntryQuery {
        filter: Filter {
            scope: scope(asked.feed, asked.folder)?,
            read: asked.read,
            starred: asked.starred,
            label: asked.label.map(app::LabelId),
            search: asked.search.map(app::RuleId),
            hidden: asked.hidden == Some(true),
            since: asked.since.map(|time| time.0),
            until: asked.until.map(Time::inclusive),
            ..default.filter
        },
        order: match asked.order {
            Some(Order::Oldest) => app::Order::Oldest,
            Some(Order::Newest) | None => app::Order::Newest,
        },
        after: asked
            .cursor
            .map(|text| text.parse())
            .transpose()
            .map_err(ServiceError::from)?,
        limit: input::limit(asked.limit, default.limit, EntryQuery::MAX_ENTRIES)?,
    };
    let (account, content) = (caller.id(), asked.content == Some(true));
    let mut page: EntryPage = match &asked.q {
        None if content => app.service.articles(account, query).await?.into(),
        None => app.service.entries(account, query).await?.into(),
        Some(text) if content => app
            .search
            .find_articles(account, text, &query)
            .await?
            .into(),
        Some(text) => app.search.find(account, text, &query).await?.into(),
    };
    if let Some(text) = asked.q.as_ref().filter(|_| page.items.is_empty()) {
        page.hint = app
            .service
            .why_empty(account, text)
            .await?
            .map(|problem| problem.to_string());
    }
    if asked.hidden == Some(true) {
        name_rules(&app, &caller, &mut page.items).await?;
    }
    Ok(Json(page))
}

async fn name_rules(app: &App, caller: &Caller, entries: &mut [Entry]) -> Result<()> {
    let ids = entries.iter().map(|entry| EntryId(entry.id)).collect();
    for (entry, rules) in entries
        .iter_mut()
        .zip(app.service.rules_hiding(caller.id(), ids).await?)
    {
        entry.hidden_by = rules.iter().map(|rule| rule.0).collect();
    }
    Ok(())
}

impl<T: Into<Entry>> From<Hits<T>> for EntryPage {
    fn from(hits: Hits<T>) -> EntryPage {
        EntryPage {
            indexing: Some(hits.indexing),
            ..hits.page.into()
        }
    }
}

/// Show one entry, with its content
#[utoipa::path(get, path = "/entries/{id}", responses((status = OK, body = Entry)))]
pub async fn get_entry(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<Json<Entry>> {
    let opened = app.service.open(caller.id(), EntryId(id)).await?;
    let mut entry = Entry::from(opened.article);
    entry.hidden_by = opened.hidden_by.iter().map(|rule| rule.0).collect();
    entry.copies = Some(opened.copies.iter().map(|copy| copy.id.0).collect());
    Ok(Json(entry))
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    read: Option<bool>,
    starred: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ManyMarks {
    ids: Vec<u64>,
    read: Option<bool>,
    starred: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct Marked {
    marked: u64,
}

impl Marks {
    /// Says how many of `ids` were the caller's.
    async fn apply(self, app: &App, caller: &Caller, ids: Vec<EntryId>) -> Result<u64> {
        let mut marked = None;
        if let Some(read) = self.read {
            marked = Some(app.service.set_read(caller.id(), ids.clone(), read).await?);
        }
        if let Some(starred) = self.starred {
            marked = Some(app.service.set_starred(caller.id(), ids, starred).await?);
        }
        marked.ok_or_else(|| Problem::bad_request("give read, starred or both, as true or false"))
    }
}

/// Mark one entry read or unread, starred or not
#[utoipa::path(patch, path = "/entries/{id}", request_body = Marks, responses((status = OK, body = Marked)))]
pub async fn mark_entry(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
    Body(marks): Body<Marks>,
) -> Result<Json<Marked>> {
    match marks.apply(&app, &caller, vec![EntryId(id)]).await? {
        0 => Err(ServiceError::from(Missing::Entry).into()),
        marked => Ok(Json(Marked { marked })),
    }
}

/// Mark many entries; ids that are not the caller's are skipped, and not counted
#[utoipa::path(patch, path = "/entries", request_body = ManyMarks, responses((status = OK, body = Marked)))]
pub async fn mark_entries(
    State(app): State<App>,
    caller: Caller,
    Body(ManyMarks { ids, read, starred }): Body<ManyMarks>,
) -> Result<Json<Marked>> {
    let ids = ids.into_iter().map(EntryId).collect();
    let marked = Marks { read, starred }.apply(&app, &caller, ids).await?;
    Ok(Json(Marked { marked }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    /// A page's `horizon`. Entries that arrived after that page was read stay unread.
    up_to: u64,
    feed: Option<u64>,
    folder: Option<String>,
    /// The latest `date`.
    until: Option<Time>,
}

/// Mark a feed, a folder or everything as read, and count what was unread
#[utoipa::path(post, path = "/entries/mark-read", request_body = Sweep, responses((status = OK, body = Marked)))]
pub async fn mark_all_read(
    State(app): State<App>,
    caller: Caller,
    Body(sweep): Body<Sweep>,
) -> Result<Json<Marked>> {
    let filter = Filter {
        scope: scope(sweep.feed, sweep.folder)?,
        until: sweep.until.map(Time::inclusive),
        up_to: Some(EntryId(sweep.up_to)),
        ..Filter::default()
    };
    let marked = app.service.mark_all_read(caller.id(), filter).await?;
    Ok(Json(Marked { marked }))
}

/// Read an entry's page for its full article
///
/// It waits up to 10 seconds. After a 202 the page is still queued, and `article` is null.
#[utoipa::path(post, path = "/entries/{id}/article", responses((status = OK, body = Entry), (status = ACCEPTED, body = Entry)))]
pub async fn fetch_article(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u64>,
) -> Result<(StatusCode, Json<Entry>)> {
    let standing = app.service.fetch_article(caller.id(), EntryId(id)).await?;
    let status = match standing.failure() {
        Some(why) => return Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why)),
        None if standing == Standing::Stored => StatusCode::OK,
        None => StatusCode::ACCEPTED,
    };
    Ok((
        status,
        Json(app.service.article(caller.id(), EntryId(id)).await?.into()),
    ))
}
