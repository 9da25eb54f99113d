//! What a backend must offer: tables of bytes, in the order of their keys.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};

use super::{FORMAT_TABLE, FORMAT_VERSION, Result, Table};

/// A key and its value.
pub type RawRow = (Vec<u8>, Vec<u8>);
pub type RawRows<'a> = Box<dyn Iterator<Item = Result<RawRow>> + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The lower and upper bounds of some keys.
#[derive(Clone, Debug)]
pub struct KeyRange(pub Bound<Vec<u8>>, pub Bound<Vec<u8>>);

impl KeyRange {
    pub const ALL: KeyRange = KeyRange(Bound::Unbounded, Bound::Unbounded);

    pub fn bounds(&self) -> (Bound<&[u8]>, Bound<&[u8]>) {
        (
            self.0.as_ref().map(Vec::as_slice),
            self.1.as_ref().map(Vec::as_slice),
        )
    }

    pub fn contains(&self, key: &[u8]) -> bool {
        RangeBounds::<[u8]>::contains(&self.bounds(), key)
    }

    /// The part of a map that lies in the range.
    pub(super) fn of<'a, V>(
        &self,
        map: Option<&'a BTreeMap<Vec<u8>, V>>,
        direction: Direction,
    ) -> Box<dyn Iterator<Item = (&'a Vec<u8>, &'a V)> + 'a> {
        let Some(rows) = map.map(|map| map.range::<[u8], _>(self.bounds())) else {
            return Box::new(std::iter::empty());
        };
        match direction {
            Direction::Forward => Box::new(rows),
            Direction::Backward => Box::new(rows.rev()),
        }
    }
}

/// The database as one commit left it. A table that was never written is empty.
pub trait Snapshot {
    /// The names of the tables, in order.
    fn tables(&self) -> Result<Vec<String>>;

    fn get(&self, table: &str, key: &[u8]) -> Result<Option<Vec<u8>>>;

    /// A backend across a network answers this in one round trip.
    fn get_many(&self, table: &str, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        keys.iter().map(|key| self.get(table, key)).collect()
    }

    fn range(&self, table: &str, keys: KeyRange, direction: Direction) -> Result<RawRows<'_>>;

    /// The number of rows, without reading them.
    fn count(&self, table: &str) -> Result<u64>;
}

/// A table's changed rows. `None` deletes one.
pub(super) type Changes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

/// Changes that a backend applies whole or not at all.
#[derive(Debug, Default)]
pub struct Batch {
    tables: BTreeMap<String, Changes>,
    bytes: usize,
}

impl Batch {
    /// Sets or deletes a row, and gives the change that this replaces.
    pub fn set(
        &mut self,
        table: &str,
        key: Vec<u8>,
        value: Option<Vec<u8>>,
    ) -> Option<Option<Vec<u8>>> {
        self.bytes += key.len() + value.as_ref().map_or(0, Vec::len);
        match self.tables.get_mut(table) {
            Some(changes) => changes.insert(key, value),
            None => (self.tables.entry(table.to_owned()).or_default()).insert(key, value),
        }
    }

    /// Marks the database as one of this version's format.
    pub fn set_format(&mut self) {
        self.set(FORMAT_TABLE, Vec::new(), Some(vec![FORMAT_VERSION as u8]));
    }

    /// Whether there is enough to commit, for work that may be split over several commits.
    pub fn is_large(&self) -> bool {
        self.bytes >= 8 << 20
    }

    pub fn touches<K, V>(&self, table: Table<K, V>) -> bool {
        self.changes(table.name).is_some_and(|all| !all.is_empty())
    }

    /// Whether it stores any row there, rather than only deletes.
    pub fn adds_to<K, V>(&self, table: Table<K, V>) -> bool {
        (self.changes(table.name)).is_some_and(|all| all.values().any(Option::is_some))
    }

    /// Each table with its changes, in the order of their keys.
    pub fn into_tables(
        self,
    ) -> impl Iterator<Item = (String, impl Iterator<Item = (Vec<u8>, Option<Vec<u8>>)>)> {
        (self.tables.into_iter()).map(|(table, changes)| (table, changes.into_iter()))
    }

    pub(super) fn changes(&self, table: &str) -> Option<&Changes> {
        self.tables.get(table)
    }

    pub(super) fn unset(&mut self, table: &str, key: &[u8]) {
        self.tables.get_mut(table).map(|all| all.remove(key));
    }
}
