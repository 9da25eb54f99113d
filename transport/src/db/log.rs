//! What has happened to the entries since a position, for the search index.
//!
//! New entries need no log, since their ids are in order. Only changes and removals are written down.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serene_core::time::Time;

use super::error::Result;
use super::model::{Document, EntryId, LogPage, LogPosition};
use super::pack::{BodyReader, Location};
use super::schema::EDITS;
use super::shelf::{Line, LineReader, Places, Shelf};
use super::table::{Edit, Rows, Snapshot, after};

const IDS_PER_ROW: usize = 64;
const MOST_STALE: usize = 10_000;
/// A page takes no further entry once it has read this much.
const PAGE_BYTES: usize = 8 << 20;

/// Entries that changed or were removed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Edited {
    pub at: Time,
    pub ids: Vec<EntryId>,
}

impl Edit<'_> {
    pub(super) fn log_edits(&mut self, ids: &[EntryId]) -> Result<()> {
        for ids in ids.chunks(IDS_PER_ROW) {
            self.state.last_edit += 1;
            let edited = Edited {
                at: self.now().time,
                ids: ids.to_vec(),
            };
            self.put(EDITS, self.state.last_edit, &edited)?;
        }
        Ok(())
    }
}

impl LogPosition {
    /// Before every entry, as each is now.
    pub(super) fn start(rows: &impl Rows) -> LogPosition {
        LogPosition {
            database: rows.state().database,
            entry: 0,
            edit: rows.state().last_edit,
        }
    }

    pub(super) fn is_behind(&self, rows: &impl Rows) -> bool {
        self.entry < rows.state().last_entry.0 || self.edit < rows.state().last_edit
    }

    fn is_valid(&self, rows: &impl Rows) -> bool {
        let state = rows.state();
        self.database == state.database
            && self.entry <= state.last_entry.0
            && (state.trimmed_edit..=state.last_edit).contains(&self.edit)
    }

    /// Moves on until `visit` has had enough. It is given each new or changed entry that is
    /// still stored. Returns the ids that were passed before, and have changed or gone since.
    pub(super) fn follow(
        &mut self,
        rows: &impl Rows,
        mut visit: impl FnMut(&Location, Line) -> Result<bool>,
    ) -> Result<BTreeSet<EntryId>> {
        let (mut lines, mut last_feed, mut live) = (LineReader::default(), None, Places::new());
        let mut has_enough = |at: Location| -> Result<bool> {
            let feed = at.head.feed;
            if last_feed.replace(feed) != Some(feed) {
                live = Shelf::of(rows, feed)?.live;
            }
            Ok(live.contains(at.place()) && visit(&at, lines.get(rows, feed, at.place())?)?)
        };

        let mut stale = BTreeSet::new();
        for row in rows.range(EDITS, after(Some(self.edit)))? {
            let (number, edited) = row?;
            let mut enough = false;
            for id in edited.ids {
                if id.0 <= self.entry && stale.insert(id) {
                    enough |= Location::of(rows, id)?.map_or(Ok(false), &mut has_enough)?;
                }
            }
            self.edit = number;
            if enough || stale.len() >= MOST_STALE {
                return Ok(stale);
            }
        }
        for at in Location::after(rows, EntryId(self.entry))? {
            let at = at?;
            if has_enough(at)? {
                self.entry = at.id().0;
                return Ok(stale);
            }
        }
        (self.entry, self.edit) = (rows.state().last_entry.0, rows.state().last_edit);
        Ok(stale)
    }
}

impl Snapshot {
    pub(crate) fn log(&self, position: LogPosition, limit: usize) -> Result<LogPage> {
        let reset = !position.is_valid(self);
        let mut next = if reset {
            LogPosition::start(self)
        } else {
            position
        };
        let (mut documents, mut bodies) = (Vec::new(), BodyReader::default());
        let stale = next.follow(self, |at, line| {
            let body = bodies.get(self, at)?;
            documents.push(Document {
                id: line.id,
                source: at.head.feed,
                date: line.date,
                title: body.title,
                author: body.author,
                text: body.content.text(),
            });
            Ok(documents.len() >= limit || bodies.bytes_read >= PAGE_BYTES)
        })?;
        Ok(LogPage {
            reset,
            stale: Vec::from_iter(stale),
            documents,
            next,
            more: next.is_behind(self),
        })
    }
}
