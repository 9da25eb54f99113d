//! Judging new entries after they are stored, so that storing them costs nothing per subscriber.
//!
//! [`dispatch`] follows everyone's arrivals, notes their links, and queues them for the accounts
//! that have rules or may have copies. A [`Judge`](super::Judge) then works through one account's queue. Both
//! read a snapshot and give a [`Write`] that does nothing if it has been overtaken, so any number
//! of callers may run them at once, and stop at any point.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{AGING, PROGRESS};
use crate::bot::records::FeedId;
use crate::library::duplicates::NewLinks;
use crate::library::entries::arrivals::Location;
use crate::library::entries::index::FeedIndex;
use crate::library::upkeep::Write;
use crate::library::view::{VIEWERS, ViewRow};
use crate::library::{AccountId, EntryId, last_entry, subscriptions};
use crate::storage::{Result, Table, Transaction, Unread, after};
use crate::time::Wall;

pub(crate) const DISPATCHED: Table<(), EntryId> = Table::new("dispatched");
/// By account, and the id of the last entry of each run.
pub(super) const PENDING: Table<(AccountId, EntryId), Pending> = Table::new("pending_entries");

/// One step stops after this many entries, or rows of [`PENDING`].
const DISPATCH_ENTRIES: usize = 20_000;
const DISPATCH_ROWS: usize = 20_000;
/// How often a rule such as "unread for over 30 days" is tried again.
pub const AGING_INTERVAL: Duration = Duration::from_hours(1);

/// A run of one feed's entries that an account's rules are yet to see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pending {
    pub feed: FeedId,
    pub seqs: Range<u32>,
    /// They were stored before the account subscribed.
    pub is_backlog: bool,
}

/// Withholds the stored entries from `first` on, which a subscription has just come to show, until
/// the account's rules have seen them.
pub(in crate::library) fn revealed(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    first: u32,
) -> Result<()> {
    if tx.has(PROGRESS, account)? {
        let mut row = ViewRow::of(tx, account, feed)?;
        row.judged = Some(row.judged.map_or(first, |judged| judged.min(first)));
        row.save(tx, account, feed)?;
    }
    let index = FeedIndex::of(tx, feed)?;
    enqueue_rest(tx, account, feed, &index, first, true)
}

/// Imported entries are stored under a feed without subscribers, which one account inherits.
fn readers(tx: &Transaction, feed: FeedId) -> Result<Vec<AccountId>> {
    match subscriptions::subscribers(tx, feed)? {
        subscribers if subscribers.is_empty() => tx.keys_under(VIEWERS, feed),
        subscribers => Ok(subscribers),
    }
}

pub(super) fn enqueue_rest(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    index: &FeedIndex,
    first: u32,
    is_backlog: bool,
) -> Result<()> {
    match index.spans.last().filter(|_| first < index.len) {
        Some(span) => enqueue(
            tx,
            (account, span.last_id),
            Pending {
                feed,
                seqs: first..index.len,
                is_backlog,
            },
        ),
        None => Ok(()),
    }
}

fn enqueue(tx: &mut Transaction, key: (AccountId, EntryId), mut pending: Pending) -> Result<()> {
    if let Some(queued) = tx.unless_damaged(tx.get(PENDING, key))?.flatten() {
        pending.seqs.start = pending.seqs.start.min(queued.seqs.start);
        pending.is_backlog |= queued.is_backlog;
    }
    tx.put(PENDING, key, &pending)
}

/// The entries up to this one have been dispatched.
pub fn dispatched(tx: &Transaction) -> Result<EntryId> {
    Ok(tx
        .unless_damaged(tx.get(DISPATCHED, ()))?
        .flatten()
        .unwrap_or_default())
}

/// Deals with the next of everyone's new entries; `None` if there are none.
pub fn dispatch(tx: &Transaction) -> Result<Option<Write>> {
    let (start, mut end) = (dispatched(tx)?, last_entry(tx)?);
    if start >= end {
        return Ok(None);
    }
    let arrived = Location::after(tx, start)?.filter_map(|at| tx.unless_damaged(at).transpose());
    let arrived = arrived.take(DISPATCH_ENTRIES).collect::<Result<Vec<_>>>()?;
    if let Some(last) = arrived.get(DISPATCH_ENTRIES - 1) {
        end = last.id;
    }
    let (links, shared) = NewLinks::of(tx, &arrived)?;
    // Each run has the id of its last entry, and whether another feed has one of its links.
    let mut runs: Vec<(Pending, EntryId, bool)> = Vec::new();
    for Location { id, feed, seq } in arrived {
        let earlier = runs.pop_if(|(run, ..)| run.feed == feed && run.seqs.end == seq);
        let (first, was_shared) =
            earlier.map_or((seq, false), |(run, _, shared)| (run.seqs.start, shared));
        runs.push((
            Pending {
                feed,
                seqs: first..seq + 1,
                is_backlog: false,
            },
            id,
            was_shared || shared.contains(&id),
        ));
    }
    let with_rules = tx.range(PROGRESS.read_as::<Unread>(), ..)?;
    let with_rules = with_rules.filter_map(|row| tx.unless_damaged(row).transpose());
    let with_rules = (with_rules.map(|row| Ok(row?.0))).collect::<Result<BTreeSet<_>>>()?;
    runs.retain(|(.., is_shared)| *is_shared || !with_rules.is_empty());
    let mut rows = Vec::new();
    for (run, id, is_shared) in runs {
        for account in tx
            .unless_damaged(readers(tx, run.feed))?
            .unwrap_or_default()
        {
            if is_shared || with_rules.contains(&account) {
                rows.push(((account, id), run.clone()));
            }
        }
        if rows.len() >= DISPATCH_ROWS {
            end = id;
            break;
        }
    }
    Ok(Some(Box::new(move |tx| {
        if dispatched(tx)? != start {
            return Ok(());
        }
        links.store(tx)?;
        rows.into_iter()
            .try_for_each(|(key, pending)| enqueue(tx, key, pending))?;
        tx.put(DISPATCHED, (), &end)
    })))
}

/// The accounts for which a [`Judge`](super::Judge) has work.
pub fn accounts_with_work(tx: &Transaction) -> Result<BTreeSet<AccountId>> {
    let (mut accounts, mut last) = (BTreeSet::new(), None);
    while let Some(row) = tx.range(PENDING.read_as::<Unread>(), after(last))?.next() {
        let ((account, _), _) = row?;
        accounts.insert(account);
        last = Some((account, EntryId(u64::MAX)));
    }
    for row in tx.range(AGING, ..)? {
        let ((account, _), tried) = row?;
        accounts.extend(is_due(tx, tried).then_some(account));
    }
    Ok(accounts)
}

/// A wall clock that was set back makes it due too.
pub(super) fn is_due(tx: &Transaction, tried: Wall) -> bool {
    let now = tx.now().wall;
    now.since(tried).max(tried.since(now)) >= AGING_INTERVAL
}
