//! The dates and ages in a query. Days are those of UTC.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::Offset;

use crate::time::Wall;

const HOUR_MILLIS: i64 = 3_600_000;
const HOURS_IN: [(char, i64); 5] = [
    ('h', 1),
    ('d', 24),
    ('w', 7 * 24),
    ('m', 30 * 24),
    ('y', 365 * 24),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    At(Wall),
    /// This many milliseconds before now.
    Ago(i64),
}

/// From one moment up to, but not including, another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    from: Option<Moment>,
    until: Option<Moment>,
}

impl Period {
    /// The named day, month or year counts as after, and not as before.
    pub(super) fn after(text: &str) -> Option<Period> {
        Some(Period {
            from: Period::named(text)?.from,
            until: None,
        })
    }

    pub(super) fn before(text: &str) -> Option<Period> {
        Some(Period {
            from: None,
            until: Period::named(text)?.from,
        })
    }

    /// One day, month, year or age, or `FIRST..LAST`, of which either may be left out.
    pub(super) fn during(text: &str) -> Option<Period> {
        let end = |text: &str| match text {
            "" => Some(None),
            _ => Period::named(text).map(Some),
        };
        let Some((first, last)) = text.split_once("..") else {
            return Period::named(text);
        };
        Some(Period {
            from: end(first)?.and_then(|first| first.from),
            until: end(last)?.and_then(|last| last.until.or(last.from)),
        })
    }

    fn named(text: &str) -> Option<Period> {
        for (unit, hours) in HOURS_IN {
            if let Some(count) = text.strip_suffix(unit) {
                let age = i64::from(count.parse::<u32>().ok()?).checked_mul(hours * HOUR_MILLIS)?;
                return Some(Period {
                    from: Some(Moment::Ago(age)),
                    until: None,
                });
            }
        }
        let (year, rest) = text.split_at_checked(4)?;
        let year = year.parse().ok()?;
        let (first, last) = match rest.split('-').collect::<Vec<_>>()[..] {
            [""] => Date::new(year, 1, 1).map(|day| (day, day.last_of_year())),
            ["", month] => {
                Date::new(year, month.parse().ok()?, 1).map(|day| (day, day.last_of_month()))
            }
            ["", month, day] => {
                Date::new(year, month.parse().ok()?, day.parse().ok()?).map(|day| (day, day))
            }
            _ => return None,
        }
        .ok()?;
        let start = |day: Date| {
            let stamp = Offset::UTC.to_timestamp(day.at(0, 0, 0, 0)).ok()?;
            Some(Moment::At(Wall(stamp.as_millisecond())))
        };
        Some(Period {
            from: Some(start(first)?),
            until: Some(start(last.tomorrow().ok()?)?),
        })
    }

    pub fn is_relative(self) -> bool {
        [self.from, self.until]
            .iter()
            .any(|end| matches!(end, Some(Moment::Ago(_))))
    }

    pub fn at(self, now: Wall) -> Range<Wall> {
        let wall = |moment| match moment {
            Moment::At(wall) => wall,
            Moment::Ago(millis) => Wall(now.0.saturating_sub(millis)),
        };
        self.from.map_or(Wall(i64::MIN), wall)..self.until.map_or(Wall(i64::MAX), wall)
    }
}
