//! redb as a backend of [`serene_core::storage`].
//!
//! redb trusts its file. A damaged key sends a search the wrong way, so that a row seems absent,
//! and damage to a page's own structure makes it panic. Here both become errors.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use redb::{
    AccessGuard, Database, ReadableDatabase, ReadableTable, ReadableTableMetadata, StorageBackend,
    TableDefinition, TableError, TableHandle,
};
use serene_core::storage::{
    Batch, Direction, FORMAT_TABLE, KeyRange, RawRows, Result, Snapshot, StoreError, Transaction,
    checksum,
};
use serene_core::time::Now;

/// The cache gets this fraction of the file's size at opening, for the upper pages of every table.
/// The system's page cache stands behind it. Each cached byte takes nearly two of memory.
const CACHED_SHARE: u64 = 128;
const LEAST_CACHE_BYTES: u64 = 2 << 20;
const MOST_CACHE_BYTES: u64 = 8 << 20;

type Bytes = &'static [u8];
type Guard = redb::OwnedAccessGuard<Bytes>;
type Table = redb::ReadOnlyTable<Bytes, Bytes>;

/// Opens or creates a database on any storage. Blocks.
pub fn open_backend(backend: impl StorageBackend) -> Result<Database> {
    let open = || {
        let cache = (backend.len()? / CACHED_SHARE).clamp(LEAST_CACHE_BYTES, MOST_CACHE_BYTES);
        Database::builder()
            .set_cache_size(cache as usize)
            .create_with_backend(backend)
    };
    guarded(open).map_err(|error| match error {
        StoreError::Damaged(why) => StoreError::Unusable(why),
        other => other,
    })
}

/// Makes a batch durable.
pub fn apply(database: &Database, batch: Batch) -> Result<()> {
    guarded(|| -> Result<(), redb::Error> {
        let mut transaction = database.begin_write()?;
        transaction.set_durability(redb::Durability::Immediate)?;
        // Without it, opening after a crash walks the whole file.
        transaction.set_quick_repair(true);
        for (name, changes) in batch.into_tables() {
            let mut table = transaction.open_table(TableDefinition::<Bytes, Bytes>::new(&name))?;
            for (key, value) in changes {
                match value {
                    Some(value) => table.insert(key.as_slice(), value.as_slice())?,
                    None => table.remove(key.as_slice())?,
                };
            }
        }
        Ok(transaction.commit()?)
    })
}

/// Runs `work` as one durable commit. Nobody else may write meanwhile.
pub fn transact<T>(
    database: &Database,
    now: Now,
    work: impl FnOnce(&mut Transaction) -> Result<T>,
) -> Result<T> {
    let snapshot = RedbSnapshot::begin(database)?;
    let mut tx = Transaction::new(&snapshot, now);
    let done = work(&mut tx)?;
    log_damage(&tx);
    let batch = tx.into_batch();
    // An open snapshot would keep the pages that this commit frees.
    drop(snapshot);
    apply(database, batch)?;
    Ok(done)
}

pub fn log_damage(tx: &Transaction) {
    if let Some(damage) = tx.take_damage().first() {
        tracing::warn!(
            damage,
            "the database is damaged; run `serene check --repair`"
        );
    }
}

/// Runs redb's code, and turns its errors and its panics into ours.
pub fn guarded<T, E: Into<redb::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let outcome = outcome.map_err(|_| StoreError::damaged("one of its pages makes no sense"))?;
    outcome.map_err(|error| match error.into() {
        redb::Error::DatabaseAlreadyOpen => StoreError::AlreadyOpen,
        redb::Error::DatabaseClosed => StoreError::Closed,
        // Every other transaction is waited for.
        redb::Error::TransactionInProgress => StoreError::BackingUp,
        redb::Error::Io(error) => error.into(),
        error @ (redb::Error::PreviousIo | redb::Error::Backend(_)) => {
            StoreError::Io(error.to_string())
        }
        error => StoreError::damaged(error),
    })
}

pub struct RedbSnapshot {
    /// Each is opened when first used, since most transactions touch few.
    tables: RefCell<BTreeMap<String, Option<Rc<Table>>>>,
    transaction: redb::ReadTransaction,
    checks_keys: bool,
}

impl RedbSnapshot {
    pub fn begin(database: &impl ReadableDatabase) -> Result<RedbSnapshot> {
        Ok(RedbSnapshot {
            tables: RefCell::default(),
            transaction: guarded(|| database.begin_read())?,
            checks_keys: true,
        })
    }

    /// For rows that have no checksums, and for saving what is left of damaged ones.
    pub fn unchecked(self) -> RedbSnapshot {
        RedbSnapshot {
            checks_keys: false,
            ..self
        }
    }

    fn table(&self, name: &str) -> Result<Option<Rc<Table>>> {
        if let Some(table) = self.tables.borrow().get(name) {
            return Ok(table.clone());
        }
        let table = guarded(
            || match self.transaction.open_table(TableDefinition::new(name)) {
                Err(TableError::TableDoesNotExist(_)) => Ok(None),
                table => table.map(Rc::new).map(Some),
            },
        )?;
        self.tables
            .borrow_mut()
            .insert(name.to_owned(), table.clone());
        Ok(table)
    }

    fn checks(&self, table: &str) -> bool {
        self.checks_keys && table != FORMAT_TABLE
    }

    /// Whether each table has the name that its rows were stored under.
    pub fn check_names(&self) -> Result<()> {
        for name in self.tables()? {
            let first_rows = self
                .unchecked_range(&name, KeyRange::ALL, Direction::Forward)?
                .take(2);
            let sound = first_rows.map(|row| {
                row.is_ok_and(|(key, value)| checksum::is_key_sound(&name, &key, &value))
            });
            if self.checks(&name) && sound.reduce(|one, other| one || other) == Some(false) {
                return Err(bad_key(&name));
            }
        }
        Ok(())
    }

    fn unchecked_range(
        &self,
        name: &str,
        keys: KeyRange,
        direction: Direction,
    ) -> Result<RawRows<'_>> {
        let Some(table) = self.table(name)? else {
            return Ok(Box::new(std::iter::empty()));
        };
        let mut rows = Some(guarded(|| table.range_owned(keys.bounds()))?);
        Ok(Box::new(std::iter::from_fn(move || {
            let next = |rows: &mut redb::OwnedRange<Bytes, Bytes>| {
                let row = match direction {
                    Direction::Forward => rows.next(),
                    Direction::Backward => rows.next_back(),
                };
                let copy = |row: Option<_>| {
                    row.map(|(key, value): (Guard, Guard)| {
                        (key.value().to_vec(), value.value().to_vec())
                    })
                };
                row.transpose().map(copy)
            };
            let open = rows.as_mut()?;
            let row = guarded(|| next(open));
            // After an error, redb's position is unknown.
            rows.take_if(|_| row.is_err());
            row.transpose()
        })))
    }
}

/// A search that went wrong ends beside a damaged key, or at the edge of the wrong page. So the
/// rows on either side of where a search for `gap` ends must be sound, and on the right sides of it.
fn check_gap(name: &str, table: &Table, gap: Bound<&[u8]>, is_absent: bool) -> Result<()> {
    let is_sound = guarded(|| -> Result<bool, redb::StorageError> {
        let mut cursor = table.lower_bound(gap)?;
        let fits = |row: Option<(AccessGuard<Bytes>, AccessGuard<Bytes>)>, is_after| {
            row.is_none_or(|(key, value)| {
                let key = key.value();
                checksum::is_key_sound(name, key, value.value())
                    && RangeBounds::<[u8]>::contains(&(gap, Bound::Unbounded), key) == is_after
                    && !(is_absent && gap == Bound::Included(key))
            })
        };
        Ok(fits(cursor.peek_prev()?, false) && fits(cursor.peek_next()?, true))
    })?;
    is_sound.then_some(()).ok_or_else(|| bad_key(name))
}

fn bad_key(table: &str) -> StoreError {
    StoreError::damaged(format_args!("a key of {table} does not match its checksum"))
}

impl Snapshot for RedbSnapshot {
    fn tables(&self) -> Result<Vec<String>> {
        guarded(|| {
            let tables = self.transaction.list_tables();
            tables.map(|tables| tables.map(|table| table.name().to_owned()).collect())
        })
    }

    fn get(&self, name: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(table) = self.table(name)? else {
            return Ok(None);
        };
        let value = guarded(|| {
            table
                .get(key)
                .map(|found| found.map(|value| value.value().to_vec()))
        })?;
        if value.is_none() && self.checks(name) {
            check_gap(name, &table, Bound::Included(key), true)?;
        }
        Ok(value)
    }

    fn range(&self, name: &str, keys: KeyRange, direction: Direction) -> Result<RawRows<'_>> {
        let Some(table) = self.table(name)?.filter(|_| self.checks(name)) else {
            return self.unchecked_range(name, keys, direction);
        };
        // The far end is left open, so that a damaged key cannot end the range early.
        let (gap, open) = match (direction, keys.bounds()) {
            (Direction::Forward, (start, _)) => (start, KeyRange(keys.0.clone(), Bound::Unbounded)),
            (Direction::Backward, (_, end)) => {
                let gap = match end {
                    Bound::Included(key) => Bound::Excluded(key),
                    Bound::Excluded(key) => Bound::Included(key),
                    Bound::Unbounded => Bound::Unbounded,
                };
                (gap, KeyRange(Bound::Unbounded, keys.1.clone()))
            }
        };
        if gap != Bound::Unbounded {
            check_gap(name, &table, gap, false)?;
        }
        let (name, mut last) = (name.to_owned(), None::<Vec<u8>>);
        let rows = self.unchecked_range(&name, open, direction)?;
        Ok(Box::new(rows.map_while(move |row| {
            let Ok((key, value)) = row else {
                return Some(row);
            };
            let is_in_order = last.as_ref().is_none_or(|last| match direction {
                Direction::Forward => *last < key,
                Direction::Backward => *last > key,
            });
            if !is_in_order || !checksum::is_key_sound(&name, &key, &value) {
                return Some(Err(bad_key(&name)));
            }
            last.get_or_insert_default().clone_from(&key);
            keys.contains(&key).then_some(Ok((key, value)))
        })))
    }

    fn count(&self, name: &str) -> Result<u64> {
        self.table(name)?
            .map_or(Ok(0), |table| guarded(|| table.len()))
    }
}
