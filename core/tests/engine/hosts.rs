//! H1 to H5, and how many jobs run at once.

use std::time::Duration;

use serene_core::bot::command::{Command, Pass, Refusal};
use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::Kind;
use serene_core::bot::protocol::Input;
use serene_core::bot::reason::Outcome;
use serene_core::bot::records::{FeedId, HostKey};

use crate::script::*;
use crate::world::*;

const SITE: &str = "https://blog.example/";
const FEED: &str = "https://blog.example/feed";
const ROBOTS: &str = "https://blog.example/robots.txt";

fn most_in_flight(world: &World, prefix: &str) -> usize {
    let all = world.requests(prefix);
    let in_flight = |at| {
        all.iter()
            .filter(|sent| (sent.at..sent.ended).contains(&at))
            .count()
    };
    all.iter().map(|sent| in_flight(sent.at)).max().unwrap()
}

fn follow_hosts(world: &mut World, name: &str, hosts: usize, feeds: usize, script: &Script) {
    let urls: Vec<String> = (0..hosts * feeds)
        .map(|n| format!("https://{name}{}.example/feed{n}", n % hosts))
        .collect();
    urls.iter().for_each(|url| world.serve(url, script.clone()));
    world.import(&urls);
}

#[test]
fn h1_one_request_per_host_and_a_slow_host_delays_no_other() {
    let mut world = World::new();
    world.follow_many("slow.example", 5, &feed().taking(50 * SECOND));
    world.follow_many("blog.example", 5, &feed());
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 5);
    world.run_for(10 * MINUTE);
    assert_eq!(
        [
            most_in_flight(&world, SITE),
            most_in_flight(&world, "https://slow")
        ],
        [1, 1]
    );
}

#[test]
fn only_the_refresh_that_nothing_follows_at_its_host_is_the_last_there() {
    let mut world = World::new();
    world.follow_many("blog.example", 3, &quiet_feed());
    world.run_for(MINUTE);
    // In the first round, icons are looked for after the feeds.
    assert!(world.log.iter().all(|sent| !sent.was_last));
    world.log.clear();
    let pass = Pass {
        all: true,
        feeds_only: true,
        wait: Duration::ZERO,
    };
    world.send(Command::Refresh(pass));
    world.run_for(MINUTE);
    let were_last = world.log.iter().map(|sent| sent.was_last);
    assert_eq!(Vec::from_iter(were_last), [false, false, true]);
}

#[test]
fn h1_an_operator_may_raise_that_only_without_a_crawl_delay() {
    for (rules, most) in [
        ("", 3),
        ("User-agent: *\nCrawl-delay: 0", 3),
        ("User-agent: *\nCrawl-delay: 1", 1),
    ] {
        let mut world = World::with(|policy| {
            policy.host_concurrency = [(HostKey::named("blog.example"), 3)].into()
        });
        world.serve(ROBOTS, robots(rules));
        world.follow_many("blog.example", 9, &feed().taking(5 * SECOND));
        world.run_for(2 * MINUTE);
        assert_eq!((most_in_flight(&world, SITE), world.count(FEED)), (most, 9));
    }
}

#[test]
fn h1_hosts_that_hang_get_only_half_of_the_jobs() {
    let mut world = World::with(|policy| policy.max_jobs = 8);
    follow_hosts(&mut world, "dead", 12, 20, &status(500).taking(20 * SECOND));
    world.run_for(2 * MINUTE);
    assert_eq!(
        (
            most_in_flight(&world, "https://dead"),
            world.status().in_flight
        ),
        (8, 4)
    );
    world.follow_many("blog.example", 20, &feed());
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 20);
}

#[test]
fn h1_in_a_backlog_dead_hosts_get_one_turn_in_64() {
    let mut world = World::with(|policy| policy.max_jobs = 1);
    follow_hosts(&mut world, "dead", 2, 10, &failure(FailureKind::Connect));
    follow_hosts(&mut world, "site", 2, 100, &failure(FailureKind::TooLarge));
    world.run_for(MINUTE);
    let feeds = (world.log.iter()).filter(|sent| sent.request.kind == Kind::Feed);
    let is_dead: Vec<bool> = feeds
        .map(|sent| sent.request.url.as_str().contains("dead"))
        .collect();
    // A dead host's first job counts among the sound ones, since nothing is known of it yet.
    let between = is_dead.split(|is_dead| *is_dead).map(<[bool]>::len);
    assert_eq!(
        between.take(7).collect::<Vec<_>>(),
        [0, 0, 61, 63, 63, 13, 0]
    );
    assert_eq!(world.count("https://dead"), 2 + 20);
}

#[test]
fn hosts_with_a_backlog_take_turns() {
    let mut world = World::with(|policy| policy.max_jobs = 1);
    world.follow_many("first.example", 50, &status(500));
    world.follow_many("blog.example", 2, &status(500));
    world.run_until_count(FEED, 2);
    assert!(world.count("https://first.example/feed") <= 4);
}

#[test]
fn a_backlog_starts_at_a_steady_pace_and_latency_does_not_slow_it() {
    let mut world = World::with(|policy| policy.max_jobs = 5000);
    follow_hosts(&mut world, "site", 400, 1, &status(500).taking(10 * SECOND));
    let started = [30, 30, 40].map(|millis| {
        world.run_for(millis);
        world.status().in_flight
    });
    assert_eq!(started, [176, 352, 400]);
}

#[test]
fn a_slow_disk_slows_the_start_of_new_jobs() {
    let mut world = World::with(|policy| policy.max_jobs = 5000);
    follow_hosts(&mut world, "site", 600, 1, &status(500));
    world.run_for(15);
    world.commit_millis = MINUTE;
    world.run_for(SECOND);
    assert_eq!(world.log.len(), 2 * 176);
    world.commit_millis = 1;
    world.run_for(2 * MINUTE);
    assert_eq!(world.log.len(), 2 * 600);
}

#[test]
fn waiting_for_the_disk_is_not_taken_for_latency() {
    let mut world = World::new();
    follow_hosts(&mut world, "site", 600, 1, &status(500));
    world.commit_millis = MINUTE;
    world.run_for(10 * SECOND);
    assert_eq!(world.log.len(), 176, "only these have read robots.txt");
    world.commit_millis = 1;
    world.run_for(2 * MINUTE);
    assert_eq!(world.log.len(), 2 * 600);
}

#[test]
fn s3_no_job_starts_while_the_budget_for_bodies_is_spent() {
    let mut world = World::new();
    world.handle(Input::Congested(true));
    world.follow(FEED, feed());
    world.run_for(MINUTE);
    assert!(world.log.is_empty());
    world.handle(Input::Congested(false));
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 1);
}

#[test]
fn h2_feeds_go_first_but_every_fourth_turn_is_an_icon_s_or_a_page_s() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 2"));
    world.serve("https://blog.example/favicon.ico", image());
    world.follow_many(
        "blog.example",
        12,
        &feed_linking(&["https://blog.example/a", "https://blog.example/b"]),
    );
    world.run_for(MINUTE);
    let initial = |sent: &Sent| &sent.request.kind.name()[..1];
    assert_eq!(
        world.log.iter().map(initial).collect::<String>(),
        "rffffifffpfffpff"
    );
}

#[test]
fn h2_a_reader_goes_before_the_queue() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nDisallow: /\nCrawl-delay: 5"));
    let first = world.follow_many("blog.example", 9, &feed());
    world.run_for(SECOND);
    world.ask(Command::Retry(FeedId(first.0 + 7))).unwrap();
    assert_eq!(
        (world.count(FEED), world.last(FEED).url.path()),
        (2, "/feed7")
    );
    world.run_for(MINUTE);
    assert_waits(&world.gaps(FEED), &[5 * SECOND; 8]);
}

#[test]
fn h3_a_429_holds_the_host_for_an_hour_at_most_and_across_restarts() {
    for (script, hold) in [
        (status(429), MINUTE),
        (status(429).retry_after(600), 10 * MINUTE),
        (status(429).retry_after(90_000), HOUR),
        (status(503).retry_after(600), 10 * MINUTE),
        (status(503), 2 * SECOND),
    ] {
        let mut world = World::new();
        world.follow("https://blog.example/feed-first", script);
        world.run_for(SECOND);
        assert_eq!(world.status().hosts_on_hold, u64::from(hold >= MINUTE));
        world.kill_for(SECOND);
        assert_eq!(world.status().hosts_on_hold, u64::from(hold >= MINUTE));
        world.follow(FEED, feed());
        world.run_until_count(FEED, 2);
        assert_waits(&world.gaps(FEED), &[hold - 50]);
    }
}

#[test]
fn h3_a_429_on_robots_holds_too_and_a_hold_keeps_robots_from_being_read() {
    let mut world = World::new();
    world.serve(ROBOTS, status(429).retry_after(600));
    world.follow(FEED, status(500));
    world.follow("http://blog.example/feed", status(500));
    world.run_for(10 * MINUTE - SECOND);
    assert_eq!(world.log.len(), 1);
    world.run_for(2 * SECOND);
    assert_eq!(world.log.len(), 4);
}

#[test]
fn h4_jitter_spreads_feeds_that_fell_due_together() {
    let mut world = World::new();
    follow_hosts(&mut world, "site", 40, 1, &status(500));
    world.run_for(17 * MINUTE);
    let again: Vec<u64> = world.log[80..].iter().map(|sent| sent.at).collect();
    assert_eq!(again.len(), 40);
    assert!((15 * MINUTE..15 * MINUTE + 10 * SECOND).contains(&again[0]));
    assert!((16 * MINUTE + 20 * SECOND..16 * MINUTE + 31 * SECOND).contains(&again[39]));
}

#[test]
fn h5_a_request_cut_off_by_a_kill_counts_as_a_failure_and_for_the_crawl_delay() {
    let mut world = World::new();
    world.serve(
        ROBOTS,
        robots("User-agent: *\nDisallow: /\nCrawl-delay: 45"),
    );
    let id = world.follow_many("blog.example", 2, &feed().taking(20 * SECOND));
    world.run_for(10 * SECOND);
    world.kill_for(0);
    world.run_for(2 * MINUTE);
    assert_waits(&world.gaps(FEED), &[45 * SECOND]);
    assert_eq!(
        (world.feed(id).failures, world.feed(id).history.0[0].outcome),
        (1, Outcome::Interrupted)
    );
    world.kill_for(0);
    world.run_until_count("https://blog.example/feed0", 2);
    assert_waits(&world.gaps("https://blog.example/feed0"), &[15 * MINUTE]);
}

#[test]
fn h5_downtime_counts_towards_the_wait_after_a_kill() {
    let mut world = World::new();
    world.follow(FEED, feed().taking(20 * SECOND));
    world.run_for(SECOND);
    world.kill_for(17 * MINUTE);
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 2);
}

#[test]
fn a_stop_finishes_what_is_in_flight_and_starts_nothing() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 30"));
    let id = world.follow_many("blog.example", 3, &feed().taking(2 * SECOND));
    world.run_for(SECOND);
    let retry = world.send(Command::Retry(FeedId(id.0 + 1)));
    world.run_for(10);
    world.ask(Command::Stop).unwrap();
    assert!((2 * SECOND..3 * SECOND).contains(&world.now));
    assert_eq!(world.answer(retry), Err(Refusal::Stopping));
    assert_eq!(world.ask(Command::Status), Err(Refusal::Stopping));
    world.run_for(DAY);
    assert_eq!(
        world
            .log
            .iter()
            .filter(|sent| sent.request.kind != Kind::Robots)
            .count(),
        1
    );
    assert!(world.feed(id).last_success.is_some());
}

#[test]
fn h2_a_reader_goes_next_at_a_busy_host_and_the_feed_is_not_fetched_again() {
    let mut world = World::new();
    let first = world.follow_many("blog.example", 3, &feed().taking(2 * SECOND));
    world.run_for(SECOND);
    world.ask(Command::Retry(FeedId(first.0 + 2))).unwrap();
    world.ask(Command::Retry(first)).unwrap();
    world.run_for(MINUTE);
    let paths: Vec<_> = world
        .requests(FEED)
        .iter()
        .map(|sent| sent.request.url.path())
        .collect();
    assert_eq!(paths, ["/feed0", "/feed2", "/feed1", "/feed0"]);
}

#[test]
fn f10_a_retry_takes_the_place_of_the_refresh_that_was_next() {
    let mut world = World::new();
    let first = world.follow_many("blog.example", 2, &feed().taking(2 * SECOND));
    world.run_for(SECOND);
    world.ask(Command::Retry(FeedId(first.0 + 1))).unwrap();
    world.run_for(MINUTE);
    assert_eq!(world.count(FEED), 2);
}

#[test]
fn h2_the_second_between_pages_holds_up_no_feed() {
    let mut world = World::new();
    let pages = [
        "https://blog.example/a",
        "https://blog.example/b",
        "https://blog.example/c",
    ];
    world.follow_many("blog.example", 30, &feed_linking(&pages));
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 30);
}

#[test]
fn h1_a_retry_that_is_redirected_to_a_slow_host_holds_up_no_feed_at_its_own() {
    let (mut world, elsewhere) = (World::new(), "https://slow.example/feed");
    let [first, moved, last] = [1, 2, 3].map(|number| format!("{FEED}{number}"));
    world.serve(elsewhere, feed().taking(18 * SECOND));
    world.follow(&first, feed().taking(SECOND));
    let id = world.follow(&moved, redirect(302, elsewhere));
    world.follow(&last, feed());
    world.run_until_count(&first, 1);
    world.send(Command::Retry(id));
    world.run_for(5 * SECOND);
    assert_eq!([elsewhere, &last].map(|url| world.count(url)), [1, 1]);
    world.run_for(MINUTE);
    assert_eq!(world.count(&moved), 1);
}
