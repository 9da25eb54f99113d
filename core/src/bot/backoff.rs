//! How long to wait, as plain arithmetic.

use std::time::Duration;

use crate::bot::policy;
use crate::bot::records::Throttle;

/// H4: a random share of the most that jitter may add, from none (0) to all (`u16::MAX`).
#[derive(Clone, Copy, Debug)]
pub struct Jitter(pub u16);

impl Jitter {
    pub const NONE: Jitter = Jitter(0);

    pub fn stretch(self, wait: Duration) -> Duration {
        let most = wait * policy::JITTER_PERCENT / 100;
        wait + most * u32::from(self.0) / u32::from(u16::MAX)
    }
}

/// F3: the interval after a refresh that came `elapsed` after the last.
///
/// News halves it and silence lengthens it by a quarter, so it settles near a quarter of the time
/// between posts. Silence counts only for the time that passed, so refreshing by hand teaches nothing.
pub fn learn_interval(interval: Duration, elapsed: Duration, has_news: bool) -> Duration {
    // Short of the maximum, so that jitter can still spread the quietest feeds apart.
    let longest = policy::FEED_MAX_INTERVAL * 100 / (100 + policy::JITTER_PERCENT);
    let learnt = if has_news {
        interval / 2
    } else {
        interval + elapsed.min(interval) / 4
    };
    learnt.clamp(policy::FEED_MIN_INTERVAL, longest)
}

/// F3: the wait of a healthy feed, for which its site may have asked for `wanted`.
pub fn healthy_wait(interval: Duration, wanted: Duration, jitter: Jitter) -> Duration {
    let wait = interval.max(wanted).min(policy::FEED_MAX_INTERVAL);
    jitter.stretch(wait).min(policy::FEED_MAX_INTERVAL)
}

/// F4: the wait after `failures` in a row.
pub fn feed_backoff(failures: u32, jitter: Jitter) -> Duration {
    let doublings = failures.saturating_sub(1);
    doubled(
        policy::BACKOFF_FIRST,
        doublings,
        policy::BACKOFF_MAX,
        jitter,
    )
}

/// P4: the wait before the next retry of a page that has had `failures`, if one is left.
pub fn page_retry(failures: u8, jitter: Jitter) -> Option<Duration> {
    let wait = policy::PAGE_RETRIES.get(usize::from(failures).checked_sub(1)?)?;
    Some(jitter.stretch(*wait))
}

/// P4, P6: the rest of a page that has had `rests` before.
pub fn page_rest(rests: u8, jitter: Jitter) -> Duration {
    doubled(
        policy::PAGE_REST,
        rests.into(),
        policy::PAGE_REST_MAX,
        jitter,
    )
}

/// P5: the rest after a round that met a 429 or 503.
pub fn throttled_rest(throttle: Throttle) -> Duration {
    let asked = throttle.retry_after.unwrap_or(policy::PAGE_THROTTLED_REST);
    asked.clamp(policy::PAGE_REST, policy::PAGE_THROTTLED_REST)
}

/// H3: how long a refusal holds its host.
pub fn hold(retry_after: Option<Duration>) -> Duration {
    retry_after.map_or(policy::HOLD_DEFAULT, |asked| asked.min(policy::HOLD_MAX))
}

fn doubled(first: Duration, doublings: u32, longest: Duration, jitter: Jitter) -> Duration {
    let wait = first.saturating_mul(2u32.saturating_pow(doublings));
    jitter.stretch(wait.min(longest)).min(longest)
}
