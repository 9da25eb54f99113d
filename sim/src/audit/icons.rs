//! C1 and C3: which icons are requested, and how often.

use super::availability::Availability;
use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::{Check, DISPATCH, Findings};
use crate::log::{Body, Lane};
use crate::scenario::UserAction;
use crate::time::{DAY, Millis, SECOND};
use crate::web::Resource;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    let mut users = vec![Vec::new(); evidence.web.sites.len()];
    for feed in 0..evidence.web.feeds.len() {
        users[evidence
            .web
            .place(Resource::DeclaredIcon(evidence.web.feeds[feed].blog))
            .site]
            .push(feed);
    }
    for icon in evidence.resources().filter(|resource| resource.is_icon()) {
        let mut previous: Option<&Fetch> = None;
        let mut is_stored = false;
        for fetch in evidence.of(icon) {
            let hop = fetch.first();
            let mut users = users[evidence.web.place(icon).site].iter();
            findings.on(hop).require(
                Check::IconOrder,
                users.any(|&feed| is_next(evidence, feed, icon, hop.at)),
            );
            if let Some(last) = previous.filter(|last| is_settled(evidence, last)) {
                let wait = if works(last) { 30 * DAY } else { 7 * DAY };
                findings
                    .on(hop)
                    .after(last.last())
                    .not_before(Check::IconRecheck, last.end() + wait);
            }
            // An icon that no feed shows is deleted once its check is a day overdue.
            is_stored &= previous.is_some_and(|last| hop.at < last.end() + 31 * DAY);
            if is_stored {
                findings
                    .on(hop)
                    .require(Check::IconConditional, hop.is_conditional());
            }
            is_stored |= works(fetch) && is_settled(evidence, fetch);
            previous = Some(fetch);
        }
    }
}

fn works(fetch: &Fetch) -> bool {
    matches!(
        fetch.outcome(),
        Outcome::Body(Body::Image) | Outcome::NotModified
    )
}

/// Whether the bot saw a fetch to its end and stored the result. An add waits 5 seconds at most.
fn is_settled(evidence: &Evidence, fetch: &Fetch) -> bool {
    let mut adds = evidence
        .log
        .asks
        .iter()
        .filter(|ask| matches!(ask.action, UserAction::Add { .. }));
    let hurried = fetch.lane == Lane::FirstAdd
        && adds.any(|ask| {
            (ask.at..ask.end + DISPATCH).contains(&fetch.last().at)
                && ask.at + 4 * SECOND < fetch.end()
        });
    fetch.sure && !hurried && fetch.outcome() != Outcome::Unfinished
}

/// Whether a feed had been read by `at`, and each of its better icons may have failed.
fn is_next(evidence: &Evidence, feed: usize, icon: Resource, at: Millis) -> bool {
    let may_have_failed = |better: Resource| {
        let place = evidence.web.place(better);
        let mut fetches = evidence.of(better).filter(|fetch| fetch.start() < at);
        fetches.any(|fetch| !works(fetch) || !is_settled(evidence, fetch))
            || !evidence.mishaps(place.site, 0..at).is_empty()
            || evidence
                .robots
                .during(place.site, 0..at)
                .any(|belief| !belief.allows(better, &place))
    };
    let was_read =
        |fetch: &Fetch| fetch.lane != Lane::Admin && fetch.succeeded() && fetch.end() <= at;
    evidence.web.icons(feed).any(|candidate| candidate == icon)
        && evidence.of(Resource::Feed(feed)).any(was_read)
        && evidence
            .web
            .icons(feed)
            .take_while(|&candidate| candidate != icon)
            .all(may_have_failed)
}

/// After a feed's first refresh, the best place for its icon is tried.
pub fn sought(evidence: &Evidence, availability: &Availability, findings: &mut Findings) {
    for feed in evidence
        .feeds()
        .filter(|feed| !evidence.merges.contains_key(feed))
    {
        let mut fetches = evidence.of(Resource::Feed(feed));
        let (Some(read), Some(icon)) = (
            fetches.find(|fetch| fetch.succeeded()),
            evidence.web.icons(feed).next(),
        ) else {
            continue;
        };
        let place = evidence.web.place(icon);
        let (deadline, blocked) = availability.deadline(icon, &place, read.end() + 10 * SECOND);
        let is_owed = !blocked
            && read.lane == Lane::Scheduled
            && evidence.is_kept(feed, read)
            && deadline < evidence.log.end
            && evidence.mishaps(place.site, 0..deadline).is_empty()
            && evidence
                .robots
                .during(place.site, 0..deadline)
                .all(|belief| belief.allows(icon, &place))
            && evidence
                .readers
                .is_subscribed_throughout(feed, read.start()..deadline);
        if is_owed {
            let tried = evidence.of(icon).any(|fetch| fetch.start() <= deadline);
            findings
                .at(deadline)
                .after(read.last())
                .require(Check::IconSought, tried);
        }
    }
}
