//! The addresses to try when a reader's own turns out to be no feed (rule I5).
//!
//! An add tries them at once. An import sends no request, so its feed keeps them in its row and
//! tries one in each turn of the scheduled lane. The first that works becomes the feed's address.

use url::Url;

use super::feed::Feed;
use super::outcome::{Fault, FeedOutcome};
use crate::address::{self, Address, sites};
use crate::bot::fetch::Fetch;
use crate::bot::http::FailureKind;
use crate::bot::policy;
use crate::bot::reason::{Outcome, Reason};
use crate::bot::runtime::Cx;

/// The feeds that `page` leads to, after a request for it ended in `fault`. Its credentials go with
/// a feed on its own origin, and it cannot supply any.
pub fn of_page(page: &Address, fault: &Fault) -> Vec<Address> {
    let mut links: Vec<Url> = fault.links.iter().map(|link| link.url.clone()).collect();
    // Large sites show a bot a refusal or a form for consent, yet serve it their feeds.
    if links.is_empty() && matches!(fault.outcome, Outcome::NotAFeed | Outcome::Status(403)) {
        links.extend(sites::feed_of(&page.public()));
    }
    let address = |url| page.moved_to(&url).or_else(|| Address::new(url).ok());
    let feeds = links
        .into_iter()
        .filter_map(address::fetchable)
        .filter_map(address);
    feeds
        .filter(|feed| feed != page)
        .take(policy::FEEDS_TRIED_PER_PAGE)
        .collect()
}

/// If a feed that has never been read has another address to try after this `outcome`, makes that
/// due now, and says what the attempt came to. It is then no failure.
pub fn try_next(cx: &Cx, feed: &Feed, fetch: &Fetch, outcome: &FeedOutcome) -> Option<Outcome> {
    let (result, alternatives) = match outcome {
        _ if feed.get().last_success.is_some() || !feed.is_subscribed() => return None,
        FeedOutcome::Fault(fault) if !fault.asks_to_wait() => {
            (fault.outcome, after_fault(feed, fetch, fault))
        }
        FeedOutcome::Blocked(_) => (Outcome::Disallowed, untried(feed)),
        _ => return None,
    };
    if alternatives.is_empty() {
        return None;
    }
    feed.edit(|record| {
        record.history.push(fetch.attempt(result));
        (record.alternatives, record.redirects) = (alternatives, None);
        (record.next_fetch, record.reason) = (cx.time(), Reason::Alternative);
        record.wait_at_least(None);
    });
    Some(result)
}

fn after_fault(feed: &Feed, fetch: &Fetch, fault: &Fault) -> Vec<Address> {
    let record = feed.get();
    let is_unreachable =
        fault.outcome == Outcome::Failed(FailureKind::Connect) && fetch.redirects.hops == 0;
    let page = match record.alternatives.first() {
        None if is_unreachable => return Vec::from_iter(record.fallback.clone()),
        None => &record.address,
        Some(tried) if Some(tried) == record.fallback.as_ref() => tried,
        // Only the page that the reader named is read for links.
        Some(_) => return untried(feed),
    };
    // A feed with a password never becomes one without.
    let is_new = |feed: &Address| {
        *feed != record.address
            && Some(feed) != record.fallback.as_ref()
            && feed.has_credentials() == page.has_credentials()
    };
    of_page(page, fault).into_iter().filter(is_new).collect()
}

fn untried(feed: &Feed) -> Vec<Address> {
    feed.get().alternatives.iter().skip(1).cloned().collect()
}
