//! From an entry's id to its feed and seq. Entries that arrive together have consecutive ids, so
//! one row serves them all.

use serde::{Deserialize, Serialize};

use crate::bot::records::FeedId;
use crate::library::{EntryId, last_entry};
use crate::storage::{Result, Table, Transaction};
use crate::time::Now;

/// By the id of the first entry.
pub const ARRIVALS: Table<EntryId, Arrival> = Table::new("arrivals");

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Arrival {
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

impl Arrival {
    fn location(&self, first: EntryId, offset: u32) -> Location {
        Location {
            id: EntryId(first.0 + u64::from(offset)),
            feed: self.feed,
            seq: self.first_seq + offset,
        }
    }
}

impl Location {
    pub fn of(tx: &Transaction, id: EntryId) -> Result<Option<Location>> {
        Ok(tx.last(ARRIVALS, ..=id)?.and_then(|(first, arrival)| {
            let offset = u32::try_from(id.0 - first.0).ok()?;
            (offset < arrival.count).then(|| arrival.location(first, offset))
        }))
    }

    /// Those of the entries after `id`, in order.
    pub fn after(tx: &Transaction, id: EntryId) -> Result<impl Iterator<Item = Result<Location>>> {
        let start = tx.last(ARRIVALS, ..=id)?.map_or(id, |(first, _)| first);
        Ok(tx.range(ARRIVALS, start..)?.flat_map(move |row| match row {
            Ok((first, arrival)) => {
                let all = (0..arrival.count).map(|offset| arrival.location(first, offset));
                all.filter(|at| at.id > id).map(Ok).collect()
            }
            Err(error) => vec![Err(error)],
        }))
    }
}

/// The greatest id whose arrival is early enough. Ids follow the order of arrival, so it bisects.
pub fn last_arrival(tx: &Transaction, is_early: impl Fn(Now) -> bool) -> Result<EntryId> {
    let (mut early, mut late) = (0, last_entry(tx)?.0 + 1);
    while late - early > 1 {
        let middle = early.midpoint(late);
        let row = tx.last(ARRIVALS, ..=EntryId(middle))?;
        if row.is_none_or(|(_, arrival)| is_early(arrival.at)) {
            early = middle;
        } else {
            late = middle;
        }
    }
    Ok(EntryId(early))
}
