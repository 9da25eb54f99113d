//! A request's place at its host, its exchange, and its body.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::exchange::exchange;
use super::pacing::{Pace, Wait};
use crate::bot::command::BotStatus;
use crate::bot::http::{Failure, FailureKind, FetchId, Head, Request};
use crate::bot::lane::{Kind, Lane};
use crate::bot::protocol::{Output, ParseAs, Parsed};
use crate::bot::reason::Reason;
use crate::bot::records::{Hold, HostKey, HostRecord, IntentId};
use crate::bot::runtime::{Cx, Event, Held};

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

/// The wires that are taken at one host.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Load {
    /// H1 limits these.
    scheduled: usize,
    /// R4 counts from the end of these.
    counted: usize,
}

/// A place on the wire to one host, for one request.
pub struct HostSlot<'a> {
    cx: &'a Cx,
    host: HostKey,
    record: &'a Held<HostRecord>,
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
    /// Waits until H1 leaves room.
    pub async fn take(
        cx: &'a Cx,
        lane: Lane,
        host: HostKey,
        record: &'a Held<HostRecord>,
        pace: Pace,
    ) -> HostSlot<'a> {
        let share = Load {
            scheduled: lane.waits().into(),
            counted: (pace.kind != Kind::Robots).into(),
        };
        let take = || {
            let mut traffic = cx.traffic.borrow_mut();
            let load = traffic.hosts.entry(host).or_default();
            (load.scheduled + share.scheduled <= cx.policy.concurrency(host)).then(|| {
                load.scheduled += share.scheduled;
                load.counted += share.counted;
            })
        };
        cx.wait_for(Event::HostSlotFree(host), take).await;
        HostSlot {
            cx,
            host,
            record,
            pace,
            share,
        }
    }

    /// What keeps the request from going this very moment.
    pub fn wait(&self) -> Option<Wait> {
        if self.share.scheduled == 0 {
            return None;
        }
        let now = self.cx.time();
        let load = self.cx.traffic.borrow().hosts.get(&self.host).copied();
        let has_company = load.is_some_and(|load| load.counted > self.share.counted);
        let behind_other = self
            .pace
            .crawl_delay
            .filter(|delay| has_company && !delay.is_zero());
        let wait = self.record.get().wait(self.pace, now);
        wait.or(behind_other.map(|delay| Wait {
            until: now + delay,
            reason: Reason::CrawlDelay,
        }))
    }

    /// Sends the request, and notes at the host what later requests must wait for.
    pub async fn send(self, request: Request) -> Result<Response, Failure> {
        let (cx, kind) = (self.cx, self.pace.kind);
        let conditional = request.if_none_match.is_some() || request.if_modified_since.is_some();
        let (id, result) = exchange(cx, request).await;

        let now = cx.now();
        let mut traffic = cx.traffic.borrow_mut();
        let nothing_sent =
            |failure: &Failure| matches!(failure.kind, FailureKind::Refused | FailureKind::Local);
        if kind != Kind::Robots && !result.as_ref().is_err_and(nothing_sent) {
            self.record.edit().note_request(kind, now.time);
        }
        let head = result?;
        if kind == Kind::Feed {
            traffic.feed_responses += 1;
            traffic.not_modified += u64::from(head.status == 304);
        }
        if let Some(hold) = head.hold(kind, now.wall) {
            let until = now.time + hold;
            let page = self.pace.page;
            self.record.edit().add_hold(Hold { until, page });
            cx.schedule
                .borrow_mut()
                .note_hold(self.host, until, now.time);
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
}

impl Drop for HostSlot<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut load) = self.cx.traffic.borrow_mut().hosts.entry(self.host) {
            load.get_mut().scheduled -= self.share.scheduled;
            load.get_mut().counted -= self.share.counted;
            if *load.get() == Load::default() {
                load.remove();
            }
        }
        self.cx.notify(Event::HostSlotFree(self.host));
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
