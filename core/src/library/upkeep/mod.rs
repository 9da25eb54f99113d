//! Work that nobody asks for: erasing, retention, repacking and deleting spent rows.
//!
//! Each chore finds its work in a snapshot, a bounded part at a time, and that work is judged again
//! in the commit that does it. So it holds up no refresh, and deletes nothing that one revived.

mod articles;
pub(crate) mod erasure;
mod prune;
mod repack;
mod retention;

use std::collections::VecDeque;
use std::time::Duration;

use super::accounts::{self, REMOVED_ACCOUNTS};
use super::state::State;
use crate::bot::command::Command;
use crate::bot::records::FeedId;
use crate::storage::{Key, Result, Table, Transaction, Value, after};
use crate::time::Time;

/// The rows that one step reads.
const ROWS_PER_STEP: usize = 2_000;

/// What the caller of [`Upkeep::next`] must do, to its end, before it calls again.
pub enum Step {
    /// Run this in a commit.
    Write(Write),
    /// Give this to the engine.
    Ask(Command),
    /// Nothing, but the next call may come with a newer snapshot.
    Continue,
}

pub type Write = Box<dyn FnOnce(&mut Transaction) -> Result<()> + Send>;

/// Gives its next step, or `None` when it is done.
type Chore = Box<dyn FnMut(&Transaction) -> Result<Option<Step>> + Send>;

/// Chores in the order in which they are done.
pub struct Upkeep(VecDeque<Chore>);

impl Upkeep {
    /// Erases those of `feeds` that are due, which a subscriber has just left.
    pub fn after_leaving(feeds: Vec<FeedId>) -> Upkeep {
        Upkeep(erasure::chores(Some(feeds)).into())
    }

    /// Finishes every removal of an account and every erasure that is due, whatever cut them short.
    pub fn erasures() -> Upkeep {
        let mut chores = VecDeque::from(erasure::chores(None));
        chores.push_front(Box::new(remove_accounts));
        chores.push_back(erasure::inherited_notes());
        Upkeep(chores)
    }

    /// Joins the blocks of entries that arrived a few at a time.
    pub fn repacking() -> Upkeep {
        Upkeep([repack::chore()].into())
    }

    /// All of it. Entries that no mark keeps go `retention` after they arrived, if that is given.
    pub fn housekeeping(retention: Option<Duration>) -> Upkeep {
        let Upkeep(mut chores) = Upkeep::erasures();
        chores.extend(retention.into_iter().flat_map(retention::chores));
        chores.push_back(repack::chore());
        chores.extend(prune::chores());
        let note_time = |tx: &mut Transaction| {
            let now = tx.now().time;
            State::update(tx, |state| state.last_housekeeping = now).map(drop)
        };
        let mut last_step = Some(Step::write(note_time));
        chores.push_back(Box::new(move |_| Ok(last_step.take())));
        Upkeep(chores)
    }

    /// The next step, or `None` at the end. A chore that meets damage is given up. This may
    /// compress, so it belongs on a thread that can block.
    pub fn next(&mut self, tx: &Transaction) -> Result<Option<Step>> {
        while let Some(chore) = self.0.front_mut() {
            if let Some(step) = tx.unless_damaged(chore(tx))?.flatten() {
                return Ok(Some(step));
            }
            self.0.pop_front();
        }
        Ok(None)
    }
}

/// When the housekeeping was last finished.
pub fn last_housekeeping(tx: &Transaction) -> Result<Time> {
    Ok(State::of(tx)?.last_housekeeping)
}

impl Step {
    fn write(work: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static) -> Step {
        Step::Write(Box::new(work))
    }
}

fn remove_accounts(tx: &Transaction) -> Result<Option<Step>> {
    let first = tx.range(REMOVED_ACCOUNTS, ..)?.next().transpose()?;
    Ok(first.map(|(account, ())| Step::write(move |tx| accounts::continue_removal(tx, account))))
}

/// Goes through a table, and makes a step of what `pick` finds in each part of it.
fn sweep<K, V, T>(
    table: Table<K, V>,
    mut pick: impl FnMut(&Transaction, K, V) -> Result<Option<T>> + Send + 'static,
    act: impl Fn(Vec<T>) -> Step + Send + 'static,
) -> Chore
where
    K: Key + Copy + Send + 'static,
    V: Value + 'static,
{
    let mut last = None;
    Box::new(move |tx| {
        let (mut picked, mut has_read) = (Vec::new(), false);
        for row in tx.range(table, after(last))?.take(ROWS_PER_STEP) {
            if let Some((key, value)) = tx.unless_damaged(row)? {
                picked.extend(tx.unless_damaged(pick(tx, key, value))?.flatten());
                (last, has_read) = (Some(key), true);
            }
        }
        Ok(has_read.then(|| {
            if picked.is_empty() {
                Step::Continue
            } else {
                act(picked)
            }
        }))
    })
}

/// A step that does the same to each item, in one commit.
fn write_each<T: Send + 'static>(
    items: Vec<T>,
    work: impl Fn(&mut Transaction, T) -> Result<()> + Send + 'static,
) -> Step {
    Step::write(move |tx| {
        for item in items {
            let done = tx.attempt(|tx| work(tx, item));
            tx.unless_damaged(done)?;
        }
        Ok(())
    })
}
