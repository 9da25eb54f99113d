//! Typed reads and writes. Writes gather in a batch, and later reads see them.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::{Bound, RangeBounds};

use super::ahead::Ahead;
use super::checksum::{self, Condition};
use super::{
    Batch, Direction, Key, KeyRange, RawRow, Result, Snapshot, StoreError, Table, Unread, Value,
};
use crate::time::Now;

/// Stored with every row. A row that changes in a way that [`Value`] cannot absorb gets a higher
/// one, so that both shapes can be told apart and the old one converted as it is read.
const ROW_VERSION: u8 = 1;
/// The rows that [`Transaction::for_each`] holds at a time.
const ROWS_AT_A_TIME: usize = 256;

pub struct Transaction<'a> {
    snapshot: &'a dyn Snapshot,
    now: Now,
    batch: Batch,
    /// What the batch held before each write of the attempts that are under way.
    undo: Option<Vec<Undo>>,
    damage: RefCell<Vec<String>>,
    ahead: RefCell<Ahead>,
}

struct Undo {
    table: &'static str,
    key: Vec<u8>,
    before: Option<Option<Vec<u8>>>,
}

/// The keys after `last`, or all of them.
pub fn after<K>(last: Option<K>) -> (Bound<K>, Bound<K>) {
    (
        last.map_or(Bound::Unbounded, Bound::Excluded),
        Bound::Unbounded,
    )
}

impl<'a> Transaction<'a> {
    pub fn new(snapshot: &'a dyn Snapshot, now: Now) -> Transaction<'a> {
        Transaction {
            snapshot,
            now,
            batch: Batch::default(),
            undo: None,
            damage: RefCell::default(),
            ahead: RefCell::default(),
        }
    }

    /// When the transaction began.
    pub fn now(&self) -> Now {
        self.now
    }

    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    pub fn into_batch(self) -> Batch {
        self.batch
    }

    pub fn get<K: Key, V: Value>(&self, table: Table<K, V>, key: K) -> Result<Option<V>> {
        let key = key.to_bytes();
        let stored = match self.pending(table.name, &key) {
            Some(pending) => pending.clone(),
            None => self.ahead.borrow().get(self.snapshot, table.name, &key)?,
        };
        let decode = |stored| self.decode(table.name, &key, stored);
        stored.map(decode).transpose()
    }

    /// A row that another row refers to.
    pub fn need<K: Key, V: Value>(&self, table: Table<K, V>, key: K) -> Result<V> {
        self.get(table, key)?.ok_or_else(|| missing(table.name))
    }

    /// One result for each key, in the same order, for the price of one request to the backend.
    pub fn get_many<K: Key, V: Value>(
        &self,
        table: Table<K, V>,
        keys: impl IntoIterator<Item = K>,
    ) -> Result<Vec<Option<V>>> {
        let keys = Vec::from_iter(keys.into_iter().map(|key| key.to_bytes()));
        let stored = (self.ahead.borrow()).get_many(self.snapshot, table.name, &keys)?;
        let decode = |(key, stored): (&Vec<u8>, Option<Vec<u8>>)| {
            let stored = self.pending(table.name, key).map_or(stored, Clone::clone);
            let decode = |stored| self.decode(table.name, key, stored);
            stored.map(decode).transpose()
        };
        keys.iter().zip(stored).map(decode).collect()
    }

    /// Reads these rows with one request to the backend, so that getting them later takes none.
    /// Damage is left for whoever gets the row.
    pub fn read_ahead<K: Key, V>(
        &self,
        table: Table<K, V>,
        keys: impl IntoIterator<Item = K>,
    ) -> Result<()> {
        let keys = keys.into_iter().map(|key| key.to_bytes());
        let keys = keys.filter(|key| self.pending(table.name, key).is_none());
        let keys = Vec::from_iter(keys);
        match (self.ahead.borrow_mut()).read(self.snapshot, table.name, keys) {
            Err(StoreError::Damaged(_)) => Ok(()),
            other => other,
        }
    }

    pub fn has_read_ahead<K: Key, V>(&self, table: Table<K, V>, key: K) -> bool {
        (self.ahead.borrow())
            .row(table.name, &key.to_bytes())
            .is_some()
    }

    pub fn has<K: Key, V>(&self, table: Table<K, V>, key: K) -> Result<bool> {
        Ok(self.get(table.read_as::<Unread>(), key)?.is_some())
    }

    /// The rows that were committed. It takes no longer for a large table.
    pub fn count<K, V>(&self, table: Table<K, V>) -> Result<u64> {
        self.snapshot.count(table.name)
    }

    /// Rows in the order of their keys.
    pub fn range<K: Key, V: Value>(
        &self,
        table: Table<K, V>,
        keys: impl RangeBounds<K>,
    ) -> Result<impl Iterator<Item = Result<(K, V)>>> {
        self.rows(table, key_range(keys), Direction::Forward)
    }

    /// The row with the greatest of these keys.
    pub fn last<K: Key, V: Value>(
        &self,
        table: Table<K, V>,
        keys: impl RangeBounds<K>,
    ) -> Result<Option<(K, V)>> {
        let mut rows = self.rows(table, key_range(keys), Direction::Backward)?;
        rows.next().transpose()
    }

    /// The rows whose key starts with `first`, each with the rest of its key.
    pub fn under<A: Key, B: Key, V: Value>(
        &self,
        table: Table<(A, B), V>,
        first: A,
    ) -> Result<impl Iterator<Item = Result<(B, V)>>> {
        let start = first.to_bytes();
        let end = start.iter().rposition(|byte| *byte < u8::MAX);
        let end = end.map(|last| [&start[..last], &[start[last] + 1]].concat());
        let keys = KeyRange(
            Bound::Included(start),
            end.map_or(Bound::Unbounded, Bound::Excluded),
        );
        let rows = self.rows(table, keys, Direction::Forward)?;
        Ok(rows.map(|row| row.map(|((_, second), value)| (second, value))))
    }

    /// The second parts of those rows' keys.
    pub fn keys_under<A: Key, B: Key, V>(
        &self,
        table: Table<(A, B), V>,
        first: A,
    ) -> Result<Vec<B>> {
        let rows = self.under(table.read_as::<Unread>(), first)?;
        rows.map(|row| Ok(row?.0)).collect()
    }

    pub fn has_any_under<A: Key, B: Key, V>(
        &self,
        table: Table<(A, B), V>,
        first: A,
    ) -> Result<bool> {
        let row = self.under(table.read_as::<Unread>(), first)?.next();
        Ok(row.transpose()?.is_some())
    }

    pub fn put<K: Key, V: Value>(&mut self, table: Table<K, V>, key: K, value: &V) -> Result<()> {
        let key = key.to_bytes();
        let mut stored = checksum::begin(table.name, &key, ROW_VERSION);
        value.encode(&mut stored)?;
        checksum::finish(&mut stored);
        self.set(table.name, key, Some(stored));
        Ok(())
    }

    pub fn delete<K: Key, V>(&mut self, table: Table<K, V>, key: K) {
        self.set(table.name, key.to_bytes(), None);
    }

    /// Deletes the rows whose key starts with `first`.
    pub fn delete_under<A, B, V>(&mut self, table: Table<(A, B), V>, first: A) -> Result<()>
    where
        A: Key + Copy,
        B: Key,
    {
        for second in self.keys_under(table, first)? {
            self.delete(table, (first, second));
        }
        Ok(())
    }

    /// Visits every row of a table, and lets the visitor write.
    pub fn for_each<K: Key + Clone, V: Value>(
        &mut self,
        table: Table<K, V>,
        mut visit: impl FnMut(&mut Self, K, V) -> Result<()>,
    ) -> Result<()> {
        let mut last = None;
        loop {
            let rows = self.range(table, after(last))?.take(ROWS_AT_A_TIME);
            let rows = rows.collect::<Result<Vec<_>>>()?;
            let Some((key, _)) = rows.last() else {
                return Ok(());
            };
            last = Some(key.clone());
            for (key, value) in rows {
                visit(self, key, value)?;
            }
        }
    }

    /// Runs `work`, and takes back what it wrote if it fails.
    pub fn attempt<T, E>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let outer = self.undo.replace(Vec::new());
        let outcome = work(self);
        let writes = std::mem::replace(&mut self.undo, outer).unwrap_or_default();
        if outcome.is_err() {
            for Undo { table, key, before } in writes.into_iter().rev() {
                match before {
                    Some(before) => drop(self.batch.set(table, key, before)),
                    None => self.batch.unset(table, &key),
                }
            }
        } else if let Some(outer) = &mut self.undo {
            outer.extend(writes);
        }
        outcome
    }

    /// Turns damage into `None`, for work that can go on without the damaged part.
    pub fn unless_damaged<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(StoreError::Damaged(what)) => {
                self.damage.borrow_mut().push(what);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// The damage that was mended or passed over, for the operator's log.
    pub fn take_damage(&self) -> Vec<String> {
        self.damage.take()
    }

    fn pending(&self, table: &str, key: &[u8]) -> Option<&Option<Vec<u8>>> {
        self.batch.changes(table)?.get(key)
    }

    fn set(&mut self, table: &'static str, key: Vec<u8>, value: Option<Vec<u8>>) {
        let Some(undo) = &mut self.undo else {
            return drop(self.batch.set(table, key, value));
        };
        let before = self.batch.set(table, key.clone(), value);
        undo.push(Undo { table, key, before });
    }

    fn rows<K: Key, V: Value>(
        &self,
        table: Table<K, V>,
        keys: KeyRange,
        direction: Direction,
    ) -> Result<impl Iterator<Item = Result<(K, V)>>> {
        let rows = self.raw_rows(table.name, keys, direction)?;
        Ok(rows.map(move |row| {
            let (key, stored) = row?;
            let value = self.decode(table.name, &key, stored)?;
            Ok((K::take(&mut &key[..]).ok_or(StoreError::Bug)?, value))
        }))
    }

    /// The committed rows, merged with the batch's changes to them.
    fn raw_rows(
        &self,
        table: &'static str,
        keys: KeyRange,
        direction: Direction,
    ) -> Result<impl Iterator<Item = Result<RawRow>>> {
        let mut pending = keys.of(self.batch.changes(table), direction).peekable();
        let mut committed = self.snapshot.range(table, keys, direction)?.peekable();
        Ok(std::iter::from_fn(move || {
            loop {
                let order = match (committed.peek(), pending.peek(), direction) {
                    (Some(Err(_)), ..) | (_, None, _) => Ordering::Less,
                    (None, ..) => Ordering::Greater,
                    (Some(Ok((old, _))), Some((new, _)), Direction::Forward) => old.cmp(new),
                    (Some(Ok((old, _))), Some((new, _)), Direction::Backward) => (*new).cmp(old),
                };
                match order {
                    Ordering::Less => return committed.next(),
                    Ordering::Equal => drop(committed.next()),
                    Ordering::Greater => {}
                }
                if let (key, Some(value)) = pending.next()? {
                    return Some(Ok((key.clone(), value.clone())));
                }
            }
        }))
    }

    fn decode<V: Value>(&self, table: &str, key: &[u8], mut stored: Vec<u8>) -> Result<V> {
        let condition = checksum::verify(table, key, &mut stored);
        if condition != Condition::Sound {
            let what = format!("a row of {table} does not match its checksum");
            if condition == Condition::Damaged {
                return Err(StoreError::Damaged(what));
            }
            self.damage.borrow_mut().push(what);
        }
        match checksum::contents(&stored) {
            (ROW_VERSION, value) => V::decode(value),
            (version, _) => Err(super::table::unreadable(format_args!(
                "it has version {version}"
            ))),
        }
    }
}

fn missing(table: &str) -> StoreError {
    StoreError::damaged(format_args!("a row of {table} is missing"))
}

fn key_range<K: Key>(keys: impl RangeBounds<K>) -> KeyRange {
    KeyRange(
        keys.start_bound().map(K::to_bytes),
        keys.end_bound().map(K::to_bytes),
    )
}
