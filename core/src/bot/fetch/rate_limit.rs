//! How long a response holds its host: after a refusal, or once its rate limit is used up (H3).

use std::time::Duration;

use crate::bot::http::Head;
use crate::bot::lane::Kind;
use crate::bot::{backoff, policy};
use crate::content::parse_date;
use crate::time::Wall;

/// Servers round the time until a reset down to whole seconds.
const ROUNDING: Duration = Duration::from_secs(1);

impl Head {
    /// How long this response to a request of `kind` holds the host's other scheduled requests.
    pub(crate) fn hold(&self, kind: Kind, wall: Wall) -> Option<Duration> {
        let asked = self.retry_after(wall);
        // A robots.txt that is unavailable stops nothing (R5), and one that is held between its
        // redirects would start again from the first, for ever.
        let is_refusal = self.status == 429 || asked.is_some() && kind != Kind::Robots;
        let is_robots_redirect = kind == Kind::Robots && self.location.is_some();
        let reset = self.used_up_for(wall).filter(|_| !is_robots_redirect);
        let refusal = is_refusal.then(|| backoff::hold(asked));
        refusal.max(reset.map(|reset| (reset + ROUNDING).min(policy::HOLD_MAX)))
    }

    /// If the server says that no request is left, the time until there are some again.
    fn used_up_for(&self, wall: Wall) -> Option<Duration> {
        // The IETF drafts have `"day";r=0;t=30` for each limit, and earlier `remaining=0, reset=30`.
        let field = self.rate_limit.as_deref().unwrap_or_default();
        let listed = (field.split(',')).map(|item| (parameter(item, "r"), parameter(item, "t")));
        let others = [
            (parameter(field, "remaining"), parameter(field, "reset")),
            (
                self.rate_limit_remaining.as_deref(),
                self.rate_limit_reset.as_deref(),
            ),
        ];
        let resets = listed.chain(others).filter_map(|(remaining, reset)| {
            number(remaining?).filter(|remaining| (0.0..1.0).contains(remaining))?;
            self.time_until_reset(reset?, wall)
        });
        resets.max()
    }

    /// Servers send a number of seconds, a Unix time in seconds or milliseconds, or a date.
    fn time_until_reset(&self, reset: &str, wall: Wall) -> Option<Duration> {
        let moment = match number(reset) {
            Some(millis @ 1e12..) => Wall(millis as i64),
            Some(seconds @ 1e9..) => Wall::from_seconds(seconds as i64),
            Some(seconds) => return Duration::try_from_secs_f64(seconds).ok(),
            None => parse_date(reset)?,
        };
        let sent = self.date.as_deref().and_then(parse_date).unwrap_or(wall);
        Some(moment.since(sent))
    }
}

fn parameter<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = (text.split([',', ';'])).filter_map(|pair| pair.split_once('='));
    pairs.find_map(|(key, value)| (key.trim() == name).then_some(value))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}
