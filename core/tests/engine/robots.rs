//! R1 and R3 to R6.

use serene_core::bot::command::{Command, Refusal};
use serene_core::bot::http::FailureKind;
use serene_core::bot::reason::Outcome;
use serene_core::bot::records::FeedState;

use crate::script::*;
use crate::world::*;

const SITE: &str = "https://blog.example/";
const FEED: &str = "https://blog.example/feed";
const ROBOTS: &str = "https://blog.example/robots.txt";
const BLOCK: &str = "User-agent: SereneReader\nDisallow: /";

#[test]
fn r1_robots_is_read_first_once_for_all_and_kept_a_day_across_restarts() {
    for script in [robots(""), status(404), status(401)] {
        let mut world = World::new();
        world.serve(ROBOTS, script);
        let tickets = [
            world.send(add(ANN, "https://blog.example/a?x")),
            world.send(add(ANN, "https://blog.example/b")),
        ];
        world.follow_many("blog.example", 3, &feed());
        tickets
            .into_iter()
            .for_each(|ticket| drop(world.answer(ticket)));
        world.run_for(HOUR);
        world.kill_for(HOUR);
        world.run_for(DAY);
        assert_eq!(world.log[0].request.url, url(ROBOTS));
        assert_waits(&world.gaps(ROBOTS), &[DAY]);
    }
}

#[test]
fn r1_each_origin_has_its_own() {
    let mut world = World::new();
    world.serve(ROBOTS, robots(BLOCK));
    world.serve("http://blog.example/feed", feed());
    world.add_as(ANN, FEED).unwrap_err();
    world.add("http://blog.example/feed");
}

#[test]
fn r1_a_redirected_robots_file_counts_and_two_hosts_may_point_at_each_other() {
    let mut world = World::new();
    world.serve(ROBOTS, redirect(301, "https://other.example/rules"));
    world.serve(
        "https://other.example/robots.txt",
        redirect(301, "https://blog.example/rules"),
    );
    world.serve("https://other.example/rules", robots(BLOCK));
    let ids = [
        world.follow(FEED, feed()),
        world.follow("https://other.example/feed", feed()),
    ];
    world.run_for(SECOND);
    assert_eq!(
        ids.map(|id| world.feed(id).slot.state),
        [FeedState::Blocked, FeedState::Ok]
    );
}

#[test]
fn r3_only_a_group_that_names_us_blocks_a_feed_and_it_resumes_by_itself() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nDisallow: /"));
    let id = world.follow(FEED, feed());
    world.run_for(HOUR);
    world.serve(ROBOTS, robots(BLOCK));
    world.run_until_count(ROBOTS, 2);
    let fetched = world.count(FEED);
    assert_eq!(
        (fetched > 1, world.feed(id).slot.state),
        (true, FeedState::Blocked)
    );
    assert_eq!(world.add_as(BEN, FEED), Err(Refusal::Blocked));
    world.serve(ROBOTS, robots(""));
    world.run_until_count(ROBOTS, 3);
    world.run_for(SECOND);
    assert_eq!(
        (world.count(FEED), world.feed(id).slot.state),
        (fetched + 1, FeedState::Ok)
    );
    assert!(world.gaps(ROBOTS)[1] < DAY + SECOND);
}

#[test]
fn r3_a_block_found_by_a_retry_shortens_no_wait() {
    let mut world = World::new();
    let id = world.follow(FEED, status(410));
    world.run_for(2 * DAY);
    world.serve(ROBOTS, robots(BLOCK));
    assert_eq!(world.ask(Command::Retry(id)), Err(Refusal::Blocked));
    world.serve(ROBOTS, robots(""));
    world.run_until_count(FEED, 2);
    assert_waits(&world.gaps(FEED), &[30 * DAY]);
}

#[test]
fn r3_a_file_that_expires_while_the_intent_is_written_is_read_again() {
    let mut world = World::with(|policy| policy.background = false);
    world.serve(FEED, feed());
    let id = world.add(FEED);
    world.serve(ROBOTS, robots(BLOCK));
    world.run_for(DAY - 10 * SECOND);
    world.commit_millis = 20 * SECOND;
    assert_eq!(world.ask(Command::Retry(id)), Err(Refusal::Blocked));
}

#[test]
fn r4_feeds_wait_for_the_crawl_delay_up_to_a_minute() {
    for (delay, wait) in [("1.5", 1500), ("3600", MINUTE), ("0", 0)] {
        let mut world = World::new();
        world.serve(
            ROBOTS,
            robots(&format!("User-agent: *\nDisallow: /\nCrawl-delay: {delay}")),
        );
        world.follow_many("blog.example", 3, &feed());
        world.run_for(10 * MINUTE);
        assert_waits(&world.gaps(FEED), &[wait, wait]);
        assert!(
            world.log[1].at < SECOND,
            "reading robots.txt does not count"
        );
    }
}

#[test]
fn r4_a_first_add_does_not_wait_but_is_waited_for() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 30"));
    world.follow_many("blog.example", 2, &feed());
    world.run_for(25 * SECOND);
    world.serve(FEED, status(500).taking(10 * SECOND));
    world.add_as(ANN, FEED).unwrap_err();
    world.run_until_count(FEED, 3);
    assert_waits(&world.gaps(FEED), &[25 * SECOND - 50, 30 * SECOND]);
}

#[test]
fn r4_a_first_add_during_the_intent_s_commit_is_waited_for() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 30"));
    world.follow_many("blog.example", 2, &feed());
    world.run_for(29 * SECOND);
    world.commit_millis = 2 * SECOND;
    world.add_as(ANN, FEED).unwrap_err();
    world.run_until_count(FEED, 3);
    assert!(world.gaps(FEED)[1] >= 30 * SECOND);
}

#[test]
fn r5_an_unreadable_file_allows_for_an_hour_and_keeps_the_delay() {
    for (script, still_blocks) in [
        (status(500), false),
        (failure(FailureKind::Timeout), false),
        (redirect(302, ROBOTS), false),
        (status(200), false),
        (status(429), true),
    ] {
        let mut world = World::new();
        world.serve(ROBOTS, robots(&format!("{BLOCK}\nCrawl-delay: 20")));
        world.follow_many("blog.example", 2, &feed().etag("1"));
        world.run_for(HOUR);
        world.serve(ROBOTS, script);
        world.run_for(23 * HOUR + 30 * MINUTE);
        assert_eq!(world.count(FEED), if still_blocks { 0 } else { 2 });
        assert!(
            world
                .counted_gaps(SITE)
                .iter()
                .all(|gap| *gap >= 20 * SECOND)
        );
        let reads = world.count(ROBOTS);
        world.run_for(29 * MINUTE);
        assert_eq!(world.count(ROBOTS), reads);
        world.run_for(10 * MINUTE);
        assert!(world.count(ROBOTS) > reads);
    }
}

#[test]
fn s1_a_refused_address_leaves_no_memory_of_its_robots_file() {
    let mut world = World::new();
    world.serve(ROBOTS, failure(FailureKind::Refused));
    assert_eq!(
        world.add_as(ANN, FEED),
        Err(Refusal::Failed(
            Some(Outcome::Failed(FailureKind::Refused)),
            "it failed".into()
        ))
    );
    world.serve(ROBOTS, robots(BLOCK));
    assert_eq!(world.add_as(ANN, FEED), Err(Refusal::Blocked));
}

#[test]
fn r5_a_robots_file_that_redirects_to_a_refused_address_is_unreadable() {
    let mut world = World::new();
    world.serve(ROBOTS, redirect(302, "https://inside.example/"));
    world.serve("https://inside.example/", failure(FailureKind::Refused));
    world.serve(FEED, feed());
    world.add(FEED);
}

#[test]
fn r5_a_file_that_was_lost_with_a_node_is_read_again_before_anything_else() {
    let mut world = World::new();
    world.serve(ROBOTS, failure(FailureKind::Lost));
    world.follow(FEED, feed());
    world.run_until_count(ROBOTS, 1);
    world.serve(ROBOTS, robots(BLOCK));
    world.run_for(5 * MINUTE);
    assert_eq!((world.count(ROBOTS), world.count(FEED)), (2, 0));
}

#[test]
fn r6_a_hop_obeys_its_own_origin() {
    let mut world = World::new();
    world.serve(ROBOTS, robots(BLOCK));
    world.add_as(ANN, FEED).unwrap_err();
    world.run_for(DAY - MINUTE);
    let id = world.follow("https://old.example/feed", redirect(302, FEED));
    world.run_for(MINUTE / 2);
    assert_eq!(
        (world.count(FEED), world.feed(id).slot.state),
        (0, FeedState::Blocked)
    );
    world.run_until_count("https://old.example/feed", 2);
    assert_waits(&world.gaps("https://old.example/feed"), &[15 * MINUTE]);
}

#[test]
fn r6_a_hop_waits_at_its_own_host_across_a_restart_and_holds_up_no_other() {
    let mut world = World::new();
    world.serve(
        ROBOTS,
        robots("User-agent: *\nDisallow: /\nCrawl-delay: 50"),
    );
    world.serve(FEED, feed());
    world.follow_many("old.example", 2, &redirect(302, FEED));
    world.run_for(SECOND);
    assert_eq!(world.count("https://old.example/feed"), 2);
    world.kill_for(SECOND);
    world.run_for(2 * MINUTE);
    assert_waits(&world.gaps(FEED), &[50 * SECOND]);
    assert_eq!(world.count("https://old.example/feed"), 2);
}

#[test]
fn r6_a_hop_within_one_host_does_not_wait_again() {
    let mut world = World::new();
    world.serve(
        ROBOTS,
        robots("User-agent: *\nDisallow: /\nCrawl-delay: 50"),
    );
    world.serve("https://blog.example/feed2", feed());
    world.follow(FEED, redirect(302, "/feed2"));
    world.run_for(MINUTE);
    assert_waits(&world.gaps(FEED), &[0]);
}
