//! Gathers changes into commits, one outstanding at a time.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use super::rows::RowCell;
use crate::bot::records::{Change, Key};

#[derive(Default)]
pub struct Outbox {
    edited: BTreeMap<Key, Rc<RowCell>>,
    facts: Vec<Change>,
    /// The rows of the outstanding commit. They stay in memory, since a load could miss their changes.
    unacknowledged: Vec<Rc<RowCell>>,
    sent: u64,
    acknowledged: u64,
}

impl Outbox {
    pub fn edited(&mut self, cell: &Rc<RowCell>) {
        self.edited.insert(cell.key, Rc::clone(cell));
    }

    pub fn push(&mut self, fact: Change) {
        self.facts.push(fact);
    }

    fn has_changes(&self) -> bool {
        !self.edited.is_empty() || !self.facts.is_empty()
    }

    /// The number of the commit after which everything so far is durable.
    pub fn covering_commit(&self) -> u64 {
        self.sent + u64::from(self.has_changes())
    }

    pub fn is_durable(&self, commit: u64) -> bool {
        commit <= self.acknowledged
    }

    pub fn next_commit(&mut self) -> Option<Vec<Change>> {
        if !self.is_durable(self.sent) || !self.has_changes() {
            return None;
        }
        self.sent += 1;
        self.unacknowledged = mem::take(&mut self.edited).into_values().collect();
        let rows = self.unacknowledged.iter().map(|cell| cell.to_change());
        Some(rows.chain(self.facts.drain(..)).collect())
    }

    /// Returns the number of the commit.
    pub fn acknowledge(&mut self) -> u64 {
        self.unacknowledged.clear();
        self.acknowledged = self.sent;
        self.acknowledged
    }
}
