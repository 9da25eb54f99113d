//! The two clocks: one for deadlines, one for people.

use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Milliseconds on the bot's own timeline, which never runs backwards, even across restarts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u64);

/// Milliseconds since the Unix epoch. It may jump, so no deadline depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wall(pub i64);

/// One moment on both clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Now {
    pub time: Time,
    pub wall: Wall,
}

impl Time {
    /// The end of a wait that only a person can end.
    pub const NEVER: Time = Time(u64::MAX);

    /// How long after `earlier` this is; zero if it is not after it.
    pub fn since(self, earlier: Time) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, wait: Duration) -> Time {
        let millis = u64::try_from(wait.as_millis()).unwrap_or(u64::MAX);
        Time(self.0.saturating_add(millis))
    }
}

impl Wall {
    pub fn from_seconds(seconds: i64) -> Wall {
        Wall(seconds.saturating_mul(1000))
    }

    pub fn seconds(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// How long after `earlier` this is; zero if it is not after it.
    pub fn since(self, earlier: Wall) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0).unsigned_abs())
    }
}

/// UTC to the second, as in `2026-01-02T03:04:05Z`.
impl std::fmt::Display for Wall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let nearest = if self.0 < 0 {
            jiff::Timestamp::MIN
        } else {
            jiff::Timestamp::MAX
        };
        let stamp = jiff::Timestamp::from_second(self.seconds()).unwrap_or(nearest);
        write!(f, "{stamp:.0}")
    }
}

impl Now {
    /// What the wall clock will show at `time`, if nobody sets it meanwhile.
    pub fn wall_at(self, time: Time) -> Wall {
        let ahead = i128::from(time.0) - i128::from(self.time.0);
        Wall(i64::try_from(i128::from(self.wall.0) + ahead).unwrap_or(i64::MAX))
    }

    /// Where the timeline resumes at start-up, given the last moment that was stored.
    /// A wall clock that was set back counts as no downtime, which makes us late, never early.
    pub fn resumed_at(self, wall: Wall) -> Now {
        Now {
            time: self.time + wall.since(self.wall),
            wall,
        }
    }
}
