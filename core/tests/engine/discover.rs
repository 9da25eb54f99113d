//! D1 and D2.

use serene_core::address::Typed;
use serene_core::bot::command::{Answer, Command, Refusal, Reply};
use serene_core::bot::lane::Lane;
use serene_core::bot::reason::Reason;
use serene_core::bot::records::{Change, FeedId};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";

fn vet(world: &mut World, url: &str) -> Answer {
    let typed = Typed::parse(url).unwrap();
    world.ask(Command::Vet {
        typed,
        category: "News".into(),
    })
}

fn listed(world: &mut World) -> FeedId {
    world.serve(
        FEED,
        feed_linking(&["https://blog.example/post"]).etag("one"),
    );
    match vet(world, FEED) {
        Ok(Reply::Listed(id)) => id,
        other => panic!("{other:?}"),
    }
}

fn told_to_wait(answer: Answer) -> Reason {
    match answer {
        Err(Refusal::Wait { reason, .. }) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn d2_vetting_is_one_admin_request_that_stores_no_entries() {
    let mut world = World::new();
    let id = listed(&mut world);
    assert_eq!(vet(&mut world, FEED), Ok(Reply::Listed(id)));
    world.run_for(DAY);
    assert_eq!((world.log.len(), world.last(FEED).lane), (2, Lane::Admin));
    assert_eq!(world.feed(id).title.as_deref(), Some("Blog"));
    assert!(world.facts.iter().all(|fact| *fact
        == Change::Listed {
            feed: id,
            category: Some("News".into())
        }));
}

#[test]
fn d2_what_is_no_public_feed_is_refused() {
    let mut world = World::new();
    world.serve(FEED, status(200));
    vet(&mut world, FEED).unwrap_err();
    world.serve(FEED, feed());
    vet(&mut world, "https://ann:secret@blog.example/feed").unwrap_err();
    assert_eq!((world.facts.len(), world.count(FEED)), (0, 1));
}

#[test]
fn d1_previews_share_one_fetch_schedule_nothing_and_expire_after_a_week() {
    let mut world = World::new();
    let id = listed(&mut world);
    let tickets = [(); 3].map(|()| world.send(Command::Preview(id)));
    assert!(
        tickets
            .into_iter()
            .all(|ticket| world.answer(ticket) == Ok(Reply::Done))
    );
    world.run_for(7 * DAY - MINUTE);
    world.ask(Command::Preview(id)).unwrap();
    assert_eq!(
        (world.log.len(), world.last(FEED).lane),
        (3, Lane::Scheduled)
    );
    world.run_for(2 * MINUTE);
    assert_eq!(world.facts.last(), Some(&Change::PreviewExpired(id)));
    world.ask(Command::Preview(id)).unwrap();
    assert_eq!(
        (world.count(FEED), &world.last(FEED).if_none_match),
        (3, &None)
    );
}

#[test]
fn d1_a_failed_preview_backs_off_and_an_empty_one_waits_a_quarter_hour() {
    let mut world = World::new();
    let id = listed(&mut world);
    world.serve(FEED, status(500));
    for _ in 0..2 {
        assert!(matches!(
            world.ask(Command::Preview(id)),
            Err(Refusal::Failed(..))
        ));
        world.run_for(17 * MINUTE);
    }
    assert_eq!(
        told_to_wait(world.ask(Command::Preview(id))),
        Reason::Backoff
    );
    world.run_for(17 * MINUTE);
    world.serve(FEED, quiet_feed().summary(|summary| summary.dates.clear()));
    world.ask(Command::Preview(id)).unwrap();
    assert_eq!(
        told_to_wait(world.ask(Command::Preview(id))),
        Reason::AskedLately
    );
}

#[test]
fn d1_a_preview_waits_ten_seconds_at_most() {
    let mut world = World::new();
    world.serve(
        "https://blog.example/robots.txt",
        robots("User-agent: *\nCrawl-delay: 30"),
    );
    let id = listed(&mut world);
    world.run_for(19 * SECOND);
    assert_eq!(
        told_to_wait(world.ask(Command::Preview(id))),
        Reason::CrawlDelay
    );
    world.run_for(2 * SECOND);
    world.ask(Command::Preview(id)).unwrap();
    assert_waits(&world.gaps(FEED), &[30 * SECOND]);
}

#[test]
fn d1_a_preview_does_not_sit_behind_a_hanging_request() {
    let mut world = World::new();
    let id = listed(&mut world);
    world.follow("https://blog.example/slow", feed().taking(50 * SECOND));
    world.run_for(SECOND);
    assert_eq!(
        told_to_wait(world.ask(Command::Preview(id))),
        Reason::HostBusy
    );
    assert!(world.now < 12 * SECOND);
}

#[test]
fn a_subscriber_makes_a_catalogue_feed_an_ordinary_one() {
    let mut world = World::new();
    let id = listed(&mut world);
    world.ask(Command::Preview(id)).unwrap();
    assert_eq!(world.add(FEED), id);
    assert_eq!(
        world.last(FEED).if_none_match,
        None,
        "a 304 would name no pages"
    );
    world.run_for(8 * DAY);
    let fetched = world.count(FEED);
    world.ask(Command::Preview(id)).unwrap();
    assert!(fetched > 100 && world.count(FEED) == fetched);
    assert!(!world.facts.contains(&Change::PreviewExpired(id)));
    world.ask(Command::Unlist(id)).unwrap();
    assert_eq!(world.ask(Command::Preview(id)), Err(Refusal::Unknown));
}

#[test]
fn f2_a_previewed_feed_that_is_imported_is_refreshed_conditionally() {
    let mut world = World::new();
    let id = listed(&mut world);
    world.ask(Command::Preview(id)).unwrap();
    world.import(&[FEED]);
    world.run_for(MINUTE);
    assert_eq!(
        (world.count(FEED), &world.last(FEED).if_none_match),
        (3, &Some(b"one".to_vec()))
    );
}
