//! Made-up posting times, for a mix of feeds such as one person might follow.

use fastrand::Rng;

use super::Times;
use crate::time::{DAY, HOUR, MINUTE, Millis};

/// Of six feeds, one is a news site, two keep a timetable and three are blogs.
pub fn generate(feeds: usize, days: u64, seed: u64) -> Times {
    let rng = &mut Rng::with_seed(seed);
    let feed = |number: usize| {
        let mut posts = match number % 6 {
            0 => in_waking_hours(between(rng, 10.0, 100.0), 18, days, rng),
            1 | 2 => by_timetable(days, rng),
            _ => in_waking_hours(between(rng, 0.07, 3.0), rng.u64(4..14), days, rng),
        };
        // Even the quietest feed begins with the run, and has a post to be late for.
        posts.extend([0, days * DAY].map(|day| day + rng.u64(..DAY)));
        posts.sort_unstable();
        posts
    };
    (0..feeds).map(feed).collect()
}

/// Evenly on a logarithmic scale.
fn between(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least * (most / least).powf(rng.f64())
}

/// At random, but seldom outside some `hours` of the day, and less often at weekends.
fn in_waking_hours(per_day: f64, hours: u64, days: u64, rng: &mut Rng) -> Vec<Millis> {
    let (morning, weekend) = (rng.u64(..DAY), rng.f64());
    let mean_gap = (hours * HOUR) as f64 / per_day;
    let (mut posts, mut at) = (Vec::new(), 0);
    while at < days * DAY {
        let is_awake = (at + DAY - morning) % DAY < hours * HOUR;
        let by_hour = if is_awake { 1.0 } else { 0.03 };
        let by_day = if at / DAY % 7 < 5 { 1.0 } else { weekend };
        posts.extend((rng.f64() < by_hour * by_day).then_some(at));
        at += (-(1.0 - rng.f64()).ln() * mean_gap) as Millis;
    }
    posts
}

/// On the hour on some weekdays. One post in ten is skipped, one is hours late, and summer time
/// begins halfway.
fn by_timetable(days: u64, rng: &mut Rng) -> Vec<Millis> {
    let weekdays: Vec<u64> = (0..rng.u8(1..8)).map(|_| rng.u64(..7)).collect();
    let time = rng.u64(1..24) * HOUR;
    let posting_days = (0..days).filter(|day| weekdays.contains(&(day % 7)));
    let post = |day| {
        let usual = day * DAY + time - u64::from(day > days / 2) * HOUR;
        match rng.u8(..10) {
            0 => None,
            1 => Some(usual + rng.u64(..6 * HOUR)),
            _ => Some(usual + rng.u64(..2 * MINUTE)),
        }
    };
    posting_days.filter_map(post).collect()
}
