//! Scheduled requests that a reader waits for: a retry (F10) and a preview (D1).

use std::time::Duration;

use super::feed::Feed;
use super::refresh;
use crate::bot::command::{Answer, Refusal, Reply};
use crate::bot::fetch::{Wait, WaitPolicy};
use crate::bot::policy;
use crate::bot::reason::{Attempt, Outcome, Reason};
use crate::bot::records::{FeedId, FeedRecord, Key};
use crate::bot::runtime::{Cx, Lock};
use crate::time::Time;

/// Long enough for another feed's request to end and for the crawl-delay after it.
const RETRY_PATIENCE: Duration =
    policy::FEED_TIME_LIMIT.saturating_add(policy::FEED_CRAWL_DELAY_MAX);

pub async fn retry(cx: &Cx, id: FeedId) -> Answer {
    let feed = Feed::find(cx, id).await?;
    let latest = |feed: &Feed| feed.get().history.0.last().copied();
    let before = latest(&feed);
    let (feed, _lock) = lock(cx, feed).await?;
    if !feed.is_subscribed() {
        return Err(Refusal::Unknown);
    }
    // A refresh that was under way when the reader asked is their answer.
    let (feed, attempt) = match latest(&feed).filter(|now| Some(*now) != before) {
        Some(attempt) => (feed, attempt),
        None => {
            request(cx, feed, cx.time() + RETRY_PATIENCE, |record| {
                record.slot.subscribed
            })
            .await?
        }
    };
    let error = feed.get().last_error.clone();
    match attempt.outcome {
        Outcome::Disallowed => Err(Refusal::Blocked),
        _ => Ok(Reply::Retried { attempt, error }),
    }
}

pub async fn preview(cx: &Cx, id: FeedId) -> Answer {
    let deadline = cx.time() + policy::PREVIEW_PATIENCE;
    let has_entries = |feed: &Feed| {
        let record = feed.get();
        let is_kept = record
            .preview_expires
            .is_some_and(|expires| cx.time() < expires);
        is_kept || record.slot.subscribed && record.last_success.is_some()
    };
    let feed = Feed::find(cx, id).await?;
    if !feed.get().listed {
        return Err(Refusal::Unknown);
    }
    if has_entries(&feed) {
        return Ok(Reply::Done);
    }
    // Previews at the same moment queue here, and find what the first of them fetched.
    let (feed, _lock) = lock(cx, feed).await?;
    refresh::expire_preview(cx, &feed);
    if has_entries(&feed) {
        return Ok(Reply::Done);
    }
    let backoff = {
        let record = feed.get();
        let wait = Wait {
            until: record.next_fetch,
            reason: record.reason,
        };
        (record.failures > 0 && cx.time() < wait.until).then_some(wait)
    };
    if let Some(wait) = backoff {
        return Err(cx.refusal(longer(wait, binding_wait(cx, &feed))));
    }
    let (feed, attempt) = request(cx, feed, deadline, |record| record.listed).await?;
    let error = feed.get().last_error.clone();
    match attempt.outcome {
        Outcome::Disallowed => Err(Refusal::Blocked),
        outcome if outcome.is_success() => Ok(Reply::Done),
        outcome => Err(Refusal::Failed(
            Some(outcome),
            error.unwrap_or_else(|| outcome.to_string()),
        )),
    }
}

/// The feed's lock, or that of the feed that it is merged into while we wait.
async fn lock(cx: &Cx, mut feed: Feed) -> Result<(Feed, Lock), Refusal> {
    loop {
        let lock = cx.lock(Key::Feed(feed.id)).await;
        if feed.get().merged_into.is_none() {
            return Ok((feed, lock));
        }
        feed = Feed::find(cx, feed.id).await?;
    }
}

/// The waits that asking does not skip.
fn binding_wait(cx: &Cx, feed: &Feed) -> Option<Wait> {
    let (record, now) = (feed.get(), cx.time());
    let next_ask = record.last_asked.map(|last| last + policy::ASKED_INTERVAL);
    let wait = |reason| move |until| Wait { until, reason };
    let asked = next_ask
        .filter(|until| now < *until)
        .map(wait(Reason::AskedLately));
    match record.asked_to_wait(now).map(wait(Reason::RetryAfter)) {
        Some(retry_after) => Some(longer(retry_after, asked)),
        None => asked,
    }
}

fn longer(wait: Wait, other: Option<Wait>) -> Wait {
    other
        .filter(|other| wait.until < other.until)
        .unwrap_or(wait)
}

async fn request(
    cx: &Cx,
    feed: Feed,
    deadline: Time,
    wanted: fn(&FeedRecord) -> bool,
) -> Result<(Feed, Attempt), Refusal> {
    if let Some(wait) = binding_wait(cx, &feed) {
        return Err(cx.refusal(wait));
    }
    // Stored ahead of the request, as late as it could go, in case we are killed during it.
    let earlier = feed.get().last_asked;
    feed.edit(|record| record.last_asked = Some(deadline + policy::FEED_TIME_LIMIT));
    let mut fetch = refresh::begin(cx, &feed, WaitPolicy::Until(deadline));
    let may_go = || wanted(&feed.get()) && feed.get().asked_to_wait(cx.time()).is_none();
    let result = fetch.run(may_go).await;
    let asked = if fetch.sent { Some(cx.time()) } else { earlier };
    feed.edit(|record| record.last_asked = asked);
    match refresh::finish(cx, feed, &fetch, result).await {
        (feed, Ok(attempt)) => {
            feed.edit(|record| record.last_asked = record.last_asked.max(asked));
            Ok((feed, attempt))
        }
        (feed, Err(wait)) => Err(cx.refusal(longer(wait, binding_wait(cx, &feed)))),
    }
}

impl Cx {
    /// Tells a reader when to come back.
    pub(super) fn refusal(&self, wait: Wait) -> Refusal {
        if self.is_stopping() {
            return Refusal::Stopping;
        }
        if wait.reason == Reason::Paused {
            return Refusal::Paused;
        }
        Refusal::Wait {
            // Times are shown to the second, and one shown too early would be refused again.
            until: self.now().wall_at(wait.until + Duration::from_millis(999)),
            reason: wait.reason,
        }
    }
}
