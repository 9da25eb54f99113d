//! Requests to readers' own services (O1). The checks on lanes, addresses and signatures see them too.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use super::fetch::Hop;
use super::hosts::{hold, is_heard};
use super::{Check, DISPATCH, Findings};
use crate::log::{Ask, CALLER_HEADER};
use crate::scenario::UserAction;
use crate::time::{Millis, SECOND};
use crate::web::Resource;

/// A reader gets this many calls in two seconds. A shorter span would drown in the network's delays.
const RUN: usize = 10;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let mut unspent: Vec<&Ask> = evidence.log.asks.iter().collect();
    unspent.retain(|ask| matches!(ask.action, UserAction::Call { .. }));
    unspent.sort_by_key(|ask| ask.end);
    let mut by_reader = BTreeMap::<_, Vec<Hop>>::new();
    let mut last_at_site = BTreeMap::new();
    for hop in Hop::all(evidence.log) {
        let site = hop.place().site;
        let reader = hop.sent(CALLER_HEADER).and_then(|it| it.parse().ok());
        let Some(reader) = reader else { continue };
        let is_asked = |ask: &&Ask| {
            ask.action == UserAction::Call { reader, site }
                && (ask.at..ask.end + DISPATCH).contains(&hop.at)
        };
        let is_named = *hop.place() == evidence.web.place(Resource::Service(site));
        let ask = unspent.iter().position(is_asked).filter(|_| is_named);
        findings.on(hop).require(
            Check::CallAsked,
            ask.map(|ask| unspent.remove(ask)).is_some(),
        );

        if let Some(last) = last_at_site.insert(site, hop) {
            findings
                .on(hop)
                .after(last)
                .not_before(Check::CallAlone, last.end);
        }
        let own = by_reader.entry(reader).or_default();
        if let Some(&earlier) = own.iter().nth_back(RUN - 1) {
            findings
                .on(hop)
                .after(earlier)
                .not_before(Check::CallRate, earlier.at + 2 * SECOND - DISPATCH);
        }
        own.push(hop);
        if let Some((cause, until)) = asked_wait(evidence, hop) {
            findings
                .on(hop)
                .after(cause)
                .not_before(Check::CallWaits, until);
        }
    }
}

/// The longest wait that the service, or its host, had asked for when the bot sent `call`.
fn asked_wait<'a>(evidence: &Evidence<'a>, call: Hop) -> Option<(Hop<'a>, Millis)> {
    let exchanges = evidence.at_host(evidence.web.host(call.place().site));
    let earlier = exchanges.take_while(|(_, _, hop)| hop.number < call.number);
    let waits = earlier.filter_map(|(_, _, hop)| {
        let wait = match hop.place() == call.place() {
            true => hop.retry_after().max(hold(hop)),
            false => hold(hop).filter(|_| hop.end + DISPATCH < call.at),
        };
        Some((hop, hop.end + wait.filter(|_| is_heard(evidence, hop))?))
    });
    waits.max_by_key(|(_, until)| *until)
}
