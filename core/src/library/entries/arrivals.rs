//! From an entry's id to its feed and seq. Entries that arrive together have consecutive ids, so
//! one run serves them all. An id alone gives the key of its row, so many are found in one read.

use serde::{Deserialize, Serialize};

use crate::bot::records::FeedId;
use crate::library::{EntryId, last_entry};
use crate::storage::{Result, Table, Transaction};
use crate::time::Now;

/// By the id divided by [`IDS_PER_ROW`]: the runs of those ids, in order.
const ARRIVALS: Table<u64, Vec<Arrival>> = Table::new("arrivals");

const IDS_PER_ROW: u64 = 64;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Arrival {
    pub first: EntryId,
    pub feed: FeedId,
    pub first_seq: u32,
    pub count: u32,
    pub at: Now,
}

/// Where an entry is, or was, stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub id: EntryId,
    pub feed: FeedId,
    pub seq: u32,
}

fn row_of(id: EntryId) -> u64 {
    id.0 / IDS_PER_ROW
}

impl Arrival {
    /// A damaged row is begun afresh, since it would otherwise stop every feed. A repair fills it in.
    pub fn store(mut self, tx: &mut Transaction) -> Result<()> {
        while self.count > 0 {
            let (row, room) = (row_of(self.first), IDS_PER_ROW - self.first.0 % IDS_PER_ROW);
            let count = self.count.min(room as u32);
            let runs = tx.unless_damaged(tx.get(ARRIVALS, row))?;
            let mut runs = runs.flatten().unwrap_or_default();
            let place = runs.partition_point(|run| run.first <= self.first);
            runs.insert(place, Arrival { count, ..self });
            tx.put(ARRIVALS, row, &runs)?;
            self.first.0 += u64::from(count);
            self.first_seq += count;
            self.count -= count;
        }
        Ok(())
    }

    fn location(&self, offset: u32) -> Location {
        Location {
            id: EntryId(self.first.0 + u64::from(offset)),
            feed: self.feed,
            seq: self.first_seq + offset,
        }
    }
}

impl Location {
    pub fn of(tx: &Transaction, id: EntryId) -> Result<Option<Location>> {
        let runs = tx.get(ARRIVALS, row_of(id))?.unwrap_or_default();
        Ok(runs.iter().rev().find_map(|run| {
            let offset = u32::try_from(id.0.checked_sub(run.first.0)?).ok()?;
            (offset < run.count).then(|| run.location(offset))
        }))
    }

    /// Those of `ids` that are known and undamaged, for the price of one read.
    pub fn all_of(tx: &Transaction, ids: &[EntryId]) -> Result<Vec<Location>> {
        tx.read_ahead(ARRIVALS, ids.iter().copied().map(row_of))?;
        let find = |&id| tx.unless_damaged(Location::of(tx, id)).map(Option::flatten);
        ids.iter().map(find).filter_map(Result::transpose).collect()
    }

    /// Those of the entries after `id`, in order.
    pub fn after(tx: &Transaction, id: EntryId) -> Result<impl Iterator<Item = Result<Location>>> {
        let rows = tx.range(ARRIVALS, row_of(id)..)?;
        Ok(rows.flat_map(move |row| match row {
            Ok((_, runs)) => (runs.iter())
                .flat_map(|run| (0..run.count).map(|offset| run.location(offset)))
                .filter(|at| at.id > id)
                .map(Ok)
                .collect(),
            Err(error) => vec![Err(error)],
        }))
    }
}

/// Forgets where these entries, which are all of the feed's, were stored.
pub fn forget(tx: &mut Transaction, feed: FeedId, ids: &[EntryId]) -> Result<()> {
    let mut rows = Vec::from_iter(ids.iter().copied().map(row_of));
    rows.dedup();
    tx.read_ahead(ARRIVALS, rows.iter().copied())?;
    for row in rows {
        let Some(mut runs) = tx.unless_damaged(tx.get(ARRIVALS, row))?.flatten() else {
            continue;
        };
        runs.retain(|run| run.feed != feed);
        match runs.is_empty() {
            true => tx.delete(ARRIVALS, row),
            false => tx.put(ARRIVALS, row, &runs)?,
        }
    }
    Ok(())
}

/// The greatest id that can be found.
pub fn last_id(tx: &Transaction) -> Result<EntryId> {
    let last = tx.last(ARRIVALS, ..)?.and_then(|(_, mut runs)| runs.pop());
    Ok(last.map_or(EntryId(0), |run| run.location(run.count - 1).id))
}

/// The greatest id whose arrival is early enough. Ids follow the order of arrival, so it bisects.
pub fn last_arrival(tx: &Transaction, is_early: impl Fn(Now) -> bool) -> Result<EntryId> {
    let (mut early, mut late) = (0, last_entry(tx)?.0 + 1);
    while late - early > 1 {
        let middle = EntryId(early.midpoint(late));
        let row = tx.last(ARRIVALS, ..=row_of(middle))?;
        let runs = row.map(|(_, runs)| runs).unwrap_or_default();
        let run = runs.iter().rfind(|run| run.first <= middle);
        if run.or(runs.first()).is_none_or(|run| is_early(run.at)) {
            early = middle.0;
        } else {
            late = middle.0;
        }
    }
    Ok(EntryId(early))
}
