//! The wait until the next refresh.
//!
//! For a given number of requests, posts wait least when requests come in proportion to the square
//! root of how likely a post is (Sia and Cho, "Efficient Monitoring Algorithm for Fast News
//! Alerts"). A request that would come near one of the feed's regular times is moved to just after it.

use std::time::Duration;

use super::{
    Cadence, DAY, HOUR, Jitter, Minute, RECENT_POSTS, WEEK, hour, minute, phase_distance, total,
    weekday,
};
use crate::bot::policy;
use crate::time::Wall;

/// The wait, in minutes, of a quiet feed that may post at any time.
const BASE_WAIT: f32 = 71.0;
/// The longest wait of a feed that is not silent, however unlikely a post is.
const LONGEST_WAIT: Minute = 5 * HOUR;
/// A feed with this many posts a day matters twice as much as a quiet one. The rate counts so
/// weakly because a quiet blog matters as much to its reader as a news site.
const BUSY_RATE: f32 = 30.0;
/// A feed that has not posted for this many days matters half as much.
const FADING_DAYS: f32 = 120.0;
/// The share of posts that may come at any hour, however regular the feed has been.
const SURPRISE: f32 = 0.04;
/// What a post says of its own hour, and of those one, two and three hours away.
const BLUR: [f32; 4] = [0.5, 0.15, 0.06, 0.04];
/// A request finds the posts before it, so requests follow the pattern of posts by this much.
const LAG: Minute = 20;
/// Posts this close to the same time of day keep a regular time.
const PUNCTUALITY: Minute = 5;
/// A feed keeps a steady pace if this many of its latest gaps are alike, and each is about an hour or more.
const STEADY_GAPS: usize = 4;
/// How much less the rest of the day matters to a feed that posts only at regular times, with
/// validators and without.
const REGULAR_RELIEF: (f32, f32) = (0.6, 0.85);
/// How much longer a wait may become in order to end at a regular time.
const STRETCH: f32 = 1.35;
/// Many feeds post on the hour, so requests are spread over this long after a regular time.
const SPREAD: Duration = Duration::from_mins(10);
/// The share of a feed's entries that we let become new between two requests.
const SAFE_TURNOVER: f32 = 0.25;
/// The share that no reason to wait longer may take that to, at the pace of the latest posts.
const MOST_TURNOVER: f32 = 0.75;
/// How much longer we wait if each request costs the publisher the whole feed.
const WITHOUT_VALIDATORS: f32 = 1.5;

/// What the publisher offers and asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// Whether the next request can be answered with a 304.
    pub has_validators: bool,
    /// How long the caching headers or `<ttl>` say that the feed stays fresh.
    pub fresh_for: Duration,
}

/// How likely a post is in each hour of the week, where 1 is the average.
pub(super) struct Intensity {
    by_hour: [f32; 24],
    by_weekday: [f32; 7],
}

impl Intensity {
    pub fn at(&self, at: Minute) -> f32 {
        self.by_hour[hour(at)] * self.by_weekday[weekday(at)]
    }
}

impl Cadence {
    /// The wait that the feed's posts call for. [`Terms::fresh_for`] may be longer, and then holds.
    pub fn wait(&self, now: Wall, terms: Terms, jitter: Jitter) -> Duration {
        let now = minute(now);
        let (thrift, relief) = match terms.has_validators {
            true => (1.0, REGULAR_RELIEF.0),
            false => (WITHOUT_VALIDATORS, REGULAR_RELIEF.1),
        };
        if self.is_silent() {
            return jitter.stretch(policy::FEED_SILENT_INTERVAL.mul_f32(thrift));
        }
        if self.days == 0.0 {
            return jitter.stretch(policy::FEED_FIRST_INTERVAL.mul_f32(thrift));
        }
        let regular = self.regular_times(now);
        let regularity = regular.len() as f32 / (self.recent.len() + 1) as f32;
        let importance = self.importance(now) * (1.0 - relief * regularity);
        let usual = self.usual_wait(now, importance) * thrift;
        let shortest = jitter.stretch(policy::FEED_MIN_INTERVAL.mul_f32(thrift));
        let wait = match self.regular_wait(&regular, now, usual, terms) {
            Some(wait) => Duration::from_mins(wait.into()) + jitter.share_of(SPREAD),
            None => jitter.stretch(Duration::from_secs((usual * 60.0) as u64)),
        };
        let longest = self.longest_safe_wait(now).map(|it| jitter.stretch(it));
        wait.min(longest.unwrap_or(wait)).max(shortest)
    }

    /// Thrift and regular times both stretch a wait, and together could outlast the feed's entries.
    fn longest_safe_wait(&self, now: Minute) -> Option<Duration> {
        let posts = self.recent.get(..=STEADY_GAPS)?;
        let gap = now.abs_diff(posts[STEADY_GAPS]) as f32 / posts.len() as f32;
        let minutes = gap * f32::from(self.capacity.max(1)) * MOST_TURNOVER;
        Some(Duration::from_mins(minutes as u64))
    }

    /// Whether the posts of an average `wait` would leave most of the feed's entries in it.
    pub fn has_room_for(&self, wait: Duration) -> bool {
        self.rate() * super::days(wait) <= (f32::from(self.capacity) * SAFE_TURNOVER).max(1.0)
    }

    /// The minutes until just after a regular time, if one is near enough to the `usual` wait.
    fn regular_wait(
        &self,
        regular: &[Minute],
        now: Minute,
        usual: f32,
        terms: Terms,
    ) -> Option<Minute> {
        let has_just_posted = self.recent.first().is_some_and(|&last| last + 30 > now);
        // A post that came yesterday or last week, and not today, is probably a few minutes late.
        let came_by = |then: Minute| regular.iter().any(|&at| (at..=at + 15).contains(&then));
        if !has_just_posted && (came_by(now - DAY) || came_by(now - WEEK)) {
            return Some(0);
        }
        // A request shortly before a regular time would have us sit out its freshness.
        let fresh = (terms.fresh_for.as_secs_f32() / 60.0).min(HOUR as f32);
        let reach = (usual * STRETCH).max(usual.max(fresh) + fresh) as Minute;
        let daily = regular.iter().map(|&at| until(at, now, DAY));
        let steady = self.next_steady_post(now);
        let soonest = daily.chain(steady).min().filter(|&wait| wait <= reach);
        if !terms.has_validators {
            return soonest;
        }
        // Requests that cost the publisher next to nothing also go between two regular times.
        let far = if steady.is_some() { 40 } else { 2 * HOUR };
        let between = |wait| match has_just_posted && wait > far {
            true => wait / 2,
            false => wait,
        };
        let hourly = self.usual_minute(now, (usual * STRETCH) as Minute);
        soonest.into_iter().chain(hourly).min().map(between)
    }

    /// The minutes until just after the next post of a feed that keeps a steady pace. The latest
    /// posts of an hourly feed do not reach back to the same time yesterday, so only this finds it.
    fn next_steady_post(&self, now: Minute) -> Option<Minute> {
        let posts = self.recent.get(..=STEADY_GAPS)?;
        let gap = posts[0].checked_sub(posts[STEADY_GAPS])? / STEADY_GAPS as Minute;
        let is_alike = |pair: &[Minute]| pair[0].abs_diff(pair[1]).abs_diff(gap) <= PUNCTUALITY;
        let is_steady = gap + PUNCTUALITY >= HOUR && posts.windows(2).all(is_alike);
        (is_steady && now <= posts[0] + 2 * gap).then(|| until(posts[0], now, gap))
    }

    /// The minutes until the square root of the intensity adds up to one request, or sooner if
    /// entries might drop out unseen.
    fn usual_wait(&self, now: Minute, importance: f32) -> f32 {
        let intensity = self.intensity();
        // The latest posts show a sudden flood long before the rate does.
        let pace = |posts: &[Minute]| {
            let span = posts.last().map_or(0, |&first| now.abs_diff(first));
            posts.len() as f32 / (span + HOUR) as f32
        };
        // The very latest show that it has resumed after a pause, or after our own outage.
        let lately = pace(&self.recent).max(self.recent.get(..=STEADY_GAPS).map_or(0.0, pace));
        let rate = self.rate() / DAY as f32;
        let room = f32::from(self.capacity.max(1)) * SAFE_TURNOVER;
        let requests = |at| (intensity.at(at) * importance).sqrt() / BASE_WAIT;
        let posts = |at| (intensity.at(at) * rate).max(lately / 2.0) / room;
        let hurried = (self.turnover).map_or(f32::MAX, |it| f32::from(it) * SAFE_TURNOVER);
        let safe = minutes_until_one(now, posts).min(hurried);
        minutes_until_one(now - LAG, requests).min(safe)
    }

    pub(super) fn intensity(&self) -> Intensity {
        // A few posts, or a few hours of watching, say little about the pattern.
        let posts = total(&self.by_hour);
        let trust = (1.0 - SURPRISE) * posts / (posts + 2.0) * (self.days / 1.5).min(1.0);
        let by_hour = std::array::from_fn(|hour| {
            let count = |near: usize| f32::from(self.by_hour[(hour + 21 + near) % 24]);
            let blurred: f32 = (0..7)
                .map(|near| count(near) * BLUR[near.abs_diff(3)])
                .sum();
            1.0 - trust + trust * 24.0 * blurred / posts.max(1.0)
        });
        let posts = total(&self.by_weekday);
        let doubt = 0.7 + posts * if self.days < 5.0 { 1.0 } else { 0.02 };
        let share = |count| (f32::from(count) + doubt) / (posts + 7.0 * doubt);
        Intensity {
            by_hour,
            by_weekday: self.by_weekday.map(|count| 7.0 * share(count)),
        }
    }

    /// How much a minute's delay matters now, where 1 is a quiet blog.
    fn importance(&self, now: Minute) -> f32 {
        let busy = 1.0 + self.rate() / BUSY_RATE;
        let fading = 1.0 + (self.silence / FADING_DAYS).powi(2);
        busy / fading * self.readiness(now)
    }

    /// Under 1 while it is early for the next post: the gaps between the feed's posts are this
    /// short less often than chance would have it.
    fn readiness(&self, now: Minute) -> f32 {
        let [last, _, _, .., first] = self.recent[..] else {
            return 1.0;
        };
        let gap = (now.saturating_sub(last) + 2 * HOUR) as f32 * 1.5;
        let gaps = self.recent.windows(2).map(|it| it[0].abs_diff(it[1]));
        let (all, span) = (gaps.len() as f32, last.abs_diff(first).max(1) as f32);
        let as_short = gaps.filter(|&other| other as f32 <= gap).count() as f32;
        let by_chance = all * (1.0 - (-gap * all / span).exp());
        ((as_short + 1.0) / (by_chance + 1.0)).min(1.0)
    }

    /// The recent posts whose time of day is shared by a sixth of them, or on most of their days.
    fn regular_times(&self, now: Minute) -> Vec<Minute> {
        let days = (self.recent_span(now) / DAY) as usize;
        let needed = self.recent.len().div_ceil(6).min(days).max(2);
        let posts = self.recent.iter().copied();
        posts
            .filter(|&at| self.repeats(at, DAY) >= needed)
            .collect()
    }

    /// For a feed that posts several times a day, mostly at the same minute of the hour: the last
    /// such minute within `reach`.
    fn usual_minute(&self, now: Minute, reach: Minute) -> Option<Minute> {
        let posts = self.recent.iter().filter(|_| self.rate() >= 1.5);
        let usual = posts.filter(|&&at| self.repeats(at, HOUR) >= RECENT_POSTS / 2);
        let last_in_reach = |wait| Some(wait + reach.checked_sub(wait)? / HOUR * HOUR);
        (usual.filter_map(|&at| last_in_reach(until(at, now, HOUR)))).min()
    }

    /// How many recent posts came at this point of a period, counting this one.
    fn repeats(&self, at: Minute, period: Minute) -> usize {
        let is_repeat = |&&other: &&Minute| {
            at.abs_diff(other) > PUNCTUALITY && phase_distance(at, other, period) <= PUNCTUALITY
        };
        1 + self.recent.iter().filter(is_repeat).count()
    }

    fn recent_span(&self, now: Minute) -> Minute {
        (self.recent.last()).map_or(0, |&first| now.abs_diff(first))
    }
}

/// The minutes until the minute of `at` has next passed within its period.
fn until(at: Minute, now: Minute, period: Minute) -> Minute {
    (at % period + period - now % period) % period + 1
}

/// The minutes in which something that changes by the hour adds up to one, or the longest wait.
fn minutes_until_one(from: Minute, per_minute: impl Fn(Minute) -> f32) -> f32 {
    let (mut at, mut left) = (from, 1.0);
    while at < from + LONGEST_WAIT {
        let (pace, step) = (per_minute(at), HOUR - at % HOUR);
        if pace * step as f32 >= left {
            return ((at - from) as f32 + left / pace).min(LONGEST_WAIT as f32);
        }
        (at, left) = (at + step, left - pace * step as f32);
    }
    LONGEST_WAIT as f32
}
