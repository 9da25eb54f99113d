//! The database as a file: its format, its clock, a full disk, and backups.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use redb::backends::InMemoryBackend;
use redb::{BackendError, StorageBackend};
use serene_core::storage::{FORMAT_TABLE, FORMAT_VERSION};
use serene_core::storage::{META, Raw};
use serene_transport::db::{self, BackupReport, FILE_NAME, open_backend};
use tokio::sync::oneshot;

use super::*;

pub(super) fn open_file(directory: &Path) -> Result<redb::Database, StoreError> {
    db::open_in(directory, &mut drop)
}

pub(super) fn restore(backup: impl io::Read, directory: &Path) -> Result<BackupReport, StoreError> {
    db::restore(backup, directory, &mut drop)
}

pub(super) async fn open_in(directory: &Path, wall: Wall) -> Result<World, StoreError> {
    World::open(open_file(directory)?, wall).await
}

/// A directory as a `kill -9` would leave `directory` now.
fn crash_image(directory: &Path) -> tempfile::TempDir {
    let image = tempfile::tempdir().unwrap();
    fs::copy(directory.join(FILE_NAME), image.path().join(FILE_NAME)).unwrap();
    image
}

pub(super) async fn backup_of(world: &World) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    world
        .service
        .backup(OWNER, file.reopen().unwrap())
        .await
        .unwrap();
    fs::read(file.path()).unwrap()
}

async fn get_meta(world: &World, name: &'static str) -> Result<Option<Vec<u8>>, StoreError> {
    let blob = world.store.read(|tx| tx.get(META, name.to_owned())).await?;
    Ok(blob.map(|Raw(bytes)| bytes))
}

async fn put_meta(world: &World, name: &'static str, blob: Vec<u8>) -> Result<(), StoreError> {
    (world
        .store
        .write(|tx| tx.put(META, name.to_owned(), &Raw(blob))))
    .await
}

#[tokio::test]
async fn the_file_is_private_and_has_one_user_until_it_is_closed() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(FILE_NAME);
    let world = open_in(directory.path(), START).await.unwrap();
    assert_eq!(
        fs::metadata(&path).unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(
        open_file(directory.path()).err(),
        Some(StoreError::AlreadyOpen)
    );

    world.store.close().await.unwrap();
    assert_eq!(get_meta(&world, "any").await, Err(StoreError::Closed));
    assert_eq!(
        put_meta(&world, "any", Vec::new()).await,
        Err(StoreError::Closed)
    );
    assert!(open_file(directory.path()).is_ok());
}

#[tokio::test]
async fn a_newer_format_is_refused_untouched() {
    let directory = tempfile::tempdir().unwrap();
    let (database, newer) = (open_file(directory.path()).unwrap(), FORMAT_VERSION + 1);
    let transaction = database.begin_write().unwrap();
    let table = redb::TableDefinition::<&[u8], &[u8]>::new(FORMAT_TABLE);
    transaction
        .open_table(table)
        .unwrap()
        .insert(&[][..], &[newer as u8][..])
        .unwrap();
    transaction.commit().unwrap();
    let crashed = crash_image(directory.path());
    database.close().unwrap();

    let path = directory.path().join(FILE_NAME);
    let before = fs::read(&path).unwrap();
    for directory in [&directory, &crashed] {
        assert_eq!(
            open_file(directory.path()).err(),
            Some(StoreError::Newer(newer))
        );
    }
    assert!(fs::read(&path).unwrap() == before);
}

#[tokio::test]
async fn h5_the_timeline_resumes_after_downtime_and_never_runs_back() {
    let directory = tempfile::tempdir().unwrap();
    let world = open_in(directory.path(), START).await.unwrap();
    put_meta(&world, "first", Vec::new()).await.unwrap();
    // The wall clock is set a day ahead while we run, and only the heartbeat stores that.
    world.clock.wall.fetch_add(86_400_000, Ordering::Relaxed);
    world.pass(HOUR);
    for _ in 0..5 {
        tokio::task::yield_now().await;
    }
    let killed = world.store.now();

    for (wall, downtime) in [
        (killed.wall_at(killed.time + HOUR), HOUR),
        (Wall(0), Duration::ZERO),
    ] {
        let image = crash_image(directory.path());
        let restarted = open_in(image.path(), wall).await.unwrap();
        assert_eq!(restarted.time(), killed.time + downtime);
    }
}

#[derive(Clone, Debug, Default)]
struct Disk {
    bytes: Arc<InMemoryBackend>,
    is_full: Arc<AtomicBool>,
}

impl StorageBackend for Disk {
    fn len(&self) -> Result<u64, BackendError> {
        self.bytes.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.bytes.read(offset, out)
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.bytes.set_len(len)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        if self.is_full.load(Ordering::Relaxed) {
            return Err(io::Error::from(io::ErrorKind::StorageFull).into());
        }
        self.bytes.write(offset, data)
    }
}

#[tokio::test]
async fn a_full_disk_stops_all_writing_and_loses_nothing_that_was_acknowledged() {
    let disk = Disk::default();
    let world = World::open(open_backend(disk.clone()).unwrap(), START)
        .await
        .unwrap();
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("a")).await;
    disk.is_full.store(true, Ordering::Relaxed);
    let failure = world
        .store_delivery(A, world.prepare(Some(A), &items("b")).await)
        .await
        .unwrap_err();
    assert!(matches!(failure, StoreError::DiskFull(_)), "{failure}");
    assert_eq!(world.store.failed().await, failure);

    disk.is_full.store(false, Ordering::Relaxed);
    assert_eq!(
        put_meta(&world, "late", Vec::new()).await,
        Err(failure.clone())
    );
    assert_eq!(world.store.close().await, Err(failure));
    let world = World::open(open_backend(disk).unwrap(), START)
        .await
        .unwrap();
    assert_eq!(world.shown(OWNER).await, "a");
    world.assert_sound().await;
}

#[tokio::test]
async fn a_file_that_is_empty_junk_cut_short_or_overwritten_is_no_new_install() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(FILE_NAME);
    let world = open_in(directory.path(), START).await.unwrap();
    world.store.close().await.unwrap();
    let whole = fs::read(&path).unwrap();
    let mut overwritten = whole.clone();
    overwritten[4096..]
        .as_chunks_mut()
        .0
        .fill([1, 0, 0xff, 0xff]);

    for bytes in [&b""[..], b"junk", &whole[..whole.len() / 2], &overwritten] {
        fs::write(&path, bytes).unwrap();
        let error = open_in(directory.path(), START).await.err();
        assert!(
            matches!(
                error,
                Some(StoreError::Unusable(_) | StoreError::Damaged(_))
            ),
            "{error:?}"
        );
    }
}

#[tokio::test]
async fn compacting_gives_space_back_and_work_goes_on() {
    let directory = tempfile::tempdir().unwrap();
    let size = || {
        fs::metadata(directory.path().join(FILE_NAME))
            .unwrap()
            .len()
    };
    let world = open_in(directory.path(), START).await.unwrap();
    put_meta(&world, "large", vec![1; 8 << 20]).await.unwrap();
    world.subscribe(OWNER, A).await;
    put_meta(&world, "large", Vec::new()).await.unwrap();
    world.service.compact(OWNER).await.unwrap();
    assert!(size() < 4 << 20, "{} bytes", size());

    world.deliver(A, &items("a")).await;
    assert_eq!(world.shown(OWNER).await, "a");
    world.assert_sound().await;
}

#[tokio::test]
async fn a_restored_backup_has_everything_and_starts_the_search_index_anew() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("abc")).await;
    world.read(OWNER, "a").await;
    world.star(OWNER, "b").await;
    put_meta(&world, "keys", b"secret".to_vec()).await.unwrap();
    let position = world
        .service
        .log(Default::default(), 10)
        .await
        .unwrap()
        .next;

    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("new");
    let report = restore(backup_of(&world).await.as_slice(), &directory).unwrap();
    assert_eq!((report.accounts, report.feeds, report.entries), (1, 1, 3));
    let restored = open_in(&directory, START).await.unwrap();
    assert_eq!(restored.shown(OWNER).await, "c b* a+");
    assert_eq!(
        get_meta(&restored, "keys").await,
        Ok(Some(b"secret".to_vec()))
    );
    assert_eq!(
        restored.service.check(OWNER).await,
        world.service.check(OWNER).await
    );
    assert!(restored.service.log(position, 10).await.unwrap().reset);
}

/// Takes nothing until it is let go.
struct StalledPipe(Option<(oneshot::Sender<()>, mpsc::Receiver<()>)>, File);

impl io::Write for StalledPipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some((stalled, let_go)) = self.0.take() {
            stalled.send(()).unwrap();
            let_go.recv().unwrap();
        }
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

#[tokio::test]
async fn a_stalled_backup_holds_up_nothing_and_shows_the_moment_it_began() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("a")).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let ((stalled, has_stalled), (let_go, is_let_go)) = (oneshot::channel(), mpsc::channel());
    let pipe = StalledPipe(Some((stalled, is_let_go)), file.reopen().unwrap());
    let (service, runtime) = (world.service.clone(), tokio::runtime::Handle::current());
    let backup = tokio::task::spawn_blocking(move || runtime.block_on(service.backup(OWNER, pipe)));
    has_stalled.await.unwrap();

    world.deliver(A, &items("b")).await;
    let busy = Some(ServiceError::Store(StoreError::BackingUp));
    assert_eq!(world.service.compact(OWNER).await.err(), busy);
    assert_eq!(world.service.check(OWNER).await.err(), busy);
    assert_eq!(world.shown(OWNER).await, "b a");
    let_go.send(()).unwrap();
    backup.await.unwrap().unwrap();

    let directory = tempfile::tempdir().unwrap();
    restore(file, directory.path()).unwrap();
    let restored = open_in(directory.path(), START).await.unwrap();
    assert_eq!(restored.shown(OWNER).await, "a");
}

#[tokio::test]
async fn restoring_refuses_a_damaged_backup_and_a_directory_in_use() {
    let backup = backup_of(&World::new().await).await;
    let directory = tempfile::tempdir().unwrap();
    let refusal = |bytes: &[u8]| restore(bytes, directory.path()).unwrap_err();
    let mut damaged = vec![b"<opml/>".to_vec(), [&backup[..], b"more"].concat()];
    for at in (0..backup.len()).step_by(23).chain([backup.len() - 1]) {
        damaged.push(backup[..at].to_vec());
        damaged.push(backup.clone());
        damaged.last_mut().unwrap()[at] ^= 0x10;
    }
    for bytes in damaged {
        let error = refusal(&bytes);
        assert!(
            matches!(error, StoreError::BadBackup(_) | StoreError::Newer(_)),
            "{error}"
        );
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
    }

    File::create(directory.path().join(FILE_NAME)).unwrap();
    assert_eq!(refusal(&backup), StoreError::NotEmpty);
}
