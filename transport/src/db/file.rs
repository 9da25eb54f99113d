//! Opening the database, and refusing one that a later version wrote.

use std::cell::Cell;
use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};

use redb::backends::FileBackend;
use redb::{
    BackendError, Database, DatabaseError, ReadableDatabase, ReadableTable, StorageBackend,
    TableError,
};

use super::FORMAT_VERSION;
use super::error::{Result, StoreError};
use super::schema::{FORMAT, NAMES};
use super::table::{Value, definition};

/// The database's name in the data directory.
pub const FILE_NAME: &str = "serene.redb";
/// Enough for the lists of a large account. The system's page cache stands behind it.
const CACHE_BYTES: usize = 32 << 20;

/// Opens or creates a database file, for its owner's eyes only. Blocks.
pub fn open_file(path: &Path) -> Result<Database> {
    catch_redb_panic(|| open_trusted_file(path))
}

/// redb trusts its file, and panics at some damage that only reading every page would find first.
/// While opening, such a panic is an error like any other, and prints nothing of its own.
pub(super) fn catch_redb_panic<T>(open: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_OPENING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match IS_OPENING.get() {
            true => tracing::debug!(%panic, "the database could not be opened"),
            false => usual(panic),
        }));
    });
    IS_OPENING.set(true);
    let opened = panic::catch_unwind(AssertUnwindSafe(open));
    IS_OPENING.set(false);
    opened.unwrap_or_else(|_| Err(StoreError::damaged("its first pages make no sense")))
}

fn open_trusted_file(path: &Path) -> Result<Database> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).mode(0o600);
    let file = options.open(path)?;
    if file.metadata()?.len() > 0 {
        // Opening for writing changes the file's header, so the format is read first.
        match Database::builder().open_read_only(path) {
            Err(DatabaseError::RepairAborted) => {
                check_format(&open_backend(Rehearsal::of(&file)?)?)
            }
            database => check_format(&database?),
        }?;
    }
    open_backend(FileBackend::new(file))
}

/// Opens or creates a database on any storage. Blocks.
pub fn open_backend(backend: impl StorageBackend) -> Result<Database> {
    let mut builder = Database::builder();
    Ok(builder
        .set_cache_size(CACHE_BYTES)
        .create_with_backend(backend)?)
}

/// A database that has no format yet passes.
pub(super) fn check_format(database: &impl ReadableDatabase) -> Result<()> {
    let table = match database
        .begin_read()?
        .open_table(definition(NAMES[FORMAT.index]))
    {
        Err(TableError::TableDoesNotExist(_)) => return Ok(()),
        table => table?,
    };
    let version = table.first()?.map(|(_, row)| u32::decode(row.value()));
    match version.transpose()? {
        Some(version) if version > FORMAT_VERSION => Err(StoreError::Newer(version)),
        _ => Ok(()),
    }
}

/// A file whose writes stay in memory, so that recovery from a crash can be tried on it unseen.
#[derive(Debug)]
struct Rehearsal {
    file: File,
    file_len: u64,
    written: Mutex<Written>,
}

#[derive(Debug)]
struct Written {
    len: u64,
    /// By offset, oldest first.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Rehearsal {
    fn of(file: &File) -> io::Result<Rehearsal> {
        let len = file.metadata()?.len();
        let writes = Vec::new();
        Ok(Rehearsal {
            file: file.try_clone()?,
            file_len: len,
            written: Mutex::new(Written { len, writes }),
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Written) -> T) -> Result<T, BackendError> {
        Ok(work(
            &mut self.written.lock().unwrap_or_else(PoisonError::into_inner),
        ))
    }
}

impl StorageBackend for Rehearsal {
    fn len(&self) -> Result<u64, BackendError> {
        self.with(|written| written.len)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let end = offset + out.len() as u64;
        let in_file = end.min(self.file_len).saturating_sub(offset) as usize;
        self.file.read_exact_at(&mut out[..in_file], offset)?;
        out[in_file..].fill(0);
        self.with(|written| {
            for (at, bytes) in &written.writes {
                let (from, to) = (offset.max(*at), end.min(at + bytes.len() as u64));
                if from < to {
                    let within = |start: u64| (from - start) as usize..(to - start) as usize;
                    out[within(offset)].copy_from_slice(&bytes[within(*at)]);
                }
            }
        })
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.with(|written| written.len = len)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.with(|written| written.writes.push((offset, data.to_vec())))
    }
}
