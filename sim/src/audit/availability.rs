//! When each host was free, so that the bot had no reason to put off a request that was due.

use std::ops::Range;

use super::evidence::Evidence;
use super::fetch::Outcome;
use super::hosts::hold;
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, SECOND};
use crate::web::{Place, Resource};

/// What the bot may take to notice that a host is free, load its rows and store its intent.
const REACTION: Millis = 5 * SECOND;

/// H4: the longest that jitter may make a wait.
pub fn jittered(wait: Millis) -> Millis {
    wait + wait / 10
}

pub struct Availability<'a> {
    evidence: &'a Evidence<'a>,
    /// For each host, the spans in which it was not free: in order, and apart.
    busy: Vec<Vec<Range<Millis>>>,
}

impl<'a> Availability<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Availability<'a> {
        let (web, log) = (evidence.web, evidence.log);
        let down = log.outages.iter().map(|outage| {
            let lost = evidence.time_lost(outage.up..outage.up + 1);
            outage.from..outage.up + if lost > 0 { lost + HOUR } else { 0 }
        });
        let down = down.chain(log.slow_commits.iter().cloned());
        let mut busy = vec![down.collect::<Vec<_>>(); web.sites.len()];
        for failed_connect in &log.failed_connects {
            if let Some(host) = failed_connect.host {
                let rest = match failed_connect.was_offline() {
                    true => jittered(5 * MINUTE),
                    false => 0,
                };
                busy[host].push(failed_connect.at..failed_connect.at + 10 * SECOND + rest);
            }
        }
        for pause in evidence.orders.iter().filter(|order| order.paused) {
            busy[pause.host].push(pause.possible.clone());
        }
        for (host, hop) in evidence.paces.turns_lost(evidence) {
            busy[host].push(hop.at..hop.end);
        }
        for fetch in &evidence.fetches {
            for &hop in &fetch.hops {
                busy[web.host(hop.place().site)]
                    .push(hop.at..hop.end + jittered(hold(hop).unwrap_or(0)));
            }
            // Its requests wait for an origin's robots.txt, wherever a redirect takes the read.
            if let Resource::Robots(site) = fetch.resource {
                let held = if fetch.outcome() == Outcome::Unfinished {
                    jittered(HOUR)
                } else {
                    0
                };
                busy[web.host(site)].push(fetch.start()..fetch.end() + held);
            }
        }
        Availability {
            evidence,
            busy: busy.into_iter().map(merged).collect(),
        }
    }

    /// The end of the first lull from `due` on that outlasts the crawl-delay, the host's pace and the
    /// operator's delay.
    pub fn first_lull(&self, resource: Resource, site: usize, due: Millis) -> Millis {
        let Evidence { web, paces, .. } = self.evidence;
        let (host, busy) = (web.host(site), &self.busy[web.host(site)]);
        let mut upcoming = busy[busy.partition_point(|span| span.end <= due)..].iter();
        let mut free = due;
        loop {
            // A host has one queue, so a request may wait behind one for another of its origins,
            // or sit out a delay that robots.txt has since dropped.
            let origins = (host..web.sites.len()).take_while(|&site| web.host(site) == host);
            let beliefs = origins.flat_map(|site| {
                self.evidence
                    .robots
                    .during(site, free.saturating_sub(DAY)..free + REACTION)
            });
            let delay = beliefs
                .map(|belief| belief.delay(resource))
                .chain([paces.longest(host, free + REACTION)])
                .max()
                .unwrap_or(0);
            let after = |delay| free + jittered(delay) + REACTION;
            // A pace or an order that comes while the request waits makes it wait longer.
            let delay = delay.max(paces.longest(host, after(delay)));
            let orders = self.evidence.orders_at(host, free..NEVER);
            let deadline = orders.fold(after(delay), |deadline, order| {
                match order.possible.start <= deadline {
                    true => deadline.max(after(order.delay)),
                    false => deadline,
                }
            });
            match upcoming.next() {
                Some(span) if span.start <= deadline => free = span.end,
                _ => return deadline,
            }
        }
    }

    /// By when a request that is due at `due` must have been sent, and whether robots.txt may have
    /// disallowed it meanwhile. A block lasts until that robots.txt expires.
    pub fn deadline(&self, resource: Resource, place: &Place, mut due: Millis) -> (Millis, bool) {
        let mut blocked = false;
        loop {
            let deadline = self.first_lull(resource, place.site, due);
            let beliefs = self.evidence.robots.during(place.site, due..deadline);
            let blocks = beliefs.filter(|belief| !belief.allows(resource, place));
            match blocks.map(|belief| belief.expires.end + REACTION).max() {
                Some(lifted) if lifted > due => (due, blocked) = (lifted, true),
                _ => return (deadline, blocked),
            }
        }
    }
}

fn merged(mut spans: Vec<Range<Millis>>) -> Vec<Range<Millis>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}
