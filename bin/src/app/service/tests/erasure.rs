//! What goes after a feed's last subscriber, and when.

use serene_core::content::Content;
use serene_core::library::commit::Payload;
use serene_core::library::{full_text, subscriptions};
use serene_core::storage::Table;
use serene_transport::db::BACKUP_MAGIC;

use super::files::backup_of;
use super::world::FETCH;
use super::*;

const PRIVATE: &str = "https://ann:hunter2@paid.example/feed";
const ICON: &str = "https://paid.example/icon.png";

impl World {
    /// What a backup holds of the private feed. Bodies are compressed, so entries are counted.
    async fn traces(&self) -> (Vec<&'static str>, u64) {
        let rows = zstd::decode_all(&backup_of(self).await[BACKUP_MAGIC.len() + 4..]).unwrap();
        let hash = UrlKey::of(&url(PRIVATE)).0;
        let traces: [(_, &[u8]); 5] = [
            ("password", b"hunter2"),
            ("address", b"paid.example/feed"),
            ("hash", &hash),
            ("title", b"For Ann"),
            ("page", b"blog.example"),
        ];
        let found = traces
            .into_iter()
            .filter(|(_, trace)| rows.windows(trace.len()).any(|bytes| bytes == *trace));
        let report = self.service.check(OWNER).await.unwrap();
        assert_eq!(report.problems, [""; 0]);
        (found.map(|(name, _)| name).collect(), report.entries)
    }

    async fn page_state(&self, key: Key) -> PageState {
        match self.load(key).await {
            Some(Row::Page(page)) => page.state,
            other => panic!("{other:?}"),
        }
    }
}

/// Ann reads the private feed `A`. It has an icon, and one page each that is done and queued.
async fn with_private_feed() -> (World, AccountId) {
    let world = World::new().await;
    let ann = world.reader("ann").await;
    assert_eq!(world.import(ann, PRIVATE, None).await, A);
    world.deliver(A, &items("abc")).await;
    let icon = world.put_icon(ICON).await;
    let describe = |row: &mut FeedRecord| {
        row.title = Some("For Ann".into());
        (row.icon.declared, row.icon.shown) = (Some(url(ICON)), Some(icon));
    };
    world.edit_feed(A, describe).await;
    let (done, queued) = (done("https://cdn.example/a"), queued(world.time(), 0));
    world.put_page("https://blog.example/a", done).await;
    let key = world.put_page("https://blog.example/b", queued).await;
    let Some(Row::Page(mut page)) = world.load(key).await else {
        panic!("the page was not stored");
    };
    page.wanted_by = vec![A];
    world.commit([Change::Put(key, Row::Page(page))]).await;
    let (traces, entries) = world.traces().await;
    assert_eq!((traces.len(), entries), (5, 3));
    (world, ann)
}

#[tokio::test]
async fn s2_a_private_feed_is_gone_from_the_search_index_and_a_backup() {
    let (world, ann) = with_private_feed().await;
    let indexed = world.service.log(Default::default(), 10).await.unwrap();
    world.service.remove(ann, A).await.unwrap();
    let log = world.service.log(indexed.next, 10).await.unwrap();
    assert_eq!((log.stale.len(), log.documents.len()), (3, 0));
    assert_eq!(world.traces().await, (vec![], 0));
    assert_eq!(world.import(ann, PRIVATE, None).await, B);
}

#[tokio::test]
async fn s2_the_hashes_of_a_private_feed_s_links_go_with_it() {
    let (world, ann) = with_private_feed().await;
    world.subscribe(OWNER, B).await;
    world.deliver(B, &items("cd")).await;
    world.service.catch_up(ann).await.unwrap();
    let links = || {
        world
            .store
            .read(|tx| tx.count(Table::<u64, ()>::new("links")))
    };
    assert_eq!(links().await, Ok(4));
    world.service.remove(ann, A).await.unwrap();
    assert_eq!(links().await, Ok(2));
}

#[tokio::test]
async fn p1_c3_an_erased_feed_s_pages_and_icon_are_not_forgotten() {
    let (world, ann) = with_private_feed().await;
    let image = world.entry(ann, "a").await.image;
    world.service.remove(ann, A).await.unwrap();
    world.housekeep(None).await;
    let icon = Key::Icon(UrlKey::of(&url(ICON)));
    assert!(world.load(icon).await.is_some());

    assert_eq!(world.import(ann, PRIVATE, None).await, B);
    world.deliver(B, &items("a")).await;
    assert!(image.is_some());
    assert_eq!(world.entry(ann, "a").await.image, image);
}

#[tokio::test]
async fn s2_a_removed_account_s_private_feed_goes_with_its_stars() {
    let (world, ann) = with_private_feed().await;
    world.star(ann, "a").await;
    world.service.remove_account(OWNER, ann).await.unwrap();
    assert_eq!(world.service.check(OWNER).await.unwrap().entries, 0);
    assert_eq!(world.traces().await, (vec![], 0));
}

#[tokio::test]
async fn s2_a_backup_erases_what_a_kill_left_behind() {
    let (world, account) = with_private_feed().await;
    world
        .store
        .write(move |tx| subscriptions::unsubscribe(tx, account, A))
        .await
        .unwrap();
    assert_eq!(world.traces().await, (vec![], 0));
}

#[tokio::test]
async fn s2_a_star_keeps_its_entry_but_not_the_password() {
    let (world, ann) = with_private_feed().await;
    world.star(ann, "a").await;
    let starred = world.entry(ann, "a").await;
    world.service.remove(ann, A).await.unwrap();
    let kept = vec!["hash", "title", "page"];
    assert_eq!(world.traces().await, (kept, 1));
    let shown = world.service.article(ann, starred.id).await.unwrap().entry;
    let placement = None;
    assert_eq!(
        shown,
        Entry {
            placement,
            ..starred
        }
    );

    assert_eq!(world.import(ann, PRIVATE, None).await, A);
    assert_eq!(world.deliver(A, &items("abc")).await, 2);
    world.resume(A).await;
    assert_eq!(world.shown(ann).await, "c b a*");
    world.service.remove(ann, A).await.unwrap();
    let unstarred = world.service.set_starred(ann, vec![shown.id], false);
    assert_eq!(unstarred.await, Ok(1));
    assert_eq!(world.traces().await, (vec![], 0));
}

#[tokio::test]
async fn f7_p3_an_erased_feed_s_waits_are_kept_under_hashes_until_they_are_over() {
    let (world, ann) = with_private_feed().await;
    let (until, reason) = (world.time() + 30 * DAY, Reason::PageFailed);
    let resting = PageState::Resting { until, reason };
    let page = (world.put_page("https://blog.example/c", resting.clone())).await;
    let gone = |row: &mut FeedRecord| {
        (row.slot.state, row.failures, row.next_fetch) = (FeedState::Gone, 1, until);
    };
    world.edit_feed(A, gone).await;
    world.service.remove(ann, A).await.unwrap();
    world.pass(29 * DAY);
    assert_eq!(world.traces().await, (vec!["hash"], 0));
    assert_eq!(world.page_state(page).await, resting);

    assert_eq!(world.import(ann, PRIVATE, None).await, A);
    let again = world.service.remove(ann, A).await.unwrap();
    assert_eq!(again.next_fetch, world.store.now().wall_at(until));
    world.pass(2 * DAY);
    assert_eq!(world.traces().await, (vec![], 0));
}

#[tokio::test]
async fn f6_a_merged_private_feed_stays_until_its_heirs_have_left() {
    let (world, ann) = with_private_feed().await;
    let into = world.import(ann, &format!("{PRIVATE}/new"), None).await;
    world.merge(A, into).await;
    assert_eq!(world.traces().await.1, 3);
    assert_eq!(world.shown(ann).await, "c b a");
    world.service.remove(ann, into).await.unwrap();
    assert_eq!(world.traces().await, (vec![], 0));
}

#[tokio::test]
async fn what_others_read_or_share_is_not_erased() {
    let (world, ann) = with_private_feed().await;
    world.import(OWNER, PRIVATE, None).await;
    world.service.remove(ann, A).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "c b a");

    world.subscribe(ann, B).await;
    world.deliver(B, &items("a")).await;
    world.service.remove(OWNER, A).await.unwrap();
    assert!(world.entry(ann, "a").await.image.is_some());
    world.service.remove(ann, B).await.unwrap();
    assert_eq!(world.traces().await, (vec!["page"], 1));
}

#[tokio::test]
async fn a_full_article_outlives_its_feed_only_for_an_entry_that_links_to_its_very_page() {
    let (world, ann) = with_private_feed().await;
    let mut pages = Vec::new();
    for name in ["a", "b", "c"] {
        let link = url(&format!("https://blog.example/{name}"));
        let key = world
            .put_page(link.as_str(), done("https://cdn.example/a"))
            .await;
        let packed = full_text::pack(&Content::new("The whole of it", &link)).unwrap();
        let (page, feeds) = (UrlKey::of(&link), vec![A]);
        let change = Change::Article {
            page,
            feeds,
            fetch: FETCH,
        };
        (world
            .commit_with(vec![change], Some(Payload::Article(packed)))
            .await)
            .unwrap();
        pages.push(key);
    }
    world.subscribe(OWNER, B).await;
    let links = ["a#comments", "b?utm_source=rss"];
    world
        .deliver(B, &links.map(|link| item_with(link, None, "Text")))
        .await;
    world.star(ann, "c").await;
    let articles = || {
        world
            .store
            .read(|tx| tx.count(Table::<u64, ()>::new("articles")))
    };

    world.service.remove(ann, A).await.unwrap();
    assert_eq!(articles().await, Ok(2));
    let second = world.load(pages[1]).await;
    assert!(matches!(second, Some(Row::Page(page)) if page.is_erased()));

    world.pass(2 * DAY);
    world.deliver(B, &items("x")).await;
    world.housekeep(Some(DAY)).await;
    assert_eq!(articles().await, Ok(1));
    world.service.remove_account(OWNER, ann).await.unwrap();
    assert_eq!(articles().await, Ok(0));
}

#[tokio::test]
async fn an_address_with_a_token_goes_after_30_days_or_with_its_last_account() {
    for account_is_removed in [false, true] {
        let world = World::new().await;
        let ann = world.reader("ann").await;
        world
            .import(ann, "https://paid.example/feed?token=hunter2", None)
            .await;
        world.deliver(A, &items("ab")).await;
        world.service.remove(ann, A).await.unwrap();
        world.pass(29 * DAY);
        let (traces, entries) = world.traces().await;
        assert_eq!((&traces[..2], entries), (&["password", "address"][..], 2));
        if account_is_removed {
            world.service.remove_account(OWNER, ann).await.unwrap();
        } else {
            world.pass(DAY);
        }
        assert_eq!(world.traces().await, (vec![], 0));
    }
}

#[tokio::test]
async fn a_catalogue_feed_is_not_erased_until_it_has_left_the_catalogue() {
    let world = World::new().await;
    world.list(A).await;
    world.deliver(A, &items("a")).await;
    world.pass(90 * DAY);
    assert_eq!(world.traces().await.1, 1);
    world.service.catalogue_remove(OWNER, A).await.unwrap();
    world.pass(30 * DAY);
    assert_eq!(world.traces().await.1, 0);
}

#[tokio::test]
async fn an_import_that_is_cut_short_leaves_no_name_behind() {
    let world = World::new().await;
    let placeholder = serene_core::bot::command::Placeholder {
        title: "Secret".into(),
        site_url: Some(url("https://secret.example/")),
    };
    let feed = world.service.bot.reserve(vec![placeholder]).await.unwrap()[0];
    for (wait, is_named) in [(HOUR, true), (DAY, false)] {
        world.pass(wait);
        world.housekeep(None).await;
        let Some(Row::Feed(row)) = world.load(Key::Feed(feed)).await else {
            panic!("a feed's row is never deleted");
        };
        assert_eq!(
            (row.title.is_some(), row.site_url.is_some()),
            (is_named, is_named)
        );
    }
    world.assert_sound().await;
}
