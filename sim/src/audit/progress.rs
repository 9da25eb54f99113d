//! No feed is fetched too late. A bot that never fetched would keep every other promise.
//!
//! This is the upper half of F3, F4, F7 and H4, and it shows that an import is due at once (F9), that
//! a block lifts by itself (R3), and that no host delays another (H1).

use std::collections::BTreeSet;

use super::availability::{Availability, jittered};
use super::evidence::{Evidence, stored_by};
use super::fetch::{Fetch, Outcome};
use super::moves::Homes;
use super::waits::{GONE, backoff, freshness};
use super::{Check, Findings, articles, cadence, icons, offline, pages};
use crate::log::Lane;
use crate::time::{DAY, HOUR, MINUTE, Millis, Stamp};
use crate::web::{Place, Resource};

/// The most that the log allows a feed's next wait to be.
#[derive(Clone, Default)]
struct Latest {
    due: Millis,
    failures: u32,
    gone: bool,
    /// Where a redirect may be waiting.
    pending: BTreeSet<Place>,
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let availability = Availability::new(evidence);
    for feed in evidence.feeds() {
        feed_on_time(evidence, &availability, feed, findings);
        cadence::audit(evidence, &availability, feed, findings);
    }
    articles::on_time(evidence, &availability, findings);
    pages::on_time(evidence, &availability, findings);
    icons::sought(evidence, &availability, findings);
    offline::audit(evidence, &availability, findings);
}

fn feed_on_time(
    evidence: &Evidence,
    availability: &Availability,
    feed: usize,
    findings: &mut Findings,
) {
    let resource = Resource::Feed(feed);
    let horizon = evidence
        .merges
        .get(&feed)
        .map_or(evidence.log.end, |(_, at)| *at);
    let mut homes = Homes::new(evidence, feed);
    let mut latest = Latest::default();
    let mut previous: Option<&Fetch> = None;
    for next in evidence.of(resource).map(Some).chain([None]) {
        let (from, until) = (
            previous.map_or(0, Fetch::end),
            next.map_or(horizon, Fetch::start).min(horizon),
        );
        let places: Vec<_> = homes
            .places
            .iter()
            .cloned()
            .chain(latest.pending.clone())
            .collect();
        // A refresh may have failed while a request in another lane was open.
        let beside = previous.filter(|fetch| fetch.lane != Lane::Scheduled);
        let span = beside.map_or(from, Fetch::start).min(until)..until;
        let mishaps = places
            .iter()
            .flat_map(|place| evidence.mishaps(place.site, span.clone()));
        let mut mishaps: Vec<_> = mishaps.copied().collect();
        mishaps.sort_unstable();
        let spells = evidence
            .readers
            .spells(feed)
            .iter()
            .map(|spell| &spell.certain);
        for spell in spells.filter(|spell| spell.start < until && from < spell.end) {
            // A fetch may be sent back and forth between its address and where it was redirected.
            let deadline = |latest: &Latest| {
                let due = latest.due.max(spell.start) + evidence.time_lost(from..until);
                let stops = places.iter().cycle().take(2 * places.len().max(1) - 1);
                stops.fold(due, |due, place| {
                    availability.deadline(resource, place, due).0
                })
            };
            let mut worst = latest.clone();
            for &at in &mishaps {
                if at <= deadline(&worst) {
                    worst.may_have_failed(at + MINUTE);
                }
            }
            let (deadline, waited) = (deadline(&worst), until.min(spell.end));
            let mut case = findings.at(deadline);
            if let Some(previous) = previous {
                case = case.after(previous.last());
            }
            case.expect(Check::OnTime, waited <= deadline, || {
                format!("feed {feed} was still waiting at {}", Stamp(waited))
            });
        }
        mishaps
            .iter()
            .for_each(|&at| latest.may_have_failed(at + MINUTE));
        if let Some(fetch) = next {
            // Another lane's request, or another feed's redirect, leaves the wait as it was.
            let is_refresh = fetch.lane == Lane::Scheduled && fetch.resource == resource;
            if !is_refresh {
                latest.due += evidence.time_lost(from..until);
            }
            latest.learn(evidence, availability, feed, fetch);
            homes.learn(evidence, fetch);
        }
        previous = next;
    }
}

impl Latest {
    fn may_have_failed(&mut self, at: Millis) {
        self.failures += 1;
        let wait = if self.gone {
            jittered(GONE)
        } else {
            jittered(backoff(self.failures)).min(DAY)
        };
        self.due = self.due.max(at + wait);
    }

    fn learn(
        &mut self,
        evidence: &Evidence,
        availability: &Availability,
        feed: usize,
        fetch: &Fetch,
    ) {
        let (end, is_kept) = (fetch.end(), evidence.is_kept(feed, fetch));
        if fetch.succeeded() {
            if is_kept {
                *self = Latest::default();
            }
            // The schedule alone never waits over 12 hours. A 304 does not show the `<ttl>` that counts.
            let asked = match fetch.listing().filter(|_| is_kept) {
                Some(listing) => listing.ttl.max(freshness(fetch.last())).unwrap_or(0),
                None => DAY,
            };
            self.due = self.due.max(end + jittered(asked.max(12 * HOUR)).min(DAY));
        }
        let settled = settled_by(evidence, availability, feed, fetch);
        // No refresh begins while an add checks the feed.
        self.due = self.due.max(settled);
        if fetch.lane == Lane::Scheduled && !(fetch.succeeded() && is_kept) {
            self.gone |= fetch.outcome() == Outcome::Status(410);
            // Nothing is stored of a fetch whose feed is left between two hops.
            let is_dropped = fetch.outcome() == Outcome::Unfinished
                && evidence.readers.left_during(feed, end..settled);
            if is_kept && !is_dropped {
                self.pending.clear();
            }
            self.pending.extend(fetch.pending.clone());
            self.may_have_failed(settled);
        }
        self.due = self
            .due
            .max(end + jittered(fetch.last().retry_after().unwrap_or(0)));
    }
}

/// By when a fetch was over. That is later than its last response if the next hop left no trace.
///
/// An add's hop is over with the add. A refresh's hop goes back to a queue if it cannot go at once,
/// and there it waits out stops, a `Retry-After` that the feed sent in another lane, and its host.
fn settled_by(
    evidence: &Evidence,
    availability: &Availability,
    feed: usize,
    fetch: &Fetch,
) -> Millis {
    let end = fetch.end();
    match (fetch.lane, fetch.outcome()) {
        (Lane::FirstAdd, Outcome::Unfinished) => {
            let adds = evidence.readers.asks(feed);
            let adds = adds.filter(|ask| ask.action.joiner().is_some() && ask.covers(end));
            (adds.map(|ask| ask.end.min(evidence.log.end))).fold(end, Millis::max)
        }
        (Lane::Scheduled, Outcome::Unfinished | Outcome::Astray) => {
            let chance = |due| match &fetch.pending {
                Some(next) => availability.first_lull(fetch.resource, next.site, due),
                None => evidence.next_chance(due),
            };
            let others = evidence.of(fetch.resource);
            let tried = others.fold(chance(end), |tried, other| {
                match other
                    .last()
                    .retry_after()
                    .filter(|_| other.start() <= tried)
                {
                    Some(wait) => tried.max(chance(other.end() + jittered(wait))),
                    None => tried,
                }
            });
            stored_by(evidence.log, tried)
        }
        _ => end,
    }
}
