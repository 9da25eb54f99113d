//! S1 to S3, P2, and that the bot itself holds up.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::evidence::Evidence;
use super::fetch::{Fetch, Hop, MAX_REDIRECTS};
use super::{Check, DISPATCH, Findings};
use crate::log::Delivery;
use crate::scenario::UserAction;
use crate::time::{MINUTE, NEVER, SECOND};
use crate::web::{CREDENTIALS, Resource};

/// P2's limit, and what may be on its way when the bot hangs up.
const PAGE_BYTES: usize = 1_000_000 + 600_000;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let log = evidence.log;
    for failed_connect in &log.failed_connects {
        findings
            .at(failed_connect.at)
            .require(Check::Public, failed_connect.host.is_some());
    }
    for (at, what) in &log.breakdowns {
        findings
            .at(*at)
            .expect(Check::Survives, false, || what.clone());
    }
    for ask in &log.asks {
        let cut_off = log
            .outages
            .iter()
            .any(|outage| (outage.from..=outage.up).contains(&ask.end));
        // A refresh lasts for as long as its next request can go within a minute.
        let is_at_work = ask.action == UserAction::RefreshAll
            && ask.end == NEVER
            && (log.exchanges.last()).is_some_and(|last| log.end < last.end + 2 * MINUTE);
        // What waits for a start may come as the run ends.
        let had_no_time = log.end < ask.at + SECOND;
        let answered = ask.answer.is_some() || cut_off || is_at_work || had_no_time;
        findings.at(ask.at).expect(Check::Survives, answered, || {
            format!("no answer to {:?}", ask.action)
        });
        if let Some(Err(message)) = &ask.answer {
            findings.at(ask.end).expect(
                Check::Credentials,
                !message.contains(CREDENTIALS.1),
                || message.clone(),
            );
        }
    }
    for fetch in &evidence.fetches {
        if fetch.hops.len() > 1 {
            findings
                .on(fetch.last())
                .require(Check::Redirects, fetch.hops.len() <= MAX_REDIRECTS + 1);
        }
        for &hop in &fetch.hops {
            findings.on(hop).require(Check::Public, !hop.impostor);
            credentials(evidence, fetch, hop, findings);
            if log.wired {
                limits(fetch, hop, findings);
            }
        }
    }
}

fn credentials(evidence: &Evidence, fetch: &Fetch, hop: Hop, findings: &mut Findings) {
    let is_due = matches!(fetch.resource, Resource::Feed(feed)
        if evidence.web.feeds[feed].private && evidence.web.feeds[feed].site == hop.place().site);
    let sent = hop.sent("authorization");
    if is_due || sent.is_some() {
        let basic = format!(
            "Basic {}",
            BASE64_STANDARD.encode([CREDENTIALS.0, CREDENTIALS.1].join(":"))
        );
        findings
            .on(hop)
            .require(Check::Credentials, sent == is_due.then_some(&basic));
    }
}

fn limits(fetch: &Fetch, hop: Hop, findings: &mut Findings) {
    let in_all = if fetch.resource.is_feed() {
        MINUTE
    } else {
        15 * SECOND
    };
    let limit = match hop.response.as_ref().map(|response| response.delivery) {
        None => in_all.min(20 * SECOND),
        Some(Delivery::Drip) => in_all,
        Some(Delivery::Endless) if fetch.resource.is_page() => {
            return findings
                .on(hop)
                .expect(Check::PageCutOff, hop.poured <= PAGE_BYTES, || {
                    format!("{} bytes", hop.poured)
                });
        }
        _ => return,
    };
    findings
        .on(hop)
        .require(Check::TimeLimit, hop.end <= hop.at + limit + DISPATCH);
}
