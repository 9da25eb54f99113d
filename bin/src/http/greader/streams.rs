//! Reading entries: their ids, or their contents by stream or by id.

use std::collections::HashSet;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use serene_core::library::lists::Sorting;
use serene_core::library::sequence::Listing;

use super::ids::{self, Stream};
use super::items;
use crate::app::{
    App, Article, Cursor, EntryId, EntryQuery, EntryRef, Filter, Order, Page, Scope, ServiceError,
};
use crate::http::api::input::Path;
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;
use crate::http::sync::KEPT_FEED;
use crate::http::sync::form::Form;

const DEFAULT_ITEMS: usize = 20;

/// The most entries with content in one page. Readrops asks for 2,500 and for no second page.
const MAX_ITEMS: usize = 10_000;

/// The entries that are in `stream`, in the order in which they reached the account.
pub async fn select(app: &App, caller: &Caller, stream: &str) -> Result<Listing> {
    let mut listing = Listing::new(Sorting::Arrival);
    include(app, caller, &mut listing, Stream::parse(stream)?).await?;
    Ok(listing)
}

/// Keeps only the entries that are in `stream`.
async fn include(app: &App, caller: &Caller, listing: &mut Listing, stream: Stream) -> Result<()> {
    let filter = &mut listing.query.filter;
    match stream {
        Stream::Feed(feed) if feed == KEPT_FEED.to_string() => listing.only_kept = true,
        Stream::Feed(feed) => {
            filter.scope = Scope::Feed(app.service.resolve(caller.id(), &feed).await?)
        }
        Stream::Tag(name) => app.service.narrow_to_tag(caller.id(), filter, name).await?,
        state => narrow(filter, &state, true)?,
    }
    Ok(())
}

/// Keeps only the entries that have, or that lack, a state.
fn narrow(filter: &mut Filter, state: &Stream, has: bool) -> Result<()> {
    let is_possible = match state {
        Stream::All => has,
        Stream::Unkept => !has,
        Stream::Read => *filter.read.get_or_insert(has) == has,
        Stream::Unread => *filter.read.get_or_insert(!has) != has,
        Stream::Starred => *filter.starred.get_or_insert(has) == has,
        Stream::Feed(_) | Stream::Tag(_) => {
            let detail = format!("xt takes a state, such as {}", ids::READ);
            return Err(Problem::bad_request(detail));
        }
    };
    if !is_possible {
        filter.up_to = Some(EntryId(0));
    }
    Ok(())
}

async fn page(
    app: &App,
    caller: &Caller,
    stream: &str,
    form: &Form,
    most: usize,
) -> Result<Page<EntryRef>> {
    let mut listing = select(app, caller, stream).await?;
    for stream in form.all("it") {
        include(app, caller, &mut listing, Stream::parse(&stream)?).await?;
    }
    let query = &mut listing.query;
    for state in form.all("xt") {
        narrow(&mut query.filter, &Stream::parse(&state)?, false)?;
    }
    // By arrival, or an app would never hear of an entry dated before its last sync.
    query.filter.arrived_since = form.time("ot")?;
    query.filter.arrived_until = form.time("nt")?;
    if form.get("r").as_deref() == Some("o") {
        query.order = Order::Oldest;
    }
    let after = form.get("c").map(|text| text.parse()).transpose();
    query.after = after.map_err(Problem::bad_request)?;
    query.limit = (form.number("n")?).map_or(DEFAULT_ITEMS, |n| n.min(most as u64) as usize);
    Ok(app.service.listed(caller.id(), listing).await?)
}

/// A `null` in its place would make some apps ask for a page called "null".
fn continued(mut page: Value, next: Option<Cursor>) -> Value {
    if let Some(next) = next {
        page["continuation"] = next.to_string().into();
    }
    page
}

pub async fn ids(State(app): State<App>, caller: Caller, form: Form) -> Result<Json<Value>> {
    let page = page(
        &app,
        &caller,
        &form.require("s")?,
        &form,
        EntryQuery::MAX_IDS,
    )
    .await?;
    let last_plain = app.service.sync_names(caller.id()).await?.last_plain;
    let refs =
        (page.items.iter()).map(|entry| json!({"id": ids::item(entry.id, last_plain).to_string()}));
    let list = Value::from_iter([("itemRefs", Value::from_iter(refs))]);
    Ok(Json(continued(list, page.next)))
}

#[derive(Deserialize)]
pub struct InPath {
    stream: Option<String>,
}

impl InPath {
    fn or_in(self, form: &Form) -> String {
        let stream = self.stream.or_else(|| form.get("s"));
        stream.unwrap_or_else(|| ids::READING_LIST.to_owned())
    }
}

pub async fn contents(
    State(app): State<App>,
    caller: Caller,
    Path(path): Path<InPath>,
    form: Form,
) -> Result<Response> {
    let stream = path.or_in(&form);
    let page = page(&app, &caller, &stream, &form, MAX_ITEMS).await?;
    let wanted = page.items.iter().map(|entry| entry.id).collect();
    Ok(send(app, caller, &stream, wanted, page.next))
}

pub async fn atom(
    State(app): State<App>,
    caller: Caller,
    Path(path): Path<InPath>,
    form: Form,
) -> Result<Response> {
    let stream = path.or_in(&form);
    let Page {
        items: refs,
        next,
        horizon,
    } = page(&app, &caller, &stream, &form, EntryQuery::MAX_ENTRIES).await?;
    let wanted = refs.iter().map(|entry| entry.id).collect();
    let items = app.service.articles_by_id(caller.id(), wanted).await?;
    // Long articles end the service's answer early.
    let last = items.last().filter(|_| items.len() < refs.len());
    let cut_at = last.map(|Article { entry, .. }| Cursor {
        date: entry.arrived,
        id: entry.id,
    });
    let page = Page {
        items,
        next: cut_at.or(next),
        horizon,
    };
    let last_plain = app.service.sync_names(caller.id()).await?.last_plain;
    let xml = super::atom::write(&stream, &page, last_plain, app.service.now().wall);
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], xml).into_response())
}

pub async fn items(State(app): State<App>, caller: Caller, form: Form) -> Result<Response> {
    let mut wanted = form.require_all("i", ids::parse_item)?;
    let mut seen = HashSet::new();
    wanted.retain(|&id| seen.insert(id));
    Ok(send(app, caller, ids::READING_LIST, wanted, None))
}

/// Apps expect all the items in one answer, so it is read and sent in parts.
fn send(
    app: App,
    caller: Caller,
    stream: &str,
    wanted: Vec<EntryId>,
    next: Option<Cursor>,
) -> Response {
    let fields = json!({"id": stream, "updated": app.service.now().wall.seconds()});
    let mut head = continued(fields, next).to_string();
    head.pop();
    head.push_str(r#","items":["#);

    let parts = stream::try_unfold((wanted, ""), move |(mut wanted, mut comma)| {
        let (service, account) = (app.service.clone(), caller.id());
        async move {
            if wanted.is_empty() {
                return Ok::<_, ServiceError>(None);
            }
            let part = &wanted[..wanted.len().min(EntryQuery::MAX_ENTRIES)];
            let articles = service.articles_by_id(account, part.to_vec()).await?;
            // Long articles end the service's answer early.
            let last = articles.last().map(|article| article.entry.id);
            let read = part.iter().position(|&id| Some(id) == last);
            wanted.drain(..read.map_or(part.len(), |place| place + 1));
            let mut text = String::new();
            for item in items::list(&service, account, &articles).await? {
                text.extend([comma, &item.to_string()]);
                comma = ",";
            }
            Ok(Some((text, (wanted, comma))))
        }
    });
    let json = stream::iter([Ok(head)])
        .chain(parts)
        .chain(stream::iter([Ok("]}".into())]));
    (
        [(CONTENT_TYPE, "application/json")],
        Body::from_stream(json),
    )
        .into_response()
}
