//! Reading within one of PostgreSQL's transactions, in as few round trips as the questions allow.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard};

use serene_core::storage::{Direction, KeyRange, RawRow, RawRows, Result, Snapshot, StoreError};
use tokio_postgres::{Error, Row};

use super::cache::{Cache, Changed, Page};
use super::connection::Connection;
use crate::lock;

/// Most ranges are left after their first rows, so a page starts small and grows.
const FIRST_PAGE_ROWS: usize = 32;
const PAGE_GROWTH: usize = 64;
const MOST_PAGE_ROWS: usize = 8192;
/// A page of larger rows than this has fewer of them.
const USUAL_ROW_BYTES: usize = 1024;
/// No key reaches this.
const PAST_ALL_KEYS: [u8; 64] = [u8::MAX; 64];

pub(super) struct PostgresSnapshot<'a> {
    connection: &'a Connection,
    /// With the last commit that this snapshot has.
    cache: Option<(&'a Mutex<Cache>, i64)>,
    counts: OnceCell<BTreeMap<String, u64>>,
    failure: OnceCell<StoreError>,
}

impl<'a> PostgresSnapshot<'a> {
    pub(super) fn new(connection: &'a Connection) -> PostgresSnapshot<'a> {
        PostgresSnapshot {
            connection,
            cache: None,
            counts: OnceCell::new(),
            failure: OnceCell::new(),
        }
    }

    /// Keeps what it reads in a new cache of its own, since the changes of one commit often ask
    /// the same questions.
    pub(super) fn remembering(self, cache: &'a Mutex<Cache>) -> PostgresSnapshot<'a> {
        let cache = Some((cache, lock(cache).commit()));
        PostgresSnapshot { cache, ..self }
    }

    /// Brings the cache up to this snapshot, which then uses it.
    pub(super) fn use_cache(&mut self, cache: &'a Mutex<Cache>) -> Result<()> {
        let Connection {
            client, statements, ..
        } = self.connection;
        let known = lock(cache).commit();
        let commit = |row: &Row| {
            (
                row.get(0),
                postcard::from_bytes(row.get(1)).unwrap_or(Changed(None)),
            )
        };
        let rows = self.wait(client.query(&statements.commits, &[&known]))?;
        let commits: Vec<(i64, Changed)> = rows.iter().map(commit).collect();
        self.cache = Some((cache, commits.last().map_or(known, |(number, _)| *number)));
        lock(cache).catch_up(commits);
        Ok(())
    }

    fn cache(&self) -> Option<(MutexGuard<'a, Cache>, i64)> {
        self.cache.map(|(cache, at)| (lock(cache), at))
    }

    /// After any failed read the transaction is over, whatever the reader made of the failure.
    pub(super) fn finish(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn wait<T>(&self, answer: impl Future<Output = Result<T, Error>>) -> Result<T> {
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let answer = self.connection.wait(answer);
        answer.map_err(|failure| self.failure.get_or_init(|| failure).clone())
    }

    /// The next rows between two keys, and whether more may follow.
    fn page(
        &self,
        table: &str,
        (start, end): &(Vec<u8>, Vec<u8>),
        direction: Direction,
        most_rows: usize,
    ) -> Result<(Vec<RawRow>, bool)> {
        let Connection {
            client, statements, ..
        } = self.connection;
        let statement = match direction {
            Direction::Forward => &statements.forward,
            Direction::Backward => &statements.backward,
        };
        let most_bytes = most_rows * USUAL_ROW_BYTES;
        let limits = [most_rows as i64, most_bytes as i64];
        let rows =
            self.wait(client.query(statement, &[&table, start, end, &limits[0], &limits[1]]));
        let rows: Vec<RawRow> = (rows?.iter().map(|row| (row.get(0), row.get(1)))).collect();
        let bytes: usize = rows.iter().map(|(_, value)| value.len()).sum();
        let is_full = rows.len() >= most_rows || bytes >= most_bytes;
        Ok((rows, is_full))
    }

    fn forward_page(
        &self,
        table: &str,
        keys: &(Vec<u8>, Vec<u8>),
        most_rows: usize,
    ) -> Result<Arc<Page>> {
        let (start, end) = keys;
        if let Some(page) = self
            .cache()
            .and_then(|(cache, at)| cache.page(at, table, start, end))
        {
            return Ok(page);
        }
        let (rows, is_full) = self.page(table, keys, Direction::Forward, most_rows)?;
        let last = rows.last().filter(|_| is_full);
        let reaches = last.map_or_else(|| end.clone(), |(last, _)| just_after(last));
        let page = Arc::new(Page { rows, reaches });
        if let Some((mut cache, at)) = self.cache() {
            cache.keep_page(at, table, start, &page);
        }
        Ok(page)
    }

    /// Gives the next rows between two keys, and leaves in `keys` what is left of the range.
    fn next_rows(
        &self,
        table: &str,
        keys: &mut (Vec<u8>, Vec<u8>),
        direction: Direction,
        most_rows: usize,
    ) -> Result<Vec<RawRow>> {
        if direction == Direction::Forward {
            let page = self.forward_page(table, keys, most_rows)?;
            keys.0.clone_from(&page.reaches);
            return Ok(
                Arc::try_unwrap(page).map_or_else(|page| page.rows.clone(), |page| page.rows)
            );
        }
        let (rows, is_full) = self.page(table, keys, direction, most_rows)?;
        keys.1 = (rows.last().filter(|_| is_full)).map_or_else(Vec::new, |(last, _)| last.clone());
        Ok(rows)
    }

    fn counts(&self) -> Result<&BTreeMap<String, u64>> {
        if let Some(counts) = self.counts.get() {
            return Ok(counts);
        }
        let Connection {
            client, statements, ..
        } = self.connection;
        let rows = self.wait(client.query(&statements.tables, &[]))?;
        let count = |row: &Row| (row.get(0), row.get::<_, i64>(1).unsigned_abs());
        Ok(self.counts.get_or_init(|| rows.iter().map(count).collect()))
    }
}

/// The least key that comes after `key`.
fn just_after(key: &[u8]) -> Vec<u8> {
    [key, &[0]].concat()
}

impl Snapshot for PostgresSnapshot<'_> {
    fn tables(&self) -> Result<Vec<String>> {
        Ok(self.counts()?.keys().cloned().collect())
    }

    fn get(&self, table: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.get_many(table, &[key.to_vec()])?.pop().flatten())
    }

    fn get_many(&self, table: &str, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut values = vec![None; keys.len()];
        if let Some((cache, at)) = self.cache() {
            values = keys
                .iter()
                .map(|key| cache.row(at, table, key).cloned())
                .collect();
        }
        let unknown = keys
            .iter()
            .zip(&values)
            .filter(|(_, value)| value.is_none());
        let unknown = Vec::from_iter(unknown.map(|(key, _)| key));
        if !unknown.is_empty() {
            let Connection {
                client, statements, ..
            } = self.connection;
            let rows = self.wait(client.query(&statements.rows, &[&table, &unknown]))?;
            let found: HashMap<&[u8], &[u8]> =
                rows.iter().map(|it| (it.get(0), it.get(1))).collect();
            let mut cache = self.cache();
            for (key, value) in keys
                .iter()
                .zip(&mut values)
                .filter(|(_, value)| value.is_none())
            {
                let value = value.insert(found.get(key.as_slice()).map(|value| value.to_vec()));
                if let Some((cache, at)) = &mut cache {
                    cache.keep_row(*at, table, key, value);
                }
            }
        }
        Ok(values.into_iter().map(Option::flatten).collect())
    }

    fn range(&self, table: &str, keys: KeyRange, direction: Direction) -> Result<RawRows<'_>> {
        let start = match keys.0 {
            Bound::Included(key) => key,
            Bound::Excluded(key) => just_after(&key),
            Bound::Unbounded => Vec::new(),
        };
        let end = match keys.1 {
            Bound::Included(key) => just_after(&key),
            Bound::Excluded(key) => key,
            Bound::Unbounded => PAST_ALL_KEYS.into(),
        };
        let (table, mut rest, mut most_rows) = (table.to_owned(), (start, end), FIRST_PAGE_ROWS);
        let next_page = move || {
            let rows = (rest.0 < rest.1)
                .then(|| self.next_rows(&table, &mut rest, direction, most_rows))?;
            most_rows = MOST_PAGE_ROWS.min(most_rows * PAGE_GROWTH);
            Some(match rows {
                Ok(rows) => rows.into_iter().map(Ok).collect(),
                Err(error) => {
                    rest = Default::default();
                    vec![Err(error)]
                }
            })
        };
        Ok(Box::new(std::iter::from_fn(next_page).flatten()))
    }

    fn count(&self, table: &str) -> Result<u64> {
        Ok(self.counts()?.get(table).copied().unwrap_or(0))
    }
}
