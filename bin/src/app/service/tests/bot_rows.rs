//! What the engine asks of the store.

use serene_core::address::Address;
use serene_core::bot::protocol::Restored;
use serene_core::bot::records::{Hold, HostRecord, PageQueue};
use serene_core::bot::store::{self, Scan};

use super::*;

fn page_key(address: &str) -> UrlKey {
    UrlKey::of(&url(address))
}

#[tokio::test]
async fn the_page_queue_follows_the_page_rows() {
    let world = World::new().await;
    let front = async || match world
        .load(Key::PageQueue(HostKey::named("a.example")))
        .await
    {
        Some(Row::PageQueue(PageQueue { begun, waiting })) => (begun, waiting),
        other => panic!("{other:?} is no queue"),
    };
    let (early, late) = ("https://a.example/early", "https://a.example/late");
    let late_key = world.put_page(late, queued(Time(300), 0)).await;
    world.put_page(early, queued(Time(20), 0)).await;
    world
        .put_page("https://b.example/", queued(Time(1), 1))
        .await;
    assert_eq!(front().await, (None, Some((Time(20), page_key(early)))));

    world.put_page(early, queued(Time(900), 1)).await;
    let both = (
        Some((Time(900), page_key(early))),
        Some((Time(300), page_key(late))),
    );
    assert_eq!(front().await, both);

    world.put_page(early, PageState::Done { image: None }).await;
    world.commit([Change::Delete(late_key)]).await;
    assert_eq!(front().await, (None, None));
    world.assert_sound().await;
}

#[tokio::test]
async fn the_scan_gives_every_feed_once_each_running_hold_and_each_hosts_earliest_page() {
    let world = World::new().await;
    let row = Box::new(FeedRecord::new(
        Address::new(url(&feed_url(A))).unwrap(),
        None,
    ));
    let ids = (1..=20_001).map(FeedId);
    world
        .commit(
            ids.clone()
                .map(|id| Change::Put(Key::Feed(id), Row::Feed(row.clone()))),
        )
        .await;
    for (page, due, failures) in [
        ("a.example/1", 5, 0),
        ("a.example/2", 3, 1),
        ("b.example/1", 7, 0),
        ("b.example/2", 9, 1),
    ] {
        world
            .put_page(&format!("https://{page}"), queued(Time(due), failures))
            .await;
    }

    let until = world.time() + HOUR;
    for (name, until) in [("held.example", until), ("free.example", world.time())] {
        let row = HostRecord {
            holds: vec![Hold { until, page: None }],
            ..HostRecord::default()
        };
        world
            .commit([Change::Put(
                Key::Host(HostKey::named(name)),
                Row::Host(row.into()),
            )])
            .await;
    }

    let (mut feeds, mut hosts, mut holds) = (Vec::new(), Vec::new(), Vec::new());
    let mut scan = Scan::default();
    loop {
        let piece;
        (piece, scan) = world
            .store
            .read(move |tx| store::scan(tx, scan))
            .await
            .unwrap();
        match piece {
            Restored::Feeds(more) => feeds.extend(more),
            Restored::PageHosts(more) => hosts.extend(more),
            Restored::Intents(intents) => assert_eq!(intents, []),
            Restored::Hosts(more) => {
                holds.extend(more.iter().map(|(host, row)| (*host, row.holds[0].until)))
            }
            Restored::Done => break,
        }
    }
    assert!(feeds.into_iter().eq(ids.map(|id| (id, row.slot))));
    assert_eq!(holds, [(HostKey::named("held.example"), until)]);
    hosts.sort_by_key(|&(_, due)| due);
    assert_eq!(
        hosts,
        [
            (HostKey::named("a.example"), Time(3)),
            (HostKey::named("b.example"), Time(7))
        ]
    );
}

#[tokio::test]
async fn d1_an_expired_preview_keeps_starred_entries_and_can_be_stored_again() {
    let world = World::new().await;
    world.list(A).await;
    world.deliver(A, &items("ab")).await;
    let newest = world.service.stored_preview(OWNER, A).await.unwrap()[0].id;
    assert_eq!(
        world.service.set_starred(OWNER, vec![newest], true).await,
        Ok(1)
    );
    let preview = async || describe(&world.service.stored_preview(OWNER, A).await.unwrap());

    world.commit([Change::PreviewExpired(A)]).await;
    assert_eq!(preview().await, "b*");
    assert_eq!(world.deliver(A, &items("ab")).await, 1);
    assert_eq!(preview().await, "b* a");
    world.assert_sound().await;
}
