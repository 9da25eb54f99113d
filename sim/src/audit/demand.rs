//! I4, I5, F1, F9, D1 and D2: somebody wanted each request, in the lane that it came in.

use super::evidence::Evidence;
use super::fetch::{Fetch, Hop};
use super::{Check, DISPATCH, Findings};
use crate::log::{Ask, Lane, SCHEDULED_SOURCES};
use crate::scenario::UserAction;
use crate::time::{DAY, MINUTE, Millis};
use crate::web::Resource;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for hop in Hop::all(evidence.log) {
        findings.on(hop).require(
            Check::NothingElse,
            evidence.web.resource(hop.place()).is_some(),
        );
    }
    for fetch in &evidence.fetches {
        // Only a feed may keep an address that a redirect gave it.
        let unprompted =
            fetch.first().place().via().is_some() && !matches!(fetch.resource, Resource::Feed(_));
        findings
            .on(fetch.first())
            .require(Check::NothingElse, !unprompted);
        for &hop in &fetch.hops {
            findings
                .on(hop)
                .require(Check::Source, is_in_its_lane(evidence, fetch, hop));
        }
    }
    for feed in evidence.feeds() {
        scheduled(evidence, feed, findings);
        asked(evidence, feed, findings);
    }
}

/// Lanes are inferred from what was asked, and the source address must agree.
fn is_in_its_lane(evidence: &Evidence, fetch: &Fetch, hop: Hop) -> bool {
    let serves = |ask: &Ask| match (&ask.action, hop.lane(), fetch.resource) {
        (UserAction::Add { .. }, Lane::FirstAdd, Resource::Robots(_))
        | (UserAction::Vet(_), Lane::Admin, Resource::Robots(_)) => true,
        (UserAction::Add { feed, by_page, .. }, Lane::FirstAdd, resource) => {
            resource == Resource::Feed(*feed)
                || *by_page && [Resource::Home(*feed), Resource::OldFeed(*feed)].contains(&resource)
                || evidence.web.icons(*feed).any(|icon| icon == resource)
        }
        (UserAction::Vet(feed), Lane::Admin, resource) => resource == Resource::Feed(*feed),
        (UserAction::Call { site, .. }, Lane::FirstAdd, resource) => {
            resource == Resource::Service(*site)
        }
        _ => false,
    };
    match hop.lane() {
        Lane::Scheduled => {
            SCHEDULED_SOURCES.contains(&hop.request.source)
                && match fetch.resource {
                    Resource::Home(feed) | Resource::OldFeed(feed) => {
                        evidence.readers.page_was_imported(feed)
                    }
                    Resource::Service(_) => false,
                    _ => true,
                }
        }
        // An add does not wait for a slow icon, whose request may then be on its way.
        _ => (evidence.log.asks.iter())
            .any(|ask| (ask.at..ask.end + DISPATCH).contains(&hop.at) && serves(ask)),
    }
}

fn scheduled(evidence: &Evidence, feed: usize, findings: &mut Findings) {
    let readers = &evidence.readers;
    let mut last_preview: Option<&Fetch> = None;
    let own = evidence
        .of(Resource::Feed(feed))
        .filter(|fetch| evidence.is_own(feed, fetch));
    for fetch in own.filter(|fetch| fetch.lane == Lane::Scheduled) {
        for &hop in &fetch.hops {
            let previewed = readers
                .asks(feed)
                .any(|ask| ask.action == UserAction::Preview(feed) && ask.covers(hop.at));
            findings.on(hop).require(
                Check::Subscribed,
                previewed || readers.may_be_subscribed(feed, hop.at),
            );
        }
        if readers.may_be_subscribed(feed, fetch.start()) {
            continue;
        }
        if let Some(last) = last_preview.replace(fetch) {
            let is_stored = last.sure && last.listing().is_some();
            let earliest = if is_stored {
                last.end() + 7 * DAY
            } else {
                last.start() + 15 * MINUTE - DISPATCH
            };
            findings
                .on(fetch.first())
                .after(last.last())
                .not_before(Check::PreviewOnce, earliest);
        }
    }
}

/// Whether a feed was surely read before `at`, and has had a subscriber ever since.
fn was_read(evidence: &Evidence, feed: usize, at: Millis) -> bool {
    evidence.of(Resource::Feed(feed)).any(|fetch| {
        let stored = fetch.end() + DISPATCH;
        fetch.succeeded()
            && evidence.is_kept(feed, fetch)
            && stored < at
            && evidence.readers.is_subscribed_throughout(feed, stored..at)
    })
}

/// Each fetch outside the scheduled lane has an add or a vetting of its own.
fn asked(evidence: &Evidence, feed: usize, findings: &mut Findings) {
    let readers = &evidence.readers;
    let fetches = evidence.of(Resource::Feed(feed));
    let needs_check = |ask: &&Ask| {
        matches!(ask.action, UserAction::Add { .. })
            && !(readers.is_subscribed_throughout(feed, ask.at.saturating_sub(1)..ask.end)
                && was_read(evidence, feed, ask.at))
    };
    let adds: Vec<_> = readers.asks(feed).filter(needs_check).collect();
    let vets: Vec<_> = readers
        .asks(feed)
        .filter(|ask| ask.action == UserAction::Vet(feed))
        .collect();
    for (lane, check, mut unspent) in [
        (Lane::FirstAdd, Check::FirstAdd, adds),
        (Lane::Admin, Check::Vetted, vets.clone()),
    ] {
        unspent.sort_by_key(|ask| ask.end);
        for fetch in fetches.clone().filter(|fetch| fetch.lane == lane) {
            let ask = unspent.iter().position(|ask| ask.covers(fetch.start()));
            findings
                .on(fetch.first())
                .require(check, ask.map(|ask| unspent.remove(ask)).is_some());
        }
    }
    for ask in vets.iter().filter(|ask| ask.was_granted()) {
        let vetted = |fetch: &Fetch| {
            fetch.lane == Lane::Admin && fetch.succeeded() && fetch.end() <= ask.end
        };
        findings
            .at(ask.end)
            .require(Check::Vetted, fetches.clone().any(vetted));
    }
}
