//! A rate limiter that keeps to what it states in `RateLimit-Policy`.

use crate::log::Response;
use crate::time::{Millis, SECOND};

/// Allows so many requests in a window, which opens with the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limiter {
    pub requests: u64,
    pub window: Millis,
    pub advice: Advice,
}

/// What it tells a client about the time that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    Nothing,
    RetryAfter,
    /// Every response says how many requests are left, and until when.
    Remaining,
}

/// A limiter's count of its current window.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    closes: Millis,
    requests: u64,
}

impl Advice {
    pub const ALL: [Advice; 3] = [Advice::Nothing, Advice::RetryAfter, Advice::Remaining];

    pub fn name(self) -> &'static str {
        match self {
            Advice::Nothing => "limiter: a bare 429",
            Advice::RetryAfter => "limiter: Retry-After",
            Advice::Remaining => "limiter: X-RateLimit-Remaining",
        }
    }
}

impl Limiter {
    /// Counts a request. `serve` gives the response to one that is allowed.
    pub(super) fn respond(
        self,
        usage: &mut Usage,
        now: Millis,
        serve: impl FnOnce() -> Response,
    ) -> Response {
        if usage.closes <= now {
            (usage.closes, usage.requests) = (now + self.window, 0);
        }
        usage.requests += 1;
        let left = usage.closes - now;
        let response = match (usage.requests <= self.requests, self.advice) {
            (true, _) => serve(),
            (false, Advice::RetryAfter) => {
                Response::bare(429).with("retry-after", left.div_ceil(SECOND).to_string())
            }
            (false, _) => Response::bare(429),
        };
        // Another fault's refusal is none of the limiter's.
        if response.status == 429 && usage.requests <= self.requests {
            return response;
        }
        let policy = format!("\"all\";q={};w={}", self.requests, self.window / SECOND);
        let response = response.with("ratelimit-policy", policy);
        if self.advice != Advice::Remaining {
            return response;
        }
        let remaining = self.requests.saturating_sub(usage.requests);
        response
            .with("x-ratelimit-remaining", format!("{remaining}.0"))
            .with("x-ratelimit-reset", (left / SECOND).to_string())
    }
}
