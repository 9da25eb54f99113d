//! A database and a backup as format 1 wrote them, with every kind of row. Every later version
//! must open both whole, so the files and [`assert_whole`]'s expectations never change.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::reason::{Attempt, Outcome};
use serene_core::bot::records::{
    Hold, HostRecord, Intent, IntentId, Redirects, RobotsRecord, Subject, Throttle,
};
use serene_core::bot::robots::Rules;
use sha2::{Digest, Sha256};

use super::files::open_in;
use super::*;
use crate::db::schema::NAMES;
use crate::db::table::{Edit, Rows, Snapshot, Table};
use crate::db::{CredentialKind, FILE_NAME, FORMAT_VERSION, restore};
use crate::http::identity::{Identity, KEYS_BLOB, Keyring};
use crate::service::SubscriptionEdit;

const PASSWORD: &str = "fixture password";
const ANN: AccountId = AccountId(2);
const PRIVATE: &str = "https://ann:secret@paid.example/feed";
const ROBOTS: &[u8] = b"User-agent: SereneReader\nDisallow: /a*z$\nAllow: /abz$\nCrawl-delay: 1.5";
const EPISODE: &str = "<item><guid>episode</guid><title>episode</title><author>Zoë</author>\
    <link>https://blog.example/episode</link><pubDate>2025-12-31T12:00:00Z</pubDate>\
    <enclosure url='https://cdn.example/1.mp3' type='audio/mpeg' length='1234'/>\
    <description>&lt;p>東京&lt;img src='/cover.jpg'>&lt;/p></description></item>";

fn path(version: u32, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/format-{version}.{extension}"))
}

#[tokio::test]
async fn a_database_of_each_format_opens_whole() {
    for version in 1..=FORMAT_VERSION {
        let directory = tempfile::tempdir().unwrap();
        let database = zstd::decode_all(File::open(path(version, "redb.zst")).unwrap()).unwrap();
        fs::write(directory.path().join(FILE_NAME), database).unwrap();
        assert_whole(directory.path()).await;
    }
}

#[tokio::test]
async fn a_backup_of_each_format_restores_whole() {
    for version in 1..=FORMAT_VERSION {
        let directory = tempfile::tempdir().unwrap();
        restore(
            File::open(path(version, "backup")).unwrap(),
            directory.path(),
        )
        .unwrap();
        assert_whole(directory.path()).await;
    }
}

#[tokio::test]
#[ignore = "writes the fixtures of a new format; see docs/storage.md"]
async fn write_fixtures() {
    let create = |extension| File::create_new(path(FORMAT_VERSION, extension)).unwrap();
    let directory = tempfile::tempdir().unwrap();
    let world = open_in(directory.path(), START).await.unwrap();
    fill(&world).await;
    for (index, name) in NAMES.iter().enumerate() {
        let count = move |rows: &Snapshot| rows.count(Table::<(), ()>::new(index));
        assert!(
            world.store.read(count).await.unwrap() > 0,
            "no row of {name}"
        );
    }
    world.store.backup(create("backup")).await.unwrap();
    world.store.close().await.unwrap();
    let database = File::open(directory.path().join(FILE_NAME)).unwrap();
    zstd::stream::copy_encode(database, create("redb.zst"), 19).unwrap();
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
        },
        title: Some("Full".into()),
        site_url: Some(url("https://full.example/")),
        icon: FeedIcon {
            declared: Some(url("https://icons.example/a.png")),
            shown: Some(key("https://icons.example/b.png")),
            search_after: at(2),
        },
        category: Some("Arts".into()),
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
        ..*feed_row("https://full.example/feed")
    };
    let holds = vec![Hold {
        until: at(8),
        page: Some(key("https://full.example/queued")),
    }];
    let host_row = HostRecord {
        last_request: Some(at(9)),
        last_page: Some(at(10)),
        holds,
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
        (Key::Host(host), Row::Host(host_row)),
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
            url: url(&format!("https://full.example/{name}")),
            state,
            rests: 1,
            history: history.clone(),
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

fn secret_hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

async fn fill(world: &World) {
    let service = &world.service;
    service.add_account(OWNER, "Ann", PASSWORD).await.unwrap();
    let secrets = |edit: &mut Edit| {
        edit.set_setup_token(secret_hash("set-up"))?;
        edit.add_credential(
            ANN,
            CredentialKind::Session,
            secret_hash("session"),
            "Firefox".into(),
        )?;
        edit.add_credential(
            ANN,
            CredentialKind::Token,
            secret_hash("token"),
            "phone".into(),
        )
    };
    world.store.write(secrets).await.unwrap();
    let save = |blob| world.store.put_meta(KEYS_BLOB, blob);
    Keyring::open(Identity::default(), None, world.store.now(), save)
        .await
        .unwrap();

    world.subscribe_in(OWNER, A, Some("News")).await;
    world
        .edit_feed(B, |row| row.title = Some("Bee".into()))
        .await;
    world.deliver(B, &items("r")).await;
    world.pass(2 * HOUR);
    world.store.housekeep(Some(HOUR)).await.unwrap();
    world.deliver(A, &items("abc")).await;
    world.read(OWNER, "a").await;
    world.read(OWNER, "c").await;
    world.star(OWNER, "b").await;
    world.deliver(B, &items("co")).await;
    world.commit([Change::Moved { feed: B }]).await;
    world.deliver(B, &response()).await;
    world.merge(A, B).await;
    world.list(B).await;
    let icon = world.put_icon("https://site2.example/favicon.ico").await;
    world.edit_feed(B, |row| row.icon.shown = Some(icon)).await;
    world
        .put_page("https://blog.example/a", done("https://cdn.example/a.jpg"))
        .await;

    world.create_feed(C, PRIVATE).await;
    world.deliver(C, &items("p")).await;
    world.commit([Change::PreviewExpired { feed: C }]).await;
    world.subscribe(ANN, C).await;
    let rename = SubscriptionEdit {
        title: Some("Paid".into()),
        folder: None,
    };
    service.refile(ANN, C, rename).await.unwrap();
    world
        .commit(
            crawl_rows()
                .into_iter()
                .map(|(key, row)| Change::Put(key, row)),
        )
        .await;
}

async fn assert_whole(directory: &Path) {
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
    let keys = world.store.get_meta(KEYS_BLOB).await.unwrap();
    let never_saved = async |_| Err("the stored key was not found");
    Keyring::open(Identity::default(), keys, world.store.now(), never_saved)
        .await
        .unwrap();

    for (key, row) in crawl_rows() {
        let stored = world.load(key).await.unwrap();
        if let Row::Robots(robots) = &stored {
            let allows = |path| {
                robots
                    .rules
                    .allows(Kind::Feed, &url(&format!("https://full.example/{path}")))
            };
            assert_eq!((allows("abz"), allows("acz")), (true, false));
        }
        assert_eq!(stored, row);
    }

    assert_eq!(world.shown(OWNER).await, "linked titled episode c+ b* a+");
    let feed = service.subscription(OWNER, A).await.unwrap();
    assert_eq!(
        (feed.id, &*feed.title, feed.folder.as_deref(), feed.unread),
        (B, "Bee", Some("News"), 4)
    );
    assert_eq!(service.icon(OWNER, B).await.unwrap().bytes, PNG);
    assert_eq!(service.catalogue(ANN).await.unwrap()[0].category, "Science");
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

    // Stored identities still match: kept and removed entries are known, a forgotten one is not.
    assert_eq!(
        world.deliver(B, &[response(), items("r")].concat()).await,
        0
    );
    assert_eq!(world.deliver(C, &items("p")).await, 1);
    assert_eq!(world.entry(ANN, "p").await.id, EntryId(11));
    world.assert_sound().await;
}
