//! The learnt schedule in the engine: what it learns from, and what it forgets.

use serene_core::bot::cadence::{Cadence, Habit};
use serene_core::bot::command::Command;
use serene_core::bot::records::{FeedId, Key, Row};
use serene_core::time::Wall;

use crate::script::{DAY, HOUR, MINUTE, SECOND, Script, feed, quiet_feed, redirect, status};
use crate::world::{BEN, EPOCH, World, assert_waits};

const FEED: &str = "https://blog.example/feed";
const OTHER: &str = "https://other.example/feed";

/// Has posted daily at this hour, until the start of the run.
fn daily_at(hour: u64) -> Script {
    let date = |days_ago| Some(Wall(EPOCH + (hour * HOUR) as i64 - days_ago * DAY as i64));
    let script = quiet_feed().etag("1");
    script.summary(|summary| summary.dates = (1..15).map(date).collect())
}

fn usual_hour(world: &mut World, feed: FeedId) -> Option<i64> {
    match world.why(Command::ExplainFeed(feed)).forecast?.habit {
        Habit::AtTime(at) => Some(at.seconds() / 3600 % 24),
        _ => None,
    }
}

#[test]
fn f3_a_feed_without_dates_first_waits_an_hour_or_longer_without_validators() {
    for (script, wait) in [(quiet_feed().etag("1"), HOUR), (quiet_feed(), 90 * MINUTE)] {
        let mut world = World::new();
        world.follow(FEED, script);
        world.run_until_count(FEED, 2);
        assert_waits(&world.gaps(FEED), &[wait]);
    }
}

#[test]
fn f3_the_first_responses_dates_set_the_schedule_across_a_restart() {
    let mut world = World::new();
    let id = world.follow(FEED, daily_at(9));
    world.run_until_count(FEED, 1);
    world.serve(FEED, status(304));
    world.kill_for(MINUTE);
    let forecast = world.why(Command::ExplainFeed(id)).forecast.unwrap();
    assert_eq!(forecast.posting[9], 100);
    world.run_for(DAY);
    let soon_after_nine = 9 * HOUR + MINUTE..9 * HOUR + 15 * MINUTE;
    assert!(
        world
            .requests(FEED)
            .iter()
            .any(|sent| soon_after_nine.contains(&sent.at))
    );
    assert!(world.count(FEED) < 12);
    assert!(forecast.requests_a_day().abs_diff(world.count(FEED) as u64) <= 3);
}

#[test]
fn f3_an_old_last_modified_tells_that_a_feed_without_dates_is_silent() {
    let mut world = World::new();
    let date = b"Mon, 01 Jan 2024 00:00:00 GMT".to_vec();
    world.follow(
        FEED,
        quiet_feed().head(|head| head.last_modified = Some(date)),
    );
    world.run_until_count(FEED, 3);
    assert_waits(&world.gaps(FEED), &[8 * HOUR; 2]);
}

#[test]
fn f3_a_feed_that_has_learnt_nothing_learns_from_its_next_full_response() {
    let mut world = World::new();
    let id = world.follow(FEED, daily_at(9));
    world.run_until_count(FEED, 1);
    if let Some(Row::Feed(record)) = world.disk.get_mut(&Key::Feed(id)) {
        record.cadence = Cadence::default();
    }
    world.kill_for(0);
    world.serve(FEED, status(304));
    world.run_until_count(FEED, 3);
    assert_eq!(usual_hour(&mut world, id), None);
    world.serve(FEED, daily_at(9));
    world.run_until_count(FEED, 4);
    assert_eq!(usual_hour(&mut world, id), Some(9));
}

#[test]
fn f3_entries_that_another_response_brought_meanwhile_are_no_new_posts() {
    let mut world = World::new();
    let long_ago = Some(Wall(EPOCH - 400 * DAY as i64));
    let silent = feed().summary(|summary| summary.dates = vec![long_ago]);
    let id = world.follow(FEED, silent.clone().taking(10 * SECOND));
    world.run_for(SECOND);
    world.serve(FEED, silent);
    world.serve(OTHER, redirect(301, FEED));
    world.add_as(BEN, OTHER).unwrap();
    world.run_for(7 * HOUR);
    assert_eq!(world.count(FEED), 2);
    assert_eq!(world.feed(id).failures, 0);
}

#[test]
fn f3_an_old_address_teaches_the_new_one_nothing() {
    for is_merge in [false, true] {
        let mut world = World::new();
        let id = world.follow(FEED, daily_at(9));
        world.serve(OTHER, daily_at(17));
        if is_merge {
            world.import(&[OTHER]);
        }
        world.run_for(MINUTE);
        world.serve(FEED, redirect(301, OTHER));
        world.serve(OTHER, daily_at(17).summary(|it| it.new_entries = 14));
        world.ask(Command::Retry(id)).unwrap();
        assert_eq!(usual_hour(&mut world, id), Some(17));
        assert!(world.why(Command::ExplainFeed(id)).next_fetch > Some(Wall(EPOCH + HOUR as i64)));
    }
}
