//! What a feed's cadence means for the coming week, for people to read.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Cadence, DAY, HOUR, Minute, Observation, WEEK, minute, phase_distance};
use crate::time::Wall;

/// Posts this close to one time are "around" it.
const AROUND: Minute = 45;

/// When a feed is likely to post in the next seven days, and when we would ask for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forecast {
    pub habit: Habit,
    /// The start of the present hour.
    pub start: Wall,
    /// How likely a post is in each hour from then on. The likeliest hour has 100.
    pub posting: Vec<u8>,
    /// The requests that we would send if nothing new came.
    pub requests: Vec<Wall>,
}

/// The plainest true thing to say of when a feed posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    /// Too few posts are known.
    Unknown,
    /// It has not posted for this long.
    Silent(Duration),
    /// Mostly on the weekday and at the time of this moment, which is the next such.
    Weekly(Wall),
    /// Mostly at the time of day of this moment, which is the next such.
    AtTime(Wall),
    /// At no fixed time, and this far apart on average.
    Every(Duration),
}

impl Forecast {
    pub fn requests_a_day(&self) -> u64 {
        (self.requests.len() as u64 + 3) / 7
    }
}

impl fmt::Display for Habit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let utc = |at: Wall| Timestamp::from_second(at.seconds()).unwrap_or_default();
        let span = |span: Duration| match (span.as_secs() + 30) / 60 {
            ..2 => "minute".to_owned(),
            minutes @ ..90 => format!("{minutes} minutes"),
            minutes @ ..2160 => format!("{} hours", (minutes + 30) / 60),
            minutes => format!("{} days", (minutes + 720) / 1440),
        };
        match *self {
            Habit::Unknown => f.write_str("has posted too little to show a habit"),
            Habit::Silent(time) => write!(f, "has not posted for {}", span(time)),
            Habit::Weekly(at) => utc(at)
                .strftime("usually posts on %As around %H:%M UTC")
                .fmt(f),
            Habit::AtTime(at) => utc(at).strftime("usually posts around %H:%M UTC").fmt(f),
            Habit::Every(gap) => write!(f, "posts about every {}, at no fixed time", span(gap)),
        }
    }
}

impl Cadence {
    /// `wait` gives the wait after a refresh at some moment, and the first is at `next`.
    pub fn forecast(
        &self,
        now: Wall,
        next: Wall,
        wait: impl Fn(&Cadence, Wall) -> Duration,
    ) -> Forecast {
        let start = minute(now) / HOUR * HOUR;
        let intensity = self.intensity();
        let hours = (0..WEEK / HOUR).map(|hour| intensity.at(start + hour * HOUR));
        let peak = hours.clone().fold(0.0, f32::max);
        let has_pattern = !self.recent.is_empty() && !self.is_silent();
        let scale = if has_pattern { 100.0 / peak } else { 0.0 };

        let (mut cadence, mut requests) = (self.clone(), Vec::new());
        let (mut previous, mut at) = (now, next);
        while at < wall(start + WEEK) {
            requests.push(at);
            cadence.learn(Observation {
                now: at,
                elapsed: Some(at.since(previous)),
                ..Observation::default()
            });
            (previous, at) = (at, Wall(at.0 + wait(&cadence, at).as_millis() as i64));
        }
        Forecast {
            habit: self.habit(minute(now)),
            start: wall(start),
            posting: hours.map(|it| (it * scale).round() as u8).collect(),
            requests,
        }
    }

    fn habit(&self, now: Minute) -> Habit {
        let in_days = |days: f32| Duration::from_secs((days * 86_400.0) as u64);
        if self.is_silent() {
            return Habit::Silent(in_days(self.silence));
        }
        let [last, _, .., first] = self.recent[..] else {
            return Habit::Unknown;
        };
        let gap = last.abs_diff(first) as f32 / DAY as f32 / (self.recent.len() - 1) as f32;
        if self.silence > (5.0 * gap).max(14.0) {
            Habit::Silent(in_days(self.silence))
        } else if let Some(next) = self.usual_time(now, WEEK) {
            Habit::Weekly(next)
        } else if let Some(next) = self.usual_time(now, DAY) {
            Habit::AtTime(next)
        } else {
            // A busy feed's latest posts cover only part of a day, so its rate is the better guide.
            Habit::Every(in_days(if gap < 1.0 { 1.0 / self.rate() } else { gap }))
        }
    }

    /// The next time in each `period` around which most recent posts came, if there is one.
    fn usual_time(&self, now: Minute, period: Minute) -> Option<Wall> {
        let distances = |at| (self.recent.iter()).map(move |&it| phase_distance(at, it, period));
        let spread = |at: &Minute| distances(*at).map(|it| it.min(AROUND)).sum::<Minute>();
        let centre = self.recent.iter().copied().min_by_key(spread)?;
        let around = distances(centre).filter(|&it| it <= AROUND).count();
        let has_recurred = self.recent.first()?.abs_diff(*self.recent.last()?) > period + AROUND;
        let rounded = (centre + 2) / 5 * 5;
        let next = now + (rounded % period + period - now % period) % period;
        (has_recurred && around * 5 >= self.recent.len() * 3).then(|| wall(next))
    }
}

fn wall(at: Minute) -> Wall {
    Wall::from_seconds(i64::from(at) * 60)
}
