//! The rows that readers on this node asked for lately. A page reads the same thousands each time,
//! and few of them have changed.
//!
//! Every commit notes the keys that it changes, and every snapshot begins by reading the notes that
//! are new to us. So a row from here is exactly what that snapshot would give.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound::{Included, Unbounded};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serene_core::storage::RawRow;

/// Past this, it starts afresh.
const MOST_BYTES: usize = 32 << 20;
/// What a map takes for each row, roughly.
const ROW_BYTES: usize = 96;
/// A commit with more keys than this says only that anything may have changed.
const MOST_KEYS: usize = 20_000;

/// A commit's keys, by table. `None` stands for all.
#[derive(Serialize, Deserialize)]
pub(super) struct Changed(pub Option<Vec<(String, Vec<Vec<u8>>)>>);

impl Changed {
    pub fn new(tables: &[String], keys: &[Vec<u8>]) -> Changed {
        let mut keys = keys.iter().cloned();
        let table = |run: &[String]| (run[0].clone(), keys.by_ref().take(run.len()).collect());
        Changed(
            (tables.len() <= MOST_KEYS).then(|| tables.chunk_by(String::eq).map(table).collect()),
        )
    }
}

/// The first rows of a range, in the order of their keys.
pub(super) struct Page {
    pub rows: Vec<RawRow>,
    /// It has every row up to this key. If the range goes on, it does so from here.
    pub reaches: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// No row here was changed between its reading and this commit.
    commit: i64,
    tables: HashMap<String, Table>,
    bytes: usize,
}

/// Each thing is kept with the last commit of the snapshot that read it.
#[derive(Default)]
struct Table {
    rows: HashMap<Vec<u8>, (i64, Option<Vec<u8>>)>,
    /// By their first key. They do not overlap.
    pages: BTreeMap<Vec<u8>, (i64, Arc<Page>)>,
}

impl Cache {
    pub fn commit(&self) -> i64 {
        self.commit
    }

    /// Drops what these commits, which are in order, have changed.
    pub fn catch_up(&mut self, commits: Vec<(i64, Changed)>) {
        let known = self.commit;
        for (number, Changed(changed)) in commits.into_iter().filter(|(it, _)| *it > known) {
            match changed.filter(|_| number == self.commit + 1) {
                Some(changed) => changed
                    .iter()
                    .for_each(|(table, keys)| self.evict(table, keys)),
                None => self.empty(),
            }
            self.commit = number;
        }
    }

    /// For a snapshot that ends with commit `at`, as are the rest.
    pub fn row(&self, at: i64, table: &str, key: &[u8]) -> Option<&Option<Vec<u8>>> {
        self.valid(at, self.tables.get(table)?.rows.get(key)?)
    }

    /// A page that starts at `start`, and goes no further than `end`.
    pub fn page(&self, at: i64, table: &str, start: &[u8], end: &[u8]) -> Option<Arc<Page>> {
        let page = self.valid(at, self.tables.get(table)?.pages.get(start)?)?;
        (page.reaches.as_slice() <= end).then(|| page.clone())
    }

    pub fn keep_row(&mut self, at: i64, table: &str, key: &[u8], value: &Option<Vec<u8>>) {
        let bytes = ROW_BYTES + key.len() + value.as_ref().map_or(0, Vec::len);
        if let Some(table) = self.room_in(at, table, bytes) {
            table.rows.insert(key.to_vec(), (at, value.clone()));
        }
    }

    pub fn keep_page(&mut self, at: i64, table: &str, start: &[u8], page: &Arc<Page>) {
        let rows = page
            .rows
            .iter()
            .map(|(key, value)| ROW_BYTES + key.len() + value.len());
        if let Some(table) = self.room_in(at, table, ROW_BYTES + rows.sum::<usize>()) {
            table.evict_page_with(start);
            let overlapped = start.to_vec()..page.reaches.clone();
            table
                .pages
                .extract_if(overlapped, |_, _| true)
                .for_each(drop);
            table.pages.insert(start.to_vec(), (at, page.clone()));
        }
    }

    fn valid<'a, T>(&self, at: i64, (read_at, thing): &'a (i64, T)) -> Option<&'a T> {
        (*read_at..=self.commit).contains(&at).then_some(thing)
    }

    /// An older snapshot may have read what has changed since, so nothing of it is kept.
    fn room_in(&mut self, at: i64, table: &str, bytes: usize) -> Option<&mut Table> {
        if at != self.commit || bytes > MOST_BYTES / 16 {
            return None;
        }
        if self.bytes > MOST_BYTES {
            self.empty();
        }
        self.bytes += bytes;
        Some(self.tables.entry(table.to_owned()).or_default())
    }

    fn evict(&mut self, table: &str, keys: &[Vec<u8>]) {
        if let Some(table) = self.tables.get_mut(table) {
            for key in keys {
                table.rows.remove(key);
                table.evict_page_with(key);
            }
        }
    }

    fn empty(&mut self) {
        (self.tables, self.bytes) = (HashMap::new(), 0);
    }
}

impl Table {
    fn evict_page_with(&mut self, key: &[u8]) {
        let before = self
            .pages
            .range::<[u8], _>((Unbounded, Included(key)))
            .next_back();
        if let Some((start, _)) = before.filter(|(_, (_, page))| key < page.reaches.as_slice()) {
            self.pages.remove(&start.clone());
        }
    }
}
