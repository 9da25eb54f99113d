//! Erasing the feeds that nobody needs, since an address may hold a token and entries may be private.
//!
//! A feed goes at once if it has a password or its last account is removed, and otherwise after
//! [`GRACE`]. The entries that a mark or another subscription still shows stay, and so do its waits.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::articles::ArticleSearch;
use super::{Chore, Step, prune, repack, sweep, write_each};
use crate::address::Address;
use crate::bot::command::{Command, Erasure};
use crate::bot::records::{FeedId, FeedRecord, Key, UrlKey};
use crate::bot::store::{ADDRESSES, FEEDS, PAGES, PRIVATE_FEEDS, private_key};
use crate::library::catalogue::CATALOGUE;
use crate::library::entries::index::{FeedIndex, Seqs, entries_of, keys_with};
use crate::library::entries::removal;
use crate::library::merge::INHERITED;
use crate::library::view::{self, VIEWERS, View};
use crate::library::{AccountId, merge, subscriptions};
use crate::storage::{Result, Table, Transaction, Unread, after};
use crate::time::Time;

/// Feeds that have no subscriber and are not listed, until nothing is left to erase of them.
pub const UNNEEDED: Table<FeedId, Unneeded> = Table::new("unneeded");

/// How long a feed stays after its last subscriber, for whoever adds it again.
pub const GRACE: Duration = Duration::from_hours(30 * 24);
/// The feeds that one step deals with.
const FEEDS_PER_STEP: usize = 200;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Unneeded {
    /// When it is erased; `None` once it has been.
    pub due: Option<Time>,
    pub last_account: Option<AccountId>,
    /// The key of its erased address, which leads to its waits for as long as they last.
    pub address: Option<UrlKey>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Usual,
    AtOnce,
}

/// Plans a feed's erasure, or calls it off, after somebody has let go of it or taken it up.
pub fn review(
    tx: &mut Transaction,
    feed: FeedId,
    last_account: Option<AccountId>,
    urgency: Urgency,
) -> Result<()> {
    if is_needed(tx, feed)? {
        return call_off(tx, feed);
    }
    let can_wait =
        urgency == Urgency::Usual && tx.get(FEEDS, feed)?.as_ref().is_some_and(has_grace);
    let due = tx.now().time + if can_wait { GRACE } else { Duration::ZERO };
    let mut row = tx.get(UNNEEDED, feed)?.unwrap_or_default();
    row.due = Some(row.due.map_or(due, |earlier| earlier.min(due)));
    row.last_account = last_account.or(row.last_account);
    tx.put(UNNEEDED, feed, &row)
}

pub fn call_off(tx: &mut Transaction, feed: FeedId) -> Result<()> {
    if tx.has(UNNEEDED, feed)? {
        tx.delete(UNNEEDED, feed);
    }
    Ok(())
}

/// Makes due at once the feeds that a removed account was the last to leave.
pub fn hasten(tx: &mut Transaction, account: AccountId) -> Result<()> {
    tx.for_each(UNNEEDED, |tx, feed, row| match row.last_account {
        Some(last) if last == account && row.due.is_some() => {
            review(tx, feed, None, Urgency::AtOnce)
        }
        _ => Ok(()),
    })
}

/// Whether the feed stays for [`GRACE`] after its last subscriber has left.
pub fn has_grace(record: &FeedRecord) -> bool {
    record.is_placeholder() || !record.address.has_credentials() && !record.address.is_erased()
}

fn is_needed(tx: &Transaction, feed: FeedId) -> Result<bool> {
    Ok(subscriptions::has_subscribers(tx, feed)? || tx.has(CATALOGUE, feed)?)
}

/// The entries that some account's marks keep, or that its subscription to another feed shows.
fn needed_entries(tx: &Transaction, feed: FeedId) -> Result<Seqs> {
    let mut needed = Seqs::new();
    for account in tx.keys_under(VIEWERS, feed)? {
        let view = View::of(tx, account, feed)?;
        needed |= view.row.kept() & &view.index.live | view.subscribed();
    }
    Ok(needed)
}

/// The entries that no erasure would take.
pub(super) fn staying_entries(tx: &Transaction, feed: FeedId) -> Result<Seqs> {
    match is_needed(tx, feed)? {
        true => Ok(FeedIndex::of(tx, feed)?.live),
        false => needed_entries(tx, feed),
    }
}

/// Forgets the entries that nobody needs, so that a later fetch stores them again.
pub fn drop_unneeded_entries(tx: &mut Transaction, feed: FeedId) -> Result<FeedIndex> {
    let mut index = FeedIndex::of(tx, feed)?;
    let unneeded = &index.live - needed_entries(tx, feed)?;
    removal::remove(tx, feed, &mut index, &unneeded)?;
    removal::forget_removed(tx, feed, &mut index)?;
    index.save(tx, feed)?;
    Ok(index)
}

/// The library's half, in the commit in which the bot erases the feed's row.
pub fn finish(tx: &mut Transaction, feed: FeedId, address: &Address) -> Result<()> {
    if let Some(key) = private_key(feed, address) {
        tx.delete(PRIVATE_FEEDS, key);
    }
    let mut index = drop_unneeded_entries(tx, feed)?;
    let mut row = tx.get(UNNEEDED, feed)?.unwrap_or_default();
    row.due = None;
    row.address = row
        .address
        .or((!address.is_erased()).then(|| address.key()));
    if index.live.is_empty() {
        removal::clear(tx, feed, &mut index)?;
        merge::take_awaited(tx, feed)?;
        index.save(tx, feed)?;
        for account in tx.keys_under(VIEWERS, feed)? {
            subscriptions::disinherit(tx, account, feed)?;
            view::delete(tx, account, feed);
        }
        // If the last star went only just now, the feed's name must go too.
        let has_name = tx.need(FEEDS, feed)?.title.is_some();
        row.due = has_name.then_some(tx.now().time);
    } else {
        // What is still listed would keep a page that was spared for its article.
        index.listed &= &index.live;
        index.save(tx, feed)?;
    }
    tx.put(UNNEEDED, feed, &row)
}

/// What erasing takes, in order, for these feeds or for all.
pub(super) fn chores(feeds: Option<Vec<FeedId>>) -> Vec<Chore> {
    vec![
        erase(Selection::new(feeds.clone())),
        repack::stale_blocks_of(Selection::new(feeds.clone())),
        links_of(Selection::new(feeds.clone())),
        in_parts(feeds.clone(), forget_addresses),
        in_parts(feeds, forget_feeds),
    ]
}

/// Deletes the hashes of erased entries' links. That reads every link, so it first looks whether
/// any feed was erased.
fn links_of(mut selection: Selection) -> Chore {
    let (mut erased, mut sweep) = (BTreeSet::new(), None::<Chore>);
    Box::new(move |tx| {
        if let Some(sweep) = &mut sweep {
            return sweep(tx);
        }
        match selection.next_erased(tx)? {
            Some(feeds) => erased.extend(feeds),
            None if erased.is_empty() => return Ok(None),
            None => {
                let erased = std::mem::take(&mut erased);
                sweep = Some(prune::links(move |feed| erased.contains(&feed)));
            }
        }
        Ok(Some(Step::Continue))
    })
}

/// Deletes the notes that other feeds hold of entries that have been erased.
pub(super) fn inherited_notes() -> Chore {
    let delete = |tx: &mut Transaction, key| {
        tx.delete(INHERITED, key);
        Ok(())
    };
    sweep(
        INHERITED,
        |tx, key @ (_, (feed, seq)), _| Ok((FeedIndex::of(tx, feed)?.len <= seq).then_some(key)),
        move |keys| write_each(keys, delete),
    )
}

/// Some of the unneeded feeds or all of them, a part at a time.
pub(super) struct Selection {
    named: Option<Vec<FeedId>>,
    last: Option<FeedId>,
}

impl Selection {
    fn new(named: Option<Vec<FeedId>>) -> Selection {
        Selection { named, last: None }
    }

    /// Those of the next part that have been erased; `None` at the end.
    pub fn next_erased(&mut self, tx: &Transaction) -> Result<Option<Vec<FeedId>>> {
        let erased = |part: Vec<(FeedId, Unneeded)>| {
            let erased = part.into_iter().filter(|(_, row)| row.due.is_none());
            erased.map(|(feed, _)| feed).collect()
        };
        Ok(self.next(tx)?.map(erased))
    }

    /// `None` at the end.
    fn next(&mut self, tx: &Transaction) -> Result<Option<Vec<(FeedId, Unneeded)>>> {
        let Some(named) = &mut self.named else {
            let rows = tx.range(UNNEEDED, after(self.last))?.take(FEEDS_PER_STEP);
            let rows = rows.collect::<Result<Vec<_>>>()?;
            self.last = rows.last().map(|(feed, _)| *feed);
            return Ok(self.last.map(|_| rows));
        };
        let feeds = named.split_off(named.len().saturating_sub(FEEDS_PER_STEP));
        let rows = feeds
            .iter()
            .zip(tx.get_many(UNNEEDED, feeds.iter().copied())?);
        let rows = rows.filter_map(|(feed, row)| Some((*feed, row?)));
        Ok((!feeds.is_empty()).then(|| rows.collect()))
    }
}

type Stage = fn(&Transaction, Vec<(FeedId, Unneeded)>) -> Result<Option<Step>>;

fn in_parts(feeds: Option<Vec<FeedId>>, stage: Stage) -> Chore {
    let mut selection = Selection::new(feeds);
    Box::new(move |tx| match selection.next(tx)? {
        Some(part) => Ok(Some(stage(tx, part)?.unwrap_or(Step::Continue))),
        None => Ok(None),
    })
}

fn erase(mut selection: Selection) -> Chore {
    let mut under_way = None;
    Box::new(move |tx| {
        let mut search = match under_way.take() {
            Some(search) => search,
            None => match selection.next(tx)? {
                Some(part) => ArticleSearch::new(tx, due_erasures(tx, part)?)?,
                None => return Ok(None),
            },
        };
        if search.step(tx)? {
            under_way = Some(search);
            return Ok(Some(Step::Continue));
        }
        let erasures = search.finish();
        Ok(Some(match erasures.is_empty() {
            true => Step::Continue,
            false => Step::Ask(Command::Erase(erasures)),
        }))
    })
}

fn due_erasures(tx: &Transaction, feeds: Vec<(FeedId, Unneeded)>) -> Result<Vec<Erasure>> {
    let mut erasures = Vec::new();
    for (feed, row) in feeds {
        if row.due.is_some_and(|due| due <= tx.now().time) {
            erasures.extend(tx.unless_damaged(erasure_of(tx, feed))?);
        }
    }
    Ok(erasures)
}

fn erasure_of(tx: &Transaction, feed: FeedId) -> Result<Erasure> {
    let mut pages = Vec::new();
    for tag in entries_of(tx, feed)?
        .into_iter()
        .filter_map(|(_, entry)| entry.page)
    {
        for page in tx.range(PAGES.read_as::<Unread>(), keys_with(tag))? {
            pages.push(page?.0);
        }
    }
    let keep_name = !needed_entries(tx, feed)?.is_empty();
    Ok(Erasure {
        feed,
        claims: tx.need(FEEDS, feed)?.claims,
        keep_name,
        pages,
    })
}

/// The key of an erased feed's address, if that still leads to it.
fn linked_address(tx: &Transaction, feed: FeedId, row: &Unneeded) -> Result<Option<UrlKey>> {
    let record = row.address.map(|key| tx.get(ADDRESSES, key)).transpose()?;
    let is_linked = record
        .flatten()
        .is_some_and(|record| record.feed == Some(feed));
    Ok(row.address.filter(|_| is_linked))
}

fn forget_addresses(tx: &Transaction, feeds: Vec<(FeedId, Unneeded)>) -> Result<Option<Step>> {
    let mut keys = Vec::new();
    for (feed, row) in feeds {
        if let Some(key) = linked_address(tx, feed, &row)?
            && tx.need(FEEDS, feed)?.is_forgettable(tx.now().time)
        {
            keys.push(Key::Address(key));
        }
    }
    Ok((!keys.is_empty()).then_some(Step::Ask(Command::Prune(keys))))
}

fn forget_feeds(tx: &Transaction, feeds: Vec<(FeedId, Unneeded)>) -> Result<Option<Step>> {
    fn is_finished(tx: &Transaction, feed: FeedId, row: &Unneeded) -> Result<bool> {
        Ok(row.due.is_none() && linked_address(tx, feed, row)?.is_none())
    }
    let mut finished = Vec::new();
    for (feed, row) in feeds {
        finished.extend(is_finished(tx, feed, &row)?.then_some(feed));
    }
    let forget = |tx: &mut Transaction, feed| {
        if let Some(row) = tx.get(UNNEEDED, feed)?
            && is_finished(tx, feed, &row)?
        {
            tx.delete(UNNEEDED, feed);
        }
        Ok(())
    };
    Ok((!finished.is_empty()).then(|| write_each(finished, forget)))
}
