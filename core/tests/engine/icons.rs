//! C1 to C3.

use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::records::{FeedId, UrlKey};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://feeds.example/feed";
const ICONS: [&str; 4] = [
    "https://cdn.example/declared.png",
    "https://blog.example/favicon.ico",
    "https://blog.example/apple-touch-icon.png",
    "https://blog.example/apple-touch-icon-precomposed.png",
];

fn declaring(icon: &str) -> Script {
    feed().summary(|summary| {
        summary.icon_url = Some(url(icon));
        summary.site_url = Some(url("https://blog.example/some/page"));
    })
}

fn icon_requests(world: &World) -> Vec<&str> {
    let icons = world
        .log
        .iter()
        .filter(|sent| sent.request.kind == Kind::Icon);
    icons.map(|sent| sent.request.url.as_str()).collect()
}

fn shows(world: &World, feed: FeedId, icon: &str) -> bool {
    world.feed(feed).icon.shown == Some(UrlKey::of(&url(icon)))
}

#[test]
fn c1_addresses_are_tried_in_order_until_one_is_an_image_in_both_lanes() {
    for (working, imported) in (0..4).flat_map(|working| [(working, true), (working, false)]) {
        let mut world = World::new();
        world.serve(FEED, declaring(ICONS[0]));
        world.serve(ICONS[1], status(200));
        world.serve(ICONS[working], image());
        let id = if imported {
            world.import(&[FEED])
        } else {
            world.add(FEED)
        };
        world.run_for(DAY);
        assert_eq!(icon_requests(&world), ICONS[..=working]);
        assert!(shows(&world, id, ICONS[working]));
        assert_eq!(
            world.last(ICONS[0]).lane,
            if imported {
                Lane::Scheduled
            } else {
                Lane::FirstAdd
            }
        );
    }
}

#[test]
fn c2_only_the_first_add_skips_robots_and_a_failed_check_keeps_the_icon() {
    let mut world = World::new();
    world.serve(FEED, declaring(ICONS[0]));
    world.serve(
        "https://cdn.example/robots.txt",
        robots("User-agent: *\nDisallow: /"),
    );
    world.serve(ICONS[0], image());
    let id = world.add(FEED);
    assert_eq!(world.count("https://cdn.example/"), 1);
    world.run_for(31 * DAY);
    assert_eq!(
        (
            icon_requests(&world),
            world.count("https://cdn.example/robots.txt")
        ),
        (vec![ICONS[0]], 1)
    );
    assert!(shows(&world, id, ICONS[0]));
}

#[test]
fn c3_feeds_share_an_icon_which_is_checked_monthly_and_conditionally() {
    let mut world = World::new();
    world.serve(ICONS[0], image().etag("one"));
    let first = world.follow_many(
        "feeds.example",
        2,
        &declaring(ICONS[0]).head(|head| head.cache_control = Some("max-age=40000".into())),
    );
    world.run_for(DAY);
    assert!(shows(&world, first, ICONS[0]) && shows(&world, FeedId(first.0 + 1), ICONS[0]));
    world.serve(ICONS[0], status(304).etag("two"));
    world.run_for(62 * DAY);
    assert_waits(&world.gaps(ICONS[0]), &[30 * DAY, 30 * DAY]);
    assert_eq!(
        world.last(ICONS[0]).if_none_match.as_deref(),
        Some(&b"two"[..])
    );
}

#[test]
fn c3_a_miss_is_remembered_for_a_week() {
    let mut world = World::new();
    world.follow(FEED, declaring(ICONS[0]));
    world.run_for(8 * DAY);
    assert_eq!(icon_requests(&world), [ICONS, ICONS].concat());
    assert_waits(&world.gaps(ICONS[0]), &[7 * DAY]);
}

#[test]
fn c3_a_newly_declared_icon_is_taken_up_within_a_week() {
    let mut world = World::new();
    ICONS.iter().for_each(|icon| world.serve(icon, image()));
    let id = world.follow(FEED, declaring(ICONS[0]));
    world.run_for(HOUR / 2);
    world.serve(FEED, declaring(ICONS[2]));
    world.run_for(8 * DAY);
    assert!(shows(&world, id, ICONS[2]));
}

#[test]
fn a_slow_icon_delays_an_add_by_five_seconds_and_comes_later() {
    let mut world = World::new();
    world.serve(FEED, declaring(ICONS[0]));
    world.serve(ICONS[0], status(404).taking(3 * SECOND));
    world.serve(ICONS[1], image().taking(9 * SECOND));
    let id = world.add(FEED);
    assert!((5 * SECOND..5 * SECOND + 100).contains(&world.now));
    world.kill_for(0);
    world.run_for(MINUTE);
    assert_eq!(icon_requests(&world), [ICONS[0], ICONS[1], ICONS[1]]);
    assert!(shows(&world, id, ICONS[1]));
}

#[test]
fn r6_an_icon_s_redirect_is_followed_to_another_host() {
    let mut world = World::new();
    world.serve(ICONS[0], redirect(302, "https://images.example/icon"));
    world.serve("https://images.example/icon", image());
    let id = world.follow(FEED, declaring(ICONS[0]));
    world.run_for(MINUTE);
    assert_eq!(
        icon_requests(&world),
        [ICONS[0], "https://images.example/icon"]
    );
    assert!(shows(&world, id, ICONS[0]));
}

#[test]
fn c2_a_first_add_fetches_an_icon_that_was_disallowed_to_the_schedule() {
    let mut world = World::new();
    world.serve(
        "https://cdn.example/robots.txt",
        robots("User-agent: *\nDisallow: /"),
    );
    world.serve(ICONS[0], image());
    world.follow(FEED, declaring(ICONS[0]));
    world.run_for(MINUTE);
    world.serve("https://feeds.example/other", declaring(ICONS[0]));
    let id = world.add("https://feeds.example/other");
    assert!(shows(&world, id, ICONS[0]));
}
