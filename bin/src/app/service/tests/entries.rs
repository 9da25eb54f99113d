//! Storing entries once, changing them in place, and following them.

use super::*;

async fn subscribed() -> World {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world
}

#[tokio::test]
async fn f8_a_changed_entry_keeps_its_id_place_and_marks() {
    let world = subscribed().await;
    assert_eq!(world.deliver(A, &items("cba")).await, 3);
    world.read(OWNER, "b").await;
    world.star(OWNER, "b").await;
    let before = world.entry(OWNER, "b").await;

    let edited = item_with("b", Some(minute(999)), "Corrected");
    assert_eq!(world.deliver(A, &[edited, items("d").concat()]).await, 1);

    assert_eq!(world.shown(OWNER).await, "d c b+* a");
    let after = world.entry(OWNER, "b").await;
    assert_eq!(
        (after.cursor(), after.published),
        (before.cursor(), Some(minute(999)))
    );
    assert_eq!(world.content(OWNER, after.id).await, "Corrected");
    assert_eq!(world.entry(OWNER, "a").await.excerpt, "About a");
    world.assert_sound().await;
}

#[tokio::test]
async fn f8_the_writer_matches_again_what_was_prepared_against_older_entries() {
    let world = subscribed().await;
    let first = world.prepare(Some(A), &items("ab")).await;
    let second = world.prepare(Some(A), &items("bc")).await;
    let blind = world
        .prepare(None, &[item_with("a", None, "Again"), items("d").concat()])
        .await;
    for prepared in [first, second, blind] {
        world.store_delivery(A, prepared).await.unwrap();
    }
    assert_eq!(world.shown(OWNER).await, "d c b a");
    assert_eq!(world.entry(OWNER, "a").await.excerpt, "Again");
    assert_eq!(world.entry(OWNER, "c").await.excerpt, "About c");
    world.assert_sound().await;
}

#[tokio::test]
async fn f8_entries_that_share_an_id_stay_apart_and_exact_copies_do_not() {
    let world = subscribed().await;
    let twin = |title| format!("<item><guid>same</guid><title>{title}</title></item>");
    let response = ["one", "two", "two"].map(twin);
    assert_eq!(world.deliver(A, &response).await, 2);
    assert_eq!(world.deliver(A, &response).await, 0);
    world
        .store_delivery(A, world.prepare(None, &response).await)
        .await
        .unwrap();
    assert_eq!(world.shown(OWNER).await, "one two");
}

#[tokio::test]
async fn a_missing_or_future_date_does_not_pin_an_entry_to_the_top() {
    let world = subscribed().await;
    let future = item_with("future", Some(Wall(START.0 * 2)), "");
    let odd = [future, item_with("undated", None, "")];
    world.deliver(A, &odd).await;
    world.pass(2 * HOUR);
    let later = item_with("later", Some(Wall(START.0 + 60_000)), "");
    world.deliver(A, &[odd.concat(), later]).await;
    assert_eq!(world.shown(OWNER).await, "later future undated");
}

#[tokio::test]
async fn entries_of_any_length_survive_growing_and_shrinking_beside_each_other() {
    let world = subscribed().await;
    let text = |n: u64, words: u64| -> String {
        (0..words)
            .map(|word| format!("{:x}.", (n + word).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
            .collect()
    };
    for sizes in [[0, 3, 5_000, 40], [6_000, 3, 1, 9_000], [2, 2, 2, 2]] {
        let body = |n: u64| text(n, sizes[n as usize % 4]);
        let response = Vec::from_iter((0..12).map(|n| item_with(&n.to_string(), None, &body(n))));
        world.deliver(A, &response).await;
        let articles = world
            .service
            .articles(OWNER, EntryQuery::default())
            .await
            .unwrap();
        let contents = articles
            .items
            .into_iter()
            .map(|one| one.content.into_string());
        assert!(contents.eq((0..12).map(body)));
        world.assert_sound().await;
    }
}

#[tokio::test]
async fn content_is_sanitised_when_shown() {
    let world = subscribed().await;
    world
        .deliver(
            A,
            &[item_with(
                "a",
                None,
                "<b onclick='x()'>Hi</b><script>x()</script>",
            )],
        )
        .await;
    let entry = world.entry(OWNER, "a").await;
    assert_eq!(world.content(OWNER, entry.id).await, "<b>Hi</b>");
    assert_eq!(entry.excerpt, "Hi");
}

#[tokio::test]
async fn p1_an_entry_shows_its_own_image_else_that_of_its_page() {
    let world = subscribed().await;
    let own = item_with("own", None, "<img src='https://cdn.example/own.jpg'>");
    let prepared = world.prepare(Some(A), &[own, items("a").concat()]).await;
    assert_eq!(prepared.pages, [url("https://blog.example/a")]);
    world.store_delivery(A, prepared).await.unwrap();
    assert_eq!(world.entry(OWNER, "a").await.image, None);

    for page in ["https://blog.example/own", "https://blog.example/a"] {
        world
            .put_page(page, done("https://cdn.example/og.jpg"))
            .await;
    }
    assert_eq!(
        world.entry(OWNER, "a").await.image,
        Some(url("https://cdn.example/og.jpg"))
    );
    assert_eq!(
        world.entry(OWNER, "own").await.image,
        Some(url("https://cdn.example/own.jpg"))
    );
    assert_eq!(
        world.prepare(Some(A), &items("a")).await.pages.len(),
        1,
        "P6 needs unchanged entries"
    );
}

#[tokio::test]
async fn stars_outlive_their_subscription_and_entries_come_back_after_a_fetch() {
    let world = subscribed().await;
    world.deliver(A, &items("ab")).await;
    world.star(OWNER, "a").await;
    let (a, b) = (
        world.entry(OWNER, "a").await.id,
        world.entry(OWNER, "b").await.id,
    );
    world.service.remove(OWNER, A).await.unwrap();

    assert_eq!(world.shown(OWNER).await, "");
    assert_eq!(world.starred(OWNER).await, "a*");
    assert_missing(world.service.article(OWNER, b).await, Missing::Entry);
    for (starred, list) in [(false, ""), (true, "a*")] {
        assert_eq!(
            world.service.set_starred(OWNER, vec![a], starred).await,
            Ok(1)
        );
        assert_eq!(world.starred(OWNER).await, list);
    }
    world.subscribe(OWNER, A).await;
    assert_eq!(world.shown(OWNER).await, "");
    assert_missing(world.service.article(OWNER, b).await, Missing::Entry);
    world.resume(A).await;
    assert_eq!(world.shown(OWNER).await, "b a*");
}

#[tokio::test]
async fn f8_only_what_a_feed_still_lists_starts_unread() {
    let world = subscribed().await;
    world.deliver(A, &items("abc")).await;
    world.deliver(A, &items("cd")).await;
    let ann = world.reader("ann").await;
    world.subscribe(ann, A).await;
    assert_eq!(world.shown(ann).await, "d c b+ a+");
    assert_eq!(world.shown(OWNER).await, "d c b a");
}

#[tokio::test]
async fn the_publishers_id_categories_and_comments_link_are_kept() {
    let world = subscribed().await;
    let item = "<item><guid>tag:1</guid><title>a</title><category>Birds</category>\
        <comments>https://talk.example/1</comments></item>";
    world.deliver(A, &[item.into()]).await;
    let entry = world.entry(OWNER, "a").await;
    assert_eq!(
        (entry.guid.as_deref(), entry.comments),
        (Some("tag:1"), Some(url("https://talk.example/1")))
    );
    assert_eq!(entry.categories, ["Birds"]);
}

#[tokio::test]
async fn arrivals_come_once_each_in_the_order_of_their_ids() {
    let world = subscribed().await;
    world.subscribe(world.reader("ann").await, B).await;
    let mut ticks = world.service.watch();
    for (feed, names) in [(A, "xyz"), (B, "mn"), (A, "ab"), (B, "o")] {
        world.deliver(feed, &items(names)).await;
    }
    assert!(ticks.has_changed().unwrap());
    assert_eq!(world.service.last_entry().await, Ok(EntryId(8)));
    ticks.mark_unchanged();

    let (mut after, mut seen) = (EntryId(0), Vec::new());
    loop {
        let arrivals = world.service.arrivals(OWNER, after, 2).await.unwrap();
        seen.extend(arrivals.articles.into_iter().map(|article| article.entry));
        after = arrivals.through;
        if !arrivals.more {
            break;
        }
    }
    assert_eq!((describe(&seen).as_str(), after), ("x y z a b", EntryId(8)));
    world.deliver(A, &items("ab")).await;
    assert!(!ticks.has_changed().unwrap(), "nothing was stored");
}

/// A search index, as far as the log is concerned.
#[derive(Default)]
struct Index {
    position: LogPosition,
    texts: Vec<(EntryId, String)>,
    resets: u32,
}

impl Index {
    /// Takes one page, and says whether there is another.
    async fn step(&mut self, world: &World) -> bool {
        let LogPage {
            reset,
            stale,
            documents,
            next,
            more,
        } = world.service.log(self.position, 2).await.unwrap();
        self.texts.retain(|(id, _)| !reset && !stale.contains(id));
        self.texts
            .extend(documents.into_iter().map(|one| (one.id, one.text)));
        self.resets += u32::from(reset);
        self.position = next;
        more
    }

    async fn catch_up(&mut self, world: &World) -> String {
        while self.step(world).await {}
        self.texts.sort();
        Vec::from_iter(self.texts.iter().map(|(_, text)| text.as_str())).join(", ")
    }
}

#[tokio::test]
async fn the_log_brings_an_index_to_what_is_stored() {
    let (world, mut index) = (subscribed().await, Index::default());
    world.deliver(A, &items("abcd")).await;
    assert!(index.step(&world).await);
    world.pass(2 * DAY);
    for text in ["Once", "Twice"] {
        world
            .deliver(A, &[item_with("a", None, text), item_with("d", None, text)])
            .await;
    }
    assert_eq!(
        index.catch_up(&world).await,
        "Twice, About b, About c, Twice"
    );

    world.star(OWNER, "b").await;
    world.deliver(A, &items("e")).await;
    world.housekeep(Some(DAY)).await;
    assert_eq!(index.catch_up(&world).await, "About b, About e");
    assert_eq!(index.resets, 1);

    world.deliver(A, &[item_with("b", None, "Missed")]).await;
    world.pass(8 * DAY);
    world.housekeep(None).await;
    assert_eq!(index.catch_up(&world).await, "Missed, About e");
    assert_eq!(index.resets, 2, "the edit had left the log");
}
