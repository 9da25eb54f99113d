//! Removing entries that arrived longer ago than the operator keeps them.

use std::time::Duration;

use super::{Chore, sweep, write_each};
use crate::bot::records::FeedId;
use crate::library::EntryId;
use crate::library::entries::arrivals::last_arrival;
use crate::library::entries::index::{FEED_INDEXES, FeedIndex, Seqs};
use crate::library::entries::removal;
use crate::library::view::{self, VIEWS, ViewRow};
use crate::storage::{Result, Transaction};

pub fn chores(retention: Duration) -> [Chore; 2] {
    let mut cutoff = None;
    let pick = move |tx: &Transaction, feed, index: FeedIndex| {
        let last = match cutoff {
            Some(last) => last,
            None => *cutoff.insert(last_arrival(tx, |at| at.time + retention <= tx.now().time)?),
        };
        let (doomed, expired) = too_old(tx, feed, &index, last)?;
        Ok((!doomed.is_empty() || expired != index.expired).then_some((feed, last)))
    };
    let has_aged = move |tx: &Transaction, row: &ViewRow| {
        (row.welcome.as_ref()).is_some_and(|(since, _)| *since + retention <= tx.now().time)
    };
    let end_welcome = move |tx: &mut Transaction, (account, feed)| {
        let mut row = ViewRow::of(tx, account, feed)?;
        if has_aged(tx, &row) {
            row.welcome = None;
        }
        row.save(tx, account, feed)
    };
    [
        sweep(
            VIEWS,
            move |tx, key, row| Ok(has_aged(tx, &row).then_some(key)),
            move |keys| write_each(keys, end_welcome),
        ),
        sweep(FEED_INDEXES, pick, |feeds| write_each(feeds, expire)),
    ]
}

/// The entries up to `last`: those to remove, and those only to hide from whoever does not keep them.
/// A newcomer must get what the feed still lists, which a 304 would not bring back, and has it for a
/// whole period.
fn too_old(
    tx: &Transaction,
    feed: FeedId,
    index: &FeedIndex,
    last: EntryId,
) -> Result<(Seqs, Seqs)> {
    let mut old = index.live.clone();
    old.remove_range(index.seqs_through(tx, feed, last)?..);
    let mut spared = match index.merged_into {
        Some(_) => Seqs::new(),
        None => index.listed.clone(),
    };
    if !old.is_empty() {
        for row in view::rows_of(tx, feed)? {
            spared |= row.kept();
            spared |= row.welcome.map(|(_, seqs)| seqs).unwrap_or_default();
        }
    }
    Ok((&old - &spared, old & spared))
}

fn expire(tx: &mut Transaction, (feed, last): (FeedId, EntryId)) -> Result<()> {
    let mut index = FeedIndex::of(tx, feed)?;
    let (doomed, expired) = too_old(tx, feed, &index, last)?;
    removal::remove(tx, feed, &mut index, &doomed)?;
    index.expired = expired;
    index.save(tx, feed)
}
