//! S2: a feed that nobody needs is erased, and its waits are not.

use serene_core::bot::command::{Command, Erasure, Refusal};
use serene_core::bot::records::{Change, FeedId, FeedState};
use serene_core::time::Time;

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://paid.example/feed";
const PRIVATE: &str = "https://ann:secret@paid.example/feed";

fn erase(world: &mut World, feed: FeedId, keep_name: bool) {
    let erasure = Erasure {
        feed,
        claims: world.feed(feed).claims,
        keep_name,
        pages: Vec::new(),
    };
    world.ask(Command::Erase(vec![erasure])).unwrap();
}

fn leave(world: &mut World, feed: FeedId) {
    world.remove(ANN, feed);
    erase(world, feed, false);
    assert!(world.feed(feed).address.is_erased());
}

#[test]
fn s2_an_erased_feed_keeps_its_id_and_is_read_anew_when_it_is_added_again() {
    let mut world = World::new();
    world.serve(FEED, feed().etag("one"));
    let id = world.add(PRIVATE);
    leave(&mut world, id);
    assert_eq!(world.feed(id).title, None);
    assert_eq!(world.ask(Command::ExplainFeed(id)), Err(Refusal::Unknown));

    world.kill_for(0);
    assert!(world.import(&["https://other.example/feed"]) > id);
    world.serve(FEED, status(500));
    world.add_as(ANN, PRIVATE).unwrap_err();
    assert!(world.feed(id).address.is_erased());

    world.serve(FEED, feed());
    assert_eq!(world.add(PRIVATE), id);
    assert_eq!(world.last(FEED).if_none_match, None);
    world.run_until_count(FEED, 4);
    assert!(world.last(FEED).authorization.is_some());
}

#[test]
fn s2_a_star_keeps_the_title_but_not_the_address() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let id = world.add(PRIVATE);
    world.remove(ANN, id);
    erase(&mut world, id, true);
    assert!(world.feed(id).address.is_erased());
    assert_eq!(world.feed(id).title.as_deref(), Some("Blog"));
    erase(&mut world, id, false);
    assert_eq!(world.feed(id).title, None);
}

#[test]
fn s2_a_feed_that_has_been_claimed_again_is_not_erased() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let id = world.add(PRIVATE);
    world.remove_unheard(ANN, id);
    world.add_as(BEN, PRIVATE).unwrap();
    let before = world.feed(id).clone();
    erase(&mut world, id, false);
    assert_eq!(*world.feed(id), before);
}

#[test]
fn f1_a_release_that_a_kill_kept_from_the_engine_is_heeded_before_any_request() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let id = world.add(FEED);
    world.remove_unheard(ANN, id);
    world.kill_for(DAY);
    world.run_for(DAY);
    assert_eq!(world.count(FEED), 1);
}

#[test]
fn f4_f5_f7_erasing_forgets_no_wait_even_of_a_request_in_flight() {
    for (script, waits) in [
        (status(500), [15 * MINUTE, 30 * MINUTE]),
        (status(503).retry_after(7200), [2 * HOUR; 2]),
        (status(410), [30 * DAY; 2]),
    ] {
        let mut world = World::new();
        world.serve(FEED, script.taking(5 * SECOND));
        for count in 1..=3 {
            let id = world.import(&[PRIVATE]);
            world.run_until(|world| world.count(FEED) == count);
            leave(&mut world, id);
            assert_ne!(world.feed(id).slot.state, FeedState::New);
            assert!(
                !world
                    .feed(id)
                    .is_forgettable(Time(world.now + waits[0] - SECOND))
            );
            world.kill_for(0);
        }
        assert_waits(&world.gaps(FEED), &waits);
    }
}

#[test]
fn s2_a_response_in_flight_is_erased_with_its_feed() {
    let mut world = World::new();
    world.serve(FEED, feed().taking(5 * SECOND));
    let id = world.import(&[PRIVATE]);
    world.run_until(|world| world.count(FEED) == 1);
    leave(&mut world, id);
    world.run_for(DAY);
    assert_eq!(world.feed(id).title, None);
    assert!(matches!(
        world.facts[..],
        [.., Change::Entries { .. }, Change::Erased { .. }]
    ));
}

#[test]
fn f6_a_move_to_an_erased_feed_s_address_brings_it_back() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let id = world.add(PRIVATE);
    leave(&mut world, id);
    world.serve("https://paid.example/old", redirect(301, FEED));
    world.import(&["https://ann:secret@paid.example/old"]);
    world.run_until_count(FEED, 2);
    assert_eq!(world.feed(id).address.expose().as_str(), PRIVATE);
    assert_eq!(world.subscribers[&id], [ANN].into());
}
