//! I5: a page that stands in for a feed is read no more than it must be, and so are its links.

use std::ops::Range;

use super::evidence::Evidence;
use super::fetch::{Fetch, Outcome};
use super::offline::failures;
use super::{Check, Findings};
use crate::log::{Ask, Body, Lane};
use crate::scenario::UserAction;
use crate::time::{MINUTE, Millis};
use crate::web::Resource;

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for feed in 0..evidence.web.feeds.len() {
        links(evidence, feed, findings);
        imported_page(evidence, feed, findings);
    }
}

/// Each try of the page's dead feed has a reading of the page to itself.
fn links(evidence: &Evidence, feed: usize, findings: &mut Findings) {
    let names_feeds =
        |page: &&Fetch| matches!(page.outcome(), Outcome::Body(Body::WebPage(Some(_))));
    let pages = evidence.of(Resource::Home(feed)).filter(names_feeds);
    for (earlier, fetch) in evidence.of(Resource::OldFeed(feed)).enumerate() {
        let readings = pages.clone().filter(|page| page.start() <= fetch.start());
        findings
            .on(fetch.first())
            .require(Check::LinkOnce, earlier < readings.count());
    }
}

fn imported_page(evidence: &Evidence, feed: usize, findings: &mut Findings) {
    let scheduled = |resource| {
        evidence
            .of(resource)
            .filter(|fetch| fetch.lane == Lane::Scheduled)
    };
    let found = scheduled(Resource::Feed(feed)).find(|fetch| fetch.sure && fetch.succeeded());
    let mut previous: Option<&Fetch> = None;
    for page in scheduled(Resource::Home(feed)) {
        let is_needed = found.is_none_or(|found| page.start() < found.end());
        findings
            .on(page.first())
            .require(Check::ImportedPage, is_needed);
        let is_retry =
            |ask: &Ask| ask.action == UserAction::Retry(feed) && ask.covers(page.start());
        if let Some(last) = previous.replace(page)
            && !evidence.readers.asks(feed).any(is_retry)
            && last.outcome() != Outcome::Unfinished
            && !is_hurried(evidence, last.end()..page.start())
        {
            let earliest = last.wait_begins() + 15 * MINUTE;
            findings
                .on(page.first())
                .after(last.last())
                .not_before(Check::ImportedPage, earliest);
        }
    }
}

/// The bot takes back the failures of its own outage, so the operator's refresh takes in such a feed.
fn is_hurried(evidence: &Evidence, span: Range<Millis>) -> bool {
    let mut asks = evidence.log.asks.iter();
    failures(evidence.log).any(|failure| span.contains(&failure.at))
        && asks.any(|ask| ask.action == UserAction::RefreshAll && span.contains(&ask.at))
}
