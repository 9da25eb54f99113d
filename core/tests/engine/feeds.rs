//! F1 to F5, F7 and F10.

use std::time::Duration;

use serene_core::bot::command::{Command, Refusal, Reply};
use serene_core::bot::http::FailureKind;
use serene_core::bot::reason::{Outcome, Reason};
use serene_core::bot::records::{Change, FeedState, History};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";

fn sent_etag(world: &World) -> Option<&str> {
    (world.last(FEED).if_none_match.as_deref()).map(|tag| str::from_utf8(tag).unwrap())
}

/// Answers the next refresh with `script`.
fn refresh_with(world: &mut World, script: Script) {
    world.serve(FEED, script);
    world.run_until_count(FEED, world.count(FEED) + 1);
}

#[test]
fn f1_a_feed_is_fetched_once_for_all_and_not_after_the_last_leaves() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let id = world.add(FEED);
    assert_eq!(first_feed(world.add_as(BEN, FEED)), id);
    world.remove(ANN, id);
    world.run_for(100 * MINUTE);
    assert_eq!(world.count(FEED), 2);
    world.remove(BEN, id);
    world.run_for(40 * DAY);
    assert_eq!(world.count(FEED), 2);
}

#[test]
fn f1_leaving_while_the_intent_is_written_stops_the_request() {
    let mut world = World::new();
    world.commit_millis = SECOND;
    let id = world.follow(FEED, feed());
    world.run_for(SECOND / 2);
    world.remove(ANN, id);
    world.run_for(DAY);
    assert_eq!(world.count(FEED), 0);
}

#[test]
fn f2_validators_follow_200_and_304_and_never_a_bad_body() {
    let mut world = World::new();
    world.follow(FEED, feed());
    let dated =
        |script: Script, date: &str| script.head(|head| head.last_modified = Some(date.into()));
    refresh_with(&mut world, dated(feed().etag("W/one"), "odd date"));
    refresh_with(&mut world, status(200).etag("bad"));
    refresh_with(&mut world, status(304));
    assert_eq!(sent_etag(&world), Some("W/one"));
    refresh_with(&mut world, dated(status(304).etag("two"), "later"));
    assert_eq!(
        world.last(FEED).if_modified_since.as_deref(),
        Some(&b"odd date"[..])
    );
    refresh_with(&mut world, feed());
    assert_eq!(sent_etag(&world), Some("two"));
    assert_eq!(
        world.last(FEED).if_modified_since.as_deref(),
        Some(&b"later"[..])
    );
    refresh_with(&mut world, feed());
    assert_eq!(
        (sent_etag(&world), &world.last(FEED).if_modified_since),
        (None, &None)
    );
}

#[test]
fn f2_a_date_alone_makes_a_request_conditional() {
    let mut world = World::new();
    let id = world.follow(FEED, feed());
    refresh_with(
        &mut world,
        feed().head(|head| head.last_modified = Some("then".into())),
    );
    refresh_with(&mut world, status(304));
    assert_eq!(world.feed(id).slot.state, FeedState::Ok);
}

#[test]
fn f2_a_gzip_tag_that_is_ignored_is_sent_with_its_plain_twin() {
    let mut world = World::new();
    world.follow(FEED, feed());
    let edition = |tag, hash| feed().etag(tag).summary(|summary| summary.body_hash = hash);
    let mut sent = Vec::new();
    for (tag, hash) in [
        ("\"x\"", 1),
        ("\"x\"", 1),
        ("\"x-gzip\"", 1),
        ("\"x-gzip\"", 2),
        ("\"x-gzip\"", 2),
        ("\"y-gzip\"", 3),
        ("z", 4),
    ] {
        refresh_with(&mut world, edition(tag, hash));
        sent.push(sent_etag(&world).unwrap_or_default().to_owned());
    }
    assert_eq!(
        sent[3..],
        [
            r#""x-gzip""#,
            r#""x-gzip""#,
            r#""x-gzip", "x""#,
            r#""y-gzip", "y""#
        ]
    );
}

#[test]
fn f3_caching_headers_and_ttl_lengthen_the_wait_up_to_a_day() {
    let control = |value: &str| {
        feed()
            .etag("1")
            .head(|head| head.cache_control = Some(value.into()))
    };
    let expiring = |script: Script| {
        script.head(|head| {
            head.date = Some("Mon, 01 Jan 2001 00:00:00 GMT".into());
            head.expires = Some("Mon, 01 Jan 2001 07:00:00 GMT".into());
        })
    };
    for (script, wait, reason) in [
        (
            control("public, MAX-AGE=\"18000\""),
            5 * HOUR,
            Reason::Freshness,
        ),
        (control("max-age=3000"), HOUR, Reason::Schedule),
        (
            control("max-age=18000").head(|head| head.age = Some("3600".into())),
            4 * HOUR,
            Reason::Freshness,
        ),
        (expiring(control("no-cache")), HOUR, Reason::Schedule),
        (control("s-maxage=18000"), HOUR, Reason::Schedule),
        (
            control("max-age=99999999999999999999999"),
            DAY,
            Reason::Freshness,
        ),
        (expiring(feed()), 7 * HOUR, Reason::Freshness),
        (expiring(control("max-age=0")), HOUR, Reason::Schedule),
        (
            feed().summary(|summary| summary.ttl = Some(Duration::from_hours(3))),
            3 * HOUR,
            Reason::Freshness,
        ),
    ] {
        let mut world = World::new();
        let id = world.follow(FEED, script);
        world.run_until_count(FEED, 1);
        assert_eq!(world.feed(id).reason, reason);
        world.run_until_count(FEED, 2);
        assert_waits(&world.gaps(FEED), &[wait]);
        assert!(world.gaps(FEED)[0] < DAY + SECOND);
    }
}

#[test]
fn f4_failures_back_off_to_a_day_and_a_success_resets_them() {
    let mut world = World::new();
    let id = world.follow(FEED, status(500));
    world.run_until_count(FEED, 25);
    let waits = [15, 30, 60, 120, 240, 480, 960, 1440, 1440].map(|minutes| minutes * MINUTE);
    assert_waits(&world.gaps(FEED)[..9], &waits);
    assert!(world.gaps(FEED).iter().all(|gap| *gap < DAY + SECOND));
    assert_eq!(
        (world.feed(id).failures, world.feed(id).history.0.len()),
        (25, History::LENGTH)
    );
    refresh_with(&mut world, feed());
    assert_eq!(
        (world.feed(id).failures, &world.feed(id).last_error),
        (0, &None)
    );
    refresh_with(&mut world, status(404));
    refresh_with(&mut world, status(404));
    assert_waits(&world.gaps(FEED)[26..], &[15 * MINUTE]);
}

#[test]
fn f4_every_kind_of_failure_counts_and_stores_no_entries() {
    for script in [
        failure(FailureKind::Dns),
        status(304),
        status(200),
        status(300),
        status(302),
        redirect(302, "ftp://blog.example/"),
    ] {
        let mut world = World::new();
        let id = world.follow(FEED, script);
        world.run_for(MINUTE);
        assert_eq!(
            (world.feed(id).slot.state, world.feed(id).failures),
            (FeedState::Failing, 1)
        );
        assert!(
            !world
                .facts
                .iter()
                .any(|fact| matches!(fact, Change::Entries { .. }))
        );
    }
}

#[test]
fn f4_a_feed_cut_short_is_a_success_without_validators() {
    let mut world = World::new();
    let id = world.follow(FEED, feed().etag("whole"));
    world.run_for(MINUTE);
    refresh_with(
        &mut world,
        feed()
            .etag("cut")
            .summary(|summary| summary.complete = false),
    );
    assert_eq!(world.feed(id).slot.state, FeedState::Ok);
    refresh_with(&mut world, feed());
    assert_eq!(sent_etag(&world), None);
}

#[test]
fn our_own_shortage_is_no_failure_of_the_feed() {
    let mut world = World::new();
    world.serve(
        "https://blog.example/robots.txt",
        failure(FailureKind::Local),
    );
    let id = world.follow(FEED, failure(FailureKind::Local));
    world.run_for(45 * SECOND);
    assert_eq!(
        (
            world.count("https://blog.example/robots.txt"),
            world.count(FEED)
        ),
        (2, 0)
    );
    world.serve("https://blog.example/robots.txt", status(404));
    world.run_until_count(FEED, 2);
    assert_waits(&world.gaps(FEED), &[30 * SECOND]);
    assert_eq!(
        (world.feed(id).slot.state, world.feed(id).failures),
        (FeedState::New, 0)
    );
}

#[test]
fn f5_retry_after_lengthens_the_wait_in_every_form() {
    let dated = |date: &str| {
        status(429)
            .retry_after(date)
            .head(|head| head.date = Some("Sun, 06 Nov 1994 08:00:00 GMT".into()))
    };
    for (script, wait) in [
        (status(429).retry_after(7200), 2 * HOUR),
        (status(503).retry_after(864_000), 10 * DAY),
        (status(500).retry_after(7200), 15 * MINUTE),
        (status(429).retry_after(5), 15 * MINUTE),
        (status(429).retry_after("soon"), 15 * MINUTE),
        (status(429).retry_after(""), 15 * MINUTE),
        (status(429).retry_after(31_536_000), 365 * DAY),
        (status(429).retry_after(1_767_225_600), 30 * DAY),
        (
            status(429).retry_after("Thu, 01 Jan 2026 05:00:01 GMT"),
            5 * HOUR,
        ),
        (dated("Sun, 06 Nov 1994 11:00:00 GMT"), 3 * HOUR),
        (dated("Sunday, 06-Nov-94 11:00:00 GMT"), 3 * HOUR),
        (dated("Sun, 6 Nov 1994 12:00:00 +0100"), 3 * HOUR),
        (dated("Sun Nov  6 11:00:00 1994"), 3 * HOUR),
        (dated("Sun, 06 Nov 1994 07:00:00 GMT"), 15 * MINUTE),
    ] {
        let mut world = World::new();
        world.follow(FEED, script);
        world.run_until_count(FEED, 2);
        assert_waits(&world.gaps(FEED), &[wait]);
    }
}

#[test]
fn f5_removing_and_importing_again_skips_no_wait() {
    for (script, wait) in [
        (status(503).retry_after(7200), 2 * HOUR),
        (status(500), 15 * MINUTE),
    ] {
        let mut world = World::new();
        let id = world.follow(FEED, script);
        world.run_for(MINUTE);
        world.remove(ANN, id);
        assert_eq!(world.import(&[FEED]), id);
        world.run_until_count(FEED, 2);
        assert_waits(&world.gaps(FEED), &[wait]);
    }
}

#[test]
fn f7_a_gone_feed_is_tried_monthly_until_it_returns() {
    let mut world = World::new();
    let id = world.follow(FEED, status(410));
    world.run_for(MINUTE);
    refresh_with(&mut world, status(500));
    assert_eq!(world.feed(id).slot.state, FeedState::Gone);
    refresh_with(&mut world, feed());
    assert_waits(&world.gaps(FEED), &[30 * DAY, 30 * DAY]);
    assert_eq!(world.feed(id).slot.state, FeedState::Ok);
}

fn refused_for(answer: serene_core::bot::command::Answer) -> Reason {
    match answer {
        Err(Refusal::Wait { reason, .. }) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn f10_a_retry_skips_the_backoff_once_in_a_quarter_hour() {
    let mut world = World::new();
    let id = world.follow(FEED, status(410));
    world.run_for(MINUTE);
    let Ok(Reply::Retried { attempt, error }) = world.ask(Command::Retry(id)) else {
        panic!("refused");
    };
    assert_eq!(
        (attempt.outcome, attempt.millis, error.is_some()),
        (Outcome::Status(410), 10, true)
    );
    world.kill_for(15 * MINUTE - SECOND);
    assert_eq!(
        refused_for(world.ask(Command::Retry(id))),
        Reason::AskedLately
    );
    world.run_for(SECOND);
    world.serve(FEED, status(503).retry_after(7200));
    world.ask(Command::Retry(id)).unwrap();
    assert_eq!(
        refused_for(world.ask(Command::Retry(id))),
        Reason::RetryAfter
    );
    world.run_for(HOUR);
    assert_eq!(
        refused_for(world.ask(Command::Retry(id))),
        Reason::RetryAfter
    );
    assert_eq!(world.count(FEED), 3);
}

#[test]
fn f10_a_retry_skips_no_hold_or_block_and_waits_for_the_crawl_delay() {
    let mut world = World::new();
    world.serve(
        "https://blog.example/robots.txt",
        robots("User-agent: SereneReader\nDisallow: /private\nCrawl-delay: 40"),
    );
    let id = world.follow(FEED, feed());
    let private = world.follow("https://blog.example/private", feed());
    world.run_for(SECOND);
    assert_eq!(world.ask(Command::Retry(private)), Err(Refusal::Blocked));
    world.ask(Command::Retry(id)).unwrap();
    assert_waits(&world.gaps(FEED), &[40 * SECOND]);
    world.run_for(16 * MINUTE);
    world.serve("https://blog.example/other", status(429));
    world.add_as(ANN, "https://blog.example/other").unwrap_err();
    assert_eq!(refused_for(world.ask(Command::Retry(id))), Reason::Hold);
    world.run_for(MINUTE);
    world.ask(Command::Retry(id)).unwrap();
}

#[test]
fn f10_a_retry_during_a_refresh_shares_it() {
    let mut world = World::new();
    let id = world.follow(FEED, feed().taking(5 * SECOND));
    world.run_for(SECOND);
    assert!(matches!(
        world.ask(Command::Retry(id)),
        Ok(Reply::Retried { error: None, .. })
    ));
    assert_eq!(world.count(FEED), 1);
}

#[test]
fn why_names_the_rule_that_sets_the_next_request() {
    let mut world = World::new();
    let first = world.follow_many("blog.example", 2, &status(429).retry_after(1800));
    world.run_for(SECOND);
    let why = world.why(Command::ExplainFeed(first));
    assert_eq!(
        (why.state.as_str(), why.reason, why.history.len()),
        ("failing", Reason::RetryAfter, 1)
    );
    // The other feed goes first then, and the pace that the 429 taught follows it.
    assert_eq!(why.next_fetch.unwrap().to_string(), "2026-01-01T00:31:00Z");
    let second = serene_core::bot::records::FeedId(first.0 + 1);
    assert_eq!(world.why(Command::ExplainFeed(second)).reason, Reason::Hold);
    world.remove(ANN, second);
    assert_eq!(world.why(Command::ExplainFeed(second)).next_fetch, None);
}
