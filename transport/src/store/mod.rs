//! The redb database: the engine's rows, the entries, and what each account has made of them.
#![allow(unused, clippy::todo)]

mod error;

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serene_core::content::Feed;
use serene_core::http::FetchId;
use serene_core::protocol::Restored;
use serene_core::records::{Change, FeedId, Key, Row};
use serene_core::time::Now;
use url::Url;

use self::error::Result;
pub use self::error::StoreError;
use crate::env::Env;
use crate::metrics::Metrics;

/// The format that this version writes. It reads every earlier one.
pub const FORMAT_VERSION: u32 = 1;
/// The database's name in the data directory.
pub const FILE_NAME: &str = "serene.redb";

/// Counts from 1 in the order of commits, and is never reused.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct EntryId(pub u64);

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Opens or creates a database file, for its owner's eyes only. Blocks.
pub fn open_file(path: &Path) -> Result<redb::Database> {
    todo!()
}

/// Opens or creates a database on any storage. Blocks.
pub fn open_backend(backend: impl redb::StorageBackend) -> Result<redb::Database> {
    todo!()
}

/// Turns a backup into the database of `directory`, which must be empty or absent. Blocks.
pub fn restore(backup: impl Read, directory: &Path) -> Result<BackupReport> {
    todo!()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackupReport {
    pub accounts: u64,
    pub feeds: u64,
    pub entries: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckReport {
    pub rows: u64,
    pub feeds: u64,
    pub entries: u64,
    /// Empty if the database is sound.
    pub problems: Vec<String>,
}

/// A feed's entries, ready for the writer.
pub struct Batch {}

impl Batch {
    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        todo!()
    }
}

pub struct Prepared {
    pub batch: Batch,
    /// Entries that were not stored before.
    pub new_entries: u32,
    /// P7: the pages to read for preview images, without those of entries that retention removed.
    pub pages: Vec<Url>,
}

/// What a [`Change`] that names a fetch stores.
pub enum Payload {
    Entries(Batch),
    Icon(Vec<u8>),
}

/// How far start-up has read. The default is the beginning.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scan {}

#[derive(Clone)]
pub struct Store {}

impl Store {
    /// Refuses a newer format, resumes the timeline, and spawns the writer on the current runtime.
    pub async fn open(database: redb::Database, env: Env, metrics: Metrics) -> Result<Store> {
        todo!()
    }

    /// The present, on the timeline that goes on across restarts.
    pub fn now(&self) -> Now {
        todo!()
    }

    /// The reading of [`Clock::elapsed`](crate::env::Clock::elapsed) at which `time` comes.
    pub fn elapsed_at(&self, time: serene_core::time::Time) -> std::time::Duration {
        todo!()
    }

    /// The next piece of what the engine keeps in memory. The last is [`Restored::Done`].
    pub async fn scan(&self, from: Scan) -> Result<(Restored, Scan)> {
        todo!()
    }

    pub async fn load(&self, keys: Vec<Key>) -> Result<Vec<(Key, Option<Row>)>> {
        todo!()
    }

    /// Ends when the changes are durable.
    pub async fn commit(
        &self,
        changes: Vec<Change>,
        payloads: BTreeMap<FetchId, Payload>,
    ) -> Result<()> {
        todo!()
    }

    /// Drops the entries that `known` has unchanged, and compresses the rest. Blocks.
    pub fn prepare(&self, known: Option<FeedId>, feed: Feed) -> Result<Prepared> {
        todo!()
    }

    pub async fn get_meta(&self, name: &'static str) -> Result<Option<Vec<u8>>> {
        todo!()
    }

    pub async fn put_meta(&self, name: &'static str, blob: Vec<u8>) -> Result<()> {
        todo!()
    }

    /// Ends if a commit fails, whoever asked for it. Nothing is written after that.
    pub async fn failed(&self) -> StoreError {
        todo!()
    }

    /// Finishes the writes that are waiting and releases the file, whatever clones are left.
    pub async fn close(&self) -> Result<()> {
        todo!()
    }
}
