//! What a successful refresh teaches of a feed, and when the next one is due (F3).

use std::time::Duration;

use crate::bot::backoff::Jitter;
use crate::bot::cadence::{Cadence, Forecast, Listing, Observation, Terms};
use crate::bot::fetch::Fetch;
use crate::bot::http::{Head, http_date};
use crate::bot::policy;
use crate::bot::protocol::FeedSummary;
use crate::bot::reason::Reason;
use crate::bot::records::FeedRecord;
use crate::bot::runtime::Cx;
use crate::time::{Now, Wall};

impl FeedRecord {
    /// Call this before the row takes in the rest of the response. A 304 has no `summary`.
    pub(super) fn learn(
        &mut self,
        cx: &Cx,
        fetch: &Fetch,
        head: &Head,
        summary: Option<&FeedSummary>,
    ) {
        let now = cx.now();
        // After a move the entries were not compared with the stored ones, so all of them seem new.
        let was_compared = fetch.new_address().is_none();
        let listing = summary.map(|summary| Listing {
            dates: &summary.dates,
            new: if was_compared {
                summary.new_entries as usize
            } else {
                0
            },
        });
        let kept = self
            .validators
            .last_modified
            .as_ref()
            .filter(|_| summary.is_none());
        let modified = head.last_modified.as_ref().or(kept);
        self.cadence.learn(Observation {
            now: now.wall,
            elapsed: self.last_success.map(|last| now.time.since(last)),
            modified: modified.and_then(|date| http_date(str::from_utf8(date).ok()?)),
            listing,
        });
        self.fresh_for = head.freshness(now.wall).unwrap_or_default();
    }

    /// Forgets what the feed's address has taught, when it loses that address.
    pub(super) fn unlearn(&mut self) {
        self.cadence = Cadence::default();
    }

    /// Sets the next refresh of a healthy feed.
    pub(super) fn plan(&mut self, cx: &Cx) {
        let (wait, reason) = self.healthy_wait(&self.cadence, cx.now().wall, cx.jitter());
        (self.next_fetch, self.reason) = (cx.time() + wait, reason);
    }

    pub(super) fn forecast(&self, now: Now, next: Wall) -> Forecast {
        let wait = |cadence: &Cadence, at| self.healthy_wait(cadence, at, Jitter::HALF).0;
        self.cadence.forecast(now.wall, next, wait)
    }

    fn healthy_wait(&self, cadence: &Cadence, at: Wall, jitter: Jitter) -> (Duration, Reason) {
        let terms = Terms {
            has_validators: self.validators.etag.is_some()
                || self.validators.last_modified.is_some(),
            fresh_for: (self.fresh_for.max(self.ttl.unwrap_or_default()))
                .min(policy::FEED_MAX_INTERVAL),
        };
        let waits = [
            (jitter.stretch(terms.fresh_for), Reason::Freshness),
            (cadence.wait(at, terms, jitter), Reason::Schedule),
        ];
        let longest = waits.into_iter().max_by_key(|(wait, _)| *wait);
        let (wait, reason) = longest.expect("there are several");
        (wait.min(policy::FEED_MAX_INTERVAL), reason)
    }
}
