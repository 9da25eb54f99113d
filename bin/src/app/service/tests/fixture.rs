//! A database and a backup as each released format wrote them, with every kind of row. Every later
//! version must open both whole, so the files and [`assert_whole`]'s expectations never change.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serene_core::address::Address;
use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::Lane;
use serene_core::bot::reason::{Attempt, Outcome};
use serene_core::bot::records::{
    FeedIcon, History, Hold, HostRecord, IconRecord, Intent, IntentId, PageRecord, Redirects,
    RobotsRecord, Slot, Subject, Throttle, Validators,
};
use serene_core::bot::robots::Rules;
use serene_core::bot::store;
use serene_core::storage::{Batch, META};
use serene_transport::db::{self, FILE_NAME, Store};
use serene_transport::http::identity::{Identity, KEYS_BLOB, Keyring};
use serene_transport::metrics::Metrics;

use super::files::{open_file, open_in, restore};
use super::*;

const RELEASED_FORMATS: [u32; 1] = [1];
const PASSWORD: &str = "fixture password";
const ANN: AccountId = AccountId(2);
const PRIVATE: &str = "https://ann:secret@paid.example/feed";
const ROBOTS: &[u8] = b"User-agent: SereneReader\nDisallow: /a*z$\nAllow: /abz$\nCrawl-delay: 1.5";
const EPISODE: &str = "<item><guid>episode</guid><title>episode</title><author>Zoë</author>\
    <link>https://blog.example/episode</link><pubDate>2025-12-31T12:00:00Z</pubDate>\
    <enclosure url='https://cdn.example/1.mp3' type='audio/mpeg' length='1234'/>\
    <description>&lt;p>東京&lt;img src='/cover.jpg'>&lt;/p></description></item>";

fn path(version: u32, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("bin/fixtures/format-{version}.{extension}"))
}

#[tokio::test]
async fn a_database_of_each_format_opens_whole() {
    for version in RELEASED_FORMATS {
        let directory = tempfile::tempdir().unwrap();
        let database = zstd::decode_all(File::open(path(version, "redb.zst")).unwrap()).unwrap();
        fs::write(directory.path().join(FILE_NAME), database).unwrap();
        assert_whole(directory.path()).await;
    }
}

#[tokio::test]
async fn an_upgrade_keeps_the_old_file_only_if_it_is_damaged() {
    for is_damaged in [false, true] {
        let directory = tempfile::tempdir().unwrap();
        let file = directory.path().join(FILE_NAME);
        let database = zstd::decode_all(File::open(path(1, "redb.zst")).unwrap()).unwrap();
        fs::write(&file, database).unwrap();
        let mut batch = Batch::default();
        batch.set("stars", vec![0; 16], is_damaged.then(|| vec![0xc1]));
        db::apply(&redb::Database::open(&file).unwrap(), batch).unwrap();

        let mut told = String::new();
        let mut tell = |news| {
            if let db::Upgrading::Damage(what) = news {
                told += &what;
            }
        };
        let database = db::open_in(directory.path(), &mut tell).unwrap();
        assert_eq!(told.contains("in stars"), is_damaged, "{told}");
        let world = World::open(database, START).await.unwrap();
        assert_ne!(world.shown(OWNER).await, "");
        let kept = directory.path().join("serene.redb.damaged");
        assert_eq!(kept.exists(), is_damaged);
    }
}

#[tokio::test]
async fn a_backup_of_each_format_restores_whole() {
    for version in RELEASED_FORMATS {
        let directory = tempfile::tempdir().unwrap();
        restore(
            File::open(path(version, "backup")).unwrap(),
            directory.path(),
        )
        .unwrap();
        assert_whole(directory.path()).await;
    }
}

#[test]
fn an_upgrade_that_is_cut_short_leaves_the_old_file_and_starts_again() {
    let directory = tempfile::tempdir().unwrap();
    let database = zstd::decode_all(File::open(path(1, "redb.zst")).unwrap()).unwrap();
    fs::write(directory.path().join(FILE_NAME), database).unwrap();
    let is_the_end =
        |news| matches!(news, db::Upgrading::Progress { done, total } if done == total);
    let mut die_at_the_end = |news| assert!(!is_the_end(news), "killed");
    let open = || db::open_in(directory.path(), &mut die_at_the_end).map(drop);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(open)).is_err());
    fs::write(
        directory.path().join("serene.redb.new"),
        "what a kill leaves",
    )
    .unwrap();

    let mut progress = Vec::new();
    db::open_in(directory.path(), &mut |news| {
        progress.push(is_the_end(news))
    })
    .unwrap();
    assert_eq!(progress, [false, true]);
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
}

/// The engine's rows, with every field that may be absent present and no two alike.
fn crawl_rows() -> Vec<(Key, Row)> {
    let at = |seconds: u64| Time(START.0.unsigned_abs() + seconds * 1000);
    let key = |address: &str| UrlKey::of(&url(address));
    let outcomes = [
        (Lane::FirstAdd, Outcome::Entries(3)),
        (Lane::Admin, Outcome::NotModified),
        (Lane::Scheduled, Outcome::Status(503)),
        (Lane::Scheduled, Outcome::Failed(FailureKind::Local)),
        (Lane::Scheduled, Outcome::Interrupted),
    ];
    let attempt = |(lane, outcome)| Attempt {
        at: START,
        lane,
        millis: 250,
        outcome,
    };
    let history = History(outcomes.map(attempt).to_vec());
    let validators = Validators {
        etag: Some(b"W/\"1\"".to_vec()),
        last_modified: Some(b"Wed, 31 Dec 2025 12:00:00 GMT".to_vec()),
        body_hash: 77,
        gzip_blind: true,
    };
    let redirects = Some(Redirects {
        cookies: Default::default(),
        url: url("https://hop.example/"),
        hops: 2,
        permanent: true,
    });
    let host = HostKey::named("full.example");
    let feed = FeedRecord {
        slot: Slot {
            host,
            due: Some(at(1)),
            state: FeedState::Gone,
            subscribed: false,
            icon_host: Some(HostKey::named("icons.example")),
            hub: None,
        },
        title: Some("Full".into()),
        site_url: Some(url("https://full.example/")),
        icon: FeedIcon {
            declared: Some(url("https://icons.example/a.png")),
            shown: Some(key("https://icons.example/b.png")),
            search_after: at(2),
        },
        listed: true,
        validators: validators.clone(),
        ttl: Some(2 * HOUR),
        failures: 4,
        last_error: Some("gone".into()),
        next_fetch: at(3),
        reason: Reason::Gone,
        retry_after: Some(at(4)),
        last_success: Some(at(5)),
        last_asked: Some(at(6)),
        preview_expires: Some(at(7)),
        redirects: redirects.clone(),
        merged_into: Some(B),
        history: history.clone(),
        ..FeedRecord::new(
            Address::new(url("https://full.example/feed")).unwrap(),
            None,
        )
    };
    let holds = vec![Hold {
        until: at(8),
        page: Some(key("https://full.example/queued")),
    }];
    let host_row = HostRecord {
        last_request: Some(at(9)),
        last_page: Some(at(10)),
        holds,
        ..HostRecord::default()
    };
    let robots = RobotsRecord {
        expires: at(11),
        rules: Rules::parse(ROBOTS),
        in_force: true,
    };
    let address = AddressRecord {
        feed: None,
        retry_after: Some(at(12)),
    };
    let icon = IconRecord {
        url: url("https://icons.example/a.png"),
        found: false,
        next_check: at(13),
        validators,
        redirects: redirects.clone(),
        history: history.clone(),
    };
    let intent = Intent {
        subject: Subject::Icon(UrlKey::of(&icon.url)),
        host,
        lane: Lane::FirstAdd,
        at: at(14),
    };
    let queued = PageState::Queued {
        due: at(15),
        failures: 2,
        throttle: Some(Throttle {
            retry_after: Some(HOUR),
        }),
        redirects,
    };
    let resting = PageState::Resting {
        until: at(16),
        reason: Reason::PageThrottled,
    };
    let mut rows = vec![
        (Key::Feed(FeedId(9)), Row::Feed(Box::new(feed))),
        (Key::Host(host), Row::Host(host_row.into())),
        (
            Key::Robots(key("https://full.example/robots.txt")),
            Row::Robots(Box::new(robots)),
        ),
        (
            Key::Address(key("https://full.example/busy")),
            Row::Address(address),
        ),
        (Key::Icon(UrlKey::of(&icon.url)), Row::Icon(Box::new(icon))),
        (Key::Intent(IntentId(5)), Row::Intent(intent)),
    ];
    for (name, state) in [("queued", queued), ("resting", resting)] {
        let page = PageRecord {
            article: Default::default(),
            url: url(&format!("https://full.example/{name}")),
            state,
            rests: 1,
            history: history.clone(),
            wanted_by: Vec::new(),
        };
        rows.push((Key::Page(UrlKey::of(&page.url)), Row::Page(Box::new(page))));
    }
    rows
}

/// The entries that `B` is left with, among them each kind of identity.
fn response() -> Vec<String> {
    let unnamed = [
        "<item><title>linked</title><link>https://blog.example/linked</link></item>",
        "<item><title>titled</title></item>",
    ];
    vec![
        unnamed.concat(),
        EPISODE.into(),
        item_with("c", Some(minute(99)), "Edited"),
    ]
}

async fn assert_whole(directory: &Path) {
    // A node would change these rows as it starts, so the store is opened alone first.
    let (env, database) = (world::env(START).0, open_file(directory).unwrap());
    let store = Store::open(database, env, Metrics::default())
        .await
        .unwrap();
    for (key, row) in crawl_rows() {
        assert_eq!(
            store.read(move |tx| store::load(tx, key)).await,
            Ok(Some(row))
        );
    }
    let keys = store.read(|tx| tx.need(META, KEYS_BLOB.to_owned())).await;
    Keyring::open(Identity::default(), &keys.unwrap().0).unwrap();
    store.close().await.unwrap();

    let world = open_in(directory, START).await.unwrap();
    let service = &world.service;
    world.assert_sound().await;
    assert_eq!(world.time(), Time(START.0.unsigned_abs()) + 2 * HOUR);

    assert_eq!(
        service.verify_password("ann", PASSWORD).await.unwrap().name,
        "Ann"
    );
    assert_eq!(service.is_setup_token("set-up").await, Ok(true));
    assert_eq!(
        service
            .session("session")
            .await
            .unwrap()
            .unwrap()
            .account
            .id,
        ANN
    );
    assert_eq!(
        service.token("token").await.unwrap().unwrap().account.id,
        ANN
    );
    assert_eq!(world.shown(OWNER).await, "linked titled episode c+ b* a+");
    let feed = service.subscription(OWNER, A).await.unwrap();
    assert_eq!(
        (feed.id, &*feed.title, feed.folder.as_deref(), feed.unread),
        (B, "Bee", Some("News"), 4)
    );
    assert_eq!(service.icon(OWNER, B).await.unwrap().bytes, PNG);
    assert_eq!(service.catalogue(ANN).await.unwrap()[1].category, "Science");
    assert_eq!(
        service.resolve(ANN, "https://paid.example/feed").await,
        Ok(C)
    );
    assert_eq!(service.subscription(ANN, C).await.unwrap().title, "Paid");
    assert!(service.export(ANN).await.unwrap().contains(PRIVATE));
    assert_eq!(
        world.entry(OWNER, "a").await.image,
        Some(url("https://cdn.example/a.jpg"))
    );
    assert_eq!(world.entry(OWNER, "c").await.excerpt, "Edited");
    let episode = world.entry(OWNER, "episode").await;
    assert_eq!(
        (episode.author.as_deref(), episode.published),
        (Some("Zoë"), Some(minute(720)))
    );
    assert_eq!(episode.enclosures[0].length, Some(1234));
    let content = world.content(OWNER, episode.id).await;
    assert!(
        content.contains("東京") && content.contains("https://blog.example/cover.jpg"),
        "{content}"
    );

    // Stored identities still match: kept entries are known, and a forgotten one is not.
    assert_eq!(world.deliver(B, &response()).await, 0);
    assert_eq!(world.deliver(C, &items("p")).await, 1);
    assert_eq!(world.entry(ANN, "p").await.id, EntryId(11));
    // Retention removed this one before its feed moved, so only later subscribers get it unread.
    world.subscribe(ANN, B).await;
    world.deliver(B, &items("r")).await;
    assert!(!world.entry(ANN, "r").await.read);
    world.assert_sound().await;
}
