//! H6: learning the pace that a host, or all the hosts of a domain, allow.

use serene_core::bot::command::Command;
use serene_core::bot::lane::Kind;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::FeedId;

use crate::script::*;
use crate::world::*;

const SITE: &str = "https://blog.example/";
const FEED: &str = "https://blog.example/feed";

/// What a limiter puts in `Retry-After`, given the seconds that are left.
type Advice = fn(u64) -> Option<u64>;

/// Allows one request in `period` to the hosts whose names end in `hosts`, robots.txt included.
fn limit(world: &mut World, hosts: &'static str, period: u64, advice: Advice) {
    let mut free_at = 0;
    world.intercept = Box::new(move |now, request| {
        if !request.url.host_str()?.ends_with(hosts) {
            return None;
        }
        if free_at <= now {
            free_at = now + period;
            return None;
        }
        let asked = advice((free_at - now).div_ceil(SECOND));
        Some(asked.map_or(status(429), |seconds| status(429).retry_after(seconds)))
    });
}

fn is_refused(sent: &Sent) -> bool {
    (sent.script.result.as_ref()).is_ok_and(|head| head.status == 429)
}

#[track_caller]
fn assert_rarely_refused(world: &World, case: &str) {
    let refused = world.log.iter().filter(|sent| is_refused(sent)).count();
    let sent = world.log.len();
    assert!(refused * 10 < sent, "{case}: {refused} of {sent}");
}

#[test]
fn h6_a_fixed_limit_refuses_under_one_request_in_ten_whatever_it_advises() {
    let advices: [Advice; 5] = [Some, |_| None, |_| Some(0), |_| Some(1), |_| Some(120)];
    for (number, advice) in advices.into_iter().enumerate() {
        for (period, feeds, days) in [(2, 30, 1), (60, 30, 1), (60, 2, 40)] {
            let mut world = World::new();
            limit(&mut world, "blog.example", period * SECOND, advice);
            world.follow_many("blog.example", feeds, &quiet_feed());
            for _ in 0..4 {
                world.run_for(days * DAY / 4);
                world.kill_for(SECOND);
            }
            let case = format!("advice {number}, {feeds} feeds, one in {period} s");
            assert_rarely_refused(&world, &case);
            let mut ids = (1..=feeds as u64).map(FeedId);
            assert!(
                ids.all(|id| world.feed(id).last_success.is_some()),
                "{case}"
            );
        }
    }
}

#[test]
fn h6_a_feed_that_is_tried_once_a_day_is_not_starved_by_its_robots_file() {
    let mut world = World::new();
    let id = world.follow(FEED, status(500));
    world.run_for(4 * DAY);
    world.serve(FEED, feed());
    limit(&mut world, "blog.example", MINUTE, |_| None);
    world.run_for(4 * DAY);
    assert!(world.feed(id).last_success.is_some());
}

#[test]
fn h6_the_pace_starts_at_the_retry_after_survives_a_kill_and_relaxes() {
    for (asked, start) in [(8, 8), (3000, 60)] {
        let mut world = World::new();
        world.serve(
            "https://blog.example/robots.txt",
            robots("User-agent: *\nDisallow: /"),
        );
        world.follow("https://blog.example/first", status(429).retry_after(asked));
        world.follow_many("blog.example", 32, &status(410));
        world.run_until_count(FEED, 3);
        world.kill_for(0);
        assert_eq!(
            world.why(Command::ExplainFeed(FeedId(9))).reason,
            Reason::Paced
        );
        world.serve("https://blog.example/first", status(410));
        world.run_until_count(FEED, 32);
        let gaps = world.counted_gaps(SITE);
        let steps = [(19, 1), (5, 2), (5, 4)];
        let steps = steps.map(|(count, share)| vec![start * SECOND / share; count]);
        assert_waits(&gaps[1..30], &steps.concat());
    }
}

#[test]
fn h6_a_pace_is_forgotten_after_a_day_without_a_refusal() {
    let mut world = World::new();
    let refused = world.follow("https://blog.example/first", status(429));
    world.run_for(SECOND);
    world.remove(ANN, refused);
    world.run_for(DAY);
    world.follow_many("blog.example", 5, &status(410));
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 5);
}

#[test]
fn h6_one_refusal_among_many_requests_hardly_slows_a_busy_host() {
    let mut world = World::new();
    world.follow_many("blog.example", 200, &status(410));
    world.serve("https://blog.example/feed120", status(429));
    world.run_for(MINUTE + 20 * SECOND);
    assert_eq!(world.count(FEED), 200);
}

#[test]
fn h6_hosts_of_a_domain_that_refuse_together_are_paced_together() {
    let mut world = World::new();
    limit(&mut world, ".letters.example", 5 * SECOND, Some);
    let urls: Vec<String> = (0..20)
        .map(|n| format!("https://author{n}.letters.example/feed"))
        .collect();
    urls.iter().for_each(|url| world.serve(url, feed()));
    world.import(&urls);
    world.run_for(HOUR);
    assert_eq!(world.status().ok, 20);
    world.log.clear();
    world.run_for(8 * HOUR);
    assert_rarely_refused(&world, "a platform");
    assert!(world.log.len() > 20 * 8, "{}", world.log.len());
}

#[test]
fn h6_a_host_s_refusals_slow_neither_its_siblings_nor_others_under_a_public_suffix() {
    for (refusing, other) in [
        (
            ["a.letters.example", "a.letters.example"],
            "c.letters.example",
        ),
        (["a.github.io", "b.github.io"], "c.github.io"),
    ] {
        let mut world = World::new();
        for (number, host) in refusing.iter().enumerate() {
            world.follow(&format!("https://{host}/{number}"), status(429));
        }
        world.run_for(2 * MINUTE);
        world.follow_many(other, 3, &status(410));
        world.run_for(SECOND);
        assert_eq!(world.count(&format!("https://{other}/feed")), 3);
    }
}

#[test]
fn h6_a_redirect_keeps_the_pace_and_a_robots_file_may_still_redirect() {
    let mut world = World::new();
    limit(&mut world, "blog.example", 10 * SECOND, Some);
    world.serve("https://blog.example/robots.txt", redirect(301, "/rules"));
    world.serve("https://blog.example/new", feed());
    let id = world.follow(FEED, redirect(302, "/new"));
    world.run_for(2 * DAY);
    world.log.retain(|sent| sent.request.kind != Kind::Robots);
    assert_rarely_refused(&world, "two hops");
    assert!(world.feed(id).last_success.unwrap().0 > 2 * DAY - 2 * HOUR);
}

#[test]
fn h6_a_pace_counts_the_request_that_a_sibling_host_redirected() {
    let mut world = World::new();
    let target = "https://www.blog.example/feed";
    world.serve(target, feed());
    let id = world.follow(FEED, redirect(302, target));
    world.run_for(HOUR);
    limit(&mut world, "blog.example", 10 * SECOND, Some);
    world.run_for(10 * DAY);
    assert_rarely_refused(&world, "two hosts");
    assert!(world.feed(id).last_success.unwrap().0 > 9 * DAY);
}

#[test]
fn h6_a_host_with_a_pace_of_its_own_leaves_its_siblings_their_turns() {
    let mut world = World::new();
    for host in ["a", "b"] {
        world.follow(
            &format!("https://{host}.letters.example/refused"),
            status(429),
        );
    }
    world.run_for(SECOND);
    world.follow_many("a.letters.example", 12, &status(410));
    world.run_for(2 * MINUTE + 30 * SECOND);
    world.follow_many("c.letters.example", 2, &status(410));
    world.run_for(6 * MINUTE);
    assert_eq!(world.count("https://c.letters.example/feed"), 2);
}
