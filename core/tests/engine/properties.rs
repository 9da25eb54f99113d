//! The guarantees, for any sequence of responses, delays, readers' requests and kills.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serene_core::bot::command::{Command, Pass};
use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::records::FeedId;

use crate::script::*;
use crate::world::*;

const SITE: &str = "https://blog.example/";
const FEEDS: [&str; 2] = ["https://blog.example/feed0", "https://blog.example/feed1"];
const PAGES: [&str; 2] = ["https://blog.example/post0", "https://blog.example/post1"];

#[derive(Clone, Debug)]
enum Step {
    /// From now on this feed or page fails like this, or else works.
    Feed(usize, Option<Script>),
    Page(usize, Option<Script>),
    Wait(u64),
    /// Waits until the next request is in flight.
    AwaitRequest,
    Kill(u64),
    RefreshAll,
    AddAnother,
}

fn fault() -> impl Strategy<Value = Option<Script>> {
    let throttle = (prop_oneof![Just(429), Just(503)], 0..200_000u64);
    let script = prop_oneof![
        prop::sample::select(vec![404, 408, 429, 500, 503]).prop_map(status),
        throttle.prop_map(|(code, seconds)| status(code).retry_after(seconds)),
        Just(failure(FailureKind::Broken)),
    ];
    let timed = (script, 1..14 * SECOND).prop_map(|(script, millis)| script.taking(millis));
    prop::option::weighted(0.75, timed)
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let span = || prop_oneof![0..5 * SECOND, 0..5 * MINUTE, 0..8 * HOUR];
    let step = prop_oneof![
        2 => (0..2usize, fault()).prop_map(|(index, script)| Step::Feed(index, script)),
        2 => (0..2usize, fault()).prop_map(|(index, script)| Step::Page(index, script)),
        4 => span().prop_map(Step::Wait),
        2 => Just(Step::AwaitRequest),
        2 => span().prop_map(Step::Kill),
        1 => Just(Step::RefreshAll),
        1 => Just(Step::AddAnother),
    ];
    prop::collection::vec(step, 1..40)
}

/// One host with feeds, pages and icons, at a crawl-delay of `delay` seconds.
fn run(delay: u64, steps: Vec<Step>) -> World {
    let mut world = World::new();
    world.serve(
        "https://blog.example/robots.txt",
        robots(&format!("User-agent: *\nCrawl-delay: {delay}")),
    );
    PAGES.iter().for_each(|page| world.serve(page, status(500)));
    FEEDS
        .iter()
        .for_each(|url| world.serve(url, feed_linking(&PAGES)));
    world.import(&FEEDS);
    for step in steps {
        match step {
            Step::Feed(index, script) => {
                world.serve(FEEDS[index], script.unwrap_or(feed_linking(&PAGES)))
            }
            Step::Page(index, script) => world.serve(PAGES[index], script.unwrap_or(status(502))),
            Step::Wait(millis) => world.run_for(millis),
            Step::AwaitRequest => {
                let before = world.log.len();
                world.run_until(|world| world.log.len() > before);
            }
            Step::Kill(downtime) => world.kill_for(downtime),
            Step::RefreshAll => {
                world.send(Command::Refresh(Pass {
                    all: true,
                    feeds_only: false,
                    wait: Duration::ZERO,
                }));
            }
            Step::AddAnother => drop(world.add_as(BEN, "https://blog.example/missing")),
        }
    }
    world
}

fn code(sent: &Sent) -> Option<u16> {
    sent.script.result.as_ref().ok().map(|head| head.status)
}

/// What a 429 or 503 asked for, if the bot lived to hear it.
fn asked(sent: &Sent) -> Option<u64> {
    let head = sent.script.result.as_ref().ok().filter(|_| sent.heard)?;
    Some(head.retry_after.as_ref()?.parse::<u64>().unwrap() * SECOND)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn f4_f5_a_feed_waits_out_its_backoff_and_its_retry_after(steps in steps()) {
        let world = run(0, steps);
        for url in FEEDS {
            let mut failures = 0;
            for (sent, gap) in world.requests(url).into_iter().zip(world.gaps(url)) {
                failures = if code(sent) == Some(200) { 0 } else { failures + 1 };
                let backoff = if failures == 0 { 0 } else { ((15 * MINUTE) << (failures - 1).min(7)).min(DAY) };
                prop_assert!(gap >= backoff.max(asked(sent).unwrap_or(0)), "{url} at {}", sent.at);
            }
        }
    }

    #[test]
    fn r4_h1_h3_a_host_is_left_alone_for_its_delay_and_its_holds(delay in 0..200u64, steps in steps()) {
        let world = run(delay, steps);
        let all = world.requests(SITE);
        for (index, sent) in all.iter().enumerate().filter(|(_, sent)| sent.request.lane == Lane::Scheduled) {
            let kind = sent.request.kind;
            for earlier in &all[index.saturating_sub(12)..index] {
                let mut wait = match (kind, earlier.request.kind) {
                    (Kind::Robots, _) | (_, Kind::Robots) => 0,
                    (Kind::Feed, _) => delay.min(60) * SECOND,
                    (Kind::Page, Kind::Page) => delay.max(1) * SECOND,
                    _ => delay * SECOND,
                };
                let is_own_retry = kind == Kind::Page && sent.request.url == earlier.request.url;
                let is_refusal = code(earlier) == Some(429) || asked(earlier).is_some();
                if is_refusal && earlier.heard && !is_own_retry {
                    wait = wait.max(asked(earlier).unwrap_or(MINUTE).min(HOUR));
                }
                let is_bound = wait > 0 || earlier.request.lane == Lane::Scheduled;
                prop_assert!(!is_bound || sent.at >= earlier.ended + wait, "{} at {}", sent.request.url, sent.at);
            }
        }
    }

    #[test]
    fn p3_p4_p5_a_page_gets_four_attempts_a_round_and_none_inside_a_rest(delay in 0..40u64, steps in steps()) {
        let world = run(delay, steps);
        for url in PAGES {
            let mut round: Vec<&Sent> = Vec::new();
            for (sent, gap) in world.requests(url).into_iter().zip(world.gaps(url)) {
                round.push(sent);
                let is_throttled = round.iter().any(|sent| sent.heard && matches!(code(sent), Some(429 | 503)));
                let last_asked = round.iter().rev().find_map(|sent| asked(sent));
                let wait = match round.len() {
                    _ if sent.heard && code(sent) == Some(404) => 30 * DAY,
                    4 if is_throttled && round.iter().all(|sent| sent.heard) => last_asked.unwrap_or(7 * DAY).clamp(HOUR, 7 * DAY),
                    4 => HOUR,
                    attempts => (15 * SECOND) << attempts,
                };
                prop_assert!(gap >= wait, "{url} at {}", sent.at);
                // A kill can cost a round an attempt that was never sent, and so end it early.
                if gap >= HOUR {
                    round.clear();
                }
            }
        }
    }

    #[test]
    fn once_the_faults_stop_every_feed_is_fetched(delay in 0..200u64, steps in steps()) {
        let mut world = run(delay, steps);
        FEEDS.iter().for_each(|url| world.serve(url, quiet_feed()));
        let calm = world.now;
        world.run_for(4 * DAY);
        for id in [1, 2].map(FeedId) {
            prop_assert!(world.feed(id).last_success.is_some_and(|at| at.0 >= calm));
        }
    }
}
