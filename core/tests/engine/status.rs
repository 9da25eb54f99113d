//! What `status` and `why` say about the hosts' waits, with a daemon and without.

use std::time::Duration;

use serene_core::bot::command::{Command, Pass};
use serene_core::bot::protocol::Input;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::FeedId;

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";
const ROBOTS: &str = "https://blog.example/robots.txt";

fn refresh(all: bool) -> Command {
    Command::Refresh(Pass {
        all,
        feeds_only: true,
        wait: Duration::ZERO,
    })
}

#[test]
fn why_gives_each_feed_behind_a_crawl_delay_its_own_turn() {
    for background in [true, false] {
        let mut world = World::with(|policy| policy.background = background);
        world.serve(
            ROBOTS,
            robots("User-agent: *\nDisallow: /\nCrawl-delay: 30"),
        );
        world.follow_many("blog.example", 5, &feed());
        world.ask(refresh(false)).unwrap();
        let promised = [2, 3, 4, 5].map(|id| {
            let why = world.why(Command::ExplainFeed(FeedId(id)));
            assert_eq!(why.reason, Reason::CrawlDelay);
            (why.next_fetch.unwrap().0 - EPOCH) as u64 / SECOND
        });
        world.policy.background = true;
        world.kill_for(0);
        world.run_for(3 * MINUTE);
        let sent = world.requests(FEED).into_iter().skip(1);
        let kept: Vec<u64> = sent.map(|sent| sent.at / SECOND).collect();
        assert_eq!((promised, &kept[..]), ([30, 60, 90, 120], &promised[..]));
    }
}

#[test]
fn a_hold_is_not_our_lateness_but_the_time_after_it_is() {
    for background in [true, false] {
        let mut world = World::with(|policy| policy.background = background);
        world.follow_many("blog.example", 3, &status(503).retry_after(3600));
        world.ask(refresh(false)).unwrap();
        world.handle(Input::Congested(true));
        world.run_for(50 * MINUTE);
        let status = world.status();
        assert_eq!((status.feeds_due, status.lateness.as_secs()), (2, 0));
        world.run_for(15 * MINUTE);
        assert_eq!(world.status().lateness.as_secs(), 300);
    }
}

#[test]
fn feeds_that_are_asked_for_early_are_late_only_from_then_on() {
    let mut world = World::new();
    world.follow(FEED, feed());
    world.run_for(10 * MINUTE);
    world.handle(Input::Congested(true));
    world.send(refresh(true));
    world.run_for(7 * SECOND);
    assert_eq!(world.status().lateness.as_secs(), 7);
}

#[test]
fn an_icon_that_was_queued_before_a_restart_is_late_only_from_then_on() {
    let mut world = World::with(|policy| policy.background = false);
    world.follow(FEED, feed());
    world.ask(refresh(false)).unwrap();
    world.policy.background = true;
    world.kill_for(MINUTE);
    world.handle(Input::Capacity(0));
    world.run_for(7 * SECOND);
    let status = world.status();
    assert_eq!((status.icons_queued, status.lateness.as_secs()), (1, 7));
}

#[test]
fn the_counts_follow_every_change_and_a_restart() {
    let counts = |world: &mut World| {
        let it = world.status();
        [it.feeds, it.new, it.ok, it.failing, it.gone, it.feeds_due]
    };
    let mut world = World::with(|policy| policy.background = false);
    let first = world.follow(FEED, feed());
    world.follow("https://failing.example/feed", status(500));
    world.follow("https://gone.example/feed", status(410));
    assert_eq!(counts(&mut world), [3, 3, 0, 0, 0, 3]);
    world.ask(refresh(false)).unwrap();
    assert_eq!(counts(&mut world), [3, 0, 1, 1, 1, 0]);
    world.run_for(2 * DAY);
    assert_eq!(counts(&mut world), [3, 0, 1, 1, 1, 2]);
    world.remove(ANN, first);
    assert_eq!(counts(&mut world), [2, 0, 0, 1, 1, 1]);
    world.kill_for(30 * DAY);
    assert_eq!(counts(&mut world), [2, 0, 0, 1, 1, 2]);
}
