//! `refresh`, with background work off as under cron, and beside a running schedule.

use std::time::Duration;

use serene_core::bot::command::{Command, Pass, PassReport, Reply};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";
const DUE: Pass = Pass {
    all: false,
    feeds_only: false,
    wait: Duration::from_secs(3),
};
const FEEDS: Pass = Pass {
    feeds_only: true,
    ..DUE
};
const ALL: Pass = Pass { all: true, ..FEEDS };

fn cron() -> World {
    World::with(|policy| policy.background = false)
}

fn refresh(world: &mut World, pass: Pass) -> PassReport {
    match world.ask(Command::Refresh(pass)) {
        Ok(Reply::Refreshed(report)) => report,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_pass_reports_what_became_of_each_feed() {
    let mut world = cron();
    world.serve(
        "https://d.example/robots.txt",
        robots("User-agent: SereneReader\nDisallow: /"),
    );
    world.follow(
        "https://a.example/",
        feed().summary(|summary| summary.new_entries = 5),
    );
    world.follow("https://b.example/", quiet_feed());
    world.follow("https://c.example/", status(500));
    world.follow("https://d.example/", feed());
    world.follow_many("e.example", 2, &status(429));
    let counts = PassReport {
        due: 6,
        changed: 1,
        unchanged: 1,
        failed: 2,
        blocked: 1,
        waiting: 1,
        new_entries: 5,
        pages: 0,
        icons: 0,
        offline: false,
    };
    assert_eq!(refresh(&mut world, FEEDS), counts);
    world.run_for(10 * SECOND);
    let status = world.status();
    assert_eq!(
        (
            status.feeds,
            status.new,
            status.ok,
            status.failing,
            status.blocked,
            status.gone
        ),
        (6, 1, 2, 2, 1, 0)
    );
    assert_eq!(
        (
            status.feeds_due,
            status.icons_queued,
            status.lateness.as_secs(),
            status.pass
        ),
        (1, 2, 0, None)
    );
    assert_eq!(
        (
            status.requests,
            status.feed_responses,
            status.not_modified,
            status.in_flight
        ),
        (9, 4, 0, 0)
    );
    let requests = world.log.len();
    world.run_for(DAY);
    assert_eq!(world.log.len(), requests, "nothing runs between passes");
}

#[test]
fn a_pass_takes_pages_and_icons_that_become_due_unless_told_not_to() {
    let mut world = cron();
    world.serve("https://blog.example/post2", status(500));
    world.follow(
        FEED,
        feed_linking(&["https://blog.example/post1", "https://blog.example/post2"]),
    );
    refresh(&mut world, FEEDS);
    world.run_for(MINUTE);
    assert_eq!(world.log.len(), 2);
    let report = refresh(&mut world, DUE);
    assert_eq!((report.due, report.pages, report.icons), (0, 2, 3));
    assert!(world.now < MINUTE + 2 * SECOND);
    assert_eq!(
        refresh(
            &mut world,
            Pass {
                wait: Duration::from_secs(70),
                ..DUE
            }
        )
        .pages,
        2
    );
    world.run_for(HOUR);
    assert_eq!(world.count("https://blog.example/post2"), 3);
}

#[test]
fn all_makes_healthy_feeds_due_and_overrides_no_wait() {
    let mut world = cron();
    world.serve("https://asking.example/", status(503).retry_after(3600));
    world.add_as(ANN, "https://asking.example/").unwrap_err();
    world.import(&["https://asking.example/"]);
    world.follow(FEED, feed().etag("one"));
    world.follow("https://failing.example/", status(500));
    let left = world.follow("https://left.example/", feed());
    refresh(&mut world, FEEDS);
    world.remove(ANN, left);
    assert_eq!(refresh(&mut world, FEEDS).due, 0);
    world.serve(FEED, status(304));
    let before = world.log.len();
    refresh(&mut world, ALL);
    assert_eq!(
        (
            world.log.len() - before,
            world.count(FEED),
            world.status().not_modified
        ),
        (1, 2, 1)
    );
}

#[test]
fn what_a_pass_cannot_reach_stays_due() {
    let mut world = cron();
    world.serve(
        "https://blog.example/robots.txt",
        robots("User-agent: *\nCrawl-delay: 20"),
    );
    world.follow_many("blog.example", 3, &feed());
    assert_eq!(
        refresh(
            &mut world,
            Pass {
                wait: Duration::from_secs(20),
                ..FEEDS
            }
        )
        .changed,
        3
    );
    world.run_for(MINUTE);
    assert_eq!(refresh(&mut world, ALL).waiting, 2);
    world.kill_for(MINUTE);
    let report = refresh(&mut world, FEEDS);
    assert_eq!((report.due, report.changed), (2, 1));
}

#[test]
fn a_pass_beside_the_schedule_ends_with_its_own_feeds() {
    let mut world = World::new();
    world.follow(FEED, feed().taking(2 * SECOND));
    world.run_for(MINUTE);
    let tickets = [ALL, ALL].map(|pass| world.send(Command::Refresh(pass)));
    world.follow_many("slow.example", 9, &feed().taking(50 * SECOND));
    assert_eq!(
        world.status().pass.map(|pass| (pass.due, pass.waiting)),
        Some((1, 1))
    );
    for ticket in tickets {
        assert!(matches!(
            world.answer(ticket),
            Ok(Reply::Refreshed(PassReport { changed: 1, .. }))
        ));
    }
    assert!(world.now < MINUTE + 3 * SECOND);
    assert_eq!(world.count(FEED), 2);
}

#[test]
fn a_stop_ends_a_pass() {
    let mut world = cron();
    world.follow_many("blog.example", 9, &feed().taking(SECOND));
    let ticket = world.send(Command::Refresh(DUE));
    world.run_for(1500);
    world.ask(Command::Stop).unwrap();
    assert!(matches!(
        world.answer(ticket),
        Ok(Reply::Refreshed(PassReport {
            due: 9,
            changed: 1,
            ..
        }))
    ));
}

#[test]
fn a_pass_waits_for_a_page_or_an_icon_that_is_in_flight() {
    for slow in [
        "https://blog.example/favicon.ico",
        "https://pages.example/post",
    ] {
        let mut world = cron();
        world.serve("https://blog.example/favicon.ico", image());
        world.serve(slow, image().taking(10 * SECOND));
        world.follow(FEED, feed_linking(&["https://pages.example/post"]));
        let report = refresh(&mut world, DUE);
        assert_eq!(
            (report.pages, report.icons, world.now > 10 * SECOND),
            (1, 1, true)
        );
    }
}

#[test]
fn a_large_pass_gathers_its_feeds_in_steps_and_answers_questions_between_them() {
    let mut world = cron();
    world.follow_many("blog.example", 5000, &status(429));
    let pass = world.send(Command::Refresh(FEEDS));
    let early = world.status().pass.unwrap();
    assert!((1..5000).contains(&early.due), "{early:?}");
    let Ok(Reply::Refreshed(report)) = world.answer(pass) else {
        panic!("no report")
    };
    assert_eq!((report.due, report.failed, report.waiting), (5000, 1, 4999));
}
