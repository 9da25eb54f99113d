//! The bot learns a host's rate limit, and is no slower than that needs (H6).

use std::collections::BTreeMap;
use std::ops::Range;

use super::evidence::Evidence;
use super::fetch::Hop;
use super::{Check, DISPATCH, Findings};
use crate::log::Lane;
use crate::time::{DAY, MINUTE, Millis};
use crate::web::is_on_platform;

/// The refusals that it may take to find a limit.
const LESSONS: usize = 8;
/// A pace has relaxed away after this many feed responses without a 429, or after this long.
const RELAXED: (usize, Millis) = (200, 32 * DAY);
/// The longest that a host waits in line behind the others of its domain.
const LINE: Millis = 15 * MINUTE;

/// For each host: when the bot may be pacing it, and the longest that a turn may then take.
#[derive(Default)]
pub struct Paces(Vec<Vec<(Range<Millis>, Millis)>>);

impl Paces {
    pub fn new(evidence: &Evidence) -> Paces {
        let hosts = 0..evidence.web.sites.len();
        let mut paces: Vec<_> = hosts.clone().map(|host| own(evidence, host)).collect();
        let platform = hosts.filter(|&host| is_on_platform(host));
        let mut refusals: Vec<(Millis, usize)> = (platform.clone())
            .flat_map(|host| evidence.at_host(host).map(move |(.., hop)| (hop, host)))
            .filter_map(|(hop, host)| is_refused(hop).then_some((hop.end, host)))
            .collect();
        refusals.sort_unstable();
        let together = refusals.windows(2).find(|pair| {
            let span = pair[0].0..pair[1].0 + 1;
            let limit = 5 * MINUTE + DISPATCH + evidence.time_lost(span);
            pair[0].1 != pair[1].1 && pair[1].0 - pair[0].0 <= limit
        });
        if let (Some(pair), Some(&(last, _))) = (together, refusals.last()) {
            let shared = pair[1].0..last + RELAXED.1 + evidence.time_lost(last..evidence.log.end);
            platform.for_each(|host| paces[host].push((shared.clone(), LINE)));
        }
        Paces(paces)
    }

    /// The longest that a request may wait after the host's last, at the moment `at`.
    pub fn longest(&self, host: usize, at: Millis) -> Millis {
        let in_force = self.0[host].iter().filter(|(span, _)| span.contains(&at));
        in_force.map(|(_, turn)| *turn).max().unwrap_or(0)
    }

    /// Each request that did not wait in the platform's line or was redirected, with each host whose
    /// turn it may have taken.
    pub fn turns_lost<'a>(&self, evidence: &Evidence<'a>) -> Vec<(usize, Hop<'a>)> {
        let platform = (0..self.0.len()).filter(|&host| is_on_platform(host));
        let mut lost = Vec::new();
        for own in platform.clone() {
            for (.., hop) in evidence.at_host(own) {
                let jumps_the_line = self.longest(own, hop.at) == LINE && is_unpaced(evidence, hop);
                let may_refer = |host| hop.has_location() && self.longest(host, hop.end) > 0;
                let losers = (platform.clone()).filter(|&host| jumps_the_line || may_refer(host));
                lost.extend(losers.map(|host| (host, hop)));
            }
        }
        lost
    }
}

/// Another lane waits for no pace, and neither does a page's retry or the rest of a read of
/// robots.txt. Each may be refused itself, or have the next request refused.
fn is_unpaced(evidence: &Evidence, hop: Hop) -> bool {
    let resource = evidence.web.resource(hop.place());
    let is_retry = resource.is_some_and(|page| {
        let mut earlier = evidence.of(page).filter(|fetch| fetch.end() < hop.at);
        page.is_page() && earlier.any(|fetch| fetch.last().is_throttle())
    });
    let is_robots_hop = resource.is_some_and(|it| it.is_robots() && hop.place().via().is_some());
    hop.lane() != Lane::Scheduled || is_retry || is_robots_hop
}

fn is_refused(hop: Hop) -> bool {
    hop.status() == Some(429)
}

fn own(evidence: &Evidence, host: usize) -> Vec<(Range<Millis>, Millis)> {
    let (mut spans, mut accepted) = (Vec::<Range<Millis>>::new(), 0);
    for (fetch, _, hop) in evidence.at_host(host) {
        let current = spans.last_mut().filter(|span| hop.at < span.end);
        if is_refused(hop) {
            let end = hop.end + RELAXED.1 + evidence.time_lost(hop.end..evidence.log.end);
            accepted = 0;
            match current {
                Some(span) => span.end = end,
                None => spans.push(hop.at..end),
            }
        } else if fetch.resource.is_feed() && fetch.sure && fetch.succeeded() {
            accepted += 1;
            if let Some(span) = current.filter(|_| accepted >= RELAXED.0) {
                span.end = hop.end;
            }
        }
    }
    spans.into_iter().map(|span| (span, MINUTE)).collect()
}

/// Judges each limiter that states a limit of one request in a minute or less.
pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let mut limiters = BTreeMap::<_, Vec<Hop>>::new();
    for hop in Hop::all(evidence.log) {
        let window = hop.received("ratelimit-policy").and_then(|policy| {
            let (_, seconds) = policy.split_once(";q=1;w=")?;
            seconds.parse::<u64>().ok()
        });
        if window.is_some_and(|seconds| seconds <= 60) {
            let host = evidence.web.host(hop.place().site);
            let limiter = (!is_on_platform(host)).then_some(host);
            limiters.entry(limiter).or_default().push(hop);
        }
    }
    let host = |hop: Hop| evidence.web.host(hop.place().site);
    for hops in limiters.values() {
        let unpaced = hops.iter().filter(|hop| is_unpaced(evidence, **hop));
        // Until two hosts have refused together, nothing shows that they share a limit. But a
        // host's own pace counts the request that a sibling redirected to it.
        let unshared = hops.windows(2).filter(|pair| {
            let (before, hop) = (pair[0], pair[1]);
            let is_referred = before.has_location() && hop.place().via().is_some();
            is_refused(hop)
                && host(before) != host(hop)
                && !is_referred
                && evidence.paces.longest(host(hop), hop.at) < LINE
        });
        let excused = LESSONS + unpaced.count() + unshared.count();
        let refused = hops.iter().filter(|hop| is_refused(**hop)).count();
        let last = hops[hops.len() - 1];
        findings.on(last).expect(
            Check::PaceLearnt,
            refused.saturating_sub(excused) * 10 < hops.len(),
            || format!("{refused} of {} were refused", hops.len()),
        );
    }
}
