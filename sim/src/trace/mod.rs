//! Replays the times at which feeds posted, to see when the engine asks for them.
//!
//! A trace has a line for each feed, with the times of its posts in minutes since a Monday, 00:00
//! UTC. A feed is subscribed to 28 days after its first post, and followed until a request has come
//! after its last.

mod generate;
mod score;

use rayon::prelude::*;
use serene_core::bot::http::Request;
use serene_core::bot::lane::Kind;
use serene_core::bot::policy::Policy;
use serene_core::bot::protocol::FeedSummary;

pub use self::generate::generate;
pub use self::score::{Score, comparison, hourly};
use crate::rig::{Rig, Served, Servers};
use crate::time::{DAY, MINUTE, Millis, NEVER};

/// A hundred years, in minutes. A later time is probably in another unit.
const LATEST: f64 = 100.0 * 365.0 * 24.0 * 60.0;

/// For each feed, some times in order. There is at least one.
pub type Times = Vec<Vec<Millis>>;

pub fn parse(text: &str) -> Result<Times, String> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let feed = |(number, line): (usize, &str)| {
        let time = |word: &str| match word.parse::<f64>() {
            Ok(minutes @ 0.0..=LATEST) => Ok((minutes * MINUTE as f64).ceil() as Millis),
            _ => Err(format!(
                "line {number}: {word:?} is no number of minutes from 0 to {LATEST}"
            )),
        };
        let mut posts: Vec<_> = line
            .split_whitespace()
            .map(time)
            .collect::<Result<_, _>>()?;
        posts.sort_unstable();
        Ok(posts)
    };
    lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(feed)
        .collect()
}

/// In the form of a trace.
pub fn print(times: &Times) -> String {
    let minutes = |at: &Millis| format!("{:.5}", *at as f64 / MINUTE as f64);
    let line = |feed: &Vec<_>| Vec::from_iter(feed.iter().map(minutes)).join(" ") + "\n";
    times.iter().map(line).collect()
}

/// The engine's requests for each feed.
pub fn replay(trace: &Times) -> Times {
    let feeds = trace.par_iter().enumerate();
    feeds
        .map(|(seed, posts)| follow(posts, seed as u64))
        .collect()
}

fn subscribed_at(posts: &[Millis]) -> Millis {
    posts[0] + 28 * DAY
}

struct Publisher<'a> {
    posts: &'a [Millis],
    requests: Vec<Millis>,
}

impl Servers for Publisher<'_> {
    fn serve(&mut self, now: Millis, request: &Request) -> Served {
        if request.kind != Kind::Feed {
            return Served::status(404);
        }
        self.requests.push(now);
        Served::feed(self.posts, now, request, FeedSummary::default())
    }
}

fn follow(posts: &[Millis], seed: u64) -> Vec<Millis> {
    let mut rig = Rig::start(subscribed_at(posts), Policy::default(), seed);
    let requests = Vec::new();
    let mut publisher = Publisher { posts, requests };
    rig.import("https://blog.example/feed", &mut publisher);
    while publisher.requests.last() < posts.last() {
        assert!(rig.now < NEVER, "the engine has stopped asking");
        rig.step(&mut publisher, |_| NEVER);
    }
    publisher.requests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f3_posts_come_sooner_than_with_hourly_polling_for_fewer_requests() {
        let trace = generate(12, 70, 0);
        let [ours, theirs] = [replay(&trace), hourly(&trace)].map(|it| Score::of(&trace, &it));
        assert!((theirs.requests - 24.0).abs() < 0.1, "{theirs:?}");
        assert!((theirs.late_by_entry - 30.0).abs() < 2.0, "{theirs:?}");
        assert!(ours.requests < 0.8 * theirs.requests, "{ours:?}");
        assert!(ours.late_by_feed < theirs.late_by_feed, "{ours:?}");
        assert!(ours.late_by_entry < theirs.late_by_entry, "{ours:?}");
        assert_eq!(ours.missed, 0);
    }

    #[test]
    fn a_trace_is_read_as_people_save_it_or_refused_by_line() {
        let posts = vec![vec![30_000, 120_000], vec![60_000]];
        assert_eq!(parse("\u{feff}2\t0.5 \r\n\r\n1"), Ok(posts.clone()));
        assert_eq!(parse(&print(&posts)), Ok(posts));
        for wrong in ["1,2", "-1", "NaN", "inf", "1767225600"] {
            let problem = parse(&format!("1\n2 {wrong}")).unwrap_err();
            assert!(problem.starts_with("line 2: ") && problem.contains(wrong));
        }
    }
}
