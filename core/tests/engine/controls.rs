//! H7: what an operator sees of a host, and can order there.

use std::time::Duration;

use serene_core::address::Typed;
use serene_core::bot::command::{Call, Command, Refusal};
use serene_core::bot::hosts::{HostChange, HostName};
use serene_core::bot::http::Method;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::{FeedState, Tally};

use crate::script::*;
use crate::world::*;

const SITE: &str = "https://blog.example/";
const FEED: &str = "https://blog.example/feed";
const ROBOTS: &str = "https://blog.example/robots.txt";

fn pause(paused: bool) -> HostChange {
    HostChange {
        paused: Some(paused),
        ..HostChange::default()
    }
}

fn delay(seconds: u64) -> HostChange {
    HostChange {
        delay: Some(Duration::from_secs(seconds)),
        ..HostChange::default()
    }
}

#[test]
fn h7_a_pause_stops_every_lane_outlives_a_kill_and_ends_at_once() {
    let mut world = World::new();
    world.change_host("Blog.Example", pause(true));
    let id = world.follow(FEED, feed());
    world.follow(
        "https://a.example/feed",
        feed_linking(&["https://blog.example/post"]),
    );
    world.follow(
        "https://b.example/feed",
        redirect(302, "https://blog.example/moved"),
    );
    world.serve("https://c.example/robots.txt", redirect(302, ROBOTS));
    world.follow("https://c.example/feed", feed());
    world.run_for(DAY);
    world.kill_for(DAY);
    let vet = Command::Vet {
        typed: Typed::parse("https://blog.example/listed").unwrap(),
        category: "Blogs".into(),
    };
    for command in [add(BEN, "blog.example/other"), vet, Command::Retry(id)] {
        assert_eq!(world.ask(command), Err(Refusal::Paused));
    }
    let (why, status) = (world.why(Command::ExplainFeed(id)), world.status());
    assert_eq!((why.reason, why.next_fetch), (Reason::Paused, None));
    assert_eq!((status.hosts_paused, status.failing), (1, 0));
    assert_eq!((world.count(SITE), status.lateness.as_secs()), (0, 0));
    assert!(world.count("https://c.example/feed") > 0);

    world.change_host("blog.example", pause(false));
    world.run_for(SECOND);
    let counts = ["feed", "post", "moved"].map(|path| world.count(&format!("{SITE}{path}")));
    assert_eq!((counts, world.status().hosts_paused), ([1, 1, 1], 0));
}

#[test]
fn h7_o1_a_call_to_a_paused_host_is_told_to_come_back() {
    let mut world = World::new();
    world.change_host("blog.example", pause(true));
    let call = Command::Call(Box::new(Call {
        caller: 1,
        method: Method::Post,
        address: Typed::parse(SITE).unwrap().address,
        headers: Vec::new(),
        body: Vec::new(),
        reads_body: false,
    }));
    let refusal = world.ask(call.clone()).unwrap_err();
    assert!(matches!(
        refusal,
        Refusal::Wait {
            reason: Reason::Paused,
            ..
        }
    ));
    assert!(world.log.is_empty());
    world.change_host("blog.example", pause(false));
    world.ask(call).unwrap();
    assert_eq!(world.count(SITE), 1);
}

#[test]
fn h7_a_pause_during_the_intent_s_commit_stops_the_request() {
    let mut world = World::new();
    world.serve(ROBOTS, status(404).taking(SECOND));
    world.follow(FEED, feed());
    world.commit_millis = MINUTE;
    world.run_for(2 * SECOND);
    world.change_host("blog.example", pause(true));
    world.run_for(HOUR);
    assert_eq!((world.count(ROBOTS), world.count(FEED)), (1, 0));
}

#[test]
fn h7_a_delay_binds_every_lane_and_is_lifted_at_once() {
    let mut world = World::new();
    world.change_host("blog.example", delay(20));
    world.serve("https://blog.example/added", feed());
    world.follow_many("blog.example", 2, &feed());
    world.run_for(SECOND);
    world.add("https://blog.example/added");
    world.run_for(5 * MINUTE);
    assert_waits(&world.counted_gaps(SITE), &[20 * SECOND; 5]);

    world.change_host("blog.example", delay(7200));
    let refusal = world.add_as(BEN, "https://blog.example/other").unwrap_err();
    assert!(matches!(
        refusal,
        Refusal::Wait {
            reason: Reason::Slowed,
            ..
        }
    ));
    world.follow("https://blog.example/late", feed());
    world.run_for(MINUTE);
    assert_eq!(world.count("https://blog.example/late"), 0);
    world.change_host("blog.example", delay(0));
    world.run_for(SECOND);
    assert_eq!(world.count("https://blog.example/late"), 1);
}

#[test]
fn h7_reading_robots_again_lifts_a_block_at_once() {
    let (file, url) = (
        "http://blog.example:81/robots.txt",
        "http://blog.example:81/feed",
    );
    let mut world = World::new();
    world.serve(file, robots("User-agent: SereneReader\nDisallow: /"));
    let id = world.follow(url, feed());
    world.run_for(MINUTE);
    assert_eq!(world.host("blog.example").robots[0].rules, ["Disallow: /"]);
    world.serve(file, robots("User-agent: *\nCrawl-delay: 9"));
    let reread = HostChange {
        reread_robots: true,
        ..HostChange::default()
    };
    world.change_host("blog.example", reread);
    let delay = world.host("blog.example").robots[0].crawl_delay;
    assert_eq!(delay, Some(Duration::from_secs(9)));
    world.run_for(SECOND);
    assert_eq!(
        (world.count(file), world.feed(id).slot.state),
        (2, FeedState::Ok)
    );
}

#[test]
fn h7_the_report_counts_a_week_by_day_and_kind() {
    let mut world = World::new();
    world.serve(ROBOTS, robots("User-agent: *\nDisallow: /"));
    let id = world.follow(FEED, feed().etag("a").head(|head| head.wire_bytes = 700));
    world.run_until_count(FEED, 1);
    world.serve(FEED, status(304));
    world.run_until_count(FEED, 3);
    world.serve(FEED, status(403));
    world.run_until_count(FEED, 4);
    world.kill_for(0);
    let report = world.host("https://ann:secret@blog.example:8443/x");
    let total = Tally {
        requests: 5,
        not_modified: 2,
        refused: 1,
        unanswered: 0,
        bytes: 700,
    };
    assert_eq!(
        (report.total(), report.percent_not_modified()),
        (total, Some(50))
    );
    let (day, kind, _) = report.days[0];
    assert_eq!(
        format!("{day} {} {}", kind.name(), report.name),
        "2026-01-01 feed blog.example"
    );
    assert_eq!(report.feeds, [id]);
    world.remove(ANN, id);
    world.run_for(7 * DAY);
    assert_eq!(world.host("blog.example").total(), Tally::default());
}

#[test]
fn a_host_is_named_as_people_write_it() {
    for (text, name) in [
        (" BLOG.example. ", Some("blog.example")),
        ("blog.example:8080", Some("blog.example")),
        ("bücher.example", Some("xn--bcher-kva.example")),
        ("2001:db8::1", Some("[2001:db8::1]")),
        ("*.blog.example", None),
        ("two names", None),
        ("", None),
    ] {
        let parsed = HostName::parse(text).ok().map(|name| name.to_string());
        assert_eq!(parsed.as_deref(), name, "{text}");
    }
}
