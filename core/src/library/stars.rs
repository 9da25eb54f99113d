//! The log of an account's stars, which its webhooks and streams follow.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::entries::index::{IndexReader, Seqs};
use super::{AccountId, EntryId, webhooks};
use crate::bot::records::FeedId;
use crate::storage::{Result, Table, Transaction};
use crate::time::Wall;

/// By account and serial number, which counts from 1.
pub(super) const STARS: Table<(AccountId, u64), StarEvent> = Table::new("star_events");

/// An event stays this long, and after that for as long as a webhook has yet to deliver it.
const LIFETIME: Duration = Duration::from_hours(7 * 24);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StarEvent {
    pub entry: EntryId,
    /// If not, the star was taken off.
    pub starred: bool,
    pub at: Wall,
}

/// The serial number of the latest event.
pub fn last(tx: &Transaction, account: AccountId) -> Result<u64> {
    let row = tx.last(STARS, (account, 0)..=(account, u64::MAX))?;
    Ok(row.map_or(0, |((_, serial), _)| serial))
}

/// Up to `limit` of the events after `serial`, with their own numbers.
pub fn after(
    tx: &Transaction,
    account: AccountId,
    serial: u64,
    limit: usize,
) -> Result<Vec<(u64, StarEvent)>> {
    let rows = tx.range(
        STARS,
        (account, serial.saturating_add(1))..=(account, u64::MAX),
    )?;
    rows.take(limit)
        .map(|row| row.map(|((_, serial), event)| (serial, event)))
        .collect()
}

/// Notes that these entries have got a star, or lost theirs, and drops some old events.
pub(super) fn note(
    tx: &mut Transaction,
    account: AccountId,
    changed: &BTreeMap<FeedId, Seqs>,
    starred: bool,
) -> Result<()> {
    let places = changed.iter();
    let places = places.flat_map(|(&feed, seqs)| seqs.iter().map(move |seq| (feed, seq)));
    let places = Vec::from_iter(places);
    if places.is_empty() {
        return Ok(());
    }
    let (previous, at) = (last(tx, account)?, tx.now().wall);
    let mut index = IndexReader::default();
    IndexReader::read_ahead(tx, places.iter().copied())?;
    for (serial, &(feed, seq)) in (previous + 1..).zip(&places) {
        let entry = index.get(tx, feed, seq)?.id;
        tx.put(STARS, (account, serial), &StarEvent { entry, starred, at })?;
    }
    let delivered = webhooks::slowest_star(tx, account)?.unwrap_or(previous);
    for (serial, event) in after(tx, account, 0, 2 * places.len())? {
        if serial <= delivered && at.since(event.at) > LIFETIME {
            tx.delete(STARS, (account, serial));
        }
    }
    Ok(())
}
