//! The database's file. A new one is always built under another name and then put in place, so a
//! kill or a full disk at any moment leaves either the old file or a whole new one.

use std::fs::{self, File, OpenOptions};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use redb::Database;
use redb::backends::FileBackend;
use serene_core::library::check::reconcile;
use serene_core::storage::format1::Upgrade;
use serene_core::storage::{Batch, Result, StoreError, format_of};

use super::backend::{RedbSnapshot, apply, guarded, open_backend, transact};

/// The database's name in the data directory.
pub const FILE_NAME: &str = "serene.redb";
/// The names of files that are being built. One that a kill leaves behind is of no use.
pub const PARTIAL_FILE_NAMES: [&str; 2] = [BUILDING, RESTORING];
pub(super) const BUILDING: &str = "serene.redb.new";
pub(super) const RESTORING: &str = "serene.redb.restoring";

/// Where an old database is kept if its upgrade met damage.
const DAMAGED_ORIGINAL: &str = "serene.redb.damaged";

/// What an upgrade has to tell whoever started it.
pub enum Upgrading {
    Progress { done: u64, total: u64 },
    Damage(String),
}

pub type OnProgress<'a> = &'a mut dyn FnMut(Upgrading);

/// Opens the database of a directory, after creating it or bringing it to today's format. Blocks.
pub fn open_in(directory: &Path, on_progress: OnProgress) -> Result<Database> {
    let path = directory.join(FILE_NAME);
    if !path.try_exists()? {
        NewFile::create(directory, BUILDING)?.link_as(&path)?;
    }
    // Opening for writing changes the file's header, so a newer format is refused before that.
    // After a crash this fails, and redb must recover first.
    if let Ok(database) = guarded(|| Database::builder().open_read_only(&path)) {
        format(&database)?;
    }
    let database = open_existing(&path)?;
    if format(&database)? != Some(1) {
        return Ok(database);
    }
    let (upgraded, is_whole) = upgrade(&database, directory, on_progress)?;
    drop(database);
    if !is_whole {
        let kept = directory.join(DAMAGED_ORIGINAL);
        drop(fs::remove_file(&kept));
        fs::hard_link(&path, &kept)?;
        on_progress(Upgrading::Damage(format!(
            "the old file is kept as {}",
            kept.display()
        )));
    }
    upgraded.replace(&path)?;
    open_existing(&path)
}

pub(super) fn open_existing(path: &Path) -> Result<Database> {
    let file = OpenOptions::new().read(true).write(true).open(path)?;
    if file.metadata()?.len() == 0 {
        let why = format!("{FILE_NAME} is empty; if nothing was ever stored in it, delete it");
        return Err(StoreError::Unusable(why));
    }
    open_backend(FileBackend::new(file))
}

pub(super) fn format(database: &impl redb::ReadableDatabase) -> Result<Option<u32>> {
    format_of(&RedbSnapshot::begin(database)?)
}

/// Converts a database of format 1 into a new file, and says whether every row could be read.
pub(super) fn upgrade(
    old: &Database,
    directory: &Path,
    on_progress: OnProgress,
) -> Result<(NewFile, bool)> {
    let (snapshot, new) = (
        RedbSnapshot::begin(old)?.unchecked(),
        NewFile::create(directory, BUILDING)?,
    );
    let mut upgrade = Upgrade::new(&snapshot)?;
    let (now, mut is_damaged, mut has_more) = (upgrade.now()?, false, true);
    while has_more {
        let Upgrade { done, total, .. } = upgrade;
        on_progress(Upgrading::Progress { done, total });
        transact(&new.database, now, |tx| {
            has_more = upgrade.step(tx)?;
            for problem in tx.take_damage() {
                on_progress(Upgrading::Damage(format!("a row is left out: {problem}")));
                is_damaged = true;
            }
            Ok(())
        })?;
    }
    if is_damaged {
        for problem in transact(&new.database, now, reconcile)? {
            on_progress(Upgrading::Damage(problem));
        }
    }
    new.set_format()?;
    let (done, total) = (upgrade.total, upgrade.total);
    on_progress(Upgrading::Progress { done, total });
    Ok((new, !is_damaged))
}

/// A database under a temporary name, which is deleted unless it is put in place.
pub(super) struct NewFile {
    pub database: Database,
    name: TemporaryName,
}

struct TemporaryName(PathBuf);

impl NewFile {
    /// It is for its owner's eyes only.
    pub fn create(directory: &Path, name: &str) -> Result<NewFile> {
        let name = TemporaryName(directory.join(name));
        // What a kill left may be a second name for the database itself, so it is not truncated.
        drop(fs::remove_file(&name.0));
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true).mode(0o600);
        let database = open_backend(FileBackend::new(options.open(&name.0)?))?;
        Ok(NewFile { database, name })
    }

    pub fn set_format(&self) -> Result<()> {
        let mut batch = Batch::default();
        batch.set_format();
        apply(&self.database, batch)
    }

    /// Unlike renaming, this cannot replace a database that has appeared meanwhile.
    pub fn link_as(self, path: &Path) -> Result<()> {
        self.put_in_place(path, |from, to| fs::hard_link(from, to))
    }

    pub fn replace(self, path: &Path) -> Result<()> {
        self.put_in_place(path, |from, to| fs::rename(from, to))
    }

    fn put_in_place(self, path: &Path, put: fn(&Path, &Path) -> std::io::Result<()>) -> Result<()> {
        let NewFile { database, name } = self;
        guarded(|| database.close())?;
        put(&name.0, path)?;
        drop(name);
        Ok(File::open(path.with_file_name("."))?.sync_all()?)
    }
}

impl Drop for TemporaryName {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.0));
    }
}
