//! What the bot does to get through: it returns a chain's cookies (I1), and sends a request that
//! was turned away once more (H8).

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::fetch::Hop;
use super::{Check, DISPATCH, Findings};
use crate::log::{Lane, TurnedAway};
use crate::time::SECOND;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    cookies(evidence, findings);
    for first in &evidence.log.turned_away {
        resent(evidence, first, findings);
    }
}

fn cookies(evidence: &Evidence, findings: &mut Findings) {
    let host = |hop: Hop| evidence.web.host(hop.place().site);
    let mut given = BTreeSet::new();
    for hop in Hop::all(evidence.log) {
        for cookie in sent_cookies(hop) {
            let is_own = given.contains(&(host(hop), hop.place().path(), cookie));
            // Only a redirect leads to an address with this mark.
            let is_in_chain = hop.place().via().is_some();
            findings
                .on(hop)
                .require(Check::CookieKept, is_own && is_in_chain);
        }
        given.extend(set_cookie(hop).map(|cookie| (host(hop), hop.place().path(), cookie)));
    }
    for fetch in &evidence.fetches {
        for (index, &hop) in fetch.hops.iter().enumerate() {
            let earlier = fetch.hops[..index].iter().copied();
            for setter in earlier.filter(|&it| host(it) == host(hop)) {
                if let Some(cookie) = set_cookie(setter) {
                    let is_back = sent_cookies(hop).any(|sent| sent == cookie);
                    findings
                        .on(hop)
                        .after(setter)
                        .require(Check::CookieReturned, is_back);
                }
            }
        }
    }
}

fn sent_cookies(hop: Hop<'_>) -> impl Iterator<Item = &str> {
    let header = hop.sent("cookie").into_iter();
    header.flat_map(|header| header.split("; "))
}

fn set_cookie(hop: Hop<'_>) -> Option<&str> {
    hop.received("set-cookie")?.split(';').next()
}

/// A second try on the wrong connection is turned away too, so it leaves no exchange either.
fn resent(evidence: &Evidence, first: &TurnedAway, findings: &mut Findings) {
    let (log, request) = (evidence.log, &first.request);
    let by = first.at + DISPATCH;
    let is_stopped = (log.outages.iter()).any(|outage| outage.from <= by && first.at <= outage.up);
    let mishaps = evidence.mishaps(request.place.site, first.at..by + 10 * SECOND);
    // An add may have run out of patience with its icon.
    let is_icon = (evidence.web.resource(&request.place)).is_some_and(|it| it.is_icon());
    let is_hurried = is_icon && request.lane() == Lane::FirstAdd;
    if is_stopped || is_hurried || !mishaps.is_empty() || log.end <= by {
        return;
    }
    let later = log.exchanges[first.exchanges_before..].iter();
    let mut soon = later.take_while(|exchange| exchange.at <= by);
    let came = soon.any(|exchange| first.is_for(&exchange.request));
    findings.at(first.at).expect(Check::Resent, came, || {
        format!("no second try of {}", evidence.web.url(&request.place))
    });
}
