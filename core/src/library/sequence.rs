//! Lists in the order in which entries reached an account, or of their ids. Sync apps need these:
//! they ask only for what came after the last entry that they have.

use std::collections::{BTreeMap, BinaryHeap};

use super::entries::index::{IndexEntry, IndexReader};
use super::selection::{Selected, select};
use super::state::State;
use super::subscriptions::SUBSCRIPTIONS;
use super::view::VIEWS;
use super::{
    AccountId, Cursor, EntryId, EntryQuery, EntryRef, Label, Order, Page, labels, last_entry,
};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};
use crate::time::Wall;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// A cursor's date is when its entry reached the account.
    Arrival,
    /// A cursor's date is zero.
    Id,
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// Its bounds on dates do not count.
    pub query: EntryQuery,
    pub sequence: Sequence,
    /// Only the stars of feeds that the account does not subscribe to.
    pub only_kept: bool,
}

impl Listing {
    /// All entries. An app takes one that is not listed as unread for read, so this includes the
    /// feeds that are kept out of Unread.
    pub fn new(sequence: Sequence) -> Listing {
        let mut query = EntryQuery::default();
        query.filter.with_kept_out = true;
        Listing {
            query,
            sequence,
            only_kept: false,
        }
    }
}

/// The greatest comes first, in either order.
type Rank = (i64, u64);

/// One stored feed's part of a list. Either sequence rises with the seqs.
struct Run {
    selected: Selected,
    index: IndexReader,
    sequence: Sequence,
    order: Order,
}

impl Run {
    fn at(&mut self, tx: &Transaction, seq: u32) -> Result<(Cursor, IndexEntry)> {
        let view = &self.selected.view;
        let mut entry = self.index.get(tx, view.feed, seq)?;
        entry.arrived = view.row.arrival(seq, entry.arrived);
        let date = match self.sequence {
            Sequence::Arrival => entry.arrived,
            Sequence::Id => Wall(0),
        };
        Ok((Cursor { date, id: entry.id }, entry))
    }

    /// Drops the entries up to `cursor`.
    fn skip(&mut self, tx: &Transaction, cursor: Cursor) -> Result<()> {
        let seqs = &self.selected.seqs;
        let (mut low, mut high) = (
            seqs.min().unwrap_or(0),
            seqs.max().map_or(0, |last| last + 1),
        );
        while low < high {
            let middle = low.midpoint(high);
            let (place, _) = self.at(tx, middle)?;
            if place < cursor || place == cursor && self.order == Order::Oldest {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        match self.order {
            Order::Oldest => self.selected.seqs.remove_range(..low),
            Order::Newest => self.selected.seqs.remove_range(low..),
        };
        Ok(())
    }

    /// The next entry, and its place.
    fn next(&mut self, tx: &Transaction) -> Result<Option<(Rank, Cursor, EntryRef)>> {
        loop {
            let seqs = &mut self.selected.seqs;
            let Some(seq) = (if self.order == Order::Oldest {
                seqs.min()
            } else {
                seqs.max()
            }) else {
                return Ok(None);
            };
            seqs.remove(seq);
            if let Some((place, entry)) = tx.unless_damaged(self.at(tx, seq))? {
                let rank = match self.order {
                    Order::Newest => (place.date.0, place.id.0),
                    Order::Oldest => (!place.date.0, !place.id.0),
                };
                let found = EntryRef {
                    id: entry.id,
                    feed: self.selected.view.listed_as(),
                    date: entry.date,
                    arrived: entry.arrived,
                };
                return Ok(Some((rank, place, found)));
            }
        }
    }
}

fn selection(
    tx: &Transaction,
    account: AccountId,
    listing: &Listing,
) -> Result<Option<Vec<Selected>>> {
    let mut filter = listing.query.filter.clone();
    if listing.only_kept {
        filter.starred.get_or_insert(true);
    }
    let mut selection = select(tx, account, &filter)?;
    if let Some(selection) = selection.as_mut().filter(|_| listing.only_kept) {
        selection.retain(|selected| selected.view.subscription.is_none());
    }
    Ok(selection)
}

pub fn count(tx: &Transaction, account: AccountId, listing: &Listing) -> Result<u64> {
    let selection = selection(tx, account, listing)?.unwrap_or_default();
    Ok(selection.iter().map(|selected| selected.seqs.len()).sum())
}

/// One page of a list; `None` if its scope is not the account's.
pub fn page(
    tx: &Transaction,
    account: AccountId,
    listing: &Listing,
) -> Result<Option<Page<EntryRef>>> {
    let (query, sequence) = (&listing.query, listing.sequence);
    let Some(selection) = selection(tx, account, listing)? else {
        return Ok(None);
    };
    let (mut runs, mut heads) = (Vec::new(), BinaryHeap::new());
    for selected in selection {
        let (index, order) = (IndexReader::default(), query.order);
        let mut run = Run {
            selected,
            index,
            sequence,
            order,
        };
        if let Some(cursor) = query.after
            && tx.unless_damaged(run.skip(tx, cursor))?.is_none()
        {
            continue;
        }
        heads.extend(run.next(tx)?.map(|head| (head, runs.len())));
        runs.push(run);
    }
    let (mut items, mut last) = (Vec::new(), None);
    while items.len() < query.limit
        && let Some(((_, place, entry), at)) = heads.pop()
    {
        items.push(entry);
        last = Some(place);
        heads.extend(runs[at].next(tx)?.map(|head| (head, at)));
    }
    Ok(Some(Page {
        items,
        next: last.filter(|_| !heads.is_empty()),
        horizon: last_entry(tx)?,
    }))
}

/// Whether the account has starred or labelled entries in feeds that it does not subscribe to.
pub fn has_kept(tx: &Transaction, account: AccountId) -> Result<bool> {
    for row in tx.under(VIEWS, account)? {
        let (feed, row) = row?;
        if row.inherited_by.is_none()
            && !row.kept().is_empty()
            && !tx.has(SUBSCRIPTIONS, (account, feed))?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What an app is told beside its entries.
pub struct Names {
    /// For each of the entries' feeds that the account subscribes to, its folder.
    pub folders: BTreeMap<FeedId, Option<String>>,
    pub labels: Vec<Label>,
    /// The last entry from before Google Reader's ids had 16 digits.
    pub last_plain: EntryId,
}

pub fn names(tx: &Transaction, account: AccountId, mut feeds: Vec<FeedId>) -> Result<Names> {
    feeds.sort_unstable();
    feeds.dedup();
    let rows = tx.get_many(SUBSCRIPTIONS, feeds.iter().map(|feed| (account, *feed)))?;
    let folders = feeds.into_iter().zip(rows);
    Ok(Names {
        folders: folders
            .filter_map(|(feed, row)| Some((feed, row?.settings.folder)))
            .collect(),
        labels: labels::all(tx, account)?,
        last_plain: State::of(tx)?.last_plain_entry,
    })
}
