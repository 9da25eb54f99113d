//! How late a schedule delivers posts, and for how many requests.

use super::{Times, replay, subscribed_at};
use crate::rig::WINDOW;
use crate::time::{DAY, HOUR, MINUTE, SECOND};

#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// For one feed in one day, as a mean over feeds.
    pub requests: f64,
    /// The mean over feeds of the minutes that their posts waited.
    pub late_by_feed: f64,
    /// The same as a mean over posts, in which busy feeds count for more.
    pub late_by_entry: f64,
    /// Posts that dropped out of their feed unseen.
    pub missed: usize,
}

impl Score {
    pub fn of(trace: &Times, requests: &Times) -> Score {
        let (mut rates, mut by_feed, mut by_entry, mut missed) = (vec![], vec![], vec![], 0);
        for (posts, requests) in trace.iter().zip(requests) {
            let posted_by = |at| posts.partition_point(|&post| post <= at);
            let mut delays = Vec::new();
            for pair in requests.windows(2) {
                let new = &posts[posted_by(pair[0])..posted_by(pair[1])];
                let (lost, found) = new.split_at(new.len().saturating_sub(WINDOW));
                missed += lost.len();
                delays.extend(found.iter().map(|at| (pair[1] - at) as f64 / MINUTE as f64));
            }
            if let ([first, .., last], false) = (&requests[..], delays.is_empty()) {
                rates.push(requests.len() as f64 / (last - first) as f64 * DAY as f64);
                by_feed.push(mean(&delays));
                by_entry.extend(delays);
            }
        }
        Score {
            requests: mean(&rates),
            late_by_feed: mean(&by_feed),
            late_by_entry: mean(&by_entry),
            missed,
        }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The requests of a reader that polls every hour. The odd seconds keep it from locking on to the clock.
pub fn hourly(trace: &Times) -> Times {
    let follow = |posts: &Vec<_>| {
        let next = |at: &_| (Some(at) < posts.last()).then_some(at + HOUR + 6 * SECOND);
        std::iter::successors(Some(subscribed_at(posts)), next).collect()
    };
    trace.iter().map(follow).collect()
}

/// The engine beside hourly polling, as a table in Markdown.
pub fn comparison(trace: &Times) -> String {
    let mut table = "| | Requests a feed a day | Minutes late, by feed | By entry | Missed |\n\
                     |---|--:|--:|--:|--:|\n"
        .to_owned();
    for (name, requests) in [("hourly", hourly(trace)), ("SereneReader", replay(trace))] {
        let score = Score::of(trace, &requests);
        table += &format!(
            "| {name} | {:.1} | {:.1} | {:.1} | {} |\n",
            score.requests, score.late_by_feed, score.late_by_entry, score.missed
        );
    }
    table
}
