//! Rows that a transaction has read before it needs them, since a request to a backend across a
//! network costs far more than a row does.

use std::collections::BTreeMap;

use super::{Result, Snapshot};

/// Past this, what was read earlier is dropped.
const MOST_BYTES: usize = 16 << 20;
/// What a map takes for each row, roughly.
const ROW_BYTES: usize = 96;

/// A row that is known to be absent is `None`.
type Rows = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

#[derive(Default)]
pub struct Ahead {
    tables: BTreeMap<&'static str, Rows>,
    bytes: usize,
}

impl Ahead {
    pub fn read(
        &mut self,
        snapshot: &dyn Snapshot,
        table: &'static str,
        mut keys: Vec<Vec<u8>>,
    ) -> Result<()> {
        if self.bytes > MOST_BYTES {
            *self = Ahead::default();
        }
        let rows = self.tables.entry(table).or_default();
        keys.retain(|key| !rows.contains_key(key));
        keys.sort_unstable();
        keys.dedup();
        if !keys.is_empty() {
            let values = snapshot.get_many(table, &keys)?;
            for (key, value) in keys.into_iter().zip(values) {
                self.bytes += ROW_BYTES + key.len() + value.as_ref().map_or(0, Vec::len);
                rows.insert(key, value);
            }
        }
        Ok(())
    }

    pub fn row(&self, table: &str, key: &[u8]) -> Option<&Option<Vec<u8>>> {
        self.tables.get(table)?.get(key)
    }

    pub fn get(&self, snapshot: &dyn Snapshot, table: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        match self.row(table, key) {
            Some(value) => Ok(value.clone()),
            None => snapshot.get(table, key),
        }
    }

    pub fn get_many(
        &self,
        snapshot: &dyn Snapshot,
        table: &str,
        keys: &[Vec<u8>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let known = keys.iter().map(|key| self.row(table, key).cloned());
        match known.collect() {
            Some(values) => Ok(values),
            None => snapshot.get_many(table, keys),
        }
    }
}
