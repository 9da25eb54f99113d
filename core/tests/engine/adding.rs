//! F9, and the ways to type an address.

use serene_core::address::{BadAddress, Typed};
use serene_core::bot::command::{Command, FeedLink, Refusal, Reply};
use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::Lane;
use serene_core::bot::protocol::Parsed;
use serene_core::bot::records::{Claim, Key};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";

#[test]
fn f9_a_failed_add_stores_no_feed_but_its_retry_after_binds() {
    let mut world = World::new();
    world.serve(FEED, status(503).retry_after(3600));
    assert!(
        world
            .add_as(ANN, FEED)
            .unwrap_err()
            .to_string()
            .contains("503")
    );
    assert!(!world.disk.keys().any(|key| matches!(key, Key::Feed(_))));
    world.kill_for(MINUTE);
    assert!(
        world
            .add_as(BEN, FEED)
            .unwrap_err()
            .to_string()
            .contains("Retry-After")
    );
    world.import(&[FEED]);
    world.run_until_count(FEED, 2);
    assert_waits(&world.gaps(FEED), &[HOUR]);
}

#[test]
fn f9_adds_at_the_same_moment_share_one_check() {
    let mut world = World::new();
    world.serve(FEED, feed());
    let tickets = [ANN, BEN, ANN].map(|account| world.send(add(account, FEED)));
    let feeds = tickets.map(|ticket| first_feed(world.answer(ticket)));
    assert_eq!(
        (feeds, world.count(FEED), world.last(FEED).lane),
        ([feeds[0]; 3], 1, Lane::FirstAdd)
    );
}

#[test]
fn f9_an_import_sends_nothing_itself_and_knows_its_duplicates() {
    let mut world = World::with(|policy| policy.background = false);
    world.import(&[FEED, "https://BLOG.example:443/feed#top"]);
    world.run_for(DAY);
    assert_eq!((world.log.len(), world.status().feeds), (0, 1));
}

#[test]
fn f9_adding_a_feed_again_is_conditional() {
    let mut world = World::new();
    world.serve(FEED, feed().etag("one"));
    let id = world.add(FEED);
    world.remove(ANN, id);
    world.serve(FEED, status(304));
    assert_eq!((world.add(FEED), world.count(FEED)), (id, 2));
}

#[test]
fn i5_a_page_leads_to_its_first_feed_or_to_a_choice() {
    const HOME: &str = "https://blog.example/home";
    let links = [FEED, "https://blog.example/comments"].map(|link| FeedLink {
        url: url(link),
        title: None,
    });
    let mut world = World::new();
    world.serve(HOME, body(Parsed::WebPage(links.to_vec())));
    let choose = |world: &mut World| {
        let typed = Typed::parse(HOME).unwrap();
        world.ask(Command::Add {
            typed,
            claim: Claim(vec![ANN]),
            offer_choices: true,
        })
    };
    assert_eq!(choose(&mut world), Ok(Reply::Choices(links.to_vec())));

    world.serve(FEED, feed());
    world.serve(HOME, body(Parsed::WebPage(links[..1].to_vec())));
    let id = first_feed(choose(&mut world));
    assert_eq!(world.feed(id).address.to_string(), FEED);
}

#[test]
fn a_bare_address_falls_back_to_http_only_if_nothing_answers_on_https() {
    const PLAIN: &str = "http://blog.example/feed";
    for (kind, falls_back) in [
        (FailureKind::Connect, true),
        (FailureKind::Certificate, false),
    ] {
        let mut world = World::new();
        world.serve(FEED, failure(kind));
        world.serve(PLAIN, feed());
        assert_eq!(world.add_as(ANN, "blog.example/feed").is_ok(), falls_back);
        assert_eq!(world.add_as(BEN, "blog.example/feed").is_ok(), falls_back);
        assert_eq!(world.count(FEED), if falls_back { 1 } else { 2 });
    }
}

#[test]
fn addresses_are_read_as_people_type_them() {
    for (text, address, has_fallback) in [
        (" blog.example ", "https://blog.example/", true),
        (
            "blog.example:8080/feed?from=http://x",
            "https://blog.example:8080/feed?from=http://x",
            true,
        ),
        ("//blog.example/feed", "https://blog.example/feed", true),
        (
            "ann:secret@blog.example/feed",
            "https://ann:secret@blog.example/feed",
            false,
        ),
        (
            "feed://blog.example/feed",
            "http://blog.example/feed",
            false,
        ),
        (
            "FEED:https://blog.example/feed",
            "https://blog.example/feed",
            false,
        ),
        (
            "feed://https://blog.example/feed",
            "https://blog.example/feed",
            false,
        ),
        (
            "HTTP://Bücher.example/#top",
            "http://xn--bcher-kva.example/",
            false,
        ),
    ] {
        let typed = Typed::parse(text).unwrap();
        assert_eq!(
            (typed.address.expose().as_str(), typed.fallback.is_some()),
            (address, has_fallback)
        );
    }
    assert_eq!(Typed::parse(" "), Err(BadAddress::Empty));
    assert_eq!(
        Typed::parse("ftp://blog.example"),
        Err(BadAddress::Scheme("ftp".into()))
    );
    assert_eq!(
        Typed::parse("mailto:ann@blog.example"),
        Err(BadAddress::Scheme("mailto".into()))
    );
    assert_eq!(
        Typed::parse(&format!("{FEED}{}", "x".repeat(9000))),
        Err(BadAddress::TooLong)
    );
    assert!(matches!(
        Typed::parse("not an address"),
        Err(BadAddress::Malformed(_))
    ));
}

#[test]
fn only_so_many_checks_run_at_once() {
    let mut world = World::new();
    let tickets: Vec<_> = (0..68)
        .map(|n| world.send(add(ANN, &format!("{FEED}{n}"))))
        .collect();
    world.serve(FEED, feed());
    let answers = tickets.into_iter().map(|ticket| world.answer(ticket));
    assert_eq!(
        answers
            .filter(|answer| *answer == Err(Refusal::Busy))
            .count(),
        4
    );
    world.add(FEED);
}

#[test]
fn f9_an_add_stores_what_it_read_although_an_import_is_fetching_the_same_feed() {
    let mut world = World::new();
    world.serve(FEED, feed().taking(SECOND));
    let ticket = world.send(add(BEN, FEED));
    world.run_for(SECOND / 2);
    let id = world.follow(FEED, status(500).taking(9 * SECOND));
    assert_eq!(first_feed(world.answer(ticket)), id);
    assert_eq!(world.feed(id).title.as_deref(), Some("Blog"));
}
