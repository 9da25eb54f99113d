//! Lists of entries in date order, merged from any number of shelves.

use std::collections::{BTreeMap, BinaryHeap};

use serene_core::bot::records::{AccountId, FeedId};
use serene_core::time::Wall;

use super::error::Result;
use super::model::{EntryId, EntryRef};
use super::pack::Location;
use super::query::{Cursor, EntryQuery, Filter, Order, Page};
use super::schema::{LINES, STARS};
use super::shelf::{CHUNK, LineReader};
use super::source::{Selected, Source, select};
use super::table::{Rows, Snapshot};

/// A place in a list. The lesser comes first, in either order.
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

impl Snapshot {
    /// One page of a list; `None` if its scope is not the account's.
    pub(crate) fn timeline(
        &self,
        account: AccountId,
        query: &EntryQuery,
    ) -> Result<Option<Page<EntryRef>>> {
        let selection = select(self, account, &query.filter)?;
        selection
            .map(|selection| self.page(&selection, query))
            .transpose()
    }

    /// The newest entries of a catalogue feed.
    pub(crate) fn preview(&self, account: AccountId, feed: FeedId) -> Result<Page<EntryRef>> {
        let source = Source::of(self, account, feed)?;
        let places = source.preview();
        self.page(&[Selected { source, places }], &EntryQuery::default())
    }

    /// Reads chunks of lines, the most promising first, until no other can improve the page.
    fn page(&self, selection: &[Selected], query: &EntryQuery) -> Result<Page<EntryRef>> {
        let EntryQuery {
            filter,
            order,
            limit,
            ..
        } = query;
        let start = query.after.map(|after| rank(*order, after.date, after.id));
        let mut chunks = Vec::new();
        for (index, Selected { source, places }) in selection.iter().enumerate() {
            for (chunk, span) in (0..).zip(&source.shelf.spans) {
                let a = rank(*order, span.earliest, EntryId(0));
                let b = rank(*order, span.latest, span.last_id);
                if Some(a.max(b)) > start
                    && filter.overlaps(span.earliest, span.latest)
                    && places.range_cardinality(chunk * CHUNK..(chunk + 1) * CHUNK) > 0
                {
                    chunks.push((a.min(b), index, chunk));
                }
            }
        }
        chunks.sort_unstable();

        // One more than the page, to tell whether another follows.
        let mut best: BinaryHeap<(Rank, Cursor, FeedId)> = BinaryHeap::new();
        let is_beaten = |best: &BinaryHeap<(Rank, _, _)>, rank| {
            best.len() > *limit && best.peek().is_some_and(|worst| worst.0 < rank)
        };
        for (promise, index, chunk) in chunks {
            if is_beaten(&best, promise) {
                break;
            }
            let Selected { source, places } = &selection[index];
            for (place, line) in (chunk * CHUNK..).zip(self.need(LINES, (source.feed, chunk))?) {
                let (date, id) = (line.date, line.id);
                let rank = rank(*order, date, id);
                if Some(rank) > start
                    && !is_beaten(&best, rank)
                    && filter.admits(date)
                    && places.contains(place)
                {
                    best.push((rank, Cursor { date, id }, source.listed_as()));
                    if best.len() > limit + 1 {
                        best.pop();
                    }
                }
            }
        }

        let mut best = best.into_sorted_vec();
        let has_more = best.len() > *limit;
        best.truncate(*limit);
        let next = best
            .last()
            .filter(|_| has_more)
            .map(|&(_, cursor, _)| cursor);
        let mut items = Vec::with_capacity(best.len());
        for (_, Cursor { date, id }, feed) in best {
            let arrived = Location::of(self, id)?.map_or(date, |at| at.head.arrived.wall);
            items.push(EntryRef {
                id,
                feed,
                date,
                arrived,
            });
        }
        let horizon = self.state().last_entry;
        Ok(Page {
            items,
            next,
            horizon,
        })
    }

    /// The feeds under which the entries that a filter selects are stored.
    pub(crate) fn sources(
        &self,
        account: AccountId,
        filter: &Filter,
    ) -> Result<Option<Vec<FeedId>>> {
        let selection = select(self, account, filter)?;
        Ok(selection.map(|all| all.iter().map(|selected| selected.source.feed).collect()))
    }

    /// Those of `ids` that a filter selects.
    pub(crate) fn selected(
        &self,
        account: AccountId,
        filter: &Filter,
        ids: &[EntryId],
    ) -> Result<Option<Vec<EntryId>>> {
        let Some(selection) = select(self, account, filter)? else {
            return Ok(None);
        };
        let by_feed: BTreeMap<_, _> = selection
            .iter()
            .map(|one| (one.source.feed, &one.places))
            .collect();
        let is_dated = filter.since.or(filter.until).is_some();
        let (mut kept, mut lines) = (Vec::new(), LineReader::default());
        for &id in ids {
            if let Some(at) = Location::of(self, id)?
                && by_feed
                    .get(&at.head.feed)
                    .is_some_and(|places| places.contains(at.place()))
                && (!is_dated || filter.admits(lines.get(self, at.head.feed, at.place())?.date))
            {
                kept.push(id);
            }
        }
        Ok(Some(kept))
    }

    pub(crate) fn starred_count(&self, account: AccountId) -> Result<u64> {
        self.under(STARS, account)?
            .map(|row| Ok(row?.1.starred.len()))
            .sum()
    }
}
