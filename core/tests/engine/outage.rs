//! F11: our own outage is no publisher's failure.

use std::time::Duration;

use serene_core::bot::command::{Command, FeedLink, Pass};
use serene_core::bot::http::FailureKind;
use serene_core::bot::protocol::Parsed;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::{FeedId, FeedState};

use crate::script::*;
use crate::world::*;

fn address(site: u64) -> String {
    format!("https://site{site}.example/feed")
}

/// Feeds 1 to `sites`, each on its own host, which fall due ten minutes apart.
fn world_of(sites: u64) -> World {
    let mut world = World::new();
    for site in 1..=sites {
        world.follow(&address(site), feed());
        world.run_for(10 * MINUTE);
    }
    world
}

/// No host can be reached but `spared`.
fn cut_off(world: &mut World, spared: &'static str) {
    world.intercept = Box::new(move |_, request| {
        (request.url.host_str() != Some(spared)).then(|| failure(FailureKind::Dns))
    });
}

fn reconnect(world: &mut World) {
    world.intercept = Box::new(|_, _| None);
}

#[test]
fn f11_an_outage_fails_no_feed_and_all_are_fresh_soon_after_it() {
    let mut world = world_of(8);
    cut_off(&mut world, "");
    for _ in 0..9 {
        world.run_for(HOUR);
        world.kill_for(SECOND);
    }
    let imported = world.follow(&address(9), feed());
    world.run_for(HOUR);
    let status = world.status();
    assert!(status.offline_since.is_some());
    assert_eq!(
        (status.ok, status.new, status.lateness.as_secs()),
        (8, 1, 0)
    );
    assert_eq!(
        world.why(Command::ExplainFeed(imported)).reason,
        Reason::Offline
    );
    assert!((1..=9).all(|id| world.feed(FeedId(id)).failures == 0));

    let back = world.now;
    reconnect(&mut world);
    world.run_for(6 * MINUTE);
    assert!((1..=9).all(|id| world.feed(FeedId(id)).last_success.unwrap().0 > back));
    assert_eq!(world.status().offline_since, None);
}

#[test]
fn f11_four_hosts_or_one_that_answers_make_no_outage() {
    for (sites, spared, failing) in [(4, "", 4), (7, "site7.example", 6)] {
        let mut world = world_of(sites);
        cut_off(&mut world, spared);
        world.send(Command::Refresh(Pass {
            all: true,
            feeds_only: true,
            wait: Duration::ZERO,
        }));
        world.serve(&address(7), feed().taking(SECOND));
        world.run_for(MINUTE);
        assert_eq!(world.status().failing, failing);
        world.run_for(DAY);
        let status = world.status();
        assert_eq!((status.failing, status.offline_since), (failing, None));
        assert_eq!(world.feed(FeedId(1)).failures, 7);
    }
}

#[test]
fn f11_hosts_that_were_failing_prove_nothing_and_keep_their_backoff() {
    let mut world = world_of(5);
    world.serve(&address(1), failure(FailureKind::Connect));
    world.run_for(2 * HOUR);
    cut_off(&mut world, "");
    world.run_for(4 * HOUR);
    assert_eq!(world.status().offline_since, None);

    reconnect(&mut world);
    world.follow(&address(6), feed());
    world.run_for(8 * HOUR);
    let before = world.feed(FeedId(1)).failures;
    cut_off(&mut world, "");
    world.run_for(DAY);
    assert!(world.status().offline_since.is_some());
    let dead = world.feed(FeedId(1));
    assert_eq!(
        (dead.slot.state, dead.reason),
        (FeedState::Failing, Reason::Backoff)
    );
    assert!(dead.failures > before);
}

#[test]
fn f11_hosts_that_stay_away_when_the_network_is_back_fail_as_usual() {
    let mut world = world_of(7);
    cut_off(&mut world, "");
    world.run_for(3 * HOUR);
    cut_off(&mut world, "site7.example");
    world.run_for(3 * HOUR);
    let status = world.status();
    assert_eq!((status.failing, status.offline_since), (6, None));
}

#[test]
fn f11_a_patient_pass_does_not_wait_out_an_outage() {
    let mut world = world_of(5);
    cut_off(&mut world, "");
    let began = world.now;
    let pass = Pass {
        all: true,
        feeds_only: false,
        wait: Duration::from_hours(1),
    };
    world.ask(Command::Refresh(pass)).unwrap();
    assert!(world.now < began + MINUTE);
}

#[test]
fn f11_an_imported_page_is_not_read_again_at_once_when_its_feed_s_failure_is_taken_back() {
    const PAGE: &str = "https://blog.example/home";
    let mut world = world_of(6);
    let link = FeedLink {
        url: url("https://blog.example/feed"),
        title: None,
    };
    world.serve(PAGE, body(Parsed::WebPage(vec![link])));
    world.intercept =
        Box::new(|_, request| (request.url.path() == "/feed").then(|| failure(FailureKind::Dns)));
    let id = world.import(&[PAGE]);
    world.run_for(SECOND);
    world.send(Command::Refresh(Pass {
        all: true,
        feeds_only: true,
        wait: Duration::ZERO,
    }));
    world.run_for(MINUTE);
    assert_eq!(world.feed(id).failures, 0);
    world.run_until_count(PAGE, 2);
    assert!(world.gaps(PAGE)[0] >= 15 * MINUTE);
}
