//! Judges a feed's log by rules W1 and W2. It shares no code or numbers with the bot.

use std::collections::BTreeMap;

use super::servers::PRIVATE_TOKEN;
use super::{Conduct, Event, FeedLog, Mode};
use crate::rig::LATENCY;
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND, Stamp};

/// Time for a robots.txt, a redirect and a request that is already in flight.
const SLACK: Millis = 2 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Discreet,
    Unguessable,
    Polite,
    Subscribed,
    Unsubscribed,
    Confirmed,
    PushHeeded,
    PushBounded,
    PolledRarely,
    PolledAgain,
}

impl Check {
    pub const ALL: [Check; 10] = [
        Self::Discreet,
        Self::Unguessable,
        Self::Polite,
        Self::Subscribed,
        Self::Unsubscribed,
        Self::Confirmed,
        Self::PushHeeded,
        Self::PushBounded,
        Self::PolledRarely,
        Self::PolledAgain,
    ];

    pub fn promise(self) -> &'static str {
        match self {
            Self::Discreet => {
                "W1: a hub is told only the rel=self of a public feed, if WebSub is on"
            }
            Self::Unguessable => "W1: the callback and the secret are long, and unlike each other",
            Self::Polite => "W1: requests to hubs are scheduled, obey robots.txt and back off",
            Self::Subscribed => "W1: a feed with a reader is subscribed to, and renewed in time",
            Self::Unsubscribed => "W1: the subscription ends after the last reader, and only then",
            Self::Confirmed => "W1: we confirm what we asked for, and nothing else",
            Self::PushHeeded => "W2: a signed push makes a healthy feed due",
            Self::PushBounded => "W2: only signed pushes skip a wait, only F3's, once a minute",
            Self::PolledRarely => {
                "W2: a feed whose hub has announced everything is polled every 6 hours"
            }
            Self::PolledAgain => "W2: an entry that the hub missed brings the schedule back",
        }
    }
}

#[derive(Debug, Default)]
pub struct Findings {
    pub violations: Vec<(Check, String)>,
    pub judged: BTreeMap<Check, u64>,
}

/// What the log so far proves. Deadlines are moved when the bot is down.
#[derive(Default)]
struct Standing {
    has_reader: bool,
    /// When the reader last came or left.
    last_change: Millis,
    /// Whether the bot has read the feed, and so knows its hub.
    knows_hub: bool,
    /// Whether the hub may hold a subscription, and when a request last came to it.
    is_known_to_hub: bool,
    last_asked: Millis,
    hub_deadline: Option<(Check, Millis)>,
    /// The end of a `Retry-After` or a denial, and of our own backoff.
    hub_closed_until: Millis,
    hub_backoff: Millis,
    fruitless_requests: u32,
    lease_ends: Millis,

    last_fetch: Millis,
    is_failing: bool,
    /// The end of a backoff or a `Retry-After`.
    feed_closed_until: Millis,
    /// An import makes a feed due at once.
    is_imported: bool,
    is_pushed: bool,
    last_pushed_fetch: Millis,
    feed_deadline: Option<(Check, Millis)>,
    /// When the next poll may come, if the hub is to be relied on.
    poll_after: Option<Millis>,
    has_announced: bool,
    /// Set by a miss, and by a kill that may have cost the bot a response.
    may_be_doubted: bool,
}

pub fn audit(log: &FeedLog, findings: &mut Findings) {
    let mut standing = Standing::default();
    for (at, event) in &log.events {
        let mut expect = |check, holds: bool| {
            *findings.judged.entry(check).or_default() += 1;
            let detail = || format!("at {}, with a hub that is {:?}", Stamp(*at), log.conduct);
            findings
                .violations
                .extend((!holds).then(|| (check, detail())));
        };
        for deadline in [&mut standing.hub_deadline, &mut standing.feed_deadline] {
            if let Some((check, by)) = *deadline {
                expect(check, *at <= by + SLACK);
                deadline.take_if(|_| *at > by + SLACK);
            }
        }
        standing.at_hub(log, *at, event, &mut expect);
        standing.at_publisher(*at, event, &mut expect);
    }
}

impl Standing {
    fn at_hub(
        &mut self,
        log: &FeedLog,
        at: Millis,
        event: &Event,
        expect: &mut impl FnMut(Check, bool),
    ) {
        let may_ask = log.topic.is_some() && log.conduct != Conduct::Closed;
        let soonest = at.max(self.hub_closed_until);
        match *event {
            Event::Joined | Event::Left => {
                self.has_reader = *event == Event::Joined;
                (self.hub_backoff, self.fruitless_requests, self.lease_ends) = (0, 0, 0);
                // A request that is still in flight serves a reader who has come back.
                let is_subscribing = self.is_known_to_hub && at <= self.last_asked + LATENCY;
                self.hub_deadline = match self.has_reader {
                    true if is_subscribing => None,
                    true => (may_ask && self.knows_hub).then_some((Check::Subscribed, soonest)),
                    false => self
                        .is_known_to_hub
                        .then_some((Check::Unsubscribed, soonest)),
                };
            }
            Event::Fetched { .. } if !self.knows_hub => {
                self.knows_hub = true;
                self.hub_deadline = (may_ask && self.has_reader).then_some((Check::Subscribed, at));
            }
            Event::Killed(up) => {
                if at <= self.last_asked + LATENCY {
                    self.hub_closed_until = 0;
                }
                // The response that named the hub may be lost, and a request in flight has failed.
                if at <= self.last_fetch + LATENCY && !self.is_known_to_hub {
                    (self.knows_hub, self.hub_deadline) = (false, None);
                }
                let was_busy = |by| by <= at + SLACK || at <= self.last_asked + LATENCY;
                self.hub_deadline = (self.hub_deadline.filter(|&(_, by)| !was_busy(by)))
                    .map(|(check, by)| (check, by.max(up)));
            }
            Event::Asked {
                mode,
                ref text,
                ref topic,
                ref callback,
                ref secret,
                is_scheduled,
                retry_after,
            } => {
                let is_discreet =
                    log.topic.as_ref() == Some(topic) && !text.contains(PRIVATE_TOKEN);
                expect(Check::Discreet, is_discreet);
                let token = callback.rsplit('/').next().unwrap_or_default();
                let is_long = |secret: &String| secret.len() >= 32 && secret != token;
                let has_secret = mode == Mode::Unsubscribe || secret.as_ref().is_some_and(is_long);
                expect(Check::Unguessable, token.len() >= 32 && has_secret);
                let is_due = at >= self.hub_closed_until.max(self.hub_backoff);
                expect(
                    Check::Polite,
                    is_scheduled && is_due && log.conduct != Conduct::Closed,
                );
                expect(
                    Check::Unsubscribed,
                    self.has_reader == (mode == Mode::Subscribe),
                );
                let backoff = ((30 * SECOND) << self.fruitless_requests.min(20)).min(DAY);
                (self.hub_backoff, self.hub_closed_until) = (at + backoff, at + retry_after);
                (self.is_known_to_hub, self.last_asked) = (mode == Mode::Subscribe, at);
                self.fruitless_requests += 1;
                self.hub_deadline = None;
            }
            Event::Questioned {
                mode,
                lease,
                is_genuine,
                is_agreed,
            } => {
                let is_wanted = self.has_reader == (mode == Mode::Subscribe);
                // A late question may be about a subscription that has since ended.
                let is_current = self.is_known_to_hub == (mode == Mode::Subscribe);
                let is_forged = !is_genuine && (mode == Mode::Subscribe || self.has_reader);
                expect(Check::Confirmed, !(is_agreed && (is_forged || !is_wanted)));
                if is_genuine && is_wanted && is_current && !self.may_be_overtaken(at) {
                    expect(Check::Confirmed, is_agreed);
                }
                if is_agreed && mode == Mode::Subscribe {
                    self.lease_ends = at + lease;
                    if lease >= HOUR {
                        (self.hub_backoff, self.fruitless_requests) = (0, 0);
                        self.hub_deadline = Some((Check::Subscribed, at + lease - MINUTE));
                    }
                } else if is_agreed {
                    (self.is_known_to_hub, self.hub_deadline) = (false, None);
                }
            }
            Event::Denied => {
                (self.is_known_to_hub, self.hub_deadline) = (false, None);
                self.hub_closed_until = at + 7 * DAY;
            }
            _ => {}
        }
    }

    /// Whether the reader came or left so lately that two requests may be awaiting their questions.
    fn may_be_overtaken(&self, at: Millis) -> bool {
        at < self.last_change + 10 * SECOND
    }

    fn at_publisher(&mut self, at: Millis, event: &Event, expect: &mut impl FnMut(Check, bool)) {
        match *event {
            Event::Joined | Event::Left => {
                (self.is_imported, self.last_change) = (true, at);
                (self.feed_deadline, self.poll_after) = (None, None);
            }
            Event::Killed(up) => {
                let was_in_flight = at <= self.last_fetch + LATENCY;
                if was_in_flight {
                    (self.is_failing, self.may_be_doubted, self.is_pushed) = (true, true, true);
                    (self.feed_closed_until, self.poll_after) = (0, None);
                }
                self.feed_deadline = (self.feed_deadline.filter(|_| !was_in_flight))
                    .map(|(check, by)| (check, by.max(up)));
            }
            Event::Pushed { is_genuine: true } => {
                self.is_pushed = true;
                if at < self.lease_ends && !self.is_failing && !self.may_be_overtaken(at) {
                    let by = at.max(self.last_fetch + MINUTE);
                    self.feed_deadline = Some((Check::PushHeeded, by));
                }
            }
            Event::Fetched { has_news } => {
                let was_pushed = self.judge_request(at, expect);
                self.is_failing = false;
                self.has_announced |= has_news && was_pushed && !self.may_be_overtaken(at);
                let is_miss = has_news && !was_pushed && at < self.lease_ends;
                // A confirmation that comes during the request makes its news a miss too.
                self.may_be_doubted |=
                    has_news && !was_pushed && at < self.last_asked + 10 * SECOND;
                self.may_be_doubted |= is_miss;
                self.is_pushed = false;
                let has_lease = at + SLACK < self.lease_ends;
                if has_lease && is_miss {
                    self.feed_deadline = Some((Check::PolledAgain, at + 5 * HOUR + 50 * MINUTE));
                } else if has_lease && self.has_announced && !self.may_be_doubted {
                    self.poll_after = Some(at + 6 * HOUR);
                    self.feed_deadline = Some((Check::PolledRarely, at + 6 * HOUR * 11 / 10));
                }
            }
            Event::Failed(retry_after) => {
                self.judge_request(at, expect);
                self.is_failing = true;
                self.feed_closed_until = at + retry_after.max(15 * MINUTE);
            }
            _ => {}
        }
    }

    /// Says whether a push has come since the last success.
    fn judge_request(&mut self, at: Millis, expect: &mut impl FnMut(Check, bool)) -> bool {
        let is_imported = std::mem::take(&mut self.is_imported);
        expect(Check::PushBounded, at >= self.feed_closed_until);
        if at < self.last_fetch + 15 * MINUTE && !is_imported {
            let is_spaced = at >= self.last_pushed_fetch + MINUTE;
            expect(Check::PushBounded, self.is_pushed && is_spaced);
            self.last_pushed_fetch = at;
        }
        if let Some(poll_after) = self.poll_after.take().filter(|_| !self.is_pushed) {
            expect(Check::PolledRarely, at >= poll_after);
        }
        (self.last_fetch, self.feed_deadline) = (at, None);
        self.is_pushed
    }
}
