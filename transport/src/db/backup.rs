//! A backup is every row of one snapshot, as a stream.
//!
//! After [`MAGIC`] and the format version comes one checksummed zstd frame. It holds each table's
//! name, its number of rows and those rows, and then an empty name. Numbers are little-endian, and
//! every name, key and value follows its length.

use std::fs::DirBuilder;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use redb::Database;
use serde::{Deserialize, Serialize};
use serene_core::bot::command::BotStatus;
use serene_core::bot::store::FEEDS;
use serene_core::library::{self, feeds};
use serene_core::storage::checksum::{self, Condition};
use serene_core::storage::{
    Batch, Direction, FORMAT_TABLE, FORMAT_VERSION, KeyRange, Result, Snapshot, StoreError,
    Transaction,
};
use serene_core::time::Now;

use super::backend::{RedbSnapshot, apply, transact};
use super::file::{self, FILE_NAME, NewFile, OnProgress, RESTORING};
use super::postgres::Postgres;
use super::remote::{self, TRANSIENT};
use super::{Store, random};
use crate::env::Pool;

/// How every backup starts.
pub const MAGIC: &[u8; 20] = b"SereneReader backup\n";
/// Most of the bytes are compressed already.
const COMPRESSION_LEVEL: i32 = 1;
/// No row is longer, so a damaged length is refused before it is believed.
const LONGEST_FIELD: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupReport {
    pub accounts: u64,
    pub feeds: u64,
    pub entries: u64,
}

impl BackupReport {
    fn of(tx: &Transaction) -> Result<BackupReport> {
        let status = feeds::status(tx, BotStatus::default())?;
        Ok(BackupReport {
            accounts: status.accounts,
            feeds: tx.count(FEEDS)?,
            entries: status.entries,
        })
    }
}

impl Store {
    /// Streams one moment's state of everything stored to `out`. It fails at the first damaged row.
    pub async fn backup(&self, out: impl Write + Send + 'static) -> Result<BackupReport> {
        let shared = self.shared.clone();
        let backup = move || {
            let copy = |snapshot: &dyn Snapshot| {
                write_backup(snapshot, out)?;
                BackupReport::of(&Transaction::new(snapshot, shared.now()))
            };
            match shared.remote() {
                Some(remote) => remote::read(&**remote, false, copy)?,
                // `out` may stall for ever, so the snapshot holds no lock that a stop would wait for.
                None => copy(&shared.with_file(RedbSnapshot::begin)?),
            }
        };
        self.env().run(Pool::Backup, backup).await?
    }
}

fn write_backup(snapshot: &dyn Snapshot, mut out: impl Write) -> Result<()> {
    out.write_all(MAGIC)?;
    out.write_all(&FORMAT_VERSION.to_le_bytes())?;
    let mut encoder = zstd::Encoder::new(out, COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    let mut out = BufWriter::new(encoder);
    let mut tables = snapshot.tables()?;
    tables.retain(|table| !table.starts_with(TRANSIENT));
    for table in tables {
        let damaged =
            || StoreError::damaged(format_args!("a row of {table} is damaged or missing"));
        let mut left = snapshot.count(&table)?;
        write_field(&mut out, table.as_bytes())?;
        out.write_all(&left.to_le_bytes())?;
        for row in snapshot.range(&table, KeyRange::ALL, Direction::Forward)? {
            let (key, mut value) = row?;
            if table != FORMAT_TABLE
                && checksum::verify(&table, &key, &mut value) != Condition::Sound
            {
                return Err(damaged());
            }
            left = left.checked_sub(1).ok_or_else(damaged)?;
            write_field(&mut out, &key)?;
            write_field(&mut out, &value)?;
        }
        if left > 0 {
            return Err(damaged());
        }
    }
    write_field(&mut out, b"")?;
    let encoder = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok(encoder.finish()?.flush()?)
}

/// Turns a backup of any format into the database of `directory`, which must not have one. Blocks.
///
/// If it fails, it leaves no file behind.
pub fn restore(
    backup: impl Read,
    directory: &Path,
    on_progress: OnProgress,
) -> Result<BackupReport> {
    let path = directory.join(FILE_NAME);
    if path.try_exists()? {
        return Err(StoreError::NotEmpty);
    }
    let (new, report) = unpack(backup, directory, on_progress)?;
    new.link_as(&path).map(|()| report)
}

impl Postgres {
    /// The same into this database, which must be empty, by way of a temporary file in `directory`.
    pub fn restore(
        &self,
        backup: impl Read,
        directory: &Path,
        on_progress: OnProgress,
    ) -> Result<BackupReport> {
        if !self.is_empty()? {
            return Err(StoreError::InUse);
        }
        let (new, report) = unpack(backup, directory, on_progress)?;
        self.fill(&RedbSnapshot::begin(&new.database)?)?;
        Ok(report)
    }
}

fn unpack(
    mut backup: impl Read,
    directory: &Path,
    on_progress: OnProgress,
) -> Result<(NewFile, BackupReport)> {
    if read_array(&mut backup)? != *MAGIC {
        return Err(bad("it does not start as one"));
    }
    let version = u32::from_le_bytes(read_array(&mut backup)?);
    if version > FORMAT_VERSION {
        return Err(StoreError::Newer(version));
    }
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(directory)?;
    let mut new = NewFile::create(directory, RESTORING)?;
    fill(&new.database, BufReader::new(zstd::Decoder::new(backup)?))?;
    match file::format(&new.database)? {
        None => return Err(bad("it is empty")),
        Some(1) => new = file::upgrade(&new.database, directory, on_progress)?.0,
        Some(_) => {}
    }
    let report = transact(&new.database, Now::default(), |tx| {
        // The ids after the backup's last will be given out again, to other entries.
        library::renew_database_id(tx, random()?)?;
        BackupReport::of(tx)
    })?;
    Ok((new, report))
}

fn fill(database: &Database, mut backup: impl Read) -> Result<()> {
    let mut batch = Batch::default();
    loop {
        let table = String::from_utf8(read_field(&mut backup)?).map_err(bad)?;
        if table.is_empty() {
            break;
        }
        for _ in 0..u64::from_le_bytes(read_array(&mut backup)?) {
            let (key, value) = (read_field(&mut backup)?, read_field(&mut backup)?);
            batch.set(&table, key, Some(value));
            if batch.is_large() {
                apply(database, std::mem::take(&mut batch))?;
            }
        }
    }
    // Reading to the end verifies the checksum.
    if backup.read(&mut [0]).map_err(bad)? > 0 {
        return Err(bad("it goes on past its end"));
    }
    apply(database, batch)
}

fn write_field(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&(bytes.len() as u32).to_le_bytes())?;
    out.write_all(bytes)
}

fn read_field(backup: &mut impl Read) -> Result<Vec<u8>> {
    let len = u64::from(u32::from_le_bytes(read_array(backup)?));
    if len > LONGEST_FIELD {
        return Err(bad("a row is too long"));
    }
    let mut bytes = vec![0; len as usize];
    backup.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn read_array<const N: usize>(backup: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    backup.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> StoreError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => bad("it is cut short"),
        _ => bad(error),
    }
}

fn bad(why: impl ToString) -> StoreError {
    StoreError::BadBackup(why.to_string())
}
