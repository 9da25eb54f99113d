//! Entries that came from another reader.
//!
//! They are stored under feeds that have no address, so nothing is ever fetched for them. Each such
//! feed belongs to one account, whose subscription inherits it. An entry that the account has
//! already is not stored, and only gives its marks. One that its feed delivers later is replaced
//! then, as after a merge.

mod adopt;
pub(crate) mod clues;
mod plan;
mod store;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

pub(crate) use self::adopt::AWAITED;
use self::clues::Clues;
pub use self::plan::{Latecomers, Plan, Tally};
pub use self::store::Parcel;
use super::entries::index::{FEED_INDEXES, FeedIndex, IndexReader, Seqs};
use super::subscriptions::{self, SUBSCRIPTIONS};
use super::upkeep::erasure::{self, UNNEEDED, Unneeded, Urgency};
use super::view::{View, ViewRow};
use super::{AccountId, EntryId, Mark, rules};
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::content::exports::Origin;
use crate::content::permalink;
use crate::storage::{Result, Table, Transaction};
use crate::time::Wall;

/// An account's feeds of imported entries, by the [`origin_key`] of where those came from.
pub(crate) const IMPORTS: Table<(AccountId, (u64, FeedId)), ImportRow> = Table::new("imports");
/// A hash of each entry that an account has imported, with its marks, under a number for each
/// commit. So a second import does not undo what the reader did after the first.
const SEEN: Table<(AccountId, u64), Vec<u64>> = Table::new("imported_entries");
/// The serials after and through which an account's latest import made its subscriptions.
const LATEST: Table<AccountId, (u64, u64)> = Table::new("latest_imports");

/// By then an import has stored its entries, or never will.
const LONGEST_IMPORT: Duration = Duration::from_hours(24);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ImportRow {
    /// The address of the feed that the entries came from, for the account's own export.
    pub address: Option<Url>,
}

fn origin_key(origin: &Origin) -> u64 {
    let address = origin.address.as_ref().map(|address| address.expose());
    match address.or(origin.site_url.as_ref()) {
        Some(url) => url_key(url),
        None => clues::hash(origin.title.as_deref().unwrap_or_default()),
    }
}

fn url_key(url: &Url) -> u64 {
    clues::hash(&permalink(url))
}

fn feeds_from(tx: &Transaction, account: AccountId, key: u64) -> Result<Vec<FeedId>> {
    let keys = (account, (key, FeedId(0)))..=(account, (key, FeedId(u64::MAX)));
    tx.range(IMPORTS, keys)?.map(|row| Ok(row?.0.1.1)).collect()
}

/// After a refresh has stored these new entries.
pub(super) fn on_delivery(
    tx: &mut Transaction,
    feed: FeedId,
    added: &[(u32, Clues)],
) -> Result<()> {
    if added.first().is_some_and(|(seq, _)| *seq == 0) {
        for account in subscriptions::subscribers(tx, feed)? {
            settle(tx, account, feed)?;
        }
    }
    adopt::replace(tx, None, feed, added)
}

/// After a subscription has begun to show the entries that its feed had already, from `first` on.
pub(super) fn on_showing(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    first: u32,
) -> Result<()> {
    if settle(tx, account, feed)? {
        let mut seqs = View::of(tx, account, feed)?.subscribed();
        seqs.remove_range(..first);
        let shown = adopt::clues_of(tx, feed, &seqs)?;
        adopt::replace(tx, Some(account), feed, &shown)?;
    }
    Ok(())
}

/// Gives a subscription what was imported for it before, and says whether the account has
/// imported any entries at all.
fn settle(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<bool> {
    if let Some(before) = tx.need(SUBSCRIPTIONS, (account, feed))?.read_before {
        read_older(tx, account, feed, before, |_| false)?;
    }
    if !tx.has_any_under(IMPORTS, account)? {
        return Ok(false);
    }
    let record = tx.need(FEEDS, feed)?;
    for url in [record.address.expose()]
        .into_iter()
        .chain(&record.site_url)
    {
        for imported in feeds_from(tx, account, url_key(url))? {
            if !FeedIndex::of(tx, imported)?.live.is_empty() {
                inherit(tx, account, imported, feed)?;
            }
        }
    }
    Ok(true)
}

/// Lets a subscription show a feed of imported entries, unless another does.
fn inherit(tx: &mut Transaction, account: AccountId, imported: FeedId, feed: FeedId) -> Result<()> {
    let mut view = ViewRow::of(tx, account, imported)?;
    if let (None, Some(mut row)) = (view.inherited_by, tx.get(SUBSCRIPTIONS, (account, feed))?) {
        view.inherited_by = Some(feed);
        view.reveal(0..FeedIndex::of(tx, imported)?.len, tx.now().wall);
        view.save(tx, account, imported)?;
        row.inherited.push(imported);
        tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
        if rules::has_any(tx, account)? {
            rules::follow::revealed(tx, account, imported, 0)?;
        }
    }
    Ok(())
}

/// Marks the entries that are dated before `before` as read, now or once the feed has any.
fn read_older(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    before: Wall,
    is_spared: impl Fn(EntryId) -> bool,
) -> Result<()> {
    let Some(mut row) = tx.get(SUBSCRIPTIONS, (account, feed))? else {
        return Ok(());
    };
    let mut view = View::of(tx, account, feed)?;
    row.read_before = view.subscribed().is_empty().then_some(before);
    tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    let (mut older, mut index) = (Seqs::new(), IndexReader::default());
    for seq in view.subscribed() - view.row.marked(Mark::Read) {
        let entry = index.get(tx, feed, seq)?;
        older.extend((entry.date < before && !is_spared(entry.id)).then_some(seq));
    }
    view.row.set(Mark::Read, &older, true);
    view.row.save(tx, account, feed)
}

/// The bot has made a feed for an import to store entries under. If the import is cut short
/// before it does, the feed's name is erased.
pub(super) fn on_placeholder(tx: &mut Transaction, feed: FeedId) -> Result<()> {
    if tx.has(FEED_INDEXES, feed)? {
        return Ok(());
    }
    let unneeded = Unneeded {
        due: Some(tx.now().time + LONGEST_IMPORT),
        ..Unneeded::default()
    };
    tx.put(UNNEEDED, feed, &unneeded)
}

/// Forgets a feed of imported entries that has none left.
pub(crate) fn drop_if_empty(tx: &mut Transaction, key: (AccountId, (u64, FeedId))) -> Result<()> {
    let (account, (_, feed)) = key;
    if FeedIndex::of(tx, feed)?.live.is_empty() {
        tx.delete(IMPORTS, key);
        erasure::review(tx, feed, Some(account), Urgency::AtOnce)?;
    }
    Ok(())
}

/// Deletes what a removed account had imported.
pub(super) fn delete_all(tx: &mut Transaction, account: AccountId) -> Result<()> {
    let feeds = tx.keys_under(IMPORTS, account)?;
    for &(_, feed) in &feeds {
        erasure::review(tx, feed, Some(account), Urgency::AtOnce)?;
    }
    if !feeds.is_empty() {
        tx.for_each(AWAITED, |tx, key, (owner, _)| {
            if owner == account {
                tx.delete(AWAITED, key);
            }
            Ok(())
        })?;
    }
    tx.delete(LATEST, account);
    tx.delete_under(IMPORTS, account)?;
    tx.delete_under(SEEN, account)
}

/// Notes that the account's subscriptions after `serial` came with one import.
pub fn note_latest(tx: &mut Transaction, account: AccountId, serial: u64) -> Result<()> {
    let serials = (serial, subscriptions::last_serial(tx)?);
    match super::accounts::exists(tx, account)? {
        true => tx.put(LATEST, account, &serials),
        false => Ok(()),
    }
}

/// The subscriptions that are left of the latest import that made any, in the order of their ids.
pub fn latest(tx: &Transaction, account: AccountId) -> Result<Vec<FeedId>> {
    let (after, through) = tx.get(LATEST, account)?.unwrap_or_default();
    let mut feeds = Vec::new();
    for row in tx.under(SUBSCRIPTIONS, account)? {
        let (feed, row) = row?;
        feeds.extend((after < row.serial && row.serial <= through).then_some(feed));
    }
    Ok(feeds)
}
