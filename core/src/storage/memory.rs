//! A backend of maps in memory, for the simulator and for tests.

use std::collections::BTreeMap;

use super::{Batch, Direction, KeyRange, RawRows, Result, Snapshot, Transaction};
use crate::time::Now;

#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<String, BTreeMap<Vec<u8>, Vec<u8>>>);

impl Memory {
    pub fn apply(&mut self, batch: Batch) {
        for (table, changes) in batch.into_tables() {
            let rows = self.0.entry(table).or_default();
            for (key, value) in changes {
                match value {
                    Some(value) => rows.insert(key, value),
                    None => rows.remove(&key),
                };
            }
        }
    }

    /// Runs `work` as one commit.
    pub fn write<T>(
        &mut self,
        now: Now,
        work: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let mut tx = Transaction::new(self, now);
        let done = work(&mut tx)?;
        self.apply(tx.into_batch());
        Ok(done)
    }
}

impl Snapshot for Memory {
    fn tables(&self) -> Result<Vec<String>> {
        Ok(self.0.keys().cloned().collect())
    }

    fn get(&self, table: &str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(table).and_then(|rows| rows.get(key)).cloned())
    }

    fn range(&self, table: &str, keys: KeyRange, direction: Direction) -> Result<RawRows<'_>> {
        let rows = keys.of(self.0.get(table), direction);
        Ok(Box::new(
            rows.map(|(key, value)| Ok((key.clone(), value.clone()))),
        ))
    }

    fn count(&self, table: &str) -> Result<u64> {
        Ok(self.0.get(table).map_or(0, |rows| rows.len() as u64))
    }
}
