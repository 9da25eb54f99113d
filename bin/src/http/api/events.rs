//! New entries as server-sent events.
//!
//! Nothing is queued for a consumer. Each stream is a position in the database, and reads on from
//! there only when its connection takes more.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::app::{Article, EntryId, ServiceError};
use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use serene_core::library::AccountId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use utoipa::IntoParams;

use super::input::Query;
use super::problem::{Problem, Result};
use super::token::Caller;
use super::wire::Entry;
use crate::app::App;
use crate::app::limit::lock;

const MAX_STREAMS_PER_ACCOUNT: usize = 8;
/// The most that a stalled consumer keeps in our memory. A read of long entries ends sooner.
const ENTRIES_PER_READ: usize = 25;
/// A busy bot commits many times a second, and mostly for other accounts.
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// The streams that each account may still open.
#[derive(Clone, Default)]
pub struct Streams(Arc<Mutex<BTreeMap<AccountId, Arc<Semaphore>>>>);

impl Streams {
    fn open(&self, account: AccountId) -> Result<OwnedSemaphorePermit> {
        let mut accounts = lock(&self.0);
        let fresh = || Arc::new(Semaphore::new(MAX_STREAMS_PER_ACCOUNT));
        let places = Arc::clone(accounts.entry(account).or_insert_with(fresh));
        places.try_acquire_owned().map_err(|_| {
            let detail =
                format!("an account may have {MAX_STREAMS_PER_ACCOUNT} streams open; close one");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct EventsQuery {
    /// Start after this entry id, unless `Last-Event-ID` is sent. With neither, start from now.
    after: Option<u64>,
}

/// Follow new entries as server-sent events
///
/// Each `entry` event has the entry's id as its id, and the entry with its content as its data.
#[utoipa::path(
    get,
    path = "/events",
    params(EventsQuery, ("Last-Event-ID" = Option<u64>, Header, description = "Resume after this event")),
    responses((status = OK, content_type = "text/event-stream", body = String)),
)]
pub async fn follow_entries(
    State(app): State<App>,
    Extension(streams): Extension<Streams>,
    caller: Caller,
    headers: HeaderMap,
    Query(query): Query<EventsQuery>,
) -> Result<Response> {
    let changes = app.service.watch();
    let horizon = *changes.borrow();
    let after = last_event_id(&headers)?
        .or(query.after)
        .map_or(horizon, EntryId);
    if after > horizon {
        let detail = "no event had that id, so the data may have been restored from a backup; \
                      list the entries, then follow from that page's horizon";
        return Err(Problem::new(StatusCode::CONFLICT, detail));
    }
    let shutdown = app.shutdown.clone().cancelled_owned();
    let follower = Follower {
        _place: streams.open(caller.id())?,
        app,
        caller,
        changes,
        after,
        more: true,
        unsent: VecDeque::new(),
    };
    // An id alone fires no event, but lets a consumer that has seen no entry yet resume from here.
    let start = Event::default().id(after.to_string());
    let entries = stream::try_unfold(follower, Follower::next_event);
    let events = stream::iter([Ok(start)])
        .chain(entries)
        .take_until(shutdown);
    let unbuffered = [("x-accel-buffering", "no")];
    Ok((unbuffered, Sse::new(events).keep_alive(KeepAlive::new())).into_response())
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>> {
    let Some(value) = headers.get("last-event-id").filter(|id| !id.is_empty()) else {
        return Ok(None);
    };
    match value.to_str().map(str::parse) {
        Ok(Ok(id)) => Ok(Some(id)),
        _ => Err(Problem::bad_request(
            "Last-Event-ID must be an event's id, which is a number",
        )),
    }
}

struct Follower {
    app: App,
    caller: Caller,
    changes: watch::Receiver<EntryId>,
    /// Entries up to this one have been read from the database.
    after: EntryId,
    more: bool,
    unsent: VecDeque<Article>,
    _place: OwnedSemaphorePermit,
}

impl Follower {
    async fn next_event(mut self) -> Result<Option<(Event, Follower)>, axum::Error> {
        let Some(article) = self.next().await.map_err(axum::Error::new)? else {
            return Ok(None);
        };
        let event = Event::default()
            .event("entry")
            .id(article.entry.id.to_string());
        Ok(Some((event.json_data(Entry::from(article))?, self)))
    }

    /// Waits for the next entry, for as long as the token is valid.
    async fn next(&mut self) -> Result<Option<Article>, ServiceError> {
        let service = &self.app.service;
        while self.unsent.is_empty() {
            if !self.more {
                tokio::time::sleep(PAUSE_BETWEEN_LOOKS).await;
                if self.changes.changed().await.is_err() {
                    return Ok(None);
                }
            }
            self.changes.mark_unchanged();
            let arrivals = service.arrivals(self.caller.id(), self.after, ENTRIES_PER_READ);
            let arrivals = arrivals.await?;
            // After the read, so that nothing which arrived after a revocation can slip out.
            if service.token(&self.caller.secret).await?.is_none() {
                return Ok(None);
            }
            (self.after, self.more) = (arrivals.through, arrivals.more);
            self.unsent = arrivals.articles.into();
        }
        Ok(self.unsent.pop_front())
    }
}
