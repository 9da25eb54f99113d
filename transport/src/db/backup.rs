//! A backup is every row of one snapshot, as a stream.
//!
//! After [`MAGIC`] and the format version comes one checksummed zstd frame. It holds each table's
//! name, its number of rows and those rows, and then an empty name. Numbers are little-endian, and
//! every name, key and value follows its length.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use redb::{ReadableTable, ReadableTableMetadata};
use serde::{Deserialize, Serialize};

use super::error::{Result, StoreError};
use super::schema::{ACCOUNTS, FEEDS, NAMES, STATE};
use super::table::{Rows, Snapshot, transact};
use super::{FILE_NAME, FORMAT_VERSION, Store, open_file};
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
    fn of(rows: &impl Rows) -> Result<BackupReport> {
        Ok(BackupReport {
            accounts: rows.count(ACCOUNTS)?,
            feeds: rows.count(FEEDS)?,
            entries: rows.state().entries,
        })
    }
}

impl Store {
    pub(crate) async fn backup(&self, out: impl Write + Send + 'static) -> Result<BackupReport> {
        let shared = self.shared.clone();
        let backup = move || {
            // `out` may stall for ever, so the snapshot holds no lock that a stop would wait for.
            let begin = |database: &_| Snapshot::begin(database, shared.now());
            shared.with_database(begin)?.backup(out)
        };
        self.env().run(Pool::Read, backup).await?
    }
}

impl Snapshot {
    fn backup(&self, mut out: impl Write) -> Result<BackupReport> {
        out.write_all(MAGIC)?;
        out.write_all(&FORMAT_VERSION.to_le_bytes())?;
        let mut encoder = zstd::Encoder::new(out, COMPRESSION_LEVEL)?;
        encoder.include_checksum(true)?;
        let mut out = BufWriter::new(encoder);
        for (index, name) in NAMES.iter().enumerate() {
            let table = self.raw(index)?;
            write_field(&mut out, name.as_bytes())?;
            out.write_all(&table.len()?.to_le_bytes())?;
            for row in table.iter()? {
                let (key, value) = row?;
                write_field(&mut out, key.value())?;
                write_field(&mut out, value.value())?;
            }
        }
        write_field(&mut out, b"")?;
        let encoder = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        encoder.finish()?.flush()?;
        BackupReport::of(self)
    }
}

/// Turns a backup into the database of `directory`, which must not have one. Blocks.
///
/// If it fails, it leaves no file behind.
pub fn restore(mut backup: impl Read, directory: &Path) -> Result<BackupReport> {
    if read_array(&mut backup)? != *MAGIC {
        return Err(StoreError::BadBackup("it does not start as one".into()));
    }
    let version = u32::from_le_bytes(read_array(&mut backup)?);
    if version > FORMAT_VERSION {
        return Err(StoreError::Newer(version));
    }
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(directory)?;
    if directory.join(FILE_NAME).try_exists()? {
        return Err(StoreError::NotEmpty);
    }
    // Nothing can take a half-restored database for a whole one.
    let partial = directory.join(format!("{FILE_NAME}.restoring"));
    if partial.try_exists()? {
        fs::remove_file(&partial)?;
    }
    let restored = fill(&partial, BufReader::new(zstd::Decoder::new(backup)?)).and_then(|report| {
        // Unlike renaming, this cannot replace a database that has appeared meanwhile.
        fs::hard_link(&partial, directory.join(FILE_NAME))?;
        Ok(report)
    });
    let removed = fs::remove_file(&partial);
    let report = restored?;
    removed?;
    File::open(directory)?.sync_all()?;
    Ok(report)
}

fn fill(path: &Path, mut backup: impl Read) -> Result<BackupReport> {
    let database = open_file(path)?;
    let report = transact(&database, |edit| {
        loop {
            let name = read_field(&mut backup)?;
            if name.is_empty() {
                break;
            }
            let index = NAMES.iter().position(|known| known.as_bytes() == name);
            let table = edit.raw_mut(index.ok_or_else(|| bad("it has an unknown table"))?)?;
            for _ in 0..u64::from_le_bytes(read_array(&mut backup)?) {
                let (key, value) = (read_field(&mut backup)?, read_field(&mut backup)?);
                table.insert(key.as_slice(), value.as_slice())?;
            }
        }
        // Reading to the end verifies the checksum.
        if backup.read(&mut [0]).map_err(bad)? > 0 {
            return Err(bad("it goes on past its end"));
        }
        edit.state = edit.need(STATE, ())?;
        // The ids after the backup's last will be given out again, to other entries.
        edit.state.database =
            getrandom::u64().map_err(|error| StoreError::Io(error.to_string()))? | 1;
        BackupReport::of(edit)
    })?;
    database.close()?;
    Ok(report)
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
