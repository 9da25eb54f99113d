//! How long to wait, as plain arithmetic.

use std::time::Duration;

use crate::bot::policy;
use crate::bot::records::Throttle;

/// A random share of the most that may be added to a wait, from none (0) to all (`u16::MAX`).
#[derive(Clone, Copy, Debug)]
pub struct Jitter(pub u16);

impl Jitter {
    pub const NONE: Jitter = Jitter(0);
    pub const HALF: Jitter = Jitter(u16::MAX / 2);

    pub fn stretch(self, wait: Duration) -> Duration {
        wait + self.share_of(wait * policy::JITTER_PERCENT / 100)
    }

    pub fn share_of(self, most: Duration) -> Duration {
        most * u32::from(self.0) / u32::from(u16::MAX)
    }
}

/// A feed's wait after `failures` in a row (F4).
pub fn feed_backoff(failures: u32, jitter: Jitter) -> Duration {
    let doublings = failures.saturating_sub(1);
    doubled(
        policy::BACKOFF_FIRST,
        doublings,
        policy::BACKOFF_MAX,
        jitter,
    )
}

/// The wait after `attempts` in a row at a hub gave no lease worth the name (W1).
pub fn hub_backoff(first: Duration, attempts: u8, jitter: Jitter) -> Duration {
    let doublings = attempts.saturating_sub(1).into();
    doubled(first, doublings, policy::HUB_BACKOFF_MAX, jitter)
}

/// The wait before the next retry of a page that has had `failures`, if one is left (P4).
pub fn page_retry(failures: u8, jitter: Jitter) -> Option<Duration> {
    let wait = policy::PAGE_RETRIES.get(usize::from(failures).checked_sub(1)?)?;
    Some(jitter.stretch(*wait))
}

/// The rest of a page that has had `rests` before (P4, P6).
pub fn page_rest(rests: u8, jitter: Jitter) -> Duration {
    doubled(
        policy::PAGE_REST,
        rests.into(),
        policy::PAGE_REST_MAX,
        jitter,
    )
}

/// A page's rest after attempts that met a 429 or 503 (P5).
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
