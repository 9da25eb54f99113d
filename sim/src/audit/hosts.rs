//! R4 and H1 to H3: the spacing of scheduled requests to one host.

use super::evidence::Evidence;
use super::fetch::Hop;
use super::{Check, DISPATCH, Findings};
use crate::log::Lane;
use crate::time::{HOUR, MINUTE, Millis, SECOND};

/// H3: how long a response holds its host.
pub fn hold(hop: Hop) -> Option<Millis> {
    let is_robots = hop.place().path() == "/robots.txt";
    let is_unavailable = hop.retry_after().is_some() && !is_robots;
    let is_refusal = hop.status() == Some(429) || is_unavailable;
    let refusal = is_refusal.then(|| hop.retry_after().unwrap_or(MINUTE));
    let is_robots_redirect = is_robots && hop.has_location();
    let is_used_up = hop.received("x-ratelimit-remaining") == Some("0.0") && !is_robots_redirect;
    let reset = hop.received("x-ratelimit-reset").filter(|_| is_used_up);
    let reset = reset.and_then(|seconds| Some(seconds.parse::<u64>().ok()? * SECOND));
    refusal.max(reset).map(|hold| hold.min(HOUR))
}

/// Whether the bot must have taken in a response's headers. One whose body breaks off is a failure,
/// whatever they say of a limit.
pub fn is_heard(evidence: &Evidence, hop: Hop) -> bool {
    hop.is_sure(evidence.log) && (hop.complete || hop.status() != Some(200))
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for host in 0..evidence.web.sites.len() {
        let mut last_scheduled: Option<Hop> = None;
        let mut last_page: Option<Hop> = None;
        let mut counted: Vec<Hop> = Vec::new();
        let mut holds = Vec::new();
        for (fetch, index, hop) in evidence.at_host(host) {
            // A request that was on its way cannot heed what happened in another lane meanwhile.
            let heeded =
                |earlier: Hop, at| earlier.lane() == Lane::Scheduled || at + DISPATCH < hop.at;
            if hop.lane() == Lane::Scheduled {
                if let Some(last) = last_scheduled.replace(hop) {
                    findings
                        .on(hop)
                        .after(last)
                        .not_before(Check::OneInFlight, last.end);
                }
                if fetch.resource.is_page()
                    && let Some(last) = last_page.replace(hop)
                {
                    findings
                        .on(hop)
                        .after(last)
                        .not_before(Check::PageSpacing, ended(evidence, last) + SECOND);
                }
                for &(cause, resource, until) in &holds {
                    if heeded(cause, cause.end)
                        && !(fetch.resource.is_page() && fetch.resource == resource)
                    {
                        findings.on(hop).after(cause).not_before(Check::Hold, until);
                    }
                }
                holds.retain(|&(_, _, until)| hop.at < until);
                let stays =
                    index > 0 && evidence.web.host(fetch.hops[index - 1].place().site) == host;
                let delay = evidence
                    .robots
                    .behind(hop)
                    .map(|belief| belief.delay(fetch.resource))
                    .min();
                if let Some(delay) =
                    delay.filter(|&delay| delay > 0 && !stays && !fetch.resource.is_robots())
                {
                    let known = |&earlier| {
                        let moments = [ended(evidence, earlier), earlier.at];
                        Some((
                            earlier,
                            moments.into_iter().find(|&at| heeded(earlier, at))?,
                        ))
                    };
                    if let Some((last, at)) = counted
                        .iter()
                        .rev()
                        .take(8)
                        .filter_map(known)
                        .max_by_key(|(_, at)| *at)
                    {
                        findings
                            .on(hop)
                            .after(last)
                            .not_before(Check::CrawlDelay, at + delay);
                    }
                }
            }
            counted.extend((!fetch.resource.is_robots()).then_some(hop));
            if let Some(wait) = hold(hop).filter(|_| is_heard(evidence, hop)) {
                holds.push((hop, fetch.resource, hop.end + wait));
            }
        }
    }
}

/// The end of an exchange. Of one that a crash cut off, the bot knows only that it had begun.
fn ended(evidence: &Evidence, hop: Hop) -> Millis {
    if hop.is_sure(evidence.log) {
        hop.end
    } else {
        hop.at
    }
}
