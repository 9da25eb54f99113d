//! Joins exchanges into fetches, by following the redirects that publishers gave out.

use std::collections::BTreeMap;
use std::ops::Deref;

use url::Url;

use super::DISPATCH;
use super::evidence::{is_orderly, stored_by};
use super::readers::may_be_left_at;
use crate::log::{Body, Delivery, Exchange, Lane, Listing, Log, Response};
use crate::time::{DAY, Millis, SECOND};
use crate::web::{Place, Resource, Web};

pub const MAX_REDIRECTS: usize = 10;

/// An exchange, with its position in the log.
#[derive(Clone, Copy)]
pub struct Hop<'a> {
    pub number: usize,
    exchange: &'a Exchange,
}

/// One request and the redirects that followed from it.
pub struct Fetch<'a> {
    pub resource: Resource,
    /// That of its last hop.
    pub lane: Lane,
    pub hops: Vec<Hop<'a>>,
    /// Where its last response pointed, if no request followed there.
    pub pending: Option<Place>,
    /// Whether the bot had time to store how it ended.
    pub sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<'a> {
    /// A 2xx, as far as the bot has to read it.
    Body(&'a Body),
    NotModified,
    Status(u16),
    /// No whole response.
    Broken,
    /// Too many redirects, or one to a private address.
    Astray,
    /// A redirect that was not followed: it waits, was disallowed, or met a fault that left no trace.
    Unfinished,
}

impl Deref for Hop<'_> {
    type Target = Exchange;

    fn deref(&self) -> &Exchange {
        self.exchange
    }
}

impl<'a> Hop<'a> {
    pub fn all(log: &'a Log) -> impl Iterator<Item = Hop<'a>> {
        let exchanges = log.exchanges.iter().enumerate();
        exchanges.map(|(number, exchange)| Hop { number, exchange })
    }

    pub fn place(self) -> &'a Place {
        &self.exchange.request.place
    }

    pub fn lane(self) -> Lane {
        self.request.lane()
    }

    pub fn status(self) -> Option<u16> {
        self.response.as_ref().map(|response| response.status)
    }

    pub fn sent(self, header: &str) -> Option<&'a str> {
        self.exchange.request.headers.get(header)
    }

    pub fn received(self, header: &str) -> Option<&'a str> {
        self.exchange.response.as_ref()?.headers.get(header)
    }

    pub fn is_conditional(self) -> bool {
        self.request.is_conditional()
    }

    pub fn is_permanent_redirect(self) -> bool {
        matches!(self.status(), Some(301 | 308))
    }

    /// The time from the response's own `Date` until the date in a header.
    pub fn time_until(self, header: &str) -> Option<Millis> {
        let date = |name| httpdate::parse_http_date(self.received(name)?).ok();
        let span = date(header)?
            .duration_since(date("date")?)
            .unwrap_or_default();
        Some(span.as_secs() * SECOND)
    }

    /// F5: the wait that a 429 or 503 asks for.
    pub fn retry_after(self) -> Option<Millis> {
        let text = self
            .received("retry-after")
            .filter(|_| self.is_throttle())?;
        let seconds = text.parse::<u64>().ok().map(|seconds| seconds * SECOND);
        let wait = seconds.or_else(|| self.time_until("retry-after"))?;
        Some(if wait > 365 * DAY { 30 * DAY } else { wait })
    }

    pub fn has_location(self) -> bool {
        self.received("location").is_some()
    }

    pub fn is_throttle(self) -> bool {
        matches!(self.status(), Some(429 | 503))
    }

    /// Whether no stop came between the request and the commit of its result.
    pub fn is_sure(self, log: &Log) -> bool {
        let later = log.outages.partition_point(|outage| outage.up <= self.at);
        let outage = log.outages.get(later).filter(|outage| !is_orderly(outage));
        stored_by(log, self.end) < outage.map_or(log.end, |outage| outage.down)
    }

    fn redirect(self, web: &Web) -> Option<Place> {
        let location = self.received("location")?;
        let url = Url::parse(&web.url(self.place()))
            .ok()?
            .join(location)
            .ok()?;
        web.locate(&url)
    }
}

impl<'a> Fetch<'a> {
    /// In the order in which they began. Requests for nothing known are left out.
    pub fn all(web: &Web, log: &'a Log) -> Vec<Fetch<'a>> {
        let mut fetches: Vec<Fetch> = Vec::new();
        let mut expected = BTreeMap::<(Place, Lane), Vec<usize>>::new();
        let mut latest = BTreeMap::new();
        for hop in Hop::all(log) {
            let Some(resource) = web.resource(hop.place()) else {
                continue;
            };
            // A redirect to another feed's address is told from that feed's own refresh by this.
            let may_follow = hop.place().via().is_some() || !hop.is_conditional();
            // An icon's redirect that waits in one lane may be taken up by another.
            let queue = if resource.is_icon() {
                Lane::Scheduled
            } else {
                hop.lane()
            };
            let waiting = expected.get_mut(&(hop.place().clone(), queue));
            let number = waiting
                .filter(|_| may_follow)
                .and_then(Vec::pop)
                // A redirect that was never followed lapses when its fetch begins afresh.
                .filter(|&number| latest[&(fetches[number].resource, queue)] == number)
                .filter(|&number| !fetches[number].was_abandoned(log, resource, hop.at))
                .unwrap_or_else(|| {
                    let (lane, hops) = (hop.lane(), Vec::new());
                    latest.insert((resource, queue), fetches.len());
                    fetches.push(Fetch {
                        resource,
                        lane,
                        hops,
                        pending: None,
                        sure: true,
                    });
                    fetches.len() - 1
                });
            let fetch = &mut fetches[number];
            fetch.hops.push(hop);
            fetch.lane = hop.lane();
            fetch.pending = hop.redirect(web);
            // The refusal of a private address is a hop too, which even a clean stop puts off.
            let is_put_off = fetch.outcome() == Outcome::Astray
                && (log.outages.iter())
                    .any(|outage| hop.at < outage.up && outage.from < stored_by(log, hop.end));
            fetch.sure = hop.is_sure(log) && !is_put_off;
            // An icon's hop that an add gave up waiting for is sent again.
            let given_up = resource.is_icon()
                && hop.lane() == Lane::FirstAdd
                && !hop.complete
                && fetch.hops.len() > 1;
            if let Some(next) = fetch.pending.as_ref().or(given_up.then_some(hop.place())) {
                expected
                    .entry((next.clone(), queue))
                    .or_default()
                    .push(number);
            }
        }
        fetches
    }

    /// Whether its feed was left while a redirect to `target` waited, and `target` was then joined.
    /// The request at `at` is then the newcomer's.
    fn was_abandoned(&self, log: &Log, target: Resource, at: Millis) -> bool {
        let (Resource::Feed(from), Resource::Feed(into)) = (self.resource, target) else {
            return false;
        };
        let is_joined_after = |left| {
            let mut since = log.asks.iter().filter(|ask| (left..at).contains(&ask.at));
            since.any(|ask| ask.action.joiner().is_some() && ask.action.feeds().contains(&into))
        };
        from != into && may_be_left_at(log, from, self.start()..at).is_some_and(is_joined_after)
    }

    pub fn first(&self) -> Hop<'a> {
        self.hops[0]
    }

    pub fn last(&self) -> Hop<'a> {
        self.hops[self.hops.len() - 1]
    }

    /// Its first hop if it set out for `resource`, and otherwise the one that a redirect led there.
    pub fn reaches(&self, resource: Resource) -> Hop<'a> {
        if self.resource == resource {
            self.first()
        } else {
            self.last()
        }
    }

    pub fn start(&self) -> Millis {
        self.first().at
    }

    pub fn end(&self) -> Millis {
        self.last().end
    }

    /// When the bot's next wait began at the earliest. An attempt that a crash cut off dates from
    /// just before it was sent.
    pub fn wait_begins(&self) -> Millis {
        if self.sure {
            self.end()
        } else {
            self.last().at.saturating_sub(DISPATCH)
        }
    }

    pub fn outcome(&self) -> Outcome<'a> {
        let last = self.last().exchange;
        let Some(Response {
            status,
            body,
            delivery,
            ..
        }) = &last.response
        else {
            return Outcome::Broken;
        };
        let is_cut_off = self.resource.is_page() || self.resource.is_robots();
        match status {
            200 if is_cut_off && *delivery == Delivery::Endless => Outcome::Body(body),
            200 if !last.complete || *body == Body::Bomb && !is_cut_off => Outcome::Broken,
            200 => Outcome::Body(body),
            304 if self.last().is_conditional() => Outcome::NotModified,
            _ if !self.last().has_location() => Outcome::Status(*status),
            _ if self.pending.is_none() || self.hops.len() > MAX_REDIRECTS => Outcome::Astray,
            _ => Outcome::Unfinished,
        }
    }

    /// The feed that it brought.
    pub fn listing(&self) -> Option<&'a Listing> {
        match self.outcome() {
            Outcome::Body(Body::Feed(listing)) => Some(listing),
            _ => None,
        }
    }

    pub fn gave_image(&self) -> bool {
        matches!(self.outcome(), Outcome::Body(Body::Article(post)) if post.has_preview())
    }

    /// F4, for a feed.
    pub fn succeeded(&self) -> bool {
        self.listing().is_some() || self.outcome() == Outcome::NotModified
    }

    /// Whether every response before hop number `hop` was a 301 or 308, and there was one.
    pub fn is_permanent_until(&self, hop: usize) -> bool {
        hop > 0
            && self.hops[..hop]
                .iter()
                .all(|hop| hop.is_permanent_redirect())
    }
}
