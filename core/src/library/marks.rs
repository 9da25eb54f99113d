//! Marks: the named sets of an account's entries, such as those read and those starred.

use super::entries::index::{IndexReader, Seqs};
use super::selection::{Selected, select};
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWS, ViewRow, Views};
use super::{AccountId, EntryId, Filter, Mark, accounts, duplicates, labels, stars};
use crate::storage::{Result, Transaction};

/// Sets or clears a mark, and says how many of `ids` the account may open.
pub fn set(
    tx: &mut Transaction,
    account: AccountId,
    ids: &[EntryId],
    mark: Mark,
    on: bool,
) -> Result<u64> {
    let is_known = mark
        .label()
        .map_or(Ok(true), |label| labels::exists(tx, account, label))?;
    if !is_known || !accounts::exists(tx, account)? {
        return Ok(0);
    }
    let mut views = Views::new(account);
    let by_feed = views.locate_all(tx, ids)?;
    let count = by_feed.values().map(Seqs::len).sum();
    for (feed, mut seqs) in by_feed {
        let view = views.get(tx, feed)?;
        if !mark.keeps() {
            // Merely previewing a catalogue feed leaves nothing behind.
            seqs = seqs.iter().filter(|seq| view.owns(*seq)).collect();
        }
        let (mut row, is_left) = (ViewRow::of(tx, account, feed)?, view.subscription.is_none());
        let starred = row.marked(Mark::Starred);
        row.choose(mark, &seqs, on);
        stars::note(tx, account, feed, &starred, &row.marked(Mark::Starred))?;
        row.save(tx, account, feed)?;
        if mark == Mark::Read && on {
            duplicates::read_copies(tx, account, feed, &seqs)?;
        }
        if is_left && mark.keeps() && !on {
            erasure::review(tx, feed, Some(account), Urgency::Usual)?;
        }
    }
    Ok(count)
}

/// Says how many were unread; `None` if the filter's scope is not the account's.
pub fn mark_all_read(
    tx: &mut Transaction,
    account: AccountId,
    filter: &Filter,
) -> Result<Option<u64>> {
    let Some(selection) = select(tx, account, filter)? else {
        return Ok(None);
    };
    let (mut count, mut index) = (0, IndexReader::default());
    for Selected { view, mut seqs } in selection {
        seqs -= view.row.marked(Mark::Read);
        if filter.is_dated() {
            for seq in seqs.clone() {
                if !filter.admits(index.get(tx, view.feed, seq)?.date) {
                    seqs.remove(seq);
                }
            }
        }
        if !seqs.is_empty() {
            count += seqs.len();
            // Reading the copies of an earlier feed's entries may have changed this row.
            let mut row = ViewRow::of(tx, account, view.feed)?;
            row.choose(Mark::Read, &seqs, true);
            row.save(tx, account, view.feed)?;
            duplicates::read_copies(tx, account, view.feed, &seqs)?;
        }
    }
    Ok(Some(count))
}

/// How many entries have this mark, and are not hidden.
pub fn count(tx: &Transaction, account: AccountId, mark: Mark) -> Result<u64> {
    let marked = |row: Result<(_, ViewRow)>| {
        row.map(|(_, row)| row.marked(mark).difference_len(&row.hidden()))
    };
    tx.under(VIEWS, account)?.map(marked).sum()
}

/// Takes a mark off all the account's entries.
pub(super) fn clear(tx: &mut Transaction, account: AccountId, mark: Mark) -> Result<()> {
    for feed in tx.keys_under(VIEWS, account)? {
        let mut row = ViewRow::of(tx, account, feed)?;
        if row.marks.remove(&mark).is_some() {
            row.save(tx, account, feed)?;
            erasure::review(tx, feed, Some(account), Urgency::Usual)?;
        }
    }
    Ok(())
}
