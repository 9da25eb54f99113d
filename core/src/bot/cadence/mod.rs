//! When a feed posts, and so when to ask for it (F3).
//!
//! A [`Cadence`] learns from each successful refresh, and gives the wait until the next. It is
//! plain arithmetic on about a hundred bytes. Its constants were chosen on real posting times, as
//! `docs/performance.md` describes.

mod forecast;
mod wait;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::forecast::{Forecast, Habit};
pub use self::wait::Terms;
pub use crate::bot::backoff::Jitter;
use crate::bot::policy;
use crate::time::Wall;

/// Minutes since the Unix epoch.
type Minute = u32;

const HOUR: Minute = 60;
const DAY: Minute = 24 * HOUR;
const WEEK: Minute = 7 * DAY;

/// How many posts are remembered to the minute.
const RECENT_POSTS: usize = 16;
/// A post's weight in the rate falls to about a third in this many days.
const RATE_MEMORY_DAYS: f32 = 21.0;
/// The counts by hour and weekday are halved when they hold this many days of posts...
const COUNT_MEMORY_DAYS: f32 = 42.0;
/// ...or, for a quiet feed, this many posts.
const COUNT_MEMORY_POSTS: f32 = 64.0;
/// How many of a first response's dates are learnt from.
const SEED_POSTS: usize = 500;
/// A site that moves may bring back its whole archive as new, so no more than this many entries
/// of one response count without a believable date.
const UNDATED_POSTS: usize = 4;
/// No feed is older than 1995. An earlier date is some program's zero.
const EARLIEST_DATE: Wall = Wall(788_918_400_000);
/// How far a publisher's clock may be ahead of ours.
const CLOCK_SKEW: Minute = 5;
/// How long a build or a cache may keep a post out of its feed.
const PUBLISHING_LAG: Minute = HOUR;

/// What is known of when one feed posts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cadence {
    source: Source,
    /// When the latest posts appeared, newest first.
    recent: Vec<Minute>,
    /// Posts in each hour of the day, in UTC.
    by_hour: [u8; 24],
    /// Posts on each day of the week, from Thursday as in Unix time.
    by_weekday: [u8; 7],
    /// Posts, and the days in which they came. Both decay, and their ratio is the rate.
    posts: f32,
    days: f32,
    /// Days since the last post, as far as we know.
    silence: f32,
    /// How many entries the feed holds before the oldest drops out.
    capacity: u16,
    /// The minutes in which the feed would be all new, at the pace of the last refresh.
    turnover: Option<u16>,
}

/// Where the estimate comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Source {
    #[default]
    Nothing,
    /// The dates of a first response, which no new entry has yet borne out.
    Dates,
    Arrivals,
}

/// What one successful refresh showed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observation<'a> {
    pub now: Wall,
    /// The time since the previous one, if there was one.
    pub elapsed: Option<Duration>,
    /// The feed's `Last-Modified`.
    pub modified: Option<Wall>,
    /// `None` after a 304.
    pub listing: Option<Listing<'a>>,
}

/// The entries of one response.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    /// One for each entry, in any order.
    pub dates: &'a [Option<Wall>],
    /// How many were not stored before.
    pub new: usize,
}

impl Cadence {
    pub fn learn(&mut self, seen: Observation) {
        let now = minute(seen.now);
        let elapsed = seen.elapsed.map_or(0.0, |it| it.as_secs_f32() / 60.0);
        self.pass(elapsed);
        self.turnover = None;
        if let Some(listing) = seen.listing {
            if self.source == Source::Nothing || seen.elapsed.is_none() {
                *self = Cadence::from_dates(&listing.believable_dates(now), now);
            } else if listing.new > 0 {
                self.learn_arrivals(listing, now.saturating_sub(elapsed.ceil() as Minute), now);
                let turnover = elapsed * listing.dates.len() as f32 / listing.new as f32;
                self.turnover = Some(turnover as u16);
            }
            self.capacity = listing.dates.len().try_into().unwrap_or(u16::MAX);
        }
        // Without one date to go by, the file's own age still tells a dead feed from a live one.
        let modified = seen.modified.filter(|date| *date >= EARLIEST_DATE);
        if let Some(modified) = modified.filter(|_| self.recent.is_empty()) {
            self.silence = self.silence.max(days(seen.now.since(modified)));
        }
    }

    fn from_dates(newest_first: &[Minute], now: Minute) -> Cadence {
        let mut cadence = Cadence {
            source: Source::Dates,
            ..Cadence::default()
        };
        let dates = &newest_first[..newest_first.len().min(SEED_POSTS)];
        for (index, &date) in dates.iter().enumerate().rev() {
            cadence.add_post(date);
            let next = index.checked_sub(1).map_or(now, |newer| dates[newer]);
            cadence.pass((next - date) as f32);
        }
        cadence
    }

    /// The new entries appeared between two requests. A date is believed only if it agrees.
    fn learn_arrivals(&mut self, listing: Listing, previous: Minute, now: Minute) {
        let mut dates = listing.believable_dates(now);
        // A feed that gives all its entries one date gives the time of its build.
        if dates.len() == 1 && listing.dates.iter().flatten().count() > 2 {
            dates.clear();
        }
        dates.truncate(listing.new);
        let last_post = self.recent.first().copied().filter(|last| *last <= now);
        dates.retain(|&date| date + PUBLISHING_LAG >= previous && Some(date) >= last_post);
        if dates.is_empty() {
            if self.source == Source::Dates {
                // The first response's dates were probably no better.
                (self.by_hour, self.by_weekday) = Default::default();
            }
            let count = listing.new.min(UNDATED_POSTS) as Minute;
            let share = (now - previous) / (count + 1);
            dates.extend((1..=count).map(|nth| now - nth * share));
        }
        self.source = Source::Arrivals;
        for date in dates.into_iter().rev() {
            // A post that we missed at the previous request probably showed soon after it.
            let lagged = (previous + CLOCK_SKEW).min(now);
            self.add_post(if date < previous { lagged } else { date });
            self.silence = (now - date) as f32 / DAY as f32;
        }
    }

    fn add_post(&mut self, at: Minute) {
        if self.is_silent() {
            // A feed that wakes need not have its old habits.
            *self = Cadence {
                source: self.source,
                ..Cadence::default()
            };
        }
        self.recent.truncate(RECENT_POSTS - 1);
        self.recent.insert(0, at);
        let memory = (self.rate() * COUNT_MEMORY_DAYS).max(COUNT_MEMORY_POSTS);
        count(&mut self.by_hour, hour(at), memory);
        count(&mut self.by_weekday, weekday(at), memory);
        self.posts += 1.0;
        self.silence = 0.0;
    }

    fn pass(&mut self, minutes: f32) {
        let days = minutes / DAY as f32;
        let kept = (-days / RATE_MEMORY_DAYS).exp();
        self.posts *= kept;
        self.days = self.days * kept + RATE_MEMORY_DAYS * (1.0 - kept);
        self.silence += days;
    }

    /// Posts a day. The added tenth keeps a single fresh post from looking like a flood.
    fn rate(&self) -> f32 {
        self.posts / (self.days + 0.1)
    }

    fn is_silent(&self) -> bool {
        self.silence >= days(policy::FEED_SILENT_AFTER)
    }
}

impl Listing<'_> {
    /// Newest first. Entries of the same minute were posted together, and count once.
    fn believable_dates(&self, now: Minute) -> Vec<Minute> {
        let mut dates: Vec<Minute> = (self.dates.iter().flatten())
            .filter(|date| **date >= EARLIEST_DATE && minute(**date) <= now + CLOCK_SKEW)
            .map(|date| minute(*date).min(now))
            .collect();
        dates.sort_unstable_by(|a, b| b.cmp(a));
        dates.dedup();
        dates
    }
}

/// Counts one post, and lets the older ones fade once there are more than `memory`.
fn count(counts: &mut [u8], index: usize, memory: f32) {
    if counts[index] == u8::MAX || total(counts) > memory {
        counts.iter_mut().for_each(|count| *count /= 2);
    }
    counts[index] += 1;
}

fn total(counts: &[u8]) -> f32 {
    counts.iter().map(|&count| f32::from(count)).sum()
}

/// Far enough from both ends of its type that no sum or difference here overflows.
fn minute(wall: Wall) -> Minute {
    (wall.seconds() / 60).clamp(WEEK.into(), (Minute::MAX / 2).into()) as Minute
}

fn hour(at: Minute) -> usize {
    (at / HOUR % 24) as usize
}

fn weekday(at: Minute) -> usize {
    (at / DAY % 7) as usize
}

fn days(duration: Duration) -> f32 {
    duration.as_secs_f32() / 86_400.0
}

/// How far apart two moments are within a day, a week or another period.
fn phase_distance(a: Minute, b: Minute, period: Minute) -> Minute {
    let ahead = a.abs_diff(b) % period;
    ahead.min(period - ahead)
}
