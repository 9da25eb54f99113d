//! Reading within one of PostgreSQL's transactions, in as few round trips as the questions allow.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;

use serene_core::storage::{Direction, KeyRange, RawRow, RawRows, Result, Snapshot, StoreError};
use tokio_postgres::{Error, Row};

use super::connection::Connection;

/// Most ranges are left after their first rows, so a page starts small and grows.
const FIRST_PAGE_ROWS: usize = 32;
const PAGE_GROWTH: usize = 16;
const MOST_PAGE_ROWS: usize = 8192;
/// A page of larger rows than this has fewer of them.
const USUAL_ROW_BYTES: usize = 1024;
/// No key reaches this.
const PAST_ALL_KEYS: [u8; 64] = [u8::MAX; 64];

pub(super) struct PostgresSnapshot<'a> {
    connection: &'a Connection,
    counts: OnceCell<BTreeMap<String, u64>>,
    failure: OnceCell<StoreError>,
}

impl<'a> PostgresSnapshot<'a> {
    pub(super) fn new(connection: &'a Connection) -> PostgresSnapshot<'a> {
        PostgresSnapshot {
            connection,
            counts: OnceCell::new(),
            failure: OnceCell::new(),
        }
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
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let Connection {
            client, statements, ..
        } = self.connection;
        let rows = self.wait(client.query(&statements.rows, &[&table, &keys]))?;
        let found: HashMap<&[u8], &[u8]> = rows.iter().map(|it| (it.get(0), it.get(1))).collect();
        let value = |key: &Vec<u8>| found.get(key.as_slice()).map(|value| value.to_vec());
        Ok(keys.iter().map(value).collect())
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
        let (table, mut rest, mut most_rows) =
            (table.to_owned(), Some((start, end)), FIRST_PAGE_ROWS);
        let next_page = move || {
            let keys = rest.take()?;
            let (rows, is_full) = match self.page(&table, &keys, direction, most_rows) {
                Ok(page) => page,
                Err(error) => return Some(vec![Err(error)]),
            };
            rest = rows
                .last()
                .filter(|_| is_full)
                .map(|(last, _)| match direction {
                    Direction::Forward => (just_after(last), keys.1),
                    Direction::Backward => (keys.0, last.clone()),
                });
            most_rows = MOST_PAGE_ROWS.min(most_rows * PAGE_GROWTH);
            Some(rows.into_iter().map(Ok).collect())
        };
        Ok(Box::new(std::iter::from_fn(next_page).flatten()))
    }

    fn count(&self, table: &str) -> Result<u64> {
        Ok(self.counts()?.get(table).copied().unwrap_or(0))
    }
}
