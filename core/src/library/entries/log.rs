//! What has happened to the entries since a position, for work that follows them, such as search.
//!
//! New entries need no log, since their ids are in order. Only changes and removals are written down.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::arrivals::Location;
use super::blocks::BlockReader;
use super::index::{FeedIndex, IndexEntry, IndexReader, Seqs};
use crate::library::state::State;
use crate::library::{Document, EntryId, LogPage, LogPosition, full_text};
use crate::storage::{Result, Table, Transaction, after};
use crate::time::Time;

pub(crate) const EDITS: Table<u64, Edited> = Table::new("edits");

const IDS_PER_ROW: usize = 64;
const MOST_STALE: usize = 10_000;
/// A page takes no further entry once it has read this much.
const PAGE_BYTES: usize = 8 << 20;

/// Entries that changed or were removed.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Edited {
    pub at: Time,
    pub ids: Vec<EntryId>,
}

pub(crate) fn note_edits(tx: &mut Transaction, ids: &[EntryId]) -> Result<()> {
    for ids in ids.chunks(IDS_PER_ROW) {
        let number = State::update(tx, |state| state.last_edit += 1)?.last_edit;
        let (at, ids) = (tx.now().time, ids.to_vec());
        tx.put(EDITS, number, &Edited { at, ids })?;
    }
    Ok(())
}

/// About `limit` of the changes to everyone's entries since `position`. A damaged entry is left out.
pub fn read(tx: &Transaction, position: LogPosition, limit: usize) -> Result<LogPage> {
    let state = State::of(tx)?;
    let reset = !position.is_valid(&state);
    let mut next = if reset {
        LogPosition::start(&state)
    } else {
        position
    };
    let (mut documents, mut blocks) = (Vec::new(), BlockReader::default());
    let has_articles = full_text::has_any(tx)?;
    let stale = next.follow(tx, &state, |Location { feed, seq, .. }, entry| {
        let header = blocks.header(tx, feed, &entry)?;
        documents.push(Document {
            id: entry.id,
            source: feed,
            seq,
            date: entry.date,
            url: header.url,
            title: header.title,
            author: header.author,
            categories: header.categories,
            text: blocks.body(tx, feed, &entry)?.text(),
            article: match has_articles && entry.page.is_some() {
                true => full_text::text(tx, &mut blocks, feed, &entry)?,
                false => None,
            },
        });
        Ok(documents.len() >= limit || blocks.bytes_read >= PAGE_BYTES)
    })?;
    Ok(LogPage {
        reset,
        stale: Vec::from_iter(stale),
        documents,
        next,
        more: next.entry < state.last_entry.0 || next.edit < state.last_edit,
    })
}

impl LogPosition {
    /// Before every entry, as each is now.
    fn start(state: &State) -> LogPosition {
        LogPosition {
            database: state.database,
            entry: 0,
            edit: state.last_edit,
        }
    }

    fn is_valid(&self, state: &State) -> bool {
        self.database == state.database
            && self.entry <= state.last_entry.0
            && (state.trimmed_edit..=state.last_edit).contains(&self.edit)
    }

    /// Moves on until `visit` has had enough. It is given each new or changed entry that is
    /// still stored. Returns the ids that were passed before, and have changed or gone since.
    fn follow(
        &mut self,
        tx: &Transaction,
        state: &State,
        mut visit: impl FnMut(Location, IndexEntry) -> Result<bool>,
    ) -> Result<BTreeSet<EntryId>> {
        let (mut index, mut last_feed, mut live) = (IndexReader::default(), None, Seqs::new());
        let mut try_visit = |at: Result<Option<Location>>| -> Result<bool> {
            let Some(at) = at? else { return Ok(false) };
            if last_feed != Some(at.feed) {
                (live, last_feed) = (FeedIndex::of(tx, at.feed)?.live, Some(at.feed));
            }
            Ok(live.contains(at.seq) && visit(at, index.get(tx, at.feed, at.seq)?)?)
        };
        let mut has_enough = |at| {
            tx.unless_damaged(try_visit(at))
                .map(|enough| enough == Some(true))
        };

        let mut stale = BTreeSet::new();
        for row in tx.range(EDITS, after(Some(self.edit)))? {
            let Some((number, edited)) = tx.unless_damaged(row)? else {
                continue;
            };
            let mut enough = false;
            for id in edited.ids {
                if id.0 <= self.entry && stale.insert(id) {
                    enough |= has_enough(Location::of(tx, id))?;
                }
            }
            self.edit = number;
            if enough || stale.len() >= MOST_STALE {
                return Ok(stale);
            }
        }
        for at in Location::after(tx, EntryId(self.entry))? {
            if let Some(at) = tx.unless_damaged(at)?
                && has_enough(Ok(Some(at)))?
            {
                self.entry = at.id.0;
                return Ok(stale);
            }
        }
        (self.entry, self.edit) = (state.last_entry.0, state.last_edit);
        Ok(stale)
    }
}
