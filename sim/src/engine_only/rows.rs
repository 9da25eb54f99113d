//! The store of the leap mode: the real tables in memory, where every commit is whole or absent.

use serene_core::storage::{self, Memory, Transaction};
use serene_core::time::Now;

use crate::readers;

pub struct Rows(Memory);

impl Rows {
    pub fn new(now: Now) -> Rows {
        let mut rows = Rows(Memory::default());
        rows.write(now, |tx| {
            serene_core::library::initialize(tx)?;
            readers::create_accounts(tx)
        });
        rows
    }

    /// Nothing here damages a row, so an error is a bug, and fails the run.
    pub fn read<T>(
        &self,
        now: Now,
        question: impl FnOnce(&Transaction) -> storage::Result<T>,
    ) -> T {
        let tx = Transaction::new(&self.0, now);
        let answer = question(&tx).expect("the tables can be read");
        assert_eq!(tx.take_damage(), [""; 0]);
        answer
    }

    pub fn write<T>(
        &mut self,
        now: Now,
        work: impl FnOnce(&mut Transaction) -> storage::Result<T>,
    ) -> T {
        let checked =
            |tx: &mut Transaction| work(tx).inspect(|_| assert_eq!(tx.take_damage(), [""; 0]));
        self.0
            .write(now, checked)
            .expect("the tables can be written")
    }
}
