//! The learnt schedule, as a function of posting times. Times are minutes since a Monday, 00:00 UTC.

use std::time::Duration;

use fastrand::Rng;
use serene_core::bot::cadence::{Cadence, Habit, Jitter, Listing, Observation, Terms};
use serene_core::time::Wall;

const HOUR: f64 = 60.0;
const DAY: f64 = 24.0 * HOUR;
const WEEK: f64 = 7.0 * DAY;
const NINE: f64 = 9.0 * HOUR;
/// 2026-01-05T00:00:00Z.
const MONDAY: i64 = 1_767_571_200_000;

/// A publisher, and our requests to it.
struct Blog {
    posts: Vec<f64>,
    capacity: usize,
    /// The date that a post shows, from its true time and the time of the request.
    date: fn(f64, f64) -> Option<f64>,
    terms: Terms,
    rng: Rng,
    cadence: Cadence,
    requests: Vec<f64>,
}

fn wall(at: f64) -> Wall {
    Wall(MONDAY + (at * 60_000.0) as i64)
}

fn every(gap: f64, first: f64, end: f64) -> Vec<f64> {
    let times = (0..).map(|nth| first + f64::from(nth) * gap);
    times.take_while(|at| *at < end).collect()
}

fn at_random(per_day: f64, from: f64, end: f64) -> Vec<f64> {
    let mut rng = Rng::with_seed(7);
    let next = |at: &f64| Some(at - rng.f64().ln() * DAY / per_day);
    let times = std::iter::successors(Some(from), next);
    times.take_while(|at| *at < end).collect()
}

impl Blog {
    fn new(posts: Vec<f64>, seed: u64) -> Blog {
        Blog {
            posts,
            capacity: 20,
            date: |at, _| Some(at),
            terms: Terms {
                has_validators: true,
                fresh_for: Duration::ZERO,
            },
            rng: Rng::with_seed(seed),
            cadence: Cadence::default(),
            requests: Vec::new(),
        }
    }

    fn posted_by(&self, at: f64) -> usize {
        self.posts.partition_point(|post| *post <= at)
    }

    /// Subscribes on the first day, and follows the feed until a request has come after `end`.
    fn follow(mut self, end: f64) -> Blog {
        let mut now = self.rng.f64() * HOUR;
        while self.requests.last().is_none_or(|last| *last < end) {
            let (previous, posted) = (self.requests.last().copied(), self.posted_by(now));
            let listed = &self.posts[posted.saturating_sub(self.capacity)..posted];
            let date = |&at: &f64| (self.date)(at, now).map(wall);
            let dates: Vec<_> = listed.iter().map(date).collect();
            let new = listed.iter().filter(|at| Some(**at) > previous).count();
            self.cadence.learn(Observation {
                now: wall(now),
                elapsed: previous.map(|at| wall(now).since(wall(at))),
                modified: None,
                listing: Some(Listing { dates: &dates, new }),
            });
            self.requests.push(now);
            let jitter = Jitter(self.rng.u16(..));
            let wait = self.cadence.wait(wall(now), self.terms, jitter);
            assert!((Duration::from_mins(15)..=Duration::from_hours(24)).contains(&wait));
            now += wait.max(self.terms.fresh_for).as_secs_f64() / 60.0;
        }
        self
    }

    /// The minutes from each post since `from` to the request that found it.
    fn delays(&self, from: f64) -> Vec<f64> {
        let found = |at: &f64| self.requests.iter().find(|request| *request >= at).copied();
        let posts = self.posts.iter().filter(|at| **at >= from);
        posts.filter_map(|at| Some(found(at)? - at)).collect()
    }

    fn worst_delay(&self, from: f64) -> f64 {
        self.delays(from).into_iter().reduce(f64::max).unwrap()
    }

    fn mean_delay(&self, from: f64) -> f64 {
        let delays = self.delays(from);
        delays.iter().sum::<f64>() / delays.len() as f64
    }

    fn requests_a_day(&self) -> f64 {
        (self.requests.len() - 1) as f64 / self.requests.last().unwrap() * DAY
    }

    fn missed(&self) -> usize {
        let between = |pair: &[f64]| self.posted_by(pair[1]) - self.posted_by(pair[0]);
        let lost = |pair| between(pair).saturating_sub(self.capacity);
        self.requests.windows(2).map(lost).sum()
    }

    fn habit(&self) -> Habit {
        let now = wall(*self.requests.last().unwrap());
        let daily = |_: &Cadence, _| Duration::from_hours(24);
        self.cadence.forecast(now, now, daily).habit
    }
}

#[test]
fn f3_a_regular_time_is_met_within_half_an_hour() {
    let hours = [1.0, 1.5, 2.0, 3.0, 6.0, 7.0].map(|hours| hours * HOUR);
    for gap in hours.into_iter().chain([DAY, 2.0 * DAY, WEEK, 30.0 * DAY]) {
        for seed in 0..8 {
            let end = (4.0 * gap).max(WEEK);
            let posts = every(gap, NINE + 173.0 * seed as f64 - 40.0 * gap, end);
            let mut blog = Blog::new(posts, seed);
            blog.terms.has_validators = seed % 2 == 0;
            let blog = blog.follow(end);
            assert!(blog.worst_delay(HOUR) < 30.0, "{gap} {seed}");
            assert!(gap < DAY || blog.requests_a_day() < 12.0, "{gap} {seed}");
        }
    }
}

#[test]
fn f3_a_post_that_is_a_few_minutes_early_or_late_is_still_met() {
    for (gap, seed) in [DAY, WEEK].into_iter().flat_map(|gap| [(gap, 1), (gap, 2)]) {
        let mut rng = Rng::with_seed(seed);
        let mut posts = every(gap, NINE - 20.0 * gap, 20.0 * gap);
        posts.iter_mut().for_each(|at| *at += rng.f64() * 16.0);
        let worst = Blog::new(posts, seed).follow(20.0 * gap).worst_delay(HOUR);
        assert!(worst < 30.0, "{gap} {seed}: {worst}");
    }
}

#[test]
fn f3_an_hour_of_freshness_does_not_make_us_miss_the_regular_time() {
    let mut blog = Blog::new(every(DAY, NINE - 20.0 * DAY, 4.0 * WEEK), 0);
    blog.terms.fresh_for = Duration::from_hours(1);
    assert!(blog.follow(4.0 * WEEK).worst_delay(HOUR) < 30.0);
}

#[test]
fn f3_a_silent_feed_gets_few_requests_until_it_wakes() {
    for seed in 0..48 {
        let silence = [40.0, 200.0, 365.0, 900.0][seed as usize % 4] * DAY;
        let old = every(WEEK, -silence - 15.0 * WEEK, -silence);
        let asleep = Blog::new(old.clone(), seed).follow(WEEK);
        assert!(silence < 365.0 * DAY || asleep.requests_a_day() <= 3.0);

        let woke = WEEK + 197.0 * seed as f64;
        let mut blog = Blog::new([old, every(DAY, woke, woke + WEEK)].concat(), seed);
        blog.terms.has_validators = seed % 3 > 0;
        let worst = blog.follow(woke + WEEK).worst_delay(woke + 5.0 * DAY);
        assert!(worst < 30.0, "{seed}: {worst}");
    }
}

#[test]
fn f3_a_silent_feed_that_wakes_without_dates_is_met_within_an_hour() {
    for seed in 0..48 {
        let old = every(WEEK, -500.0 * DAY, -400.0 * DAY);
        let woke = WEEK + 197.0 * seed as f64;
        let mut blog = Blog::new([old, every(DAY, woke, woke + WEEK)].concat(), seed);
        blog.date = |at, _| (at < 0.0).then_some(at);
        let worst = blog.follow(woke + WEEK).worst_delay(woke + 5.0 * DAY);
        assert!(worst < HOUR, "{seed}: {worst}");
    }
}

#[test]
fn f3_a_feed_that_stops_is_asked_less_and_less() {
    let blog = Blog::new(at_random(30.0, -WEEK, WEEK), 0).follow(380.0 * DAY);
    let in_week = |day: f64| {
        let week = day * DAY..day * DAY + WEEK;
        blog.requests.iter().filter(|at| week.contains(at)).count()
    };
    let counts = [0.0, 60.0, 200.0, 372.0].map(in_week);
    assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
    assert!(counts[3] <= 3 * 7);
}

#[test]
fn f3_a_busy_feed_is_met_before_entries_drop_out() {
    let all_day = at_random(200.0, -DAY, WEEK);
    let mut office_hours = at_random(300.0, -WEEK, WEEK);
    office_hours.retain(|at| (NINE..NINE + 8.0 * HOUR).contains(&at.rem_euclid(DAY)));
    let quiet_until_now = [every(WEEK, -9.0 * WEEK, 0.0), every(20.0, HOUR, WEEK)].concat();
    for posts in [all_day, office_hours, quiet_until_now] {
        assert_eq!(Blog::new(posts, 0).follow(WEEK).missed(), 0);
    }
    for seed in 0..8 {
        let posts = [every(25.0, -DAY, 0.0), every(25.0, 2.0 * DAY, 3.0 * DAY)].concat();
        let mut resumed = Blog::new(posts, seed);
        resumed.capacity = 3;
        let worst = resumed
            .follow(3.0 * DAY)
            .worst_delay(2.0 * DAY + 8.0 * HOUR);
        assert!(worst < 75.0, "{seed}: {worst}");
    }
    for is_dated in [true, false] {
        let mut short = Blog::new(every(7.0, -DAY, WEEK), 0);
        short.capacity = 10;
        if !is_dated {
            short.date = |_, _| None;
        }
        assert_eq!(short.follow(WEEK).missed(), 0);
    }
}

#[test]
fn f3_a_short_feed_without_validators_loses_no_entry() {
    for (gap, capacity) in [(25.0, 3), (40.0, 2), (3.0 * HOUR, 1)] {
        for seed in 0..40 {
            let mut blog = Blog::new(every(gap, -DAY, 3.0 * DAY), seed);
            (blog.capacity, blog.terms.has_validators) = (capacity, false);
            blog.date = |at, _| Some(at - DAY);
            let mut blog = blog.follow(3.0 * DAY);
            // By then it has seen the pace.
            blog.requests.retain(|at| *at > DAY);
            assert_eq!(blog.missed(), 0, "{gap} {seed}");
        }
    }
}

#[test]
fn f3_a_feed_without_validators_gets_fewer_requests_than_its_twin() {
    let hours = [
        0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 24.0, 168.0,
    ];
    let gaps = hours.map(|hours| hours * HOUR).into_iter();
    let regular = gaps.flat_map(|gap| [0.0, WEEK].map(|end| every(gap, -20.0 * gap, end)));
    let others = [vec![], vec![-400.0 * DAY], at_random(3.0, -WEEK, WEEK)];
    for (case, posts) in regular.chain(others).enumerate() {
        let [with, without] = [true, false].map(|has_validators| {
            let mut blog = Blog::new(posts.clone(), 0);
            blog.terms.has_validators = has_validators;
            blog.follow(WEEK).requests_a_day()
        });
        assert!(without < 0.9 * with, "{case}: {without} and {with}");
    }
}

#[test]
fn f3_wrong_dates_mislead_no_more_than_none_do() {
    let wrong: [fn(f64, f64) -> Option<f64>; 8] = [
        |_, _| None,
        |_, now| Some(now),
        |_, _| Some(-56.0 * 365.0 * DAY),
        |_, _| Some(-3.0 * 365.0 * DAY),
        |at, _| Some(at + 3650.0 * DAY),
        |at, _| Some(at + 8.0 * HOUR),
        |at, _| Some(at - 8.0 * HOUR),
        |at, _| Some((at / DAY).floor() * DAY),
    ];
    for (case, date) in wrong.into_iter().enumerate() {
        let mut blog = Blog::new(every(DAY, 14.0 * HOUR - 30.0 * DAY, 4.0 * WEEK), 0);
        blog.date = date;
        let blog = blog.follow(4.0 * WEEK);
        let (delay, requests) = (blog.mean_delay(WEEK), blog.requests_a_day());
        assert!(delay < 20.0, "{case}: {delay}");
        assert!(requests < 18.0, "{case}: {requests}");
        assert!(blog.worst_delay(2.0 * WEEK) < 30.0, "{case}");
    }
}

#[test]
fn f3_a_feed_that_lags_behind_its_dates_is_met_when_its_posts_show() {
    let mut blog = Blog::new(every(DAY, NINE - 20.0 * DAY, 4.0 * WEEK), 0);
    blog.date = |at, _| Some(at - 40.0);
    assert!(blog.follow(4.0 * WEEK).worst_delay(WEEK) < 30.0);
}

#[test]
fn f3_an_archive_that_comes_back_as_new_is_no_flood() {
    let mut cadence = Blog::new(every(WEEK, -20.0 * WEEK, 0.0), 0)
        .follow(DAY)
        .cadence;
    let archive = every(DAY, -900.0 * DAY, 0.0).into_iter().map(wall);
    let dates: Vec<_> = archive.map(Some).collect();
    for (hour, new) in [(30.0, dates.len()), (31.0, 0)] {
        cadence.learn(Observation {
            now: wall(hour * HOUR),
            elapsed: Some(Duration::from_hours(1)),
            modified: None,
            listing: Some(Listing { dates: &dates, new }),
        });
    }
    let wait = cadence.wait(wall(40.0 * HOUR), Terms::default(), Jitter::NONE);
    assert!(wait > Duration::from_hours(1), "{wait:?}");
}

#[test]
fn f3_feeds_that_post_on_the_hour_do_not_fall_due_together() {
    let mut by_minute = [0; 60];
    for seed in 0..200 {
        let blog = Blog::new(every(DAY, NINE - 20.0 * DAY, DAY), seed).follow(DAY);
        by_minute[blog.worst_delay(HOUR) as usize] += 1;
    }
    assert_eq!(by_minute[0], 0);
    assert!(by_minute.iter().all(|feeds| *feeds < 40), "{by_minute:?}");
}

#[test]
fn f3_no_date_and_no_jump_of_the_clock_takes_a_wait_out_of_bounds() {
    let mut rng = Rng::with_seed(0);
    let any_time = |rng: &mut Rng| match rng.u8(..8) {
        0 => Wall([i64::MIN, -1, 0, i64::MAX][rng.usize(..4)]),
        1 => Wall(rng.i64(..)),
        _ => wall(rng.f64() * WEEK),
    };
    let mut cadence = Cadence::default();
    for _ in 0..5000 {
        let now = any_time(&mut rng);
        let dates: Vec<_> = (0..rng.u8(..30))
            .map(|_| Some(any_time(&mut rng)))
            .collect();
        let (dates, new) = (&dates[..], rng.usize(..40));
        cadence.learn(Observation {
            now,
            elapsed: (rng.u8(..) > 0).then(|| Duration::from_millis(rng.u64(..) >> rng.u32(..64))),
            modified: Some(any_time(&mut rng)),
            listing: rng.bool().then_some(Listing { dates, new }),
        });
        let wait = cadence.wait(now, Terms::default(), Jitter(rng.u16(..)));
        assert!((Duration::from_mins(15)..=Duration::from_hours(24)).contains(&wait));
    }
}

#[test]
fn a_habit_is_the_plainest_true_description() {
    let habit = |posts| Blog::new(posts, 0).follow(0.0).habit();
    let tuesdays = every(WEEK, DAY + NINE + 1.0 - 9.0 * WEEK, 0.0);
    let weekly = habit(tuesdays);
    assert_eq!(weekly, Habit::Weekly(wall(DAY + NINE)));
    assert_eq!(
        weekly.to_string(),
        "usually posts on Tuesdays around 09:00 UTC"
    );
    let mornings = every(2.0 * DAY, NINE - 20.0 * DAY, 0.0);
    assert_eq!(habit(mornings), Habit::AtTime(wall(NINE)));
    assert_eq!(habit(vec![-DAY]), Habit::Unknown);
    let hours = |habit| match habit {
        Habit::Silent(time) => ("silent", (time.as_secs_f64() / 3600.0).round()),
        Habit::Every(time) => ("every", (time.as_secs_f64() / 3600.0).round()),
        other => panic!("{other:?}"),
    };
    assert_eq!(hours(habit(every(5.0 * HOUR, -WEEK, 0.0))), ("every", 5.0));
    let (kind, silence) = hours(habit(vec![-400.0 * DAY]));
    assert_eq!((kind, (silence / 24.0).round()), ("silent", 400.0));
}
