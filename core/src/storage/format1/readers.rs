//! Subscriptions and stars, and what moves and merges have made of them.

use super::Old;
use super::rows::{self, convert};
use crate::bot::records::FeedId;
use crate::library::entries::index::{FeedIndex, IndexReader, Seqs, successor};
use crate::library::merge::{self, ALIASES, Twins};
use crate::library::subscriptions::{self, SUBSCRIBERS, SUBSCRIPTIONS, SubscriptionRow};
use crate::library::view::{View, ViewRow};
use crate::library::{AccountId, Mark};
use crate::storage::{Result, Transaction};
use crate::time::Now;

pub fn subscription(tx: &mut Transaction, old: Old) -> Result<()> {
    let ((account, feed), old): ((AccountId, FeedId), rows::Subscription) =
        (old.key()?, old.value()?);
    let row = SubscriptionRow {
        // When it began was not stored.
        since: Now::default(),
        inherited: old.inherited.iter().map(|holding| holding.feed).collect(),
        opened: !old.own.read.is_empty(),
        ..SubscriptionRow::new(tx, convert(&old.settings)?)?
    };
    tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    tx.put(SUBSCRIBERS, (feed, account), &())?;
    for holding in std::iter::once(old.own).chain(old.inherited) {
        let view = ViewRow {
            inherited_by: (holding.feed != feed).then_some(feed),
            excluded: holding.hidden,
            marks: [(Mark::Read, holding.read)].into(),
            ..ViewRow::default()
        };
        view.save(tx, account, holding.feed)?;
    }
    Ok(())
}

pub fn stars(tx: &mut Transaction, old: Old) -> Result<()> {
    let ((account, feed), stars): ((AccountId, FeedId), rows::Stars) = (old.key()?, old.value()?);
    let View { mut row, held, .. } = View::of(tx, account, feed)?;
    // An entry that only a star kept used to count as read.
    row.set(Mark::Read, &(&stars.ever - held), true);
    row.set(Mark::Starred, &stars.starred, true);
    row.reachable |= stars.ever;
    row.save(tx, account, feed)
}

/// Format 1 did not note which entry had replaced which, nor who had left a merged feed behind.
pub fn merge(tx: &mut Transaction, old: Old) -> Result<()> {
    let from: FeedId = old.key()?;
    let into = successor(tx, from)?;
    if into == from {
        return Ok(());
    }
    let (mut twins, mut has_heirs) = (Twins::default(), false);
    let (mut old_index, mut new_index) = (IndexReader::default(), IndexReader::default());
    for account in subscriptions::subscribers(tx, into)? {
        let mut view = View::of(tx, account, from)?;
        has_heirs |= view.subscription.is_some();
        for &(seq, twin) in twins.of(tx, from, into)? {
            if !view.held.contains(seq) && !view.row.has(Mark::Starred, seq) {
                view.row.reachable.remove(seq);
                let ids = (
                    old_index.get(tx, from, seq)?.id,
                    new_index.get(tx, into, twin)?.id,
                );
                tx.put(ALIASES, (account, ids.0), &ids.1)?;
            }
        }
        view.row.save(tx, account, from)?;
    }
    if has_heirs {
        merge::await_twins(tx, from, into, &mut twins)?;
    }
    Ok(())
}

/// Sets aside the entries that came only from a feed's earlier address.
pub fn moved(tx: &mut Transaction, old: Old) -> Result<()> {
    let (feed, shelf): (FeedId, rows::Shelf) = (old.key()?, old.value()?);
    if shelf.foreign.is_empty() || shelf.merged_into.is_some() {
        return Ok(());
    }
    let mut index = FeedIndex::of(tx, feed)?;
    let from_here = (0..index.len).collect::<Seqs>() - shelf.foreign;
    merge::set_aside(tx, feed, &mut index, &from_here)?;
    index.save(tx, feed)
}
