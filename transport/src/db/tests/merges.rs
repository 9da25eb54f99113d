//! F6: feeds that move, and feeds that turn out to be one.

use super::*;
use crate::service::SubscriptionEdit;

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
    let prepared_for_a = world.prepare(Some(A), &items("bc"));
    world.merge(A, B).await;
    world.store_batch(B, prepared_for_a).await.unwrap();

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
    world.commit([Change::PreviewExpired { feed: A }]).await;
    assert_eq!(world.shown(OWNER).await, "b a");
}

#[tokio::test]
async fn f6_later_subscribers_see_only_what_came_from_the_new_address() {
    let (world, ann) = two_feeds("abc", "").await;
    let old = world.entry(OWNER, "a").await.id;
    let prepared_before = world.prepare(Some(A), &items("c"));
    world.commit([Change::Moved { feed: A }]).await;
    world.store_batch(A, prepared_before).await.unwrap();
    world.subscribe(ann, A).await;
    world.list(A).await;

    assert_eq!(world.shown(OWNER).await, "c b a");
    assert_eq!(world.shown(ann).await, "c");
    assert_eq!(
        describe(&world.service.stored_preview(ann, A).await.unwrap()),
        "c"
    );
    assert_missing(world.service.article(ann, old).await, Missing::Entry);

    assert_eq!(world.deliver(A, &items("bd")).await, 1);
    world.commit([Change::Moved { feed: A }]).await;
    assert_eq!(world.shown(ann).await, "d c b");
    world.assert_sound().await;
}

#[tokio::test]
async fn f6_relative_links_follow_a_move() {
    let (world, _) = two_feeds("", "").await;
    let response = ["<item><guid>a</guid><title>a</title><description>&lt;a href='/x'>x&lt;/a></description></item>".into()];
    let old = world.prepare_at("https://old.example/feed", Some(A), &response);
    world.store_batch(A, old).await.unwrap();
    let new = world.prepare_at("https://new.example/feed", Some(A), &response);
    world.commit([Change::Moved { feed: A }]).await;
    world.store_batch(A, new).await.unwrap();

    let content = world.content(OWNER, world.entry(OWNER, "a").await.id).await;
    assert!(content.contains("https://new.example/x"), "{content}");
}
