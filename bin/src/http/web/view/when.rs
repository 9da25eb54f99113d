//! Moments, as `<time>` elements. We write UTC, and the script turns it into the reader's time.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serene_core::time::Wall;

use super::words;
use crate::http::web::language::{Message, t};

#[derive(Clone, Copy)]
pub struct When {
    at: Wall,
    style: Style,
}

#[derive(Clone, Copy)]
enum Style {
    Relative,
    Date,
    Clock,
    Weekday,
    Time,
}

impl When {
    /// `3 hours ago`, `in 20 minutes`, or the date if it is over a week away.
    pub fn relative(at: Wall) -> When {
        let style = Style::Relative;
        When { at, style }
    }

    /// `2 January 2026`.
    pub fn date(at: Wall) -> When {
        let style = Style::Date;
        When { at, style }
    }

    /// `14:30`, with the day unless it is today.
    pub fn clock(at: Wall) -> When {
        let style = Style::Clock;
        When { at, style }
    }

    /// `Tuesday`.
    pub fn weekday(at: Wall) -> When {
        let style = Style::Weekday;
        When { at, style }
    }

    /// `14:30`, on any day.
    pub fn time(at: Wall) -> When {
        let style = Style::Time;
        When { at, style }
    }

    /// Without the element.
    pub fn text(self) -> String {
        self.seen_from(Timestamp::now()).to_string()
    }

    fn seen_from(self, now: Timestamp) -> Message {
        let at = Timestamp::from_second(self.at.seconds()).unwrap_or_default();
        let apart = at.duration_since(now).unsigned_abs();
        let part = |format| at.strftime(format).to_string();
        let shares = |format| part(format) == now.strftime(format).to_string();
        let message = match self.style {
            Style::Relative if apart < Duration::from_mins(1) && at > now => return t("time-soon"),
            Style::Relative if apart < Duration::from_mins(1) => return t("time-just-now"),
            Style::Relative if apart < Duration::from_hours(7 * 24) => {
                let side = if at > now {
                    t("time-ahead")
                } else {
                    t("time-ago")
                };
                return side.with("span", words::span(apart));
            }
            Style::Relative if shares("%Y") => t("date-this-year"),
            Style::Relative => t("date-short"),
            Style::Date => t("date-long"),
            Style::Clock if shares("%F") => t("clock"),
            Style::Clock => t("date-and-clock"),
            Style::Weekday => return t("weekday").with("day", part("%a")),
            Style::Time => t("clock"),
        };
        let month = TimeZone::UTC.to_datetime(at).month().unsigned_abs();
        message
            .with("year", part("%Y"))
            .with("month", u32::from(month))
            .with("day", part("%-d"))
            .with("time", part("%H:%M"))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = match self.style {
            Style::Relative => "relative",
            Style::Date => "date",
            Style::Clock => "clock",
            Style::Weekday => "weekday",
            Style::Time => "time",
        };
        let (at, text) = (self.at, self.text());
        write!(
            f,
            r#"<time datetime="{at}" data-style="{style}">{text}</time>"#
        )
    }
}

impl askama::filters::HtmlSafe for When {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_are_told_from_where_we_stand() {
        let now: Timestamp = "2026-03-10T12:00:00Z".parse().unwrap();
        let after = |minutes: i64| Wall::from_seconds(now.as_second() + minutes * 60);
        for (when, expected) in [
            (When::relative(after(0)), "just now"),
            (When::relative(after(-185)), "3 hours ago"),
            (When::relative(after(20)), "in 20 minutes"),
            (When::relative(after(-9 * 1440)), "1 Mar"),
            (When::relative(after(-365 * 1440)), "10 Mar 2025"),
            (When::clock(after(150)), "14:30 UTC"),
            (When::clock(after(1440)), "11 Mar 2026, 12:00 UTC"),
            (When::date(Wall(i64::MAX)), "1 January 1970"),
        ] {
            assert_eq!(when.seen_from(now).to_string(), expected);
        }
    }
}
