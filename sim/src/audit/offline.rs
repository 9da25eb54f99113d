//! The bot's own outage lengthens no backoff (F11).
//!
//! Once the log proves that it must know of the outage, each host that it tries in vain is tried
//! again within half an hour. So that host's work is done that soon after the network is back.

use std::collections::BTreeSet;

use super::availability::Availability;
use super::evidence::{Evidence, stored_by};
use super::{Check, DISPATCH, Findings};
use crate::log::{FailedConnect, Log};
use crate::time::{MINUTE, Millis, NEVER, SECOND};
use crate::web::Resource;

const WITNESSES: usize = 5;
/// How long the bot may wait for answers to other requests before it concludes.
const DOUBT: Millis = 5 * SECOND;

/// The attempts that failed because the bot was offline.
pub fn failures(log: &Log) -> impl Iterator<Item = &FailedConnect> {
    (log.failed_connects.iter()).filter(|it| it.was_offline())
}

pub fn audit(evidence: &Evidence, availability: &Availability, findings: &mut Findings) {
    let log = evidence.log;
    let failures = Vec::from_iter(failures(log));
    let exchanges_before = |at| log.exchanges.partition_point(|exchange| exchange.at <= at);
    for silence in failures.chunk_by(|a, b| exchanges_before(a.at) == exchanges_before(b.at)) {
        let earlier = log.exchanges[..exchanges_before(silence[0].at)].iter();
        let quiet_from = earlier.map(|exchange| exchange.end).max().unwrap_or(0) + DISPATCH;
        let next = log.exchanges.get(exchanges_before(silence[0].at));
        let quiet_until = next.map_or(NEVER, |exchange| exchange.at);
        let mut witnesses = BTreeSet::new();
        let mut verdict = NEVER;
        for failure in silence.iter().filter(|failure| quiet_from < failure.at) {
            let host = failure.host.expect("an outage strikes publishers");
            if answered_last(evidence, host, failure) {
                witnesses.insert(host);
            }
            if witnesses.len() >= WITNESSES {
                verdict = verdict.min(failure.at + DOUBT);
            }
            if witnesses.contains(&host) && verdict < failure.at && failure.at + DOUBT < quiet_until
            {
                tried_again(evidence, availability, host, failure.at, findings);
            }
        }
    }
}

/// Whether the host answered its previous request, and the bot lived to store this failure.
fn answered_last(evidence: &Evidence, host: usize, failure: &FailedConnect) -> bool {
    let hops = evidence.at_host(host).map(|(.., hop)| hop);
    let hops = Vec::from_iter(hops.take_while(|hop| hop.at < failure.at));
    let Some(&last) = hops.last() else {
        return false;
    };
    // An earlier request in another lane may have ended after it.
    let is_answered = hops.iter().all(|hop| hop.complete || hop.end < last.end);
    let is_cut_short = (evidence.log.outages.iter())
        .any(|outage| outage.from < failure.at + MINUTE && failure.at < outage.up);
    let is_first = evidence.mishaps(host, last.at..failure.at).is_empty();
    is_answered && last.is_sure(evidence.log) && is_first && !is_cut_short
}

fn tried_again(
    evidence: &Evidence,
    availability: &Availability,
    host: usize,
    at: Millis,
    findings: &mut Findings,
) {
    // Any kind of request may be the one that is due, so the longest crawl-delay counts.
    let robots = Resource::Robots(host);
    let place = evidence.web.place(robots);
    let (deadline, _) = availability.deadline(robots, &place, at + 30 * MINUTE);
    // A request that someone asked for is not repeated, nor one that is no longer wanted. A kill
    // may turn the attempt into a failure.
    let is_disturbed = evidence.log.asks.iter().any(|ask| {
        let (latest, end) = match (ask.action.leaver(), &ask.answer) {
            (None, _) => (at, ask.end),
            (Some(_), Some(_)) => (deadline, ask.end),
            // A removal that a stop cut off goes on after the next start.
            (Some(_), None) => (
                deadline,
                stored_by(evidence.log, evidence.next_chance(ask.end)),
            ),
        };
        ask.at <= latest && at <= end + DISPATCH
    });
    let mut outages = evidence.log.outages.iter();
    if is_disturbed || outages.any(|outage| outage.from <= deadline && at <= outage.up) {
        return;
    }
    let span = at + 1..deadline + 1;
    let is_tried = !evidence.mishaps(host, span.clone()).is_empty()
        || (evidence.at_host(host)).any(|(.., hop)| span.contains(&hop.at));
    if deadline < evidence.log.end {
        findings.at(deadline).require(Check::CatchesUp, is_tried);
    }
}
