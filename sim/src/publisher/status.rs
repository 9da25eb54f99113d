//! Error statuses, and every form of `Retry-After`.

use fastrand::Rng;

use super::Visit;
use crate::log::Response;
use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND, http_date};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusFault {
    Fixed(u16),
    /// A 429 or 503.
    Throttle(u16, RetryAfter),
    /// Every other request gets a 502.
    Flapping,
    /// Every fourth request gets a 503 that asks for this wait, and the others a 500.
    Collapsing(Millis),
    /// A request that comes sooner than this after the last gets a 429, which counts as one.
    RateLimit(Millis),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryAfter {
    Absent,
    Seconds(Millis),
    Date(Millis),
    /// In either of the two forms that HTTP has given up, and that clients must still read.
    OldDate(Millis),
    PastDate,
    /// The time to come back, where a number of seconds belongs.
    UnixTime,
    Junk,
}

impl StatusFault {
    pub(super) fn all(rng: &mut Rng) -> Vec<StatusFault> {
        let waits = [
            0,
            5 * SECOND,
            90 * SECOND,
            40 * MINUTE,
            3 * HOUR,
            2 * DAY,
            9 * DAY,
        ];
        let wait = waits[rng.usize(..waits.len())];
        let forms = [
            RetryAfter::Absent,
            RetryAfter::Seconds(wait),
            RetryAfter::Date(wait),
            RetryAfter::OldDate(wait),
            RetryAfter::PastDate,
            RetryAfter::UnixTime,
            RetryAfter::Junk,
        ];
        let throttles = forms.map(|form| Self::Throttle([429, 429, 503][rng.usize(..3)], form));
        let others = [
            Self::Flapping,
            Self::Collapsing(wait),
            Self::RateLimit(rng.u64(2..120) * SECOND),
        ];
        let fixed = [403, 404, 408, 410, 500].map(Self::Fixed);
        [&throttles[..], &others, &fixed].concat()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed(408) => "status: 408",
            Self::Fixed(410) => "status: 410",
            Self::Fixed(..500) => "status: 403 or 404",
            Self::Fixed(_) => "status: a burst of 5xx",
            Self::Throttle(_, RetryAfter::Absent) => "status: no Retry-After",
            Self::Throttle(_, RetryAfter::Seconds(_)) => "status: Retry-After in seconds",
            Self::Throttle(_, RetryAfter::Date(_)) => "status: Retry-After as a date",
            Self::Throttle(_, RetryAfter::OldDate(_)) => "status: Retry-After as an obsolete date",
            Self::Throttle(_, RetryAfter::PastDate) => "status: Retry-After in the past",
            Self::Throttle(_, RetryAfter::UnixTime) => "status: Retry-After as a Unix time",
            Self::Throttle(_, RetryAfter::Junk) => "status: Retry-After is junk",
            Self::Flapping => "status: flapping",
            Self::Collapsing(_) => "status: a 503 among 500s",
            Self::RateLimit(_) => "status: a rate limiter",
        }
    }

    /// The fault has met `count` requests before this one, the latest at `last`.
    pub(super) fn respond(
        self,
        visit: &Visit,
        last: Option<Millis>,
        count: u64,
    ) -> Option<Response> {
        match self {
            Self::Fixed(status) => Some(Response::bare(status)),
            Self::Throttle(status, form) => Some(form.respond(status, visit.wall)),
            Self::Flapping => count.is_multiple_of(2).then(|| Response::bare(502)),
            Self::Collapsing(wait) if count.is_multiple_of(4) => {
                Some(RetryAfter::Seconds(wait).respond(503, visit.wall))
            }
            Self::Collapsing(_) => Some(Response::bare(500)),
            Self::RateLimit(gap) => {
                let hasty = last.is_some_and(|last| visit.now < last + gap);
                hasty.then(|| RetryAfter::Seconds(2 * gap).respond(429, visit.wall))
            }
        }
    }
}

impl RetryAfter {
    fn respond(self, status: u16, wall: i64) -> Response {
        let date = |wait: Millis| http_date(wall + wait.cast_signed());
        let value = match self {
            Self::Absent => return Response::bare(status),
            Self::Seconds(wait) => (wait / SECOND).to_string(),
            Self::Date(wait) => date(wait),
            Self::OldDate(wait) => obsolete_forms(&date(wait))[usize::from(wall % 2 == 0)].clone(),
            Self::PastDate => http_date(wall - HOUR.cast_signed()),
            Self::UnixTime => (wall / 1000 + 60).to_string(),
            Self::Junk => "-1 soon".to_owned(),
        };
        Response::bare(status).with("retry-after", value)
    }
}

/// An HTTP date as C's `asctime` writes it, and as RFC 850 does.
fn obsolete_forms(date: &str) -> [String; 2] {
    const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
    let (weekday, day, month) = (&date[..3], &date[5..7], &date[8..11]);
    let (year, time) = (&date[12..16], &date[17..25]);
    let in_full = WEEKDAYS.split(' ').find(|name| name.starts_with(weekday));
    let in_full = in_full.expect("an HTTP date starts with its weekday");
    [
        format!(
            "{weekday} {month} {:>2} {time} {year}",
            day.trim_start_matches('0')
        ),
        format!("{in_full}, {day}-{month}-{} {time} GMT", &year[2..]),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn obsolete_dates_are_written_as_http_defines_them() {
        assert_eq!(
            super::obsolete_forms("Wed, 02 Jan 2030 08:49:37 GMT"),
            [
                "Wed Jan  2 08:49:37 2030",
                "Wednesday, 02-Jan-30 08:49:37 GMT"
            ]
        );
    }
}
