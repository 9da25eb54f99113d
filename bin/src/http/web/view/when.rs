//! Moments, as `<time>` elements. We write UTC, and the script turns it into the reader's time.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use serene_core::time::Wall;

use super::words;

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

    fn text(self, now: Timestamp) -> String {
        let at = Timestamp::from_second(self.at.seconds()).unwrap_or_default();
        let apart = at.duration_since(now).unsigned_abs();
        let shares = |part| at.strftime(part).to_string() == now.strftime(part).to_string();
        let format = match self.style {
            Style::Relative if apart < Duration::from_mins(1) => {
                return if at > now { "in a moment" } else { "just now" }.into();
            }
            Style::Relative if apart < Duration::from_hours(7 * 24) => {
                return match words::span(apart) {
                    span if at > now => format!("in {span}"),
                    span => format!("{span} ago"),
                };
            }
            Style::Relative if shares("%Y") => "%-d %b",
            Style::Relative => "%-d %b %Y",
            Style::Date => "%-d %B %Y",
            Style::Clock if shares("%F") => "%H:%M UTC",
            Style::Clock => "%-d %b %Y, %H:%M UTC",
        };
        at.strftime(format).to_string()
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = match self.style {
            Style::Relative => "relative",
            Style::Date => "date",
            Style::Clock => "clock",
        };
        let (at, text) = (self.at, self.text(Timestamp::now()));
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
            assert_eq!(when.text(now), expected);
        }
    }
}
