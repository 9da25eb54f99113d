//! Lists of entries, merged from any number of feeds.

use std::collections::BinaryHeap;

use super::entries::index::{INDEX_CHUNKS, seqs_of};
use super::periods::Moment;
use super::selection::{Selected, select};
use super::view::View;
use super::{AccountId, Cursor, EntryId, EntryQuery, EntryRef, Filter, Order, Page, rules};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};
use crate::time::Wall;

/// The chunks that a page reads at once at first, beyond those that it is sure to need. Each
/// further round reads this many times as many, up to the most.
const FIRST_CHUNKS: usize = 64;
const CHUNKS_GROWTH: usize = 8;
const MOST_CHUNKS: usize = 4_096;

/// What a list is sorted by, before its ids. A cursor's date is that time, or else zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sorting {
    Date,
    /// When its entries reached the account.
    Arrival,
    Id,
}

impl Sorting {
    fn moment(self) -> Option<Moment> {
        match self {
            Sorting::Date => Some(Moment::Date),
            Sorting::Arrival => Some(Moment::Arrival),
            Sorting::Id => None,
        }
    }
}

/// A position in a list. The lesser comes first, in either order.
type Rank = (i64, u64);

fn rank(order: Order, date: Wall, id: EntryId) -> Rank {
    match order {
        Order::Oldest => (date.0, id.0),
        Order::Newest => (!date.0, !id.0),
    }
}

impl Filter {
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
    (selection.map(|selection| page_of(tx, account, &selection, query, Sorting::Date))).transpose()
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
        Sorting::Date,
    )
}

/// A chunk that may have entries for a page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    /// None of its entries comes before this.
    promise: Rank,
    /// Its place in the selection.
    at: usize,
    chunk: u32,
    selected: u64,
}

/// The most promising first.
fn prospects(selection: &[Selected], query: &EntryQuery, sorting: Sorting) -> Vec<Prospect> {
    let (order, mut prospects) = (query.order, Vec::new());
    let start = query.after.map(|after| rank(order, after.date, after.id));
    for (at, Selected { view, seqs }) in selection.iter().enumerate() {
        let mut id_before = EntryId(0);
        for (chunk, span) in (0..).zip(&view.index.spans) {
            let bounds = sorting.moment().map(|it| it.bounds(view, chunk, span));
            let (earliest, latest) = bounds.unwrap_or_default();
            let a = rank(
                order,
                earliest,
                std::mem::replace(&mut id_before, span.last_id),
            );
            let b = rank(order, latest, span.last_id);
            if Some(a.max(b)) > start
                && query.filter.overlaps(span.earliest, span.latest)
                && let selected @ 1.. = seqs.range_cardinality(seqs_of(chunk))
            {
                prospects.push(Prospect {
                    promise: a.min(b),
                    at,
                    chunk,
                    selected,
                });
            }
        }
    }
    prospects.sort_unstable();
    prospects
}

/// Reads chunks of the indexes, the most promising first, until no other can improve the page.
pub(super) fn page_of(
    tx: &Transaction,
    account: AccountId,
    selection: &[Selected],
    query: &EntryQuery,
    sorting: Sorting,
) -> Result<Page<EntryRef>> {
    let (filter, order, limit) = (&query.filter, query.order, query.limit);
    let start = query.after.map(|after| rank(order, after.date, after.id));
    let prospects = prospects(selection, query, sorting);
    // Those that lie across the start are all needed, and then enough to fill the page.
    let across = prospects.partition_point(|it| Some(it.promise) <= start);
    let mut missing = limit as u64 + 1;
    let filling = prospects[across..].iter().take_while(|it| {
        missing = missing.saturating_sub(it.selected);
        missing > 0
    });
    let mut round = across + filling.count() + FIRST_CHUNKS.min(limit + 1);

    // One more than the page is kept, to tell whether another follows.
    let mut best: BinaryHeap<(Rank, Cursor, EntryRef)> = BinaryHeap::new();
    let is_beaten = |best: &BinaryHeap<(Rank, _, _)>, rank| {
        best.len() > limit && best.peek().is_some_and(|worst| worst.0 < rank)
    };
    let (key, mut read) = (|it: &Prospect| (selection[it.at].view.feed, it.chunk), 0);
    for (number, prospect) in prospects.iter().enumerate() {
        if is_beaten(&best, prospect.promise) {
            break;
        }
        if number == read {
            round = round.min(MOST_CHUNKS);
            let next = prospects[number..].iter().take(round);
            let next = next.take_while(|it| !is_beaten(&best, it.promise));
            tx.read_ahead(INDEX_CHUNKS, next.map(key))?;
            (read, round) = (read + round, round.max(FIRST_CHUNKS) * CHUNKS_GROWTH);
        }
        let Selected { view, seqs } = &selection[prospect.at];
        let entries = tx.unless_damaged(tx.need(INDEX_CHUNKS, key(prospect)))?;
        for (seq, entry) in seqs_of(prospect.chunk).zip(entries.unwrap_or_default()) {
            let date = (sorting.moment()).map_or(Wall(0), |it| it.of(view, seq, &entry));
            let (id, rank) = (entry.id, rank(order, date, entry.id));
            if Some(rank) > start
                && !is_beaten(&best, rank)
                && filter.admits(entry.date)
                && seqs.contains(seq)
            {
                let found = EntryRef {
                    id,
                    feed: view.listed_as(),
                    date: entry.date,
                    arrived: Moment::Arrival.of(view, seq, &entry),
                };
                best.push((rank, Cursor { date, id }, found));
                if best.len() > limit + 1 {
                    best.pop();
                }
            }
        }
    }

    let (has_more, mut best) = (best.len() > limit, best.into_sorted_vec());
    best.truncate(limit);
    Ok(Page {
        next: best.last().filter(|_| has_more).map(|(_, at, _)| *at),
        items: best.into_iter().map(|(.., entry)| entry).collect(),
        horizon: rules::horizon(tx, account)?,
    })
}
