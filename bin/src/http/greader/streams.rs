//! Reading entries: their ids, or their contents by stream or by id.

use std::collections::HashSet;

use crate::app::{Article, Cursor, EntryId, EntryQuery, Filter, Order, Page, Scope, ServiceError};
use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};

use super::form::Form;
use super::ids::{self, Stream};
use super::items;
use crate::app::App;
use crate::http::api::input::Path;
use crate::http::api::problem::{Problem, Result};
use crate::http::api::token::Caller;

const DEFAULT_ITEMS: usize = 20;

/// The entries that are in `stream`.
pub async fn filter(app: &App, caller: &Caller, stream: &str) -> Result<Filter> {
    let mut filter = Filter::default();
    match Stream::parse(stream)? {
        Stream::Feed(feed) => {
            filter.scope = Scope::Feed(app.service.resolve(caller.id(), &feed).await?)
        }
        Stream::Folder(name) => filter.scope = Scope::Folder(name),
        state => narrow(&mut filter, &state, true)?,
    }
    Ok(filter)
}

/// Keeps only the entries that have, or that lack, a state.
fn narrow(filter: &mut Filter, state: &Stream, has: bool) -> Result<()> {
    let is_possible = match state {
        Stream::All => has,
        Stream::Unkept => !has,
        Stream::Read => *filter.read.get_or_insert(has) == has,
        Stream::Unread => *filter.read.get_or_insert(!has) != has,
        Stream::Starred => *filter.starred.get_or_insert(has) == has,
        Stream::Feed(_) | Stream::Folder(_) => {
            let detail = format!("it and xt take a state, such as {}", ids::READ);
            return Err(Problem::bad_request(detail));
        }
    };
    if !is_possible {
        filter.up_to = Some(EntryId(0));
    }
    Ok(())
}

async fn query(app: &App, caller: &Caller, stream: &str, form: &Form) -> Result<EntryQuery> {
    let mut filter = filter(app, caller, stream).await?;
    for (name, has) in [("it", true), ("xt", false)] {
        for state in form.all(name) {
            narrow(&mut filter, &Stream::parse(&state)?, has)?;
        }
    }
    // By arrival, or an app would never hear of an entry dated before its last sync.
    filter.arrived_since = form.time("ot")?;
    filter.arrived_until = form.time("nt")?;
    let limit = form
        .number("n")?
        .map(|n| n.try_into().unwrap_or(usize::MAX));
    Ok(EntryQuery {
        filter,
        order: match form.get("r").as_deref() {
            Some("o") => Order::Oldest,
            _ => Order::Newest,
        },
        after: form
            .get("c")
            .map(|text| text.parse())
            .transpose()
            .map_err(ServiceError::from)?,
        limit: limit.unwrap_or(DEFAULT_ITEMS),
    })
}

/// A `null` in its place would make some apps ask for a page called "null".
fn continued(mut page: Value, next: Option<Cursor>) -> Json<Value> {
    if let Some(next) = next {
        page["continuation"] = next.to_string().into();
    }
    Json(page)
}

pub async fn ids(State(app): State<App>, caller: Caller, form: Form) -> Result<Json<Value>> {
    let query = query(&app, &caller, &form.require("s")?, &form).await?;
    let page = app.service.entry_refs(caller.id(), query).await?;
    let refs = page
        .items
        .iter()
        .map(|entry| json!({"id": entry.id.to_string()}));
    let list = Value::from_iter([("itemRefs", Value::from_iter(refs))]);
    Ok(continued(list, page.next))
}

#[derive(Deserialize)]
pub struct InPath {
    stream: Option<String>,
}

async fn read(
    app: &App,
    caller: &Caller,
    path: InPath,
    form: &Form,
) -> Result<(String, Page<Article>)> {
    let stream = path.stream.or_else(|| form.get("s"));
    let stream = stream.unwrap_or_else(|| ids::READING_LIST.to_owned());
    let query = query(app, caller, &stream, form).await?;
    Ok((stream, app.service.articles(caller.id(), query).await?))
}

pub async fn contents(
    State(app): State<App>,
    caller: Caller,
    Path(path): Path<InPath>,
    form: Form,
) -> Result<Json<Value>> {
    let (stream, page) = read(&app, &caller, path, &form).await?;
    let mut list = json!({"id": stream, "updated": app.service.now().wall.seconds()});
    list["items"] = items::list(&app.service, caller.id(), &page.items)
        .await?
        .into();
    Ok(continued(list, page.next))
}

pub async fn atom(
    State(app): State<App>,
    caller: Caller,
    Path(path): Path<InPath>,
    form: Form,
) -> Result<Response> {
    let (stream, page) = read(&app, &caller, path, &form).await?;
    let xml = super::atom::write(&stream, &page, app.service.now().wall);
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], xml).into_response())
}

/// Apps expect every item that they name in one answer, so it is read and sent in parts.
pub async fn items(State(app): State<App>, caller: Caller, form: Form) -> Result<Response> {
    let mut wanted = form.require_all("i", ids::parse_item)?;
    let mut seen = HashSet::new();
    wanted.retain(|&id| seen.insert(id));
    let (id, now) = (ids::READING_LIST, app.service.now().wall.seconds());
    let head = format!(r#"{{"id":"{id}","updated":{now},"items":["#);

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
    Ok((
        [(CONTENT_TYPE, "application/json")],
        Body::from_stream(json),
    )
        .into_response())
}
