//! Damage to the file: it is never served or backed up as sound, and a repair says what it cost.

use std::fs;
use std::path::Path;

use md5::{Digest, Md5};
use serene_transport::db::{self, FILE_NAME};

use super::files::{open_in, restore};
use super::*;

const PAGE_BYTES: usize = 4096;

/// Entries that do not compress, so that each feed's take several pages.
fn long_items(feed: FeedId) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(feed.0);
    let mut text = || String::from_iter((0..1500).map(|_| random.alphanumeric()));
    Vec::from_iter((0..8).map(|n| item_with(&format!("{feed}-{n}"), Some(minute(n)), &text())))
}

/// The bytes of a closed database with two readers and three feeds.
async fn stocked(directory: &Path) -> Vec<u8> {
    let world = open_in(directory, START).await.unwrap();
    let ann = world.reader("ann").await;
    for (account, feed) in [(OWNER, A), (OWNER, B), (ann, B), (ann, C)] {
        world.subscribe_in(account, feed, Some("News")).await;
        world.deliver(feed, &long_items(feed)).await;
        world.read(account, &format!("{feed}-1")).await;
        world.star(account, &format!("{feed}-{}", account.0)).await;
    }
    world.service.compact(OWNER).await.unwrap();
    world.store.close().await.unwrap();
    fs::read(directory.join(FILE_NAME)).unwrap()
}

/// What both readers are told: each subscription and each article, or an error.
async fn answers(world: &World) -> Result<(Vec<Subscription>, Vec<Article>), ServiceError> {
    let (mut feeds, mut articles) = (Vec::new(), Vec::new());
    for account in [OWNER, AccountId(2)] {
        feeds.extend(world.service.subscriptions(account).await?);
        articles.extend(
            world
                .service
                .articles(account, EntryQuery::default())
                .await?
                .items,
        );
    }
    Ok((feeds, articles))
}

/// Flips a bit for each seed. `SERENE_FLIPS` sets how many seeds.
#[tokio::test]
async fn no_flipped_bit_gives_a_wrong_answer_or_a_wrong_backup() {
    let directory = tempfile::tempdir().unwrap();
    let sound = stocked(directory.path()).await;
    let world = open_in(directory.path(), START).await.unwrap();
    let right = answers(&world).await.unwrap();
    // Most of a small file is unused, so the flips aim near the bytes that are not zero.
    let used =
        Vec::from_iter((0..sound.len()).filter(|at| sound[*at] != 0 && sound[*at] != u8::MAX));
    let flips = std::env::var("SERENE_FLIPS").map_or(40, |flips| flips.parse().unwrap());
    let (mut noticed, mut whole) = (0, 0);
    for seed in 0..flips {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), sound.clone());
        let at = used[random.usize(..used.len())];
        // Every other flip hits the start of a page, where redb's own structure is.
        let at = if seed % 2 == 0 {
            at
        } else {
            at / PAGE_BYTES * PAGE_BYTES + random.usize(..128)
        };
        bytes[at] ^= 1 << random.u8(..8);
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join(FILE_NAME), bytes).unwrap();
        let Ok(world) = open_in(directory.path(), START).await else {
            continue;
        };
        if let Ok((feeds, articles)) = answers(&world).await {
            assert_eq!(feeds, right.0, "seed {seed}");
            assert!(
                articles.iter().all(|article| right.1.contains(article)),
                "seed {seed}"
            );
            whole += u64::from(articles == right.1);
        }
        let backup = tempfile::NamedTempFile::new().unwrap();
        if world
            .service
            .backup(OWNER, backup.reopen().unwrap())
            .await
            .is_ok()
        {
            let copy = tempfile::tempdir().unwrap();
            restore(backup, copy.path()).unwrap();
            let copy = open_in(copy.path(), START).await.unwrap();
            assert!(answers(&copy).await.unwrap() == right, "seed {seed}");
            drop(copy.store.close().await);
        } else {
            noticed += 1;
        }
        drop(world.store.close().await);
    }
    println!("of {flips} flips, {whole} cost no entry, and backups refused {noticed}");
    assert!(
        noticed > flips / 4 && whole > flips / 2,
        "{noticed} noticed, {whole} whole"
    );
}

/// Damages the first block in the file with `damage`.
async fn with_damaged_block(damage: fn(&mut [u8])) -> (tempfile::TempDir, World) {
    let directory = tempfile::tempdir().unwrap();
    let mut bytes = stocked(directory.path()).await;
    let frame = bytes
        .windows(4)
        .position(|start| start == b"\x28\xb5\x2f\xfd");
    damage(&mut bytes[frame.unwrap()..][..64]);
    fs::write(directory.path().join(FILE_NAME), bytes).unwrap();
    let world = open_in(directory.path(), START).await.unwrap();
    assert_ne!(world.service.check(OWNER).await.unwrap().problems, [""; 0]);
    assert!(world.service.backup(OWNER, std::io::sink()).await.is_err());
    (directory, world)
}

#[tokio::test]
async fn one_flipped_bit_costs_nothing_and_is_mended_for_good() {
    let (directory, world) = with_damaged_block(|bytes| bytes[9] ^= 4).await;
    assert_eq!(answers(&world).await.unwrap().1.len(), 32);
    world.store.close().await.unwrap();
    let report = db::repair(directory.path(), START).unwrap();
    assert_eq!(
        report.problems,
        ["rows of blocks that had a flipped bit, and are mended: 1"]
    );
    open_in(directory.path(), START)
        .await
        .unwrap()
        .assert_sound()
        .await;
}

#[tokio::test]
async fn worse_damage_costs_one_block_whose_entries_a_repair_names_and_the_feed_brings_back() {
    let (directory, world) = with_damaged_block(|bytes| bytes.fill(0)).await;
    let searchable = world.service.log(LogPosition::default(), 99).await.unwrap();
    assert_eq!(searchable.documents.len(), 16);
    assert!(answers(&world).await.unwrap().1.len() >= 16);
    let (_, moved) = world.move_out_and_in().await;
    assert_eq!(moved.omissions.skipped[0].what, "8 of the entries");

    let report = world
        .service
        .repair(OWNER, directory.path().into())
        .await
        .unwrap();
    let named = report
        .problems
        .iter()
        .filter(|problem| problem.starts_with("entry "));
    assert_eq!((named.count(), report.entries), (8, 16), "{report:?}");
    world.assert_sound().await;
    let mut returned = 0;
    for feed in [A, B, C] {
        returned += world.deliver(feed, &long_items(feed)).await;
    }
    assert_eq!(returned, 8);
}

#[tokio::test]
async fn a_repair_makes_the_rows_agree_whichever_table_is_lost() {
    use redb::TableHandle;
    let directory = tempfile::tempdir().unwrap();
    stocked(directory.path()).await;
    let world = open_in(directory.path(), START).await.unwrap();
    let token = world
        .service
        .create_token(OWNER, "phone")
        .await
        .unwrap()
        .secret;
    let fever_key = Md5::digest(format!("owner:{token}"));
    let fever_key = String::from_iter(fever_key.iter().map(|byte| format!("{byte:02x}")));
    world.store.close().await.unwrap();
    let path = directory.path().join(FILE_NAME);
    let sound = fs::read(&path).unwrap();
    for number in 0.. {
        fs::write(&path, &sound).unwrap();
        let database = redb::Database::open(&path).unwrap();
        let transaction = database.begin_write().unwrap();
        let Some(table) = transaction.list_tables().unwrap().nth(number) else {
            return assert!(number > 12);
        };
        let name = table.name().to_owned();
        transaction.delete_table(table).unwrap();
        transaction.commit().unwrap();
        database.close().unwrap();

        db::repair(directory.path(), START).unwrap();
        let world = open_in(directory.path(), START).await.unwrap();
        assert_eq!(
            world.service.check(OWNER).await.unwrap().problems,
            [""; 0],
            "{name}"
        );
        assert_eq!(answers(&world).await.unwrap().0.len(), 4, "{name}");
        let by_fever = world.service.fever_key(&fever_key).await.unwrap();
        assert_eq!(by_fever.is_some(), name != "credentials", "{name}");
        world.store.close().await.unwrap();
    }
}
