//! Refreshing a feed in the scheduled lane.

use super::alternatives;
use super::deliver::{Source, deliver};
use super::feed::Feed;
use super::outcome::FeedOutcome;
use crate::bot::fetch::{Fetch, FetchError, FetchSpec, Response, Wait, WaitPolicy};
use crate::bot::lane::Lane;
use crate::bot::policy;
use crate::bot::reason::{Attempt, Outcome, Reason};
use crate::bot::records::{Change, FeedId, HostRecord, Key, Subject, Validators};
use crate::bot::runtime::Cx;
use crate::bot::schedule::{Contact, Turn};

pub async fn take_turn(cx: Cx, mut turn: Turn, id: FeedId) {
    let Some(_lock) = cx.try_lock(Key::Feed(id)) else {
        // A reader's retry may have been redirected to a slow host, which must not hold up this one.
        // The feed gets another turn afterwards, if it is still due.
        turn.free_host(Contact::NothingSent);
        return drop(cx.lock(Key::Feed(id)).await);
    };
    let _host = cx.load::<HostRecord>(turn.host);
    let stored = cx.load(id).ready().await;
    let feed = Feed::of(&cx, id, &stored).expect("every slot comes from a feed's row");
    expire_preview(&cx, &feed);
    if !is_due(&cx, &feed) {
        return cx.schedule.borrow_mut().dismiss(id);
    }
    let mut fetch = begin(&cx, &feed, WaitPolicy::Turn(turn.host));
    // A vetting may bring a Retry-After while this request waits for the disk.
    let wanted = || feed.is_subscribed() && feed.get().asked_to_wait(cx.time()).is_none();
    let result = fetch.run_in(&mut turn, wanted).await;
    let _ = finish(&cx, feed, &fetch, result).await;
    drop(fetch);
    // The turn keeps its place in the window until the disk has caught up.
    cx.committed().await;
}

fn is_due(cx: &Cx, feed: &Feed) -> bool {
    let (record, now) = (feed.get(), cx.time());
    let is_forced = cx.schedule.borrow().is_forced(feed.id);
    record.slot.subscribed
        && (record.next_fetch <= now || is_forced && record.asked_to_wait(now).is_none())
}

/// Entries that were kept only for a preview expire, and their validators with them (D1).
pub fn expire_preview(cx: &Cx, feed: &Feed) {
    let expires = feed.get().preview_expires;
    if expires.is_some_and(|expires| expires <= cx.time()) {
        feed.edit(|record| {
            (record.preview_expires, record.last_success) = (None, None);
            record.validators = Validators::default();
        });
        cx.record(Change::PreviewExpired(feed.id));
    }
}

pub fn begin(cx: &Cx, feed: &Feed, wait_policy: WaitPolicy) -> Fetch {
    let record = feed.get();
    let spec = FetchSpec {
        subject: Subject::Feed(feed.id),
        lane: Lane::Scheduled,
        wait_policy,
        validators: record.validators.clone(),
        address: Some(record.next_address().clone()),
    };
    let mut fetch = Fetch::new(cx, spec, record.next_hop());
    fetch.in_place_of = (!record.alternatives.is_empty()).then(|| record.address.clone());
    fetch
}

/// Queues the rest of a chain of redirects that had to wait, so that no hop is sent twice.
fn queue_next_hop(cx: &Cx, feed: &Feed, fetch: &Fetch) {
    if feed.is_subscribed() && feed.get().redirects != fetch.resumption() {
        feed.edit(|record| {
            record.redirects = fetch.resumption();
            (record.next_fetch, record.reason) = (cx.time(), Reason::Redirected);
            record.wait_at_least(None);
        });
    }
}

/// Stores what came of a refresh, or how far it got. Gives the feed as it now is, since a move may
/// have merged it into another.
pub async fn finish(
    cx: &Cx,
    feed: Feed,
    fetch: &Fetch,
    result: Result<Response, FetchError>,
) -> (Feed, Result<Attempt, Wait>) {
    let outcome = FeedOutcome::of(cx, fetch, result, Some(feed.id)).await;
    if let Some(outcome) = alternatives::try_next(cx, &feed, fetch, &outcome) {
        return (feed, Ok(fetch.attempt(outcome)));
    }
    let attempt = match outcome {
        FeedOutcome::Deferred(wait) => {
            queue_next_hop(cx, &feed, fetch);
            return (feed, Err(wait));
        }
        FeedOutcome::Success(success) => {
            let attempt = fetch.attempt(success.outcome());
            return (
                deliver(cx, Source::Feed(feed), fetch, success).await,
                Ok(attempt),
            );
        }
        FeedOutcome::Fault(fault) => {
            let attempt = fetch.attempt(fault.outcome);
            feed.conclude(attempt, |record| {
                record.fail(cx.time(), &fault, cx.jitter())
            });
            attempt
        }
        FeedOutcome::Blocked(mut until) => {
            if fetch.redirects.hops > 0 || fetch.in_place_of.is_some() {
                // The next try repeats the requests that led here.
                until = until.max(cx.time() + policy::FEED_MIN_INTERVAL);
            }
            let attempt = fetch.attempt(Outcome::Disallowed);
            feed.conclude(attempt, |record| record.block(until));
            attempt
        }
    };
    (feed, Ok(attempt))
}
