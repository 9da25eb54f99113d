//! Marks: the named sets of an account's entries, such as those read and those starred.

use std::collections::BTreeMap;

use super::entries::index::{IndexReader, Seqs};
use super::selection::{Selected, select};
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWS, ViewRow, Views};
use super::{AccountId, EntryId, Filter, Mark, accounts, labels};
use crate::bot::records::FeedId;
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
    let (mut views, mut by_feed) = (Views::new(account), BTreeMap::<FeedId, Seqs>::new());
    for &id in ids {
        if let Some(at) = views.locate(tx, id)? {
            by_feed.entry(at.feed).or_default().insert(at.seq);
        }
    }
    let count = by_feed.values().map(Seqs::len).sum();
    for (feed, mut seqs) in by_feed {
        let view = views.get(tx, feed)?;
        if !mark.keeps() {
            // Merely previewing a catalogue feed leaves nothing behind.
            seqs = seqs.iter().filter(|seq| view.owns(*seq)).collect();
        }
        let (mut row, is_left) = (view.row.clone(), view.subscription.is_none());
        row.set(mark, &seqs, on);
        row.save(tx, account, feed)?;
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
    for Selected { mut view, mut seqs } in selection {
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
            view.row.set(Mark::Read, &seqs, true);
            view.row.save(tx, account, view.feed)?;
        }
    }
    Ok(Some(count))
}

/// How many entries have this mark.
pub fn count(tx: &Transaction, account: AccountId, mark: Mark) -> Result<u64> {
    let marked = |row: Result<(_, ViewRow)>| Ok(row?.1.marks.get(&mark).map_or(0, Seqs::len));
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
