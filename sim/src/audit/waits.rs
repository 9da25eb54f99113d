//! F3 to F5, F7 and F10: no feed is fetched too soon, whatever restarts come between.

use super::evidence::{Evidence, stored_by};
use super::fetch::{Fetch, Hop, Outcome};
use super::{Check, DISPATCH, Findings};
use crate::log::{Ask, Lane};
use crate::scenario::UserAction;
use crate::time::{DAY, MINUTE, Millis, SECOND};
use crate::web::Resource;

pub const GONE: Millis = 30 * DAY;

/// F4: the wait after this many failures in a row.
pub fn backoff(failures: u32) -> Millis {
    ((15 * MINUTE) << failures.clamp(1, 10) >> 1).min(DAY)
}

/// The least that the log proves about a feed.
#[derive(Default)]
struct Standing<'a> {
    failures: u32,
    gone: bool,
    ttl: Millis,
    /// Each with the response that began it.
    waits: Vec<(Check, Millis, Hop<'a>)>,
    retry_after: Option<(Millis, Hop<'a>)>,
    last_asked: Option<Hop<'a>>,
}

pub fn audit(evidence: &Evidence, findings: &mut Findings) {
    for feed in evidence.feeds() {
        let mut standing = Standing::default();
        let mut previous: Millis = 0;
        for fetch in evidence.of(Resource::Feed(feed)) {
            let since = previous.saturating_sub(DISPATCH);
            if evidence.readers.left_during(feed, since..fetch.start()) {
                standing.may_be_forgotten(fetch.start());
            }
            if fetch.resource == Resource::Feed(feed) {
                let asks = evidence.readers.asks(feed).filter(|ask| match ask.action {
                    UserAction::Preview(_) => ask.covers(fetch.start()),
                    UserAction::Retry(_) => {
                        ask.covers(fetch.start()) || (previous..fetch.start()).contains(&ask.at)
                    }
                    UserAction::RefreshAll => {
                        // In a cluster, it may wait for a leader that stands still.
                        let heard = evidence.next_chance(ask.at).min(ask.end).max(ask.at);
                        previous <= heard + DISPATCH && ask.at <= fetch.start()
                    }
                    UserAction::Import { .. } => {
                        // It may take effect only after a preview that was asked for beside it.
                        let is_beside = |other: &Ask| {
                            other.action == UserAction::Preview(feed) && other.covers(ask.at)
                        };
                        let is_late =
                            previous <= ask.end && evidence.readers.asks(feed).any(is_beside);
                        (previous <= ask.at || is_late)
                            && ask.at <= fetch.start()
                            && !evidence
                                .readers
                                .is_subscribed_throughout(feed, ask.at.saturating_sub(1)..ask.end)
                    }
                    _ => false,
                });
                let asks: Vec<_> = asks.collect();
                standing.judge(
                    fetch,
                    &asks,
                    evidence.readers.may_be_subscribed(feed, fetch.start()),
                    findings,
                );
            }
            standing.learn(evidence, feed, fetch);
            // Another feed's redirect that fails here changes nothing for this one.
            if fetch.lane == Lane::Scheduled && (evidence.is_own(feed, fetch) || fetch.succeeded())
            {
                previous = fetch.start() + 1;
            }
        }
    }
}

impl<'a> Standing<'a> {
    /// A feed that nobody needs is erased, and its failures a day after the last wait is over.
    fn may_be_forgotten(&mut self, at: Millis) {
        if self.waits.iter().all(|(_, until, _)| until + DAY <= at) {
            (self.failures, self.gone) = (0, false);
        }
    }

    /// `asks` are those that may have brought the fetch forward.
    fn judge(
        &mut self,
        fetch: &Fetch<'a>,
        asks: &[&Ask],
        subscribed: bool,
        findings: &mut Findings,
    ) {
        let hop = fetch.first();
        if let Some((until, cause)) = self
            .retry_after
            .filter(|(_, cause)| cause.end + DISPATCH < hop.at)
        {
            findings
                .on(hop)
                .after(cause)
                .not_before(Check::RetryAfter, until);
        }
        if fetch.lane != Lane::Scheduled {
            return;
        }
        // Even a retry that left no trace may have met a block or a failure, which ends the F3 wait.
        let hurried = !subscribed || !asks.is_empty();
        let is_retry =
            |ask: &&Ask| matches!(ask.action, UserAction::Retry(_)) && ask.covers(hop.at);
        let retried = asks.iter().any(is_retry);
        let binding = self.waits.iter().filter(|(check, _, cause)| {
            let is_dispatched = cause.lane() != Lane::Scheduled && hop.at < cause.end + DISPATCH;
            let is_skipped = hurried && matches!(check, Check::Interval | Check::Freshness);
            !is_dispatched && !is_skipped
        });
        if !retried {
            binding.for_each(|&(check, until, cause)| {
                findings.on(hop).after(cause).not_before(check, until)
            });
        } else if asks.iter().all(is_retry)
            && self.waits.iter().any(|&(_, until, _)| hop.at < until)
            && let Some(last) = self.last_asked.replace(hop)
        {
            findings
                .on(hop)
                .after(last)
                .not_before(Check::AskedRarely, last.at + 15 * MINUTE - DISPATCH);
        }
    }

    fn learn(&mut self, evidence: &Evidence, feed: usize, fetch: &Fetch<'a>) {
        let (last, from) = (fetch.last(), fetch.wait_begins());
        let is_kept = evidence.is_kept(feed, fetch);
        if let Some(wait) = last
            .retry_after()
            .filter(|_| fetch.sure && fetch.resource == Resource::Feed(feed))
        {
            self.retry_after = Some((from + wait, last));
        }
        if fetch.succeeded() {
            self.succeed(fetch, is_kept);
            if fetch.lane == Lane::Scheduled
                && fetch.resource == Resource::Feed(feed)
                && !fetch.sure
            {
                // Stored, it was a success; lost, a failure. Either way there is a wait.
                self.waits.push((Check::Interval, from + 15 * MINUTE, last));
            }
        } else if fetch.lane == Lane::Scheduled && fetch.resource == Resource::Feed(feed) {
            self.waits.clear();
            // The hop that is refused leaves no trace, and is dropped if the feed is left before it.
            let refused_by = stored_by(evidence.log, evidence.next_chance(fetch.end()));
            let is_open = fetch.outcome() == Outcome::Unfinished
                || fetch.outcome() == Outcome::Astray
                    && (evidence.readers).left_during(feed, fetch.start()..refused_by);
            if !is_open && (is_kept || !fetch.sure) {
                self.failures += 1;
                self.gone |= fetch.sure && fetch.outcome() == Outcome::Status(410);
                self.waits
                    .push((Check::Backoff, from + backoff(self.failures), last));
                self.waits
                    .extend(self.gone.then_some((Check::Gone, from + GONE, last)));
            }
        }
    }

    fn succeed(&mut self, fetch: &Fetch<'a>, is_kept: bool) {
        let last = fetch.last();
        (self.failures, self.gone) = (0, false);
        self.waits.clear();
        if let Some(listing) = fetch.listing() {
            let ttl = listing.ttl.unwrap_or(0);
            self.ttl = if is_kept { ttl } else { self.ttl.min(ttl) };
        }
        if is_kept {
            self.waits
                .push((Check::Interval, last.end + 15 * MINUTE, last));
            let fresh = freshness(last).unwrap_or(0).max(self.ttl).min(DAY);
            self.waits
                .extend((fresh > 0).then_some((Check::Freshness, last.end + fresh, last)));
        }
    }
}

/// What is left of the time for which a response says that it stays fresh.
pub fn freshness(hop: Hop) -> Option<Millis> {
    let millis = |seconds: &str| Some(seconds.parse::<u64>().ok()? * SECOND);
    let directives = hop.received("cache-control").unwrap_or_default();
    let max_age = directives
        .split_once("max-age=")
        .and_then(|(_, seconds)| millis(seconds));
    let lifetime = max_age.or_else(|| hop.time_until("expires"))?;
    let age = hop.received("age").and_then(millis).unwrap_or(0);
    (!directives.contains("no-cache")).then(|| lifetime.saturating_sub(age))
}
