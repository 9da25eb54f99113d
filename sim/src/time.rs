//! The simulator's one true clock: milliseconds since the run began.

use std::fmt;
use std::time::{Duration, SystemTime};

pub type Millis = u64;

pub const SECOND: Millis = 1000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;
pub const NEVER: Millis = Millis::MAX / 4;

/// Every run begins at 2030-01-01T00:00:00Z.
const EPOCH: i64 = 1_893_456_000_000;

/// What a wall clock that is `skew` ahead shows at `at`, in milliseconds since the Unix epoch.
pub fn wall(at: Millis, skew: i64) -> i64 {
    EPOCH + at.cast_signed() + skew
}

pub fn system_time(wall: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(wall.unsigned_abs())
}

pub fn http_date(wall: i64) -> String {
    httpdate::fmt_http_date(system_time(wall))
}

/// Prints a moment or a span as `2d 03:04:05.678`.
pub struct Stamp(pub Millis);

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.0;
        let (hours, minutes) = (at % DAY / HOUR, at % HOUR / MINUTE);
        let (seconds, millis) = (at % MINUTE / SECOND, at % SECOND);
        let days = at / DAY;
        write!(
            f,
            "{days}d {hours:02}:{minutes:02}:{seconds:02}.{millis:03}"
        )
    }
}
