//! Typed tables over any ordered key-value store. `docs/storage.md` explains the layout.
//!
//! A backend offers a [`Snapshot`] to read, and applies a [`Batch`] whole or not at all. Everything
//! else is done here, the same for every backend: a [`Transaction`] gathers the batch, and each row
//! carries a version and a [`checksum`].

mod ahead;
mod backend;
pub mod checksum;
mod error;
pub mod format1;
mod key;
mod memory;
mod table;
mod transaction;

pub use self::backend::{Batch, Direction, KeyRange, RawRow, RawRows, Snapshot};
pub use self::error::{Result, StoreError};
pub use self::key::Key;
pub(crate) use self::key::keys;
pub use self::memory::Memory;
pub use self::table::{FirstField, Raw, Table, Unread, Value};
pub use self::transaction::{Transaction, after};
use crate::time::{Now, Time, Wall};

/// The format that this version writes. It reads every earlier one.
pub const FORMAT_VERSION: u32 = 2;

/// Holds the format's number under an empty key, as one byte with no checksum. No later format
/// may change that, since it is how an earlier version knows to keep away.
pub const FORMAT_TABLE: &str = "format";

/// Both clocks, as of the last commit.
pub const CLOCK: Table<(), Now> = Table::new("clock");

/// Named blobs, such as the signing keys.
pub const META: Table<String, Raw> = Table::new("meta");

/// The format of a database; `None` if nothing has been stored in it.
pub fn format_of(snapshot: &dyn Snapshot) -> Result<Option<u32>> {
    let version = match snapshot.get(FORMAT_TABLE, &[])?.as_deref() {
        None if snapshot.tables()?.is_empty() => return Ok(None),
        Some(&[version @ 1..=u8::MAX]) => u32::from(version),
        _ => return Err(StoreError::damaged("it does not say which format it has")),
    };
    if version > FORMAT_VERSION {
        return Err(StoreError::Newer(version));
    }
    Ok(Some(version))
}

/// The first moment of a new database. Its timeline starts far from zero, so that no default time
/// looks recent.
pub fn first_moment(wall: Wall) -> Now {
    let time = Time(wall.0.unsigned_abs());
    Now { time, wall }
}
