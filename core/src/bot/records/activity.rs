//! What the bot has done at one host lately, for its operator to look up (H7).

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::bot::http::{Failure, FailureKind, Head};
use crate::bot::lane::Kind;
use crate::time::Wall;

const SECONDS_IN_A_DAY: i64 = 86_400;

/// A day in UTC, counted from 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(i32);

/// Counts for each day and kind of request, in that order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity(Vec<(Day, Kind, Tally)>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Those that were sent, whatever came of them.
    pub requests: u64,
    pub not_modified: u64,
    /// Responses with 401, 403, 429 or 503.
    pub refused: u64,
    /// Attempts that got no usable response, or not even a connection.
    pub unanswered: u64,
    /// Of bodies, before decompression.
    pub bytes: u64,
}

impl Day {
    pub fn of(wall: Wall) -> Day {
        Day(i32::try_from(wall.seconds().div_euclid(SECONDS_IN_A_DAY)).unwrap_or_default())
    }

    pub fn start(self) -> Wall {
        Wall::from_seconds(i64::from(self.0) * SECONDS_IN_A_DAY)
    }

    fn is_recent(self, today: Day) -> bool {
        (0..i64::from(Activity::DAYS)).contains(&(i64::from(today.0) - i64::from(self.0)))
    }
}

/// As in `2026-01-02`.
impl std::fmt::Display for Day {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let moment = self.start().to_string();
        f.write_str(moment.split('T').next().unwrap_or_default())
    }
}

impl Activity {
    /// How many days are kept, today included. The host's row is rewritten with every request.
    pub const DAYS: u32 = 7;

    pub fn recent(&self, now: Wall) -> impl Iterator<Item = (Day, Kind, Tally)> {
        let today = Day::of(now);
        (self.0.iter().copied()).filter(move |(day, ..)| day.is_recent(today))
    }

    pub fn total(&self, now: Wall) -> Tally {
        self.recent(now).map(|(.., tally)| tally).sum()
    }

    pub(crate) fn count(&mut self, kind: Kind, result: &Result<Head, Failure>, now: Wall) {
        let (today, tally) = (Day::of(now), Tally::of(result));
        self.0.retain(|(day, ..)| day.is_recent(today));
        match (self.0).binary_search_by_key(&(today, kind), |(day, kind, _)| (*day, *kind)) {
            Ok(index) => self.0[index].2 = self.0[index].2 + tally,
            Err(index) => self.0.insert(index, (today, kind, tally)),
        }
    }
}

impl Tally {
    fn of(result: &Result<Head, Failure>) -> Tally {
        use FailureKind::{Certificate, Connect, Dns};
        match result {
            Ok(head) => Tally {
                requests: 1,
                not_modified: (head.status == 304).into(),
                refused: matches!(head.status, 401 | 403 | 429 | 503).into(),
                unanswered: 0,
                bytes: head.wire_bytes,
            },
            Err(failure) => Tally {
                requests: (!matches!(failure.kind, Dns | Connect | Certificate)).into(),
                unanswered: 1,
                ..Tally::default()
            },
        }
    }

    /// The share of 304s, as a percentage; `None` without requests.
    pub fn percent_not_modified(&self) -> Option<u64> {
        (self.not_modified * 100).checked_div(self.requests)
    }
}

impl Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally {
            requests: self.requests + other.requests,
            not_modified: self.not_modified + other.not_modified,
            refused: self.refused + other.refused,
            unanswered: self.unanswered + other.unanswered,
            bytes: self.bytes + other.bytes,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(tallies: I) -> Tally {
        tallies.fold(Tally::default(), Add::add)
    }
}
