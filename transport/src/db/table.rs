//! Typed tables over redb's tables of bytes, and the two kinds of transaction.

use std::cell::OnceCell;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use redb::{ReadableDatabase, ReadableTable, ReadableTableMetadata};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serene_core::time::Now;

use super::error::{Result, StoreError};
use super::key::{self, Key};
use super::schema::{NAMES, STATE, State};

pub(super) type Bytes = &'static [u8];

pub(super) fn definition(name: &str) -> redb::TableDefinition<'_, Bytes, Bytes> {
    redb::TableDefinition::new(name)
}

pub(super) struct Table<K, V> {
    /// Into [`NAMES`].
    pub index: usize,
    rows: PhantomData<fn() -> (K, V)>,
}

impl<K, V> Table<K, V> {
    pub const fn new(index: usize) -> Self {
        Table {
            index,
            rows: PhantomData,
        }
    }

    /// The same table, with its values left as bytes or read only in part.
    pub const fn read_as<W>(self) -> Table<K, W> {
        Table::new(self.index)
    }
}

impl<K, V> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Table<K, V> {}

pub(super) trait Value: Sized {
    fn encode(&self) -> Result<impl AsRef<[u8]>>;

    fn decode(bytes: &[u8]) -> Result<Self>;
}

impl<T: Serialize + DeserializeOwned> Value for T {
    fn encode(&self) -> Result<impl AsRef<[u8]>> {
        Ok(postcard::to_extend(self, Vec::with_capacity(512))?)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(postcard::from_bytes(bytes)?)
    }
}

/// A value that is stored as it is.
pub(super) struct Raw(pub Vec<u8>);

impl Value for Raw {
    fn encode(&self) -> Result<impl AsRef<[u8]>> {
        Ok(&self.0)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Raw(bytes.to_vec()))
    }
}

/// Rows in key order, from either end.
pub(super) struct Range<'a, K, V>(redb::Range<'a, Bytes, Bytes>, PhantomData<(K, V)>);

type Pair<'a> = (redb::AccessGuard<'a, Bytes>, redb::AccessGuard<'a, Bytes>);

fn decode_pair<K: Key, V: Value>(pair: Result<Pair, redb::StorageError>) -> Result<(K, V)> {
    let (key, value) = pair?;
    let key = K::take(&mut key.value()).ok_or_else(|| StoreError::damaged("a key is too short"))?;
    Ok((key, V::decode(value.value())?))
}

impl<K: Key, V: Value> Iterator for Range<'_, K, V> {
    type Item = Result<(K, V)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(decode_pair)
    }
}

impl<K: Key, V: Value> DoubleEndedIterator for Range<'_, K, V> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().map(decode_pair)
    }
}

/// The keys after `key`, or all of them.
pub(super) fn after<K>(key: Option<K>) -> (Bound<K>, Bound<K>) {
    (
        key.map_or(Bound::Unbounded, Bound::Excluded),
        Bound::Unbounded,
    )
}

/// Reading, in either kind of transaction.
pub(super) trait Rows: Sized {
    fn raw(&self, index: usize) -> Result<&impl ReadableTable<Bytes, Bytes>>;

    fn state(&self) -> &State;

    /// When the transaction began.
    fn now(&self) -> Now;

    fn get<K: Key, V: Value>(&self, table: Table<K, V>, key: K) -> Result<Option<V>> {
        let value = self.raw(table.index)?.get(key.to_bytes().as_slice())?;
        value.map(|value| V::decode(value.value())).transpose()
    }

    /// A row that another row refers to.
    fn need<K: Key, V: Value>(&self, table: Table<K, V>, key: K) -> Result<V> {
        let name = NAMES[table.index];
        let missing = || StoreError::damaged(format_args!("a row of {name} is missing"));
        self.get(table, key)?.ok_or_else(missing)
    }

    fn has<K: Key, V>(&self, table: Table<K, V>, key: K) -> Result<bool> {
        Ok(self.get(table.read_as::<()>(), key)?.is_some())
    }

    /// Takes no longer for a large table.
    fn count<K, V>(&self, table: Table<K, V>) -> Result<u64> {
        Ok(self.raw(table.index)?.len()?)
    }

    fn range<K: Key, V>(
        &self,
        table: Table<K, V>,
        keys: impl RangeBounds<K>,
    ) -> Result<Range<'_, K, V>> {
        let [start, end] =
            [keys.start_bound(), keys.end_bound()].map(|bound| bound.map(K::to_bytes));
        let [start, end] = [&start, &end].map(|bound| bound.as_ref().map(Vec::as_slice));
        Ok(Range(
            self.raw(table.index)?.range((start, end))?,
            PhantomData,
        ))
    }

    /// The rows whose key starts with `first`.
    fn under<A: Key, B, V>(
        &self,
        table: Table<(A, B), V>,
        first: A,
    ) -> Result<Range<'_, (A, B), V>> {
        let start = first.to_bytes();
        let end = [start.as_slice(), &[u8::MAX; key::LONGEST]].concat();
        let rows = self.raw(table.index)?;
        Ok(Range(
            rows.range(start.as_slice()..=end.as_slice())?,
            PhantomData,
        ))
    }

    /// The second parts of those rows' keys.
    fn keys_under<A: Key, B: Key, V>(&self, table: Table<(A, B), V>, first: A) -> Result<Vec<B>> {
        let rows = self.under(table.read_as::<()>(), first)?;
        rows.map(|row| Ok(row?.0.1)).collect()
    }
}

/// Tables are opened when first used, since most transactions touch few.
fn opened<T>(cell: &OnceCell<T>, open: impl FnOnce() -> Result<T, redb::TableError>) -> Result<&T> {
    match cell.get() {
        Some(table) => Ok(table),
        None => {
            let table = open()?;
            Ok(cell.get_or_init(|| table))
        }
    }
}

/// The database as one commit left it.
pub(crate) struct Snapshot {
    tables: [OnceCell<redb::ReadOnlyTable<Bytes, Bytes>>; NAMES.len()],
    transaction: redb::ReadTransaction,
    state: State,
    now: Now,
}

impl Snapshot {
    pub(super) fn begin(database: &redb::Database, now: Now) -> Result<Snapshot> {
        let mut snapshot = Snapshot {
            tables: Default::default(),
            transaction: database.begin_read()?,
            state: State::default(),
            now,
        };
        snapshot.state = snapshot.need(STATE, ())?;
        Ok(snapshot)
    }
}

impl Rows for Snapshot {
    fn raw(&self, index: usize) -> Result<&impl ReadableTable<Bytes, Bytes>> {
        let open = || self.transaction.open_table(definition(NAMES[index]));
        opened(&self.tables[index], open)
    }

    fn state(&self) -> &State {
        &self.state
    }

    fn now(&self) -> Now {
        self.now
    }
}

/// The next commit, as it is being put together.
pub(crate) struct Edit<'t> {
    tables: [OnceCell<redb::Table<'t, Bytes, Bytes>>; NAMES.len()],
    transaction: &'t redb::WriteTransaction,
    /// Stored with the commit.
    pub(super) state: State,
    /// Whether those who watch the store should hear of this commit.
    pub(super) notable: bool,
}

/// Runs `work` in one durable transaction.
pub(super) fn transact<T>(
    database: &redb::Database,
    work: impl FnOnce(&mut Edit) -> Result<T>,
) -> Result<T> {
    let mut transaction = database.begin_write()?;
    transaction.set_durability(redb::Durability::Immediate)?;
    // Without it, opening after a crash walks the whole file.
    transaction.set_quick_repair(true);
    let mut edit = Edit {
        tables: Default::default(),
        transaction: &transaction,
        state: State::default(),
        notable: false,
    };
    edit.state = edit.get(STATE, ())?.unwrap_or_default();
    let result = work(&mut edit)?;
    let state = edit.state;
    edit.put(STATE, (), &state)?;
    drop(edit);
    transaction.commit()?;
    Ok(result)
}

impl<'t> Edit<'t> {
    pub(super) fn raw_mut(&mut self, index: usize) -> Result<&mut redb::Table<'t, Bytes, Bytes>> {
        self.raw(index)?;
        self.tables[index].get_mut().ok_or(StoreError::Bug)
    }

    pub(super) fn put<K: Key, V: Value>(
        &mut self,
        table: Table<K, V>,
        key: K,
        value: &V,
    ) -> Result<()> {
        self.put_bytes(table.read_as(), key, value.encode()?.as_ref())
    }

    pub(super) fn put_bytes<K: Key>(
        &mut self,
        table: Table<K, Raw>,
        key: K,
        value: &[u8],
    ) -> Result<()> {
        self.raw_mut(table.index)?
            .insert(key.to_bytes().as_slice(), value)?;
        Ok(())
    }

    /// Says whether there was such a row.
    pub(super) fn delete<K: Key, V>(&mut self, table: Table<K, V>, key: K) -> Result<bool> {
        let rows = self.raw_mut(table.index)?;
        Ok(rows.remove(key.to_bytes().as_slice())?.is_some())
    }
}

impl Rows for Edit<'_> {
    fn raw(&self, index: usize) -> Result<&impl ReadableTable<Bytes, Bytes>> {
        let open = || self.transaction.open_table(definition(NAMES[index]));
        opened(&self.tables[index], open)
    }

    fn state(&self) -> &State {
        &self.state
    }

    fn now(&self) -> Now {
        self.state.now
    }
}
