//! F6: feeds that move, and feeds that turn out to be one.

use super::*;

/// The owner subscribes to `A` and Ann to `B`.
async fn two_feeds(a: &str, b: &str) -> (World, AccountId) {
    let world = World::new().await;
    let ann = world.reader("ann").await;
    world.subscribe_in(OWNER, A, Some("News")).await;
    world.subscribe(ann, B).await;
    world.deliver(A, &items(a)).await;
    world.deliver(B, &items(b)).await;
    (world, ann)
}

#[tokio::test]
async fn f6_a_merge_keeps_entries_and_marks_and_shows_each_once_to_the_right_readers() {
    let (world, ann) = two_feeds("abcd", "cde").await;
    for title in ["a", "c"] {
        world.read(OWNER, title).await;
    }
    for title in ["b", "d"] {
        world.star(OWNER, title).await;
    }
    let old = world.entry(OWNER, "a").await.id;
    world.merge(A, B).await;

    assert_eq!(world.shown(OWNER).await, "e d* c+ b* a+");
    assert_eq!(world.starred(OWNER).await, "d* b*");
    assert_eq!(world.shown(ann).await, "e d c");
    assert_missing(world.service.article(ann, old).await, Missing::Entry);
    assert!(
        world
            .entries(OWNER, Filter::default())
            .await
            .iter()
            .all(|entry| entry.feed == B)
    );

    let [feed] = &world.service.subscriptions(OWNER).await.unwrap()[..] else {
        panic!("expected one subscription");
    };
    assert_eq!((feed.id, feed.folder.as_deref()), (B, Some("News")));
    assert_eq!((feed.entries, feed.unread), (5, 3));
    assert_eq!(world.service.resolve(OWNER, "1").await, Ok(B));
    world.read(OWNER, "b").await;
    assert_eq!(
        world.service.mark_all_read(OWNER, Filter::default()).await,
        Ok(2)
    );
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_an_entry_that_the_new_feed_delivers_later_is_not_doubled() {
    let (world, ann) = two_feeds("ab", "c").await;
    world.read(OWNER, "b").await;
    world.star(OWNER, "b").await;
    let old = world.entry(OWNER, "b").await.id;
    world.merge(A, B).await;
    world.deliver(B, &items("bc")).await;
    let new = world.entry(ann, "b").await.id;
    assert_eq!(
        world.service.article(OWNER, old).await.unwrap().entry.id,
        new
    );
    assert_missing(world.service.article(ann, old).await, Missing::Entry);

    assert_eq!(world.shown(OWNER).await, "c b+* a");
    assert_eq!(world.shown(ann).await, "c b");
    assert_eq!(world.entry(ann, "b").await.excerpt, "About b");
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_a_reader_of_both_feeds_keeps_the_marks_and_names_of_both() {
    let (world, _) = two_feeds("ab", "").await;
    world.read(OWNER, "a").await;
    world.subscribe(OWNER, B).await;
    world.deliver(B, &items("abc")).await;
    world.read(OWNER, "c").await;
    let rename = SubscriptionEdit {
        title: Some("Mine".into()),
        folder: None,
    };
    world.service.refile(OWNER, B, rename).await.unwrap();
    world.merge(A, B).await;

    assert_eq!(world.shown(OWNER).await, "c+ b a+");
    let feed = world.service.subscription(OWNER, B).await.unwrap();
    assert_eq!(
        (feed.title.as_str(), feed.folder.as_deref()),
        ("Mine", Some("News"))
    );
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_entries_follow_a_chain_of_merges() {
    let (world, ann) = two_feeds("ax", "bx").await;
    world.subscribe(OWNER, C).await;
    world.deliver(C, &items("ac")).await;
    world.merge(A, B).await;
    world.read(OWNER, "x").await;
    world.merge(B, C).await;

    assert_eq!(world.shown(OWNER).await, "x+ c b a");
    assert_eq!(world.shown(ann).await, "x c b a");
    world.service.remove(OWNER, C).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "");
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_the_end_of_a_merged_feeds_preview_takes_nobodys_entries() {
    let (world, _) = two_feeds("a", "b").await;
    world.merge(A, B).await;
    world.commit([Change::PreviewExpired(A)]).await;
    assert_eq!(world.shown(OWNER).await, "b a");
}

#[tokio::test]
async fn f6_later_subscribers_see_only_what_came_from_the_new_address() {
    let (world, ann) = two_feeds("abc", "").await;
    let old = world.entry(OWNER, "a").await.id;
    assert_eq!(
        world.move_to(A, "https://new.example/", &items("c")).await,
        0
    );
    world.subscribe(ann, A).await;
    world.list(A).await;

    assert_eq!(world.shown(OWNER).await, "c b a");
    assert_eq!(world.shown(ann).await, "c");
    assert_eq!(
        describe(&world.service.stored_preview(ann, A).await.unwrap()),
        "c"
    );
    assert_missing(world.service.article(ann, old).await, Missing::Entry);

    world.star(OWNER, "b").await;
    world.deliver(A, &items("bd")).await;
    assert_eq!(world.shown(ann).await, "d c b");
    assert_eq!(world.shown(OWNER).await, "d c b* a");
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_relative_links_follow_a_move() {
    let (world, _) = two_feeds("", "").await;
    let response = ["<item><guid>a</guid><title>a</title><description>&lt;a href='/x'>x&lt;/a></description></item>".into()];
    world.deliver(A, &response).await;
    world
        .move_to(A, "https://new.example/feed", &response)
        .await;

    let content = world.content(OWNER, world.entry(OWNER, "a").await.id).await;
    assert!(content.contains("https://new.example/x"), "{content}");
}

#[tokio::test]
async fn f6_an_id_that_was_handed_out_leads_to_the_surviving_entry_through_every_merge() {
    let (world, _) = two_feeds("ab", "ab").await;
    world.subscribe(world.reader("bob").await, C).await;
    world.deliver(C, &items("ab")).await;
    world.star(OWNER, "a").await;
    let [a, b] = [
        world.entry(OWNER, "a").await.id,
        world.entry(OWNER, "b").await.id,
    ];
    world.merge(A, B).await;
    world.merge(B, C).await;
    assert_eq!(
        world.service.set_starred(OWNER, vec![a], false).await,
        Ok(1)
    );
    assert_eq!(world.service.set_read(OWNER, vec![b], true).await, Ok(1));
    world.pass(31 * DAY);
    world.housekeep(None).await;
    assert_eq!(world.service.set_starred(OWNER, vec![b], true).await, Ok(1));
    assert_eq!(world.shown(OWNER).await, "b+* a");
    assert_eq!(world.starred(OWNER).await, "b+*");
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_a_feed_that_moves_plants_neither_ids_nor_dates() {
    let (world, ann) = two_feeds("", "").await;
    let planted = ["a", "b"].map(|name| item_with(name, Some(Wall(1_000_000_000_000)), "Planted"));
    world.deliver(A, &planted).await;
    world
        .move_to(A, "https://blog.example/feed", &items("a"))
        .await;
    world.subscribe(ann, A).await;
    let horizon = world.service.last_entry().await.unwrap();
    assert_eq!(world.deliver(A, &items("ab")).await, 1);

    let arrived = world
        .service
        .arrivals(ann, horizon, 9)
        .await
        .unwrap()
        .articles;
    assert_eq!(arrived[0].entry.title.as_deref(), Some("b"));
    for name in ['a', 'b'] {
        let entry = world.entry(ann, &name.to_string()).await;
        assert_eq!(
            (entry.date, entry.excerpt),
            (minute(u32::from(name).into()), format!("About {name}"))
        );
    }
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_a_merge_does_not_mark_as_read_what_came_during_a_pause() {
    let (world, ann) = two_feeds("a", "ab").await;
    world.subscribe(ann, A).await;
    world
        .service
        .set_paused(OWNER, vec![A], true)
        .await
        .unwrap();
    world.deliver(A, &items("ab")).await;
    world.subscribe(OWNER, B).await;
    world.merge(A, B).await;
    assert_eq!(world.shown(OWNER).await, "b a");
}

#[tokio::test]
async fn f6_a_feed_that_merges_into_a_paused_one_goes_on() {
    let (world, _) = two_feeds("a", "a").await;
    world.subscribe(OWNER, B).await;
    world
        .service
        .set_paused(OWNER, vec![B], true)
        .await
        .unwrap();
    world.merge(A, B).await;
    world.deliver(B, &items("ab")).await;
    assert_eq!(world.shown(OWNER).await, "b a");
}

#[tokio::test]
async fn f6_an_entry_that_the_new_feed_delivers_during_a_pause_is_not_doubled() {
    let (world, _) = two_feeds("ab", "c").await;
    world.star(OWNER, "b").await;
    world.merge(A, B).await;
    world
        .service
        .set_paused(OWNER, vec![B], true)
        .await
        .unwrap();
    world.deliver(B, &items("bcd")).await;
    assert_eq!(world.shown(OWNER).await, "c b* a");
    world
        .service
        .set_paused(OWNER, vec![B], false)
        .await
        .unwrap();
    assert_eq!(world.shown(OWNER).await, "d c b* a");
    world.assert_sound().await;
}
