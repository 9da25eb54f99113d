//! The store of the leap mode: the real tables in memory, where every commit is whole or absent.
//!
//! Most commits only change a few of the bot's rows, which the next job loads again. Encoding those
//! took a quarter of a run, so they reach the tables only when something else is about to look there.

use std::collections::{BTreeMap, BTreeSet};

use serene_core::bot::records::{Change, Key, Row};
use serene_core::bot::store;
use serene_core::storage::{self, Memory, Transaction};
use serene_core::time::Now;

use crate::readers;

/// One write in this many is read back, to show that the tables would have given the same row.
const READ_BACK: u64 = 16;

#[derive(Default)]
pub struct Rows {
    tables: Memory,
    /// The plain rows that the bot has stored or loaded since it started.
    known: BTreeMap<Key, Option<Row>>,
    /// Those of them that the tables have yet to get.
    unwritten: BTreeSet<Key>,
    writes: u64,
}

/// Whether storing the row has no effect on what the bot loads under another key.
fn is_plain(key: Key) -> bool {
    matches!(
        key,
        Key::Feed(_) | Key::Address(_) | Key::Host(_) | Key::Robots(_) | Key::Intent(_)
    )
}

fn plain_key(change: &Change) -> Option<Key> {
    match change {
        Change::Put(key, _) | Change::Delete(key) => Some(*key).filter(|key| is_plain(*key)),
        _ => None,
    }
}

impl Rows {
    pub fn new(now: Now) -> Rows {
        let mut rows = Rows::default();
        rows.write(now, |tx| {
            serene_core::library::initialize(tx)?;
            readers::create_accounts(tx)
        });
        rows
    }

    /// After a restart, every row comes from the tables.
    pub fn restart(&mut self, now: Now) {
        self.catch_up(now);
        self.known.clear();
    }

    pub fn load(&mut self, now: Now, key: Key) -> Option<Row> {
        let load = || read(&self.tables, now, |tx| store::load(tx, key));
        match is_plain(key) {
            true => self.known.entry(key).or_insert_with(load).clone(),
            false => load(),
        }
    }

    /// Takes a commit of nothing but plain rows. Any other is given back, for [`Rows::write`].
    pub fn put_off(&mut self, now: Now, changes: Vec<Change>) -> Option<Vec<Change>> {
        if !changes.iter().all(|change| plain_key(change).is_some()) {
            self.catch_up(now);
            for key in changes.iter().filter_map(plain_key) {
                self.known.remove(&key);
            }
            return Some(changes);
        }
        for change in changes {
            let (key, row) = match change {
                Change::Put(key, row) => (key, Some(row)),
                Change::Delete(key) => (key, None),
                _ => continue,
            };
            self.known.insert(key, row);
            self.unwritten.insert(key);
        }
        None
    }

    pub fn read<T>(
        &mut self,
        now: Now,
        question: impl FnOnce(&Transaction) -> storage::Result<T>,
    ) -> T {
        self.catch_up(now);
        read(&self.tables, now, question)
    }

    pub fn write<T>(
        &mut self,
        now: Now,
        work: impl FnOnce(&mut Transaction) -> storage::Result<T>,
    ) -> T {
        self.catch_up(now);
        write(&mut self.tables, now, work)
    }

    fn catch_up(&mut self, now: Now) {
        if self.unwritten.is_empty() {
            return;
        }
        write(&mut self.tables, now, |tx| {
            for key in std::mem::take(&mut self.unwritten) {
                match &self.known[&key] {
                    Some(row) => store::put(tx, key, row)?,
                    None => store::delete(tx, key)?,
                }
                self.writes += 1;
                if self.writes.is_multiple_of(READ_BACK) {
                    assert_eq!(store::load(tx, key)?, self.known[&key]);
                }
                if let Key::Intent(_) = key {
                    self.known.remove(&key);
                }
            }
            Ok(())
        });
    }
}

/// Nothing here damages a row, so an error is a bug, and fails the run.
fn read<T>(
    tables: &Memory,
    now: Now,
    question: impl FnOnce(&Transaction) -> storage::Result<T>,
) -> T {
    let tx = Transaction::new(tables, now);
    let answer = question(&tx).expect("the tables can be read");
    assert_eq!(tx.take_damage(), [""; 0]);
    answer
}

fn write<T>(
    tables: &mut Memory,
    now: Now,
    work: impl FnOnce(&mut Transaction) -> storage::Result<T>,
) -> T {
    let checked =
        |tx: &mut Transaction| work(tx).inspect(|_| assert_eq!(tx.take_damage(), [""; 0]));
    tables
        .write(now, checked)
        .expect("the tables can be written")
}
