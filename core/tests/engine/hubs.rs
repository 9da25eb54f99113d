//! What becomes of a hub when its feed changes. The simulator plays hubs that misbehave.

use std::collections::BTreeMap;

use serene_core::bot::command::{Command, Erasure};
use serene_core::bot::records::FeedId;
use serene_core::bot::websub::{Callback, HubCall, Secret, WebSub};

use crate::script::{DAY, HOUR, MINUTE, Script, quiet_feed, redirect, robots, status, url};
use crate::world::{ANN, World, assert_waits};

const FEED: &str = "https://blog.example/feed";
const HUB: &str = "https://hub.example/hub";

fn declaring(topic: &str) -> Script {
    quiet_feed().summary(|it| (it.hub, it.self_url) = (Some(url(HUB)), Some(url(topic))))
}

fn subscribed() -> (World, FeedId) {
    let mut world = World::with(|policy| {
        policy.websub = Some(WebSub {
            reader_url: url("https://reader.example"),
            key: Secret("random".into()),
        });
    });
    world.serve(HUB, status(202));
    let id = world.follow(FEED, declaring(FEED));
    world.run_until_count(HUB, 1);
    (world, id)
}

/// Whether we agree that the hub's latest request was ours.
fn confirm(world: &mut World, feed: FeedId) -> bool {
    let form: BTreeMap<_, _> = url::form_urlencoded::parse(&world.last(HUB).body).collect();
    let token = Secret(form["hub.callback"].rsplit('/').next().unwrap().into());
    let (topic, lease) = (url(&form["hub.topic"]), None);
    let call = HubCall::Subscribe { topic, lease };
    world
        .ask(Command::Hub(Callback { feed, token }, call))
        .is_ok()
}

#[test]
fn w1_a_hub_that_never_confirms_is_asked_less_and_less_and_at_its_own_pace() {
    let (mut world, _) = subscribed();
    world.run_until_count(HUB, 4);
    assert_waits(&world.gaps(HUB), &[15 * MINUTE, 30 * MINUTE, HOUR]);

    let (mut world, _) = subscribed();
    world.serve(
        "https://hub.example/robots.txt",
        robots("User-agent: *\nCrawl-delay: 90"),
    );
    world.run_for(25 * HOUR);
    let before = world.count(HUB);
    world.follow_many("other.example", 3, &declaring(FEED));
    world.run_until_count(HUB, before + 3);
    assert!(world.gaps(HUB)[before..].iter().all(|gap| *gap >= 90_000));
}

#[test]
fn w1_a_feed_that_keeps_renaming_itself_does_not_pester_its_hub() {
    let (mut world, _) = subscribed();
    let mut counts = Vec::new();
    for version in 0..20 {
        world.serve(FEED, declaring(&format!("{FEED}?v={version}")));
        world.run_until_count(FEED, world.count(FEED) + 1);
        counts.push(world.count(HUB));
    }
    let before = world.count(HUB);
    assert_eq!(counts[1], before);
    world.run_for(DAY + MINUTE);
    assert!(world.count(HUB) > before);
}

#[test]
fn w1_a_feed_that_moves_leaves_its_hub_behind() {
    let (mut world, id) = subscribed();
    assert!(confirm(&mut world, id));
    let moved = "https://moved.example/feed";
    world.serve(FEED, redirect(301, moved));
    world.serve(moved, quiet_feed());
    world.run_until_count(moved, 1);
    assert!(!confirm(&mut world, id));
    world.run_for(30 * DAY);
    assert_eq!(world.count(HUB), 1);
}

#[test]
fn w1_a_dead_hub_is_told_three_times_that_we_leave_and_erasure_forgets_it() {
    let (mut world, id) = subscribed();
    world.serve(HUB, status(500));
    world.remove(ANN, id);
    world.run_for(30 * DAY);
    assert_eq!((world.count(HUB), world.feed(id).slot.hub), (4, None));
    let erasure = Erasure {
        feed: id,
        claims: world.feed(id).claims,
        keep_name: false,
        pages: Vec::new(),
    };
    world.ask(Command::Erase(vec![erasure])).unwrap();
    let record = world.feed(id);
    assert_eq!((&record.hub, &record.cadence), (&None, &Default::default()));
}
