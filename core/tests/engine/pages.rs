//! P1 to P7, and R2, R4 and H2 for pages.

use serene_core::bot::command::Command;
use serene_core::bot::http::FailureKind;
use serene_core::bot::protocol::Parsed;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::{FeedId, Key, Row, UrlKey};
use serene_core::time::Time;

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://feeds.example/feed";
const PAGE: &str = "https://blog.example/post";
const ROBOTS: &str = "https://blog.example/robots.txt";
const RETRIES: [u64; 3] = [30 * SECOND, MINUTE, 2 * MINUTE];

/// A feed that delivers the page's entry at every refresh, about every 15 minutes.
fn world_with_page(script: Script) -> World {
    let mut world = World::new();
    world.serve(PAGE, script);
    world.follow(FEED, feed_linking(&[PAGE]));
    world
}

/// A feed that links to the pages now, and not at later refreshes.
fn deliver_once(world: &mut World, count: usize) -> FeedId {
    let pages: Vec<String> = (0..count).map(|n| format!("{PAGE}{n}")).collect();
    world.serve(FEED, feed_linking(&pages));
    let id = world.add(FEED);
    world.serve(FEED, feed());
    id
}

fn why(world: &mut World) -> (String, Reason) {
    let why = world.why(Command::ExplainUrl(url(PAGE)));
    (why.state, why.reason)
}

/// The page comes back with the first delivery after `rest`.
#[track_caller]
fn assert_rest(gap: u64, rest: u64) {
    assert!(
        (rest..rest + rest / 10 + 40 * MINUTE).contains(&gap),
        "{gap} against {rest}"
    );
}

#[test]
fn p1_a_page_is_read_once_whatever_it_holds() {
    for (script, has_image) in [
        (article(), true),
        (body(Parsed::Page(None)), false),
        (status(200), false),
    ] {
        let mut world = world_with_page(script);
        world.follow("https://other.example/feed", feed_linking(&[PAGE]));
        world.run_for(2 * DAY);
        let Row::Page(page) = &world.disk[&Key::Page(UrlKey::of(&url(PAGE)))] else {
            panic!("no page");
        };
        assert_eq!((world.count(PAGE), page.image().is_some()), (1, has_image));
        assert!(!page.is_spent(Time(u64::MAX)));
        assert_eq!(why(&mut world), ("done".into(), Reason::PageDone));
    }
}

#[test]
fn an_operator_can_turn_previews_off() {
    let mut world = World::with(|policy| policy.background = false);
    deliver_once(&mut world, 1);
    (world.policy.background, world.policy.previews) = (true, false);
    world.kill_for(0);
    world.follow(FEED, feed_linking(&[PAGE]));
    world.run_for(HOUR);
    assert_eq!(world.count(PAGE), 0);
    assert_eq!(
        world
            .disk
            .keys()
            .filter(|key| matches!(key, Key::Page(_)))
            .count(),
        1
    );
}

#[test]
fn p3_a_permanent_failure_is_remembered_for_thirty_days() {
    for script in [status(404), failure(FailureKind::Refused)] {
        let mut world = world_with_page(script);
        world.run_for(31 * DAY);
        assert_eq!(world.gaps(PAGE).len(), 1);
        assert_rest(world.gaps(PAGE)[0], 30 * DAY);
        assert_eq!(why(&mut world), ("failed".into(), Reason::PageFailed));
    }
}

#[test]
fn p4_three_retries_then_rests_that_double() {
    for script in [status(500), status(408), failure(FailureKind::Timeout)] {
        let mut world = world_with_page(script);
        world.run_until_count(PAGE, 1);
        assert_eq!(why(&mut world), ("retrying".into(), Reason::PageRetry));
        world.run_until_count(PAGE, 21);
        let gaps = world.gaps(PAGE);
        for (round, rest) in gaps.chunks(4).zip([1, 2, 4, 8, 16]) {
            assert_waits(&round[..3], &RETRIES);
            assert_rest(round[3], rest * HOUR);
        }
    }
}

#[test]
fn p5_a_throttled_round_rests_as_asked_within_bounds() {
    let asking = |seconds| status(429).retry_after(seconds);
    for (round, rest) in [
        (
            [asking(90_000), asking(18_000), status(503), status(500)],
            5 * HOUR,
        ),
        (
            [status(500), status(503), status(500), status(500)],
            7 * DAY,
        ),
        ([status(503), asking(1), asking(1), asking(1)], HOUR),
        (
            [status(500), status(500), status(500), asking(5_000_000)],
            7 * DAY,
        ),
    ] {
        let mut world = world_with_page(article());
        for (count, script) in round.into_iter().enumerate() {
            world.serve(PAGE, script);
            world.run_until_count(PAGE, count + 1);
        }
        assert_eq!(why(&mut world), ("resting".into(), Reason::PageThrottled));
        world.run_until_count(PAGE, 5);
        assert_waits(&world.gaps(PAGE)[..3], &RETRIES);
        assert_rest(world.gaps(PAGE)[3], rest);
    }
}

#[test]
fn h3_a_page_s_429_holds_the_others_but_not_its_own_retries() {
    let mut world = World::new();
    (0..3).for_each(|n| world.serve(&format!("{PAGE}{n}"), status(500)));
    deliver_once(&mut world, 3);
    world.run_until_count(PAGE, 1);
    let failed = world.last(PAGE).url.to_string();
    (0..3).for_each(|n| world.serve(&format!("{PAGE}{n}"), status(429).retry_after(1800)));
    world.run_until_count(PAGE, 2);
    let limited = world.last(PAGE).url.to_string();
    world.run_for(30 * MINUTE);
    assert_waits(&world.gaps(&limited), &RETRIES);
    assert_eq!((world.count(&failed), world.count(PAGE)), (1, 5));
    world.run_for(5 * MINUTE);
    assert!(world.count(&failed) > 1);
}

#[test]
fn h3_another_request_s_429_holds_a_page_s_retries() {
    let mut world = world_with_page(status(429).retry_after(3000));
    world.run_until_count(PAGE, 1);
    world.serve("https://blog.example/feed", status(429).retry_after(600));
    world.add_as(ANN, "https://blog.example/feed").unwrap_err();
    world.run_until_count(PAGE, 2);
    assert_waits(&world.gaps(PAGE), &[10 * MINUTE]);
}

#[test]
fn p6_a_rested_page_waits_for_its_entry_to_come_again_and_is_forgotten_in_the_end() {
    let mut world = World::new();
    world.serve(&format!("{PAGE}0"), status(500));
    deliver_once(&mut world, 1);
    world.run_for(29 * DAY);
    let is_spent = |world: &World| {
        world
            .disk
            .values()
            .any(|row| matches!(row, Row::Page(page) if page.is_spent(Time(world.now))))
    };
    assert!(!is_spent(&world));
    world.run_for(2 * DAY);
    assert_eq!((world.count(PAGE), is_spent(&world)), (4, true));
}

#[test]
fn p7_fifty_pages_a_response_a_second_apart_across_a_kill() {
    let mut world = World::new();
    (0..60).for_each(|n| world.serve(&format!("{PAGE}{n}"), article()));
    deliver_once(&mut world, 60);
    world.run_for(10 * SECOND + 500);
    world.kill_for(0);
    world.run_for(HOUR);
    assert_waits(&world.gaps(PAGE), &[SECOND; 49]);
}

#[test]
fn p4_retries_go_before_a_long_queue() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 3"));
    (0..50).for_each(|n| world.serve(&format!("{PAGE}{n}"), status(500)));
    deliver_once(&mut world, 50);
    world.run_for(40 * SECOND);
    let first = &world.requests(PAGE)[0].request.url;
    assert_eq!(
        world
            .log
            .iter()
            .filter(|sent| sent.request.url == *first)
            .count(),
        2
    );
}

#[test]
fn p7_a_page_that_waited_a_week_is_dropped_and_r4_pages_keep_the_whole_delay() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 259200"));
    deliver_once(&mut world, 6);
    world.run_for(30 * DAY);
    assert_waits(&world.gaps(PAGE), &[3 * DAY, 3 * DAY]);
    assert!(
        !world
            .disk
            .values()
            .any(|row| matches!(row, Row::Page(page) if page.queue_position().is_some()))
    );
}

#[test]
fn r2_a_disallowed_page_is_remembered_like_a_failure() {
    let mut world = world_with_page(article());
    world.serve(ROBOTS, robots("User-agent: *\nDisallow: /post"));
    world.run_for(MINUTE);
    assert_eq!(why(&mut world), ("blocked".into(), Reason::PageDisallowed));
    world.serve(ROBOTS, robots(""));
    world.run_until_count(PAGE, 1);
    assert_rest(world.now, 30 * DAY);
}

#[test]
fn r6_a_page_s_hops_keep_the_spacing_and_wait_at_their_own_host() {
    let mut world = World::new();
    world.serve(PAGE, redirect(302, "/post/2"));
    world.serve(ROBOTS, robots("User-agent: *\nCrawl-delay: 50"));
    world.serve(
        "https://blog.example/post/2",
        redirect(302, "https://feeds.example/post"),
    );
    world.serve(
        "https://feeds.example/robots.txt",
        robots("User-agent: *\nDisallow: /fav\nDisallow: /apple\nCrawl-delay: 90"),
    );
    world.serve("https://feeds.example/post", article());
    world.follow(FEED, feed_linking(&[PAGE]));
    world.run_for(10 * SECOND);
    world.kill_for(0);
    world.run_for(5 * MINUTE);
    assert_waits(&world.gaps(PAGE), &[SECOND]);
    assert_waits(
        &world.counted_gaps("https://feeds.example/"),
        &[90 * SECOND],
    );
    assert_eq!(why(&mut world).0, "done");
}

#[test]
fn h5_an_attempt_cut_off_by_a_kill_is_one_of_the_four() {
    let mut world = world_with_page(status(500).taking(5 * SECOND));
    for count in 1..=4 {
        world.run_until(|world| world.count(PAGE) == count);
        world.kill_for(0);
    }
    world.run_for(HOUR - MINUTE);
    assert_waits(&world.gaps(PAGE), &RETRIES);
}

#[test]
fn f1_pages_go_with_the_last_subscriber_of_their_last_feed_until_they_are_delivered_again() {
    let mut world = World::new();
    (0..50).for_each(|n| world.serve(&format!("{PAGE}{n}"), article()));
    let id = deliver_once(&mut world, 50);
    world.serve(
        "https://other.example/feed",
        feed_linking(&[format!("{PAGE}49")]),
    );
    world.add("https://other.example/feed");
    world.run_until_count(PAGE, 2);
    world.remove(ANN, id);
    world.kill_for(0);
    world.run_for(DAY);
    assert_eq!(
        (world.count(&format!("{PAGE}49")), world.count(PAGE) <= 3),
        (1, true)
    );
    deliver_once(&mut world, 50);
    world.run_for(HOUR);
    assert_eq!(world.count(PAGE), 50);
}

#[test]
fn p3_p4_p5_dropping_a_page_in_flight_forgets_no_failure() {
    for (script, rest) in [
        (status(404), 30 * DAY),
        (status(500), HOUR),
        (status(503).retry_after(18_000), 5 * HOUR),
    ] {
        let mut world = World::new();
        world.serve(&format!("{PAGE}0"), script.taking(5 * SECOND));
        let id = deliver_once(&mut world, 1);
        world.run_until(|world| world.count(PAGE) == 1);
        world.remove(ANN, id);
        world.run_for(2 * MINUTE);
        world.serve(FEED, feed_linking(&[format!("{PAGE}0")]));
        world.add(FEED);
        world.run_until_count(PAGE, 2);
        assert_rest(world.gaps(PAGE)[0], rest);
    }
}
