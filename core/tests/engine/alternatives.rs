//! I5: an address that is no feed gives way to the one that it leads to.

use serene_core::bot::command::FeedLink;
use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::Lane;
use serene_core::bot::protocol::Parsed;
use serene_core::bot::records::FeedState;

use crate::script::*;
use crate::world::*;

const HOME: &str = "https://blog.example/home";
const FEED: &str = "https://blog.example/feed";
const DEAD: [&str; 3] = [
    "https://blog.example/old1",
    "https://other.example/old2",
    "https://blog.example/old3",
];

fn page(links: &[&str]) -> Script {
    let link = |link: &&str| FeedLink {
        url: url(link),
        title: None,
    };
    body(Parsed::WebPage(links.iter().map(link).collect()))
}

fn site(links: &[&str]) -> World {
    let mut world = World::new();
    world.serve(HOME, page(links));
    world.serve(FEED, feed());
    DEAD.iter().for_each(|dead| world.serve(dead, status(404)));
    world
}

#[test]
fn i5_the_first_of_three_feeds_that_works_is_added() {
    let mut world = site(&[DEAD[0], DEAD[1], FEED]);
    let id = world.add(HOME);
    assert_eq!(world.feed(id).address.to_string(), FEED);

    let mut world = site(&[DEAD[0], DEAD[1], DEAD[2], FEED]);
    let error = world.add_as(ANN, HOME).unwrap_err().to_string();
    assert!(error.contains(DEAD[0]) && error.contains("404"), "{error}");
    assert_eq!(world.count(FEED), 0);
}

#[test]
fn i5_a_feed_that_is_only_busy_is_not_passed_over() {
    let mut world = site(&[DEAD[0], FEED]);
    world.serve(DEAD[0], status(503).retry_after(7200));
    world.add_as(ANN, HOME).unwrap_err();
    world.import(&[HOME]);
    world.run_for(HOUR);
    assert_eq!((world.count(DEAD[0]), world.count(FEED)), (1, 0));
}

#[test]
fn i5_a_known_site_that_refuses_its_page_still_gives_its_feed() {
    let mut world = World::new();
    world.serve("https://www.reddit.com/r/moss", status(403));
    world.serve("https://www.reddit.com/r/moss/.rss", feed());
    let id = world.add("https://www.reddit.com/r/moss");
    assert_eq!(world.feed(id).address.expose().path(), "/r/moss/.rss");
}

#[test]
fn i5_an_imported_page_becomes_the_feed_that_it_leads_to() {
    let mut world = site(&[DEAD[0], DEAD[1], FEED]);
    let id = world.import(&[HOME]);
    world.run_for(MINUTE);
    let record = world.feed(id);
    assert_eq!(
        (record.address.to_string(), record.failures),
        (FEED.into(), 0)
    );
    assert_eq!(world.last(FEED).lane, Lane::Scheduled);
    world.run_for(DAY);
    assert_eq!([HOME, DEAD[0], DEAD[1]].map(|url| world.count(url)), [1; 3]);
}

#[test]
fn i5_an_imported_page_without_a_working_feed_backs_off_and_is_not_crawled() {
    let mut world = site(&[DEAD[0]]);
    world.serve(DEAD[0], page(&[FEED]));
    let id = world.import(&[HOME]);
    world.run_until_count(HOME, 3);
    assert_eq!(
        (world.feed(id).slot.state, world.count(FEED)),
        (FeedState::Failing, 0)
    );
    assert!(world.gaps(HOME)[0] >= 15 * MINUTE && world.gaps(HOME)[1] >= 30 * MINUTE);
}

#[test]
fn i5_a_feed_that_has_been_read_never_follows_a_page() {
    let mut world = site(&[FEED]);
    let id = world.follow(HOME, feed());
    world.run_for(MINUTE);
    world.serve(HOME, page(&[FEED]));
    world.run_for(2 * DAY);
    assert_eq!(
        (world.feed(id).slot.state, world.count(FEED)),
        (FeedState::Failing, 0)
    );
}

#[test]
fn f9_an_address_that_was_only_imported_is_checked_when_it_is_added() {
    let mut world = World::with(|policy| policy.background = false);
    world.serve(HOME, page(&[FEED]));
    world.serve(FEED, feed());
    world.import(&[HOME]);
    let id = first_feed(world.add_as(BEN, HOME));
    assert_eq!(world.feed(id).address.to_string(), FEED);
}

#[test]
fn an_imported_address_falls_back_to_http_only_if_nobody_wrote_https() {
    for (written, address) in [
        (&["blog.example/home"][..], "http://blog.example/feed"),
        (&["blog.example/home", HOME], HOME),
        (&[HOME, "blog.example/home"], HOME),
    ] {
        let mut world = World::new();
        world.serve(HOME, failure(FailureKind::Connect));
        world.serve(
            "http://blog.example/home",
            page(&["http://blog.example/feed"]),
        );
        world.serve("http://blog.example/feed", feed());
        let id = world.import(written);
        world.run_for(MINUTE);
        assert_eq!(world.feed(id).address.to_string(), address);
    }
}

#[test]
fn an_alternative_that_redirects_back_leaves_the_address_as_it_is() {
    let mut world = site(&[FEED]);
    world.serve(FEED, redirect(301, HOME).taking(SECOND));
    let id = world.import(&[HOME]);
    world.run_until(|world| world.count(FEED) == 1);
    world.serve(HOME, feed());
    world.run_for(MINUTE);
    let record = world.feed(id);
    assert_eq!(
        (record.slot.state, record.merged_into),
        (FeedState::Ok, None)
    );
    assert_eq!(record.address.to_string(), HOME);
}

#[test]
fn s2_an_imported_page_keeps_its_password_on_its_origin() {
    let mut world = site(&[DEAD[1], FEED]);
    let id = world.import(&["https://ann:secret@blog.example/home"]);
    world.run_for(MINUTE);
    assert!(world.feed(id).address.has_credentials() && world.last(FEED).authorization.is_some());
    assert_eq!(world.count(DEAD[1]), 0);
}
