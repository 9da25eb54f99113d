//! Lists of entries in date order, merged from any number of feeds.

use std::collections::BinaryHeap;

use super::entries::index::{CHUNK, INDEX_CHUNKS};
use super::selection::{Selected, select};
use super::view::View;
use super::{AccountId, Cursor, EntryId, EntryQuery, EntryRef, Filter, Order, Page, rules};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// A position in a list. The lesser comes first, in either order.
type Rank = (i64, u64);

fn rank(order: Order, date: Wall, id: EntryId) -> Rank {
    match order {
        Order::Oldest => (date.0, id.0),
        Order::Newest => (!date.0, !id.0),
    }
}

impl Filter {
    pub(super) fn is_dated(&self) -> bool {
        self.since.or(self.until).is_some()
    }

    pub(super) fn admits(&self, date: Wall) -> bool {
        self.overlaps(date, date)
    }

    fn overlaps(&self, earliest: Wall, latest: Wall) -> bool {
        self.since.is_none_or(|since| since <= latest)
            && self.until.is_none_or(|until| earliest <= until)
    }
}

/// One page of a list; `None` if its scope is not the account's.
pub fn page(
    tx: &Transaction,
    account: AccountId,
    query: &EntryQuery,
) -> Result<Option<Page<EntryRef>>> {
    let selection = select(tx, account, &query.filter)?;
    (selection.map(|selection| page_of(tx, account, &selection, query))).transpose()
}

/// The newest entries of a catalogue feed.
pub fn preview(tx: &Transaction, account: AccountId, feed: FeedId) -> Result<Page<EntryRef>> {
    let view = View::of(tx, account, feed)?;
    let seqs = view.preview();
    page_of(
        tx,
        account,
        &[Selected { view, seqs }],
        &EntryQuery::default(),
    )
}

/// Reads chunks of the indexes, the most promising first, until no other can improve the page.
pub(super) fn page_of(
    tx: &Transaction,
    account: AccountId,
    selection: &[Selected],
    query: &EntryQuery,
) -> Result<Page<EntryRef>> {
    let (filter, order, limit) = (&query.filter, query.order, query.limit);
    let start = query.after.map(|after| rank(order, after.date, after.id));
    let mut chunks = Vec::new();
    for (at, Selected { view, seqs }) in selection.iter().enumerate() {
        for (chunk, span) in (0..).zip(&view.index.spans) {
            let a = rank(order, span.earliest, EntryId(0));
            let b = rank(order, span.latest, span.last_id);
            if Some(a.max(b)) > start
                && filter.overlaps(span.earliest, span.latest)
                && seqs.range_cardinality(chunk * CHUNK..(chunk + 1) * CHUNK) > 0
            {
                chunks.push((a.min(b), at, chunk));
            }
        }
    }
    chunks.sort_unstable();

    // One more than the page is kept, to tell whether another follows.
    let mut best: BinaryHeap<(Rank, EntryRef)> = BinaryHeap::new();
    let is_beaten = |best: &BinaryHeap<(Rank, _)>, rank| {
        best.len() > limit && best.peek().is_some_and(|worst| worst.0 < rank)
    };
    for (promise, at, chunk) in chunks {
        if is_beaten(&best, promise) {
            break;
        }
        let Selected { view, seqs } = &selection[at];
        let entries = tx.unless_damaged(tx.need(INDEX_CHUNKS, (view.feed, chunk)))?;
        for (seq, entry) in (chunk * CHUNK..).zip(entries.unwrap_or_default()) {
            let rank = rank(order, entry.date, entry.id);
            if Some(rank) > start
                && !is_beaten(&best, rank)
                && filter.admits(entry.date)
                && seqs.contains(seq)
            {
                let found = EntryRef {
                    id: entry.id,
                    feed: view.listed_as(),
                    date: entry.date,
                    arrived: entry.arrived,
                };
                best.push((rank, found));
                if best.len() > limit + 1 {
                    best.pop();
                }
            }
        }
    }

    let has_more = best.len() > limit;
    let best = best.into_sorted_vec().into_iter().take(limit);
    let items = Vec::from_iter(best.map(|(_, entry)| entry));
    let last = items.last().filter(|_| has_more);
    Ok(Page {
        next: last.map(|&EntryRef { date, id, .. }| Cursor { date, id }),
        items,
        horizon: rules::horizon(tx, account)?,
    })
}
