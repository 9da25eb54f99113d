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
use serde_json::json;
use serene_core::library::AccountId;
use serene_core::library::stars::StarEvent;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use utoipa::IntoParams;

use super::input::Query;
use super::problem::{Problem, Result};
use super::token::Caller;
use super::wire::Entry;
use crate::app::App;
use crate::app::lock;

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
    /// Also send a `star` event, with `id` and `starred`, when a star is set or taken off. Event ids then have two numbers.
    stars: Option<bool>,
}

/// Follow new entries as server-sent events
///
/// Each `entry` event has the entry's id as its id, and the entry with its content as its data.
#[utoipa::path(
    get,
    path = "/events",
    params(EventsQuery, ("Last-Event-ID" = Option<String>, Header, description = "Resume after this event")),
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
    let horizon = app.service.last_entry().await?;
    let (last_entry, last_star) = last_event_id(&headers)?;
    let after = last_entry.or(query.after).map_or(horizon, EntryId);
    let star = match query.stars {
        Some(true) => Some(
            app.service
                .last_star(caller.id())
                .await?
                .min(last_star.unwrap_or(u64::MAX)),
        ),
        _ => None,
    };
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
        sent: after,
        star,
        unsent_stars: VecDeque::new(),
        unsent: VecDeque::new(),
    };
    // An id alone fires no event, but lets a consumer that has seen no entry yet resume from here.
    let start = Event::default().id(follower.event_id());
    let entries = stream::try_unfold(follower, Follower::next_event);
    let events = stream::iter([Ok(start)])
        .chain(entries)
        .take_until(shutdown);
    let unbuffered = [("x-accel-buffering", "no")];
    Ok((unbuffered, Sse::new(events).keep_alive(KeepAlive::new())).into_response())
}

/// An entry's id and, after a full stop, a star's serial number.
fn last_event_id(headers: &HeaderMap) -> Result<(Option<u64>, Option<u64>)> {
    let Some(value) = headers.get("last-event-id").filter(|id| !id.is_empty()) else {
        return Ok((None, None));
    };
    let numbers = value
        .to_str()
        .unwrap_or_default()
        .split('.')
        .map(str::parse::<u64>);
    match numbers.collect::<Vec<_>>()[..] {
        [Ok(entry)] => Ok((Some(entry), None)),
        [Ok(entry), Ok(star)] => Ok((Some(entry), Some(star))),
        _ => Err(Problem::bad_request(
            "Last-Event-ID must be an event's id, which is a number",
        )),
    }
}

struct Follower {
    app: App,
    caller: Caller,
    changes: watch::Receiver<()>,
    /// Entries up to this one have been read from the database.
    after: EntryId,
    more: bool,
    unsent: VecDeque<Article>,
    /// The last entry that was sent and, if stars were asked for, the last of those.
    sent: EntryId,
    star: Option<u64>,
    unsent_stars: VecDeque<(u64, StarEvent)>,
    _place: OwnedSemaphorePermit,
}

impl Follower {
    async fn next_event(mut self) -> Result<Option<(Event, Follower)>, axum::Error> {
        self.fill().await.map_err(axum::Error::new)?;
        let event = if let Some(article) = self.unsent.pop_front() {
            self.sent = article.entry.id;
            let event = Event::default().event("entry").id(self.event_id());
            event.json_data(Entry::from(article))?
        } else if let Some((serial, star)) = self.unsent_stars.pop_front() {
            self.star = Some(serial);
            let event = Event::default().event("star").id(self.event_id());
            event.json_data(json!({"id": star.entry, "starred": star.starred}))?
        } else {
            return Ok(None);
        };
        Ok(Some((event, self)))
    }

    fn event_id(&self) -> String {
        match self.star {
            Some(star) => format!("{}.{star}", self.sent),
            None => self.sent.to_string(),
        }
    }

    /// Waits until there is something to send, for as long as the token is valid.
    async fn fill(&mut self) -> Result<(), ServiceError> {
        let service = &self.app.service;
        while self.unsent.is_empty() && self.unsent_stars.is_empty() {
            if !self.more {
                tokio::time::sleep(PAUSE_BETWEEN_LOOKS).await;
                if self.changes.changed().await.is_err() {
                    return Ok(());
                }
            }
            self.changes.mark_unchanged();
            let arrivals = service.arrivals(self.caller.id(), self.after, ENTRIES_PER_READ);
            let arrivals = arrivals.await?;
            let stars = match self.star {
                Some(serial) => {
                    service
                        .stars_after(self.caller.id(), serial, ENTRIES_PER_READ)
                        .await?
                }
                None => Vec::new(),
            };
            // After the read, so that nothing which arrived after a revocation can slip out.
            if service.token(&self.caller.secret).await?.is_none() {
                return Ok(());
            }
            (self.after, self.more) = (arrivals.through, arrivals.more || !stars.is_empty());
            self.unsent_stars = stars.into();
            self.unsent = arrivals.articles.into();
        }
        Ok(())
    }
}
