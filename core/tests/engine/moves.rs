//! F6, S2 and the limit on redirects.

use serene_core::bot::command::Command;
use serene_core::bot::records::{Change, FeedState};

use crate::script::*;
use crate::world::*;

const OLD: &str = "https://old.example/feed";
const NEW: &str = "https://new.example/feed";

#[test]
fn f6_only_a_wholly_permanent_chain_to_a_feed_is_adopted() {
    const BETWEEN: &str = "https://between.example/";
    for (first, second, target, adopted) in [
        (301, 308, feed(), true),
        (302, 301, feed(), false),
        (301, 307, feed(), false),
        (301, 301, status(200), false),
    ] {
        let mut world = World::new();
        let id = world.follow(OLD, feed().etag("old"));
        world.run_for(MINUTE);
        world.serve(OLD, redirect(first, BETWEEN));
        world.serve(BETWEEN, redirect(second, NEW));
        world.serve(NEW, target);
        world.run_until_count(NEW, 1);
        assert_eq!(
            world.feed(id).address.to_string(),
            if adopted { NEW } else { OLD }
        );
        assert_eq!(
            world
                .facts
                .iter()
                .any(|fact| matches!(fact, Change::Entries { moved: true, .. })),
            adopted
        );
        let is_permanent = first == 301 && second != 307;
        assert_eq!(world.last(NEW).if_none_match.is_none(), is_permanent);
    }
}

#[test]
fn f6_a_move_is_adopted_at_first_add_and_frees_the_old_address() {
    let mut world = World::new();
    world.serve(OLD, redirect(301, NEW));
    world.serve(NEW, feed());
    let id = world.add(OLD);
    assert_eq!(world.import(&[NEW]), id);
    assert_ne!(world.import(&[OLD]), id);
}

#[test]
fn f6_a_move_onto_a_known_feed_merges_the_two() {
    let mut world = World::new();
    world.serve(NEW, feed());
    let into = first_feed(world.add_as(BEN, NEW));
    let from = world.follow(OLD, redirect(301, NEW));
    world.run_for(DAY);
    assert!(world.facts.contains(&Change::Merged { from, into }));
    assert_eq!(
        (world.count(OLD), &world.subscribers[&into]),
        (1, &[ANN, BEN].into())
    );
    assert_eq!(world.why(Command::ExplainFeed(from)).url, url(NEW));
    world.remove(ANN, from);
    assert!(world.feed(into).slot.subscribed);
}

#[test]
fn f6_two_feeds_that_move_onto_each_other_do_not_deadlock() {
    let mut world = World::new();
    let ids = [
        world.follow(OLD, redirect(301, NEW)),
        world.follow(NEW, redirect(301, OLD)),
    ];
    world.run_for(MINUTE);
    assert_eq!(ids.map(|id| world.feed(id).failures), [1, 1]);
}

#[test]
fn s2_credentials_stay_on_their_origin() {
    const PRIVATE: &str = "https://ann:s%40cret@old.example/feed";
    let mut world = World::new();
    world.serve(OLD, redirect(301, NEW));
    world.serve(NEW, feed());
    let public = world.add(NEW);
    let id = world.add(PRIVATE);
    assert_ne!(id, public);
    assert_eq!(
        world.last(OLD).authorization.as_deref(),
        Some("Basic YW5uOnNAY3JldA==")
    );
    assert_eq!(world.feed(id).address.expose().as_str(), PRIVATE);

    world.serve(OLD, redirect(301, "https://eve:guess@old.example/moved"));
    world.serve("https://old.example/moved", feed());
    world.run_until_count("https://old.example/moved", 1);
    let address = &world.feed(id).address;
    assert_eq!(
        address.expose().as_str(),
        "https://ann:s%40cret@old.example/moved"
    );
    assert_eq!(
        format!("{address} {address:?}"),
        "https://old.example/moved https://old.example/moved"
    );
    for sent in &world.log {
        let is_own_feed = [OLD, "https://old.example/moved"].contains(&sent.request.url.as_str());
        assert_eq!(sent.request.authorization.is_some(), is_own_feed);
    }
}

#[test]
fn s3_ten_redirects_are_followed_and_no_more() {
    let mut world = World::new();
    let id = world.follow(OLD, redirect(302, OLD));
    world.run_for(MINUTE);
    assert_eq!(
        (world.count(OLD), world.feed(id).slot.state),
        (11, FeedState::Failing)
    );
    assert!(
        world
            .feed(id)
            .last_error
            .as_ref()
            .unwrap()
            .contains("10 redirects")
    );
}

#[test]
fn f5_a_redirect_does_not_get_round_a_retry_after() {
    for first in [NEW, OLD] {
        let mut world = World::new();
        world.serve(OLD, redirect(301, NEW));
        world.serve(NEW, status(503).retry_after(80_000));
        world.import(&[first]);
        world.run_for(HOUR);
        let other = if first == NEW { OLD } else { NEW };
        assert!(
            world
                .add_as(BEN, other)
                .unwrap_err()
                .to_string()
                .contains("Retry-After")
        );
        assert_eq!(world.count(NEW), 1);
    }
}
