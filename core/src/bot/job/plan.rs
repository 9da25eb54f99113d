//! What a successful refresh teaches of a feed, and when the next one is due (F3, W2).

use std::time::Duration;

use crate::bot::backoff::Jitter;
use crate::bot::cadence::{Cadence, Forecast, Listing, Observation, Terms};
use crate::bot::fetch::Fetch;
use crate::bot::http::{Head, http_date};
use crate::bot::policy;
use crate::bot::protocol::FeedSummary;
use crate::bot::reason::Reason;
use crate::bot::records::{FeedRecord, FeedState};
use crate::bot::runtime::Cx;
use crate::bot::websub::{HubLink, HubRecord, HubState};
use crate::time::Wall;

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
        // Nor need they have been with those of a response that was stored meanwhile.
        let was_compared = fetch.new_address().is_none() && self.last_success <= Some(fetch.began);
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
        if let Some(hub) = &mut self.hub {
            hub.refreshed(fetch.began, now.time, listing.is_some_and(|it| it.new > 0));
        }
        if let Some(summary) = summary.filter(|summary| summary.complete) {
            // A hub must learn nothing of a feed with a password.
            let link = HubLink::declared(head, summary, &fetch.redirects.url);
            let link = link.filter(|_| !self.address.has_credentials());
            self.hub = link.map(|link| HubRecord::declare(self.hub.take(), link, now.time));
        }
    }

    /// Forgets what the feed's address has taught, when it loses that address.
    pub(super) fn unlearn(&mut self) {
        (self.cadence, self.hub) = (Cadence::default(), None);
    }

    /// Sets the next refresh of a healthy feed.
    pub(super) fn plan(&mut self, cx: &Cx) {
        let (wait, reason) = self.healthy_wait(cx, &self.cadence, cx.now().wall, cx.jitter());
        (self.next_fetch, self.reason) = (cx.time() + wait, reason);
        self.heed_push();
    }

    /// A push takes the place of a healthy feed's wait, and of no other.
    pub(super) fn heed_push(&mut self) {
        let due = self.hub.as_ref().and_then(|hub| hub.push_due());
        if let Some(due) =
            due.filter(|due| *due < self.next_fetch && self.slot.state == FeedState::Ok)
        {
            (self.next_fetch, self.reason) = (due, Reason::Pushed);
            self.wait_at_least(None);
        }
    }

    pub(super) fn forecast(&self, cx: &Cx, next: Wall) -> Forecast {
        let wait = |cadence: &Cadence, at| self.healthy_wait(cx, cadence, at, Jitter::HALF).0;
        self.cadence.forecast(cx.now().wall, next, wait)
    }

    /// A hub that has announced nothing yet may be dead, which must not cost a busy feed its entries.
    fn relies_on_hub(&self, cx: &Cx) -> bool {
        self.hub.as_ref().is_some_and(|hub| {
            hub.state(cx.policy.websub.as_ref(), cx.time()) == HubState::Reliable
                && (hub.is_proven() || self.cadence.has_room_for(policy::HUB_POLL_INTERVAL))
        })
    }

    fn healthy_wait(
        &self,
        cx: &Cx,
        cadence: &Cadence,
        at: Wall,
        jitter: Jitter,
    ) -> (Duration, Reason) {
        let terms = Terms {
            has_validators: self.validators.etag.is_some()
                || self.validators.last_modified.is_some(),
            fresh_for: (self.fresh_for.max(self.ttl.unwrap_or_default()))
                .min(policy::FEED_MAX_INTERVAL),
        };
        let poll = policy::HUB_POLL_INTERVAL * u32::from(self.relies_on_hub(cx));
        let waits = [
            (jitter.stretch(poll), Reason::Announced),
            (jitter.stretch(terms.fresh_for), Reason::Freshness),
            (cadence.wait(at, terms, jitter), Reason::Schedule),
        ];
        let longest = waits.into_iter().max_by_key(|(wait, _)| *wait);
        let (wait, reason) = longest.expect("there are several");
        (wait.min(policy::FEED_MAX_INTERVAL), reason)
    }
}
