//! R1 to R3, R5, R6 and C2: what the bot knew of each robots.txt, and whether it obeyed.

use std::ops::Range;
use std::rc::Rc;

use super::evidence::Evidence;
use super::fetch::{Fetch, Hop, Outcome};
use super::robots_file::Group;
use super::{Check, DISPATCH, Findings, TRANSIT};
use crate::log::{Body, Lane};
use crate::time::{DAY, HOUR, MINUTE, Millis, NEVER, SECOND};
use crate::web::{Place, Resource};

/// One thing that the bot may believe about an origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Belief {
    /// The earliest and the latest that it expires.
    pub expires: Range<Millis>,
    /// From the last good read.
    pub group: Rc<Group>,
    in_force: bool,
    from_failure: bool,
}

/// For each site, what the bot may believe from each moment on.
#[derive(Default)]
pub struct Knowledge(Vec<Vec<(Millis, Vec<Belief>)>>);

impl Belief {
    fn good(at: Millis, group: Group) -> Belief {
        Belief {
            expires: at + DAY..at + DAY,
            group: Rc::new(group),
            in_force: true,
            from_failure: false,
        }
    }

    fn failed(&self, at: Range<Millis>, in_force: bool) -> Belief {
        let expires = at.start + HOUR..at.end + HOUR + 6 * MINUTE;
        Belief {
            expires,
            group: self.group.clone(),
            in_force,
            from_failure: true,
        }
    }

    pub fn allows(&self, resource: Resource, place: &Place) -> bool {
        !self.in_force
            || resource.is_feed() && !self.group.names_us
            || self.group.allows(&place.target)
    }

    pub fn delay(&self, resource: Resource) -> Millis {
        self.group
            .delay
            .min(if resource.is_feed() { MINUTE } else { NEVER })
    }
}

impl Knowledge {
    pub fn new(evidence: &Evidence) -> Knowledge {
        Knowledge(
            (0..evidence.web.sites.len())
                .map(|site| history(evidence, site))
                .collect(),
        )
    }

    /// Everything that the bot may have believed at some time in a span, expired or not.
    pub fn during(&self, site: usize, span: Range<Millis>) -> impl Iterator<Item = &Belief> {
        let history = &self.0[site];
        let first = history.partition_point(|(from, _)| *from <= span.start) - 1;
        let spells = history[first..]
            .iter()
            .take_while(move |(from, _)| *from <= span.end);
        spells.flat_map(|(_, beliefs)| beliefs)
    }

    /// What the bot may have gone by when it sent a request.
    pub fn behind(&self, hop: Hop) -> impl Iterator<Item = &Belief> {
        let sent = hop.at.saturating_sub(DISPATCH);
        (self.during(hop.place().site, sent..hop.at))
            .filter(move |belief| belief.expires.end > sent)
    }
}

fn history(evidence: &Evidence, site: usize) -> Vec<(Millis, Vec<Belief>)> {
    let host = evidence.web.host(site);
    let failed_connects = evidence
        .log
        .failed_connects
        .iter()
        .filter(|failed_connect| failed_connect.host == Some(host));
    let reads = evidence
        .of(Resource::Robots(site))
        .map(|read| (read.end(), Some(read)));
    let mut events: Vec<_> = reads
        .chain(failed_connects.map(|failed_connect| (failed_connect.at, None)))
        .collect();
    events.sort_by_key(|(at, _)| *at);
    let mut beliefs = vec![Belief::default()];
    let mut history = vec![(0, beliefs.clone())];
    for (at, read) in events {
        let mut new = match read {
            Some(read) => beliefs
                .iter()
                .flat_map(|old| after_read(evidence, old, read))
                .collect(),
            None => after_knock(&beliefs, at),
        };
        for belief in &mut new {
            belief.expires.end += evidence.time_lost(at..belief.expires.end + DAY);
        }
        if read.is_some_and(|read| read.sure && read.outcome() != Outcome::Unfinished) {
            beliefs.clear();
        }
        for belief in new {
            let same = |old: &&mut Belief| {
                **old
                    == Belief {
                        expires: old.expires.clone(),
                        ..belief.clone()
                    }
            };
            match beliefs.iter_mut().find(same) {
                Some(old) => {
                    old.expires = old.expires.start.min(belief.expires.start)
                        ..old.expires.end.max(belief.expires.end)
                }
                None => beliefs.push(belief),
            }
        }
        // The bot knows that it has hung up a moment before the publisher does.
        let known = if read.is_some_and(|read| !read.last().complete) {
            at.saturating_sub(TRANSIT)
        } else {
            at
        };
        let known = known
            .max(read.map_or(0, Fetch::start) + 1)
            .max(history[history.len() - 1].0);
        history.push((known, beliefs.clone()));
    }
    history
}

/// A connection that failed may have been for robots.txt, if that was due.
fn after_knock(beliefs: &[Belief], at: Millis) -> Vec<Belief> {
    let due = beliefs
        .iter()
        .filter(|old| old.expires.start <= at + DISPATCH);
    due.map(|old| old.failed(at.saturating_sub(DISPATCH)..at + 15 * SECOND, false))
        .collect()
}

fn after_read(evidence: &Evidence, old: &Belief, read: &Fetch) -> Vec<Belief> {
    let at = read.end();
    let no_rules = Belief::good(at, Group::default());
    match read.outcome() {
        Outcome::Body(Body::Robots(text)) => vec![Belief::good(at, Group::parse(text))],
        Outcome::Status(429) => vec![old.failed(at..at, true)],
        Outcome::Body(_) | Outcome::Status(400..500) => vec![no_rules],
        // RFC 9309 lets redirects that lead nowhere count as no file.
        Outcome::Astray => vec![no_rules, old.failed(at..at + DISPATCH, false)],
        Outcome::Unfinished => {
            let mishaps = read
                .pending
                .iter()
                .flat_map(|next| evidence.mishaps(next.site, at..at + HOUR));
            // A paused host makes the file unreadable, at once or when the read has waited its turn.
            let next = read.pending.iter().map(|next| evidence.web.host(next.site));
            let orders = next.flat_map(|host| evidence.orders_at(host, at..at + 2 * MINUTE));
            let pauses = orders.filter(|order| order.paused).map(|_| at + 2 * MINUTE);
            (mishaps.copied().chain(pauses))
                .map(|then| old.failed(at..then + 15 * SECOND, false))
                .collect()
        }
        _ => vec![old.failed(at..at, false)],
    }
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for fetch in &evidence.fetches {
        match fetch.resource {
            Resource::Robots(site) => reread(evidence, site, fetch.first(), findings),
            Resource::Service(_) => {}
            _ => obedience(evidence, fetch, findings),
        }
    }
}

fn reread(evidence: &Evidence, site: usize, hop: Hop, findings: &mut Findings) {
    let sent = hop.at.saturating_sub(DISPATCH);
    let beliefs = evidence.robots.during(site, sent..sent);
    if let Some(belief) = beliefs
        .min_by_key(|belief| belief.expires.start)
        .filter(|belief| belief.expires.start > 0)
    {
        let check = if belief.from_failure {
            Check::RobotsFailed
        } else {
            Check::RobotsKept
        };
        findings.on(hop).not_before(check, belief.expires.start);
    }
}

fn obedience(evidence: &Evidence, fetch: &Fetch, findings: &mut Findings) {
    for (index, &hop) in fetch.hops.iter().enumerate() {
        if fetch.resource.is_icon() && hop.lane() == Lane::FirstAdd {
            continue;
        }
        let beliefs: Vec<_> = evidence.robots.behind(hop).collect();
        let (read, obeyed) = match index {
            0 if fetch.resource.is_feed() => (Check::RobotsRead, Check::Blocked),
            0 if fetch.resource.is_icon() => (Check::RobotsRead, Check::IconObeys),
            0 => (Check::RobotsRead, Check::Disallow),
            _ => (Check::HopObeys, Check::HopObeys),
        };
        findings.on(hop).expect(read, !beliefs.is_empty(), || {
            "no fresh robots.txt".to_owned()
        });
        if beliefs
            .iter()
            .any(|belief| *belief.group != Group::default())
        {
            let allowed = beliefs
                .iter()
                .any(|belief| belief.allows(fetch.resource, hop.place()));
            findings.on(hop).require(obeyed, allowed);
        }
    }
}
