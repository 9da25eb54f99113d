//! What a reader may change about a subscription besides its name: a pause, whether it counts as
//! unread, and its address.
//!
//! Others may go on reading the feed. So a view that is paused, or whose subscription has moved
//! away, stops at the entries that it had.

use serde::{Deserialize, Serialize};

use super::entries::index::{FeedIndex, Seqs, successor};
use super::subscriptions::{self, SUBSCRIPTIONS};
use super::upkeep::erasure::Urgency;
use super::view::ViewRow;
use super::{AccountId, Mark, imports, merge};
use crate::bot::records::FeedId;
use crate::storage::{Result, Transaction};
use crate::time::{Now, Wall};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedOptions {
    /// No new entries come, and the feed is not fetched unless somebody else reads it.
    pub paused: bool,
    /// Its unread entries show under the feed and its folder, and not in the list of all unread.
    pub keep_out_of_unread: bool,
    /// Its entries' pages are read for their articles, where full articles are on (A1).
    #[serde(default)]
    pub full_text: bool,
}

/// What a claim asks for beyond a plain subscription.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    pub options: FeedOptions,
    /// What the feed has from before this date starts as read.
    pub read_before: Option<Wall>,
    /// The subscription that moves to the claimed feed, with its settings, entries and marks.
    pub replaces: Option<FeedId>,
}

/// Says whether there was such a subscription.
pub fn keep_out_of_unread(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    on: bool,
) -> Result<bool> {
    change(tx, account, feed, |options| options.keep_out_of_unread = on)
}

/// Says whether there was such a subscription.
pub fn full_text(tx: &mut Transaction, account: AccountId, feed: FeedId, on: bool) -> Result<bool> {
    change(tx, account, feed, |options| options.full_text = on)
}

/// Says whether there was such a subscription. Only a claim ends a pause, since the bot must want
/// the feed again in the same commit.
pub fn pause(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<bool> {
    change(tx, account, feed, |options| options.paused = true)
}

pub(super) fn end_pause(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    change(tx, account, feed, |options| options.paused = false).map(drop)
}

fn change(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    change: impl FnOnce(&mut FeedOptions),
) -> Result<bool> {
    let feed = successor(tx, feed)?;
    let Some(mut row) = tx.get(SUBSCRIPTIONS, (account, feed))? else {
        return Ok(false);
    };
    let was_paused = row.options.paused;
    change(&mut row.options);
    tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    if row.options.paused != was_paused {
        // What the view showed before has met its imported twins already.
        let stopped_at = ViewRow::of(tx, account, feed)?.until;
        follow_from(tx, account, feed, stopped_at.unwrap_or(u32::MAX))?;
    }
    Ok(true)
}

impl ViewRow {
    /// Lets a view that has stopped show what has come since, and says whether it had shown any.
    pub(super) fn go_on(&mut self, index: &FeedIndex, now: Now) -> bool {
        let Some(until) = self.until.take().filter(|&until| until > 0) else {
            return false;
        };
        self.set(
            Mark::Read,
            &(Seqs::from_iter(until..index.len) - &index.listed),
            true,
        );
        self.reveal(until..index.len, now.wall);
        true
    }
}

/// Makes a subscription's own view stop or go on, as its pause says, and gives it what was
/// imported for it.
pub(super) fn follow(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    follow_from(tx, account, feed, 0)
}

fn follow_from(tx: &mut Transaction, account: AccountId, feed: FeedId, first: u32) -> Result<()> {
    if tx.need(SUBSCRIPTIONS, (account, feed))?.options.paused {
        stop(tx, account, feed)?;
        subscriptions::release_if_unwanted(tx, feed, None, Urgency::Usual)?;
    } else if ViewRow::of(tx, account, feed)?.until.is_some() {
        // A dormant feed goes on showing what it did, until a fetch has succeeded.
        let index = FeedIndex::of(tx, feed)?;
        if !index.dormant {
            subscriptions::begin_view(tx, account, feed, &index)?;
        }
    }
    imports::on_showing(tx, account, feed, first)
}

fn stop(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    let (mut view, index) = (ViewRow::of(tx, account, feed)?, FeedIndex::of(tx, feed)?);
    view.until
        .get_or_insert(if index.dormant { 0 } else { index.len });
    view.save(tx, account, feed)
}

/// Moves one account's subscription to another feed, and says whether there was one to move.
pub(super) fn relocate(
    tx: &mut Transaction,
    account: AccountId,
    from: FeedId,
    into: FeedId,
) -> Result<bool> {
    let from = successor(tx, from)?;
    if from == into || !tx.has(SUBSCRIPTIONS, (account, from))? {
        return Ok(false);
    }
    stop(tx, account, from)?;
    merge::move_one(tx, account, from, into)?;
    subscriptions::release_if_unwanted(tx, from, Some(account), Urgency::Usual)?;
    subscriptions::release_if_unwanted(tx, into, None, Urgency::Usual)?;
    Ok(true)
}

/// Takes a feed out of the subscription that moved away from it, so that it can be subscribed to.
pub(super) fn take_back(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<()> {
    let mut view = ViewRow::of(tx, account, feed)?;
    if view.inherited_by.take().is_some() {
        subscriptions::disinherit(tx, account, feed)?;
        view.excluded &= FeedIndex::of(tx, feed)?.foreign;
        view.save(tx, account, feed)?;
    }
    Ok(())
}
