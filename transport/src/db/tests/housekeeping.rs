//! What housekeeping deletes, and what it must not.

use serene_core::bot::policy;
use serene_core::bot::records::{Hold, HostRecord, RobotsRecord};

use super::*;

#[tokio::test]
async fn nothing_that_was_read_is_deleted_by_default() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("a")).await;
    world.read(OWNER, "a").await;
    world.pass(3650 * DAY);
    world.store.housekeep(None).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "a+");
}

#[tokio::test]
async fn retention_spares_stars_and_a_removed_entry_never_returns() {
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
    let prepared_before = world.prepare(Some(A), &[item_with("d", None, "Edited")]);
    world.store.housekeep(Some(30 * DAY)).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "c a");

    let again = world.prepare(
        Some(A),
        &[items("acd").concat(), item_with("b", None, "Edited")],
    );
    assert_eq!(again.new_entries, 0);
    assert_eq!(
        again.pages,
        [url("https://blog.example/c"), url("https://blog.example/a")]
    );
    for prepared in [again, prepared_before, world.prepare(None, &items("bd"))] {
        world.store_batch(A, prepared).await.unwrap();
    }
    assert_eq!(world.shown(OWNER).await, "c a");
    assert_eq!(
        world.service.subscription(OWNER, A).await.unwrap().unread,
        2
    );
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
            (Key::Host(HostKey::named(name)), Row::Host(host)),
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
    world.store.housekeep(None).await.unwrap();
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
    world.store.housekeep(None).await.unwrap();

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
    world.store.housekeep(Some(DAY)).await.unwrap();
    assert_eq!(world.load(a).await, None);
    assert!(world.load(b).await.is_some());
}

#[tokio::test]
async fn a_star_or_a_link_that_comes_at_any_moment_of_the_housekeeping_is_honoured() {
    let mut outcomes = std::collections::BTreeSet::new();
    for delay in 0..60 {
        let (world, [_, b]) = with_old_pages().await;
        let a = world.entry(OWNER, "a").await.id;
        let meanwhile = async {
            for _ in 0..delay {
                tokio::task::yield_now().await;
            }
            let stars = world
                .service
                .set_starred(OWNER, vec![a], true)
                .await
                .unwrap();
            world.deliver(B, &items("b")).await;
            (stars == 1, world.load(b).await.is_some())
        };
        let (kept, (was_starred, had_page)) =
            tokio::join!(biased; world.store.housekeep(Some(DAY)), meanwhile);
        kept.unwrap();
        assert_eq!(
            world.starred(OWNER).await == "a*",
            was_starred,
            "after {delay} turns"
        );
        assert_eq!(
            world.load(b).await.is_some(),
            had_page,
            "after {delay} turns"
        );
        world.assert_sound().await;
        outcomes.insert((was_starred, had_page));
    }
    assert_eq!(
        outcomes.len(),
        3,
        "the delays must span the whole housekeeping: {outcomes:?}"
    );
}
