//! Marks: the named sets of an account's entries, such as those read and those starred.

use std::collections::BTreeMap;

use super::entries::index::Seqs;
use super::periods::Moment;
use super::selection::{self, Selected, select};
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWS, ViewRow, Views};
use super::{AccountId, EntryId, Filter, Mark, accounts, duplicates, labels, stars};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};

/// Whether each of `ids` is read, and whether it is starred; `None` if the account may not open it.
pub fn of(
    tx: &Transaction,
    account: AccountId,
    ids: &[EntryId],
) -> Result<Vec<Option<(bool, bool)>>> {
    let mut views = Views::new(account);
    let places = views.locate_each(tx, ids)?.into_iter();
    let mut marks = |feed, seq| {
        let row = &views.get(tx, feed)?.row;
        Ok((row.has(Mark::Read, seq), row.has(Mark::Starred, seq)))
    };
    (places.map(|at| at.map(|at| marks(at.feed, at.seq)).transpose())).collect()
}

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
    let mut by_feed = views.locate_all(tx, ids)?;
    let count = by_feed.values().map(Seqs::len).sum();
    let (mut changed_stars, mut left) = (BTreeMap::new(), Vec::new());
    for (&feed, seqs) in &mut by_feed {
        let view = views.get(tx, feed)?;
        if !mark.keeps() {
            // Merely previewing a catalogue feed leaves nothing behind.
            *seqs = seqs.iter().filter(|seq| view.owns(*seq)).collect();
        }
        if mark == Mark::Starred {
            let starred = view.row.marked(mark);
            changed_stars.insert(
                feed,
                if on {
                    &*seqs - starred
                } else {
                    &*seqs & starred
                },
            );
        }
        left.extend(view.subscription.is_none().then_some(feed));
    }
    choose(tx, account, &by_feed, mark, on)?;
    stars::note(tx, account, &changed_stars, on)?;
    if mark == Mark::Read && on {
        read_copies(tx, account, &by_feed)?;
    }
    for feed in left.into_iter().filter(|_| mark.keeps() && !on) {
        erasure::review(tx, feed, Some(account), Urgency::Usual)?;
    }
    Ok(count)
}

fn choose(
    tx: &mut Transaction,
    account: AccountId,
    by_feed: &BTreeMap<FeedId, Seqs>,
    mark: Mark,
    on: bool,
) -> Result<()> {
    ViewRow::read_ahead(tx, account, &Vec::from_iter(by_feed.keys().copied()))?;
    for (&feed, seqs) in by_feed {
        let mut row = ViewRow::of(tx, account, feed)?;
        row.choose(mark, seqs, on);
        row.save(tx, account, feed)?;
    }
    Ok(())
}

fn read_copies(
    tx: &mut Transaction,
    account: AccountId,
    read: &BTreeMap<FeedId, Seqs>,
) -> Result<()> {
    let copies = duplicates::copies_of(tx, account, read)?;
    choose(tx, account, &copies, Mark::Read, true)
}

/// Says how many were unread; `None` if the filter's scope is not the account's.
pub fn mark_all_read(
    tx: &mut Transaction,
    account: AccountId,
    filter: &Filter,
) -> Result<Option<u64>> {
    let Some(mut selection) = select(tx, account, filter)? else {
        return Ok(None);
    };
    for Selected { view, seqs } in &mut selection {
        *seqs -= view.row.marked(Mark::Read);
    }
    let dates = selection::period(filter.since, filter.until);
    selection::keep_during(tx, &mut selection, Moment::Date, dates)?;
    let unread = BTreeMap::from_iter(selection.into_iter().map(|it| (it.view.feed, it.seqs)));
    choose(tx, account, &unread, Mark::Read, true)?;
    read_copies(tx, account, &unread)?;
    Ok(Some(unread.values().map(Seqs::len).sum()))
}

/// Takes a mark off all the account's entries.
pub(super) fn clear(tx: &mut Transaction, account: AccountId, mark: Mark) -> Result<()> {
    let feeds = tx.keys_under(VIEWS, account)?;
    ViewRow::read_ahead(tx, account, &feeds)?;
    for feed in feeds {
        let mut row = ViewRow::of(tx, account, feed)?;
        if row.marks.remove(&mark).is_some() {
            row.save(tx, account, feed)?;
            erasure::review(tx, feed, Some(account), Urgency::Usual)?;
        }
    }
    Ok(())
}
