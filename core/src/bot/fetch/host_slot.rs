//! A request's place at its host, its exchange, and its body.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::exchange::exchange;
use super::host::Host;
use super::pacing::{Pace, Wait};
use super::{FetchError, connectivity};
use crate::bot::command::BotStatus;
use crate::bot::http::{Failure, FailureKind, FetchId, Head, Request};
use crate::bot::lane::{Kind, Lane};
use crate::bot::protocol::{Output, ParseAs, Parsed};
use crate::bot::reason::Reason;
use crate::bot::records::{HostKey, IntentId};
use crate::bot::runtime::{Cx, Event};

/// The exchanges under way.
#[derive(Default)]
pub struct Traffic {
    hosts: BTreeMap<HostKey, Load>,
    responses: BTreeMap<FetchId, Result<Head, Failure>>,
    parsed: BTreeMap<FetchId, Parsed>,
    intents: u64,
    requests: u64,
    in_flight: u64,
    feed_responses: u64,
    not_modified: u64,
}

/// The slots that are taken at one host.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Load {
    /// A host's concurrency limits these (H1).
    scheduled: usize,
    /// A crawl-delay counts from the end of these (R4).
    counted: usize,
}

/// One request's place at its host.
pub struct HostSlot<'a> {
    cx: &'a Cx,
    host: &'a Host,
    lane: Lane,
    pace: Pace,
    share: Load,
}

pub struct Response {
    pub head: Head,
    /// Of a 2xx.
    pub body: Option<Body>,
    /// Whether the request carried validators.
    pub conditional: bool,
}

/// A body that the driver keeps. Dropping this discards it.
pub struct Body {
    cx: Cx,
    id: FetchId,
    kept: bool,
}

impl Traffic {
    pub(super) fn begin(&mut self) -> FetchId {
        self.requests += 1;
        self.in_flight += 1;
        FetchId(self.requests)
    }

    /// The outcome of an exchange, once it has come.
    pub(super) fn end(&mut self, id: FetchId) -> Option<Result<Head, Failure>> {
        self.responses.remove(&id).inspect(|_| self.in_flight -= 1)
    }

    pub fn fetched(&mut self, id: FetchId, result: Result<Head, Failure>) {
        self.responses.insert(id, result);
    }

    pub fn parsed(&mut self, id: FetchId, parsed: Parsed) {
        self.parsed.insert(id, parsed);
    }

    pub fn next_intent(&mut self) -> IntentId {
        self.intents += 1;
        IntentId(self.intents)
    }

    pub fn add_to(&self, status: &mut BotStatus) {
        status.requests = self.requests;
        status.in_flight = self.in_flight;
        status.feed_responses = self.feed_responses;
        status.not_modified = self.not_modified;
    }
}

impl<'a> HostSlot<'a> {
    /// Waits until the host's concurrency leaves room.
    pub async fn take(cx: &'a Cx, lane: Lane, host: &'a Host, pace: Pace) -> HostSlot<'a> {
        let share = Load {
            scheduled: lane.waits().into(),
            counted: (pace.kind != Kind::Robots).into(),
        };
        let take = || {
            let mut traffic = cx.traffic.borrow_mut();
            let load = traffic.hosts.entry(host.key).or_default();
            (load.scheduled + share.scheduled <= cx.policy.concurrency(host.key)).then(|| {
                load.scheduled += share.scheduled;
                load.counted += share.counted;
            })
        };
        cx.wait_for(Event::HostChanged(host.key), take).await;
        HostSlot {
            cx,
            host,
            lane,
            pace,
            share,
        }
    }

    /// What keeps the request from going this very moment.
    pub fn wait(&self) -> Option<Wait> {
        let now = self.cx.time();
        let load = self.cx.traffic.borrow().hosts.get(&self.host.key).copied();
        let has_company = load.is_some_and(|load| load.counted > self.share.counted);
        // A delay counts from the end of the other request, which is still to come.
        let delays = [
            (
                self.pace.crawl_delay.filter(|_| self.lane.waits()),
                Reason::CrawlDelay,
            ),
            (
                self.host.record.get().operator_delay(self.pace),
                Reason::Slowed,
            ),
        ];
        let behind_other = delays.into_iter().find_map(|(delay, reason)| {
            let until = now + delay.filter(|delay| has_company && !delay.is_zero())?;
            Some(Wait { until, reason })
        });
        self.host.wait(self.lane, self.pace, now).or(behind_other)
    }

    /// Sends the request, and notes at the host what later requests must wait for.
    pub async fn send(self, request: Request) -> Result<Response, FetchError> {
        let (cx, kind) = (self.cx, self.pace.kind);
        let conditional = request.if_none_match.is_some() || request.if_modified_since.is_some();
        let (url, sent) = (request.url.clone(), cx.time());
        self.host.note_departure(self.pace);
        let (id, result) = exchange(cx, request).await;

        let nothing_sent =
            |failure: &Failure| matches!(failure.kind, FailureKind::Refused | FailureKind::Local);
        if !result.as_ref().is_err_and(nothing_sent) {
            self.host.note(&url, self.pace, sent, &result);
            connectivity::note(cx, self.host, sent, &result);
        }
        let head = match result {
            Ok(head) => head,
            Err(failure) => return Err(self.blame(failure).await),
        };
        if kind == Kind::Feed {
            let mut traffic = cx.traffic.borrow_mut();
            traffic.feed_responses += 1;
            traffic.not_modified += u64::from(head.status == 304);
        }
        let body = head.is_success().then(|| Body {
            cx: cx.clone(),
            id,
            kept: false,
        });
        Ok(Response {
            head,
            body,
            conditional,
        })
    }

    /// A failure that is this server's own becomes a wait. Someone who adds a feed is told what
    /// happened all the same.
    async fn blame(&self, failure: Failure) -> FetchError {
        let ours = match failure.kind {
            FailureKind::Local => Some(Wait::breather(self.cx, Reason::Resources)),
            kind if self.lane.waits() => connectivity::excuse(self.cx, self.host, kind).await,
            _ => None,
        };
        ours.map_or(FetchError::Failed(failure), FetchError::Deferred)
    }
}

impl Drop for HostSlot<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut load) = self.cx.traffic.borrow_mut().hosts.entry(self.host.key) {
            load.get_mut().scheduled -= self.share.scheduled;
            load.get_mut().counted -= self.share.counted;
            if *load.get() == Load::default() {
                load.remove();
            }
        }
        self.cx.notify(Event::HostChanged(self.host.key));
    }
}

impl Response {
    /// A 304 means something only if we asked.
    pub fn is_not_modified(&self) -> bool {
        self.head.status == 304 && self.conditional
    }
}

impl Body {
    pub async fn parse(&self, parse_as: ParseAs) -> Parsed {
        self.cx.emit(Output::Parse(self.id, parse_as));
        let arrived = || self.cx.traffic.borrow_mut().parsed.remove(&self.id);
        self.cx.wait_for(Event::Arrived(self.id), arrived).await
    }

    /// Hands the body on to the change that will name it.
    pub fn keep(mut self) -> FetchId {
        self.kept = true;
        self.id
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        if !self.kept {
            self.cx.emit(Output::Discard(self.id));
        }
    }
}
