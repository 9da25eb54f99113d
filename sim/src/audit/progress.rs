//! No feed is fetched too late. A bot that never fetched would keep every other promise.
//!
//! This is the upper half of F3, F4, F7 and H4, and it shows that an import is due at once (F9), that
//! a block lifts by itself (R3), and that no host delays another (H1).

use super::availability::{Availability, jittered};
use super::evidence::{Evidence, stored_by};
use super::fetch::{Fetch, Outcome};
use super::moves::Homes;
use super::waits::{GONE, backoff, freshness};
use super::{Check, Findings, articles, cadence, icons, offline, pages};
use crate::log::Lane;
use crate::scenario::UserAction;
use crate::time::{DAY, HOUR, MINUTE, Millis, Stamp};
use crate::web::{Place, Resource};

/// The most that the log allows a feed's next wait to be.
#[derive(Clone, Default)]
struct Latest {
    due: Millis,
    failures: u32,
    gone: bool,
    /// Where a redirect may be waiting.
    pending: Vec<Place>,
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
            if !is_refresh && fetch.start() < latest.due {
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
        // No refresh begins while an add checks the feed, and its last hops may leave no trace.
        if fetch.lane == Lane::FirstAdd && fetch.outcome() == Outcome::Unfinished {
            let adds = evidence
                .readers
                .asks(feed)
                .filter(|ask| ask.action.joiner().is_some());
            let ends = adds
                .filter(|ask| ask.covers(end))
                .map(|ask| ask.end.min(evidence.log.end));
            self.due = ends.fold(self.due, Millis::max);
        }
        if fetch.lane == Lane::Scheduled && !(fetch.succeeded() && is_kept) {
            self.gone |= fetch.outcome() == Outcome::Status(410);
            if is_kept && !is_dropped(evidence, feed, fetch) {
                self.pending.clear();
            }
            self.pending.extend(fetch.pending.clone());
            // A last hop that is refused leaves no trace, and may first wait out stops or its host.
            self.may_have_failed(match (fetch.outcome(), &fetch.pending) {
                (Outcome::Astray, _) => stored_by(evidence.log, resumed(evidence, fetch)),
                (_, Some(next)) if has_asked_to_wait(evidence, next, end) => {
                    availability.deadline(fetch.resource, next, end).0
                }
                _ => end,
            });
        }
        self.due = self
            .due
            .max(end + jittered(fetch.last().retry_after().unwrap_or(0)));
    }
}

/// Whether the feed may have been left while a reader's retry waited for this fetch's next hop.
/// Nothing of such a fetch is stored.
fn is_dropped(evidence: &Evidence, feed: usize, fetch: &Fetch) -> bool {
    let readers = &evidence.readers;
    let mut retries = (readers.asks(feed)).filter(|ask| ask.action == UserAction::Retry(feed));
    fetch.outcome() == Outcome::Unfinished
        && retries.any(|ask| ask.covers(fetch.end()) && readers.left_during(feed, ask.at..ask.end))
}

/// By when a fetch's next hop had its chance. One that a stop put off is queued, and so waits out
/// a `Retry-After` that the feed sent in another lane meanwhile.
fn resumed(evidence: &Evidence, fetch: &Fetch) -> Millis {
    let restart = evidence.next_chance(fetch.end());
    if fetch.sure {
        return restart;
    }
    let earlier = (evidence.of(fetch.resource)).take_while(|other| other.start() <= restart);
    let waits = earlier.filter_map(|it| Some(it.end() + jittered(it.last().retry_after()?)));
    evidence.next_chance(waits.fold(restart, Millis::max))
}

/// Whether an address sent a `Retry-After` that may still run at `at`, or later (F5).
fn has_asked_to_wait(evidence: &Evidence, place: &Place, at: Millis) -> bool {
    let hops = evidence.at_host(evidence.web.host(place.site));
    let mut own = hops.map(|(.., hop)| hop).filter(|hop| hop.place() == place);
    own.any(|hop| {
        let lost = || evidence.time_lost(hop.end..at);
        (hop.retry_after()).is_some_and(|wait| at <= hop.end + wait + lost())
    })
}
