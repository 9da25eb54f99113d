//! What housekeeping deletes, and what it must not.

use serene_core::bot::policy;
use serene_core::bot::records::{Hold, HostRecord, RobotsRecord};
use serene_core::library::upkeep::{Step, Upkeep};
use serene_core::storage::Transaction;

use super::*;

#[tokio::test]
async fn nothing_that_was_read_is_deleted_by_default() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("a")).await;
    world.read(OWNER, "a").await;
    world.pass(3650 * DAY);
    world.housekeep(None).await;
    assert_eq!(world.shown(OWNER).await, "a+");
}

#[tokio::test]
async fn retention_spares_a_star_for_its_reader_and_a_removed_entry_never_returns() {
    let world = World::new().await;
    let ann = world.reader("ann").await;
    for account in [OWNER, ann] {
        world.subscribe(account, A).await;
    }
    world.deliver(A, &items("bcd")).await;
    world.star(ann, "c").await;
    world.service.remove(ann, A).await.unwrap();
    world.pass(20 * DAY);
    world.deliver(A, &items("a")).await;
    world.pass(20 * DAY);
    let prepared_before = world
        .prepare(Some(A), &[item_with("d", Some(minute(100)), "Edited")])
        .await;
    world.housekeep(Some(30 * DAY)).await;
    assert_eq!(world.shown(OWNER).await, "a");
    assert_eq!(world.starred(ann).await, "c*");

    let again = world
        .prepare(
            Some(A),
            &[items("acd").concat(), item_with("b", None, "Edited")],
        )
        .await;
    assert_eq!(again.new_entries, 0);
    assert_eq!(
        again.pages,
        [url("https://blog.example/c"), url("https://blog.example/a")]
    );
    for prepared in [
        again,
        prepared_before,
        world.prepare(None, &items("bd")).await,
    ] {
        world.store_delivery(A, prepared).await.unwrap();
    }
    assert_eq!(world.shown(OWNER).await, "a");
    assert_eq!(world.starred(ann).await, "c*");
    assert_eq!(
        world.service.subscription(OWNER, A).await.unwrap().unread,
        1
    );
    world.assert_sound().await;
}

#[tokio::test]
async fn under_retention_a_newcomer_gets_what_a_quiet_feed_lists_for_a_whole_period() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("ab")).await;
    let ann = world.reader("ann").await;
    for (days, anns) in [(31, "b a"), (29, "b a"), (1, "")] {
        world.pass(days * DAY);
        world.housekeep(Some(30 * DAY)).await;
        world.subscribe(ann, A).await;
        assert_eq!(
            (&*world.shown(OWNER).await, &*world.shown(ann).await),
            ("", anns)
        );
    }
    world.assert_sound().await;
}

#[tokio::test]
async fn entries_that_came_singly_or_changed_are_repacked_and_read_the_same() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    for name in 'a'..='z' {
        world.deliver(A, &items(&name.to_string())).await;
    }
    world
        .deliver(A, &[item_with("c", Some(minute(99)), "Edited")])
        .await;
    let state = async || {
        let rows = world.service.check(OWNER).await.unwrap().rows;
        (
            rows,
            world
                .service
                .articles(OWNER, EntryQuery::default())
                .await
                .unwrap(),
        )
    };
    let (rows, articles) = state().await;
    world.housekeep(None).await;
    assert_eq!(state().await, (rows - 26, articles));
    world.assert_sound().await;
}

#[tokio::test]
async fn spent_rows_go_and_waits_stay() {
    let world = World::new().await;
    let mut keys = Vec::new();
    for name in ["old", "new"] {
        world.pass(400 * DAY);
        let (until, at) = (world.time() + HOUR, format!("https://{name}.example/"));
        let host = HostRecord {
            holds: vec![Hold { until, page: None }],
            ..HostRecord::default()
        };
        let address = AddressRecord {
            feed: None,
            retry_after: Some(until),
        };
        let robots = RobotsRecord {
            expires: until,
            rules: Default::default(),
            in_force: true,
        };
        let rows = [
            (Key::Host(HostKey::named(name)), Row::Host(host.into())),
            (Key::Address(UrlKey::of(&url(&at))), Row::Address(address)),
            (
                Key::Robots(UrlKey::of(&url(&at))),
                Row::Robots(Box::new(robots)),
            ),
        ];
        keys.extend(rows.iter().map(|(key, _)| (*key, name == "new")));
        world
            .commit(rows.map(|(key, row)| Change::Put(key, row)))
            .await;
        keys.push((world.put_page(&at, queued(until, 0)).await, name == "new"));
    }
    world.housekeep(None).await;
    for (key, stays) in keys {
        assert_eq!(world.load(key).await.is_some(), stays, "{key:?}");
    }
    world.assert_sound().await;
}

#[tokio::test]
async fn c3_an_icon_stays_for_as_long_as_a_feed_shows_it() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    let shown = world.put_icon("https://a.example/shown.png").await;
    let unused = world.put_icon("https://a.example/unused.png").await;
    world.edit_feed(A, |row| row.icon.shown = Some(shown)).await;
    world.pass(3 * policy::ICON_RECHECK);
    let fresh = world.put_icon("https://a.example/fresh.png").await;
    world.housekeep(None).await;

    assert_eq!(world.service.icon(OWNER, A).await.unwrap().bytes, PNG);
    assert_eq!(world.load(Key::Icon(unused)).await, None);
    assert!(world.load(Key::Icon(fresh)).await.is_some());
}

/// Entries `a` and `b` are past a day's retention, and their pages are done.
async fn with_old_pages() -> (World, [Key; 2]) {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.subscribe(OWNER, B).await;
    world.deliver(A, &items("ab")).await;
    world.deliver(A, &[]).await;
    let a = world
        .put_page("https://blog.example/a", done("https://cdn.example/a"))
        .await;
    let b = world
        .put_page("https://blog.example/b", done("https://cdn.example/b"))
        .await;
    world.pass(2 * DAY);
    (world, [a, b])
}

#[tokio::test]
async fn p1_a_finished_page_stays_for_as_long_as_any_entry_links_to_it() {
    let (world, [a, b]) = with_old_pages().await;
    world.deliver(B, &items("b")).await;
    world.housekeep(Some(DAY)).await;
    assert_eq!(world.load(a).await, None);
    assert!(world.load(b).await.is_some());
}

#[tokio::test]
async fn a_star_that_comes_between_finding_and_removing_an_entry_is_honoured() {
    let (world, _) = with_old_pages().await;
    let mut upkeep = Upkeep::housekeeping(Some(DAY));
    let removal = loop {
        let step;
        let next = move |tx: &Transaction| upkeep.next(tx).map(|step| (step, upkeep));
        (step, upkeep) = world.store.read(next).await.unwrap();
        if let Step::Write(write) = step.unwrap() {
            break write;
        }
    };
    world.star(OWNER, "a").await;
    world.store.write(removal).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "a*");
    world.assert_sound().await;
}
