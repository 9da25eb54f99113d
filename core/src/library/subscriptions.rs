//! Who subscribes to what, and under which name and folder.
//!
//! A subscription begins in the bot's commit, from a [`Claim`], so that the feed is wanted exactly
//! when it has a subscriber (F1). It ends here, in a commit that also leaves the bot a release.

use serde::{Deserialize, Serialize};

use super::entries::index::{FEED_INDEXES, FeedIndex, successor};
use super::options::{self, FeedOptions, Terms};
use super::state::State;
use super::upkeep::erasure::{self, Urgency};
use super::view::{VIEWERS, VIEWS, ViewRow};
use super::{
    AccountId, Scope, SubscriptionEdit, SubscriptionSettings, accounts, duplicates, rules,
};
use crate::bot::records::{Claim, FeedId};
use crate::bot::store::{FEEDS, RELEASES};
use crate::storage::{FirstField, Result, Table, Transaction, Value};
use crate::time::{Now, Wall};

pub(crate) const SUBSCRIPTIONS: Table<(AccountId, FeedId), SubscriptionRow> =
    Table::new("subscriptions");
/// The same keys the other way round.
pub(crate) const SUBSCRIBERS: Table<(FeedId, AccountId), ()> = Table::new("subscribers");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SubscriptionRow {
    pub settings: SubscriptionSettings,
    /// Counts up across all subscriptions, as they are made.
    pub serial: u64,
    pub since: Now,
    /// Other stored feeds whose entries it shows, such as those that merged into this one.
    pub inherited: Vec<FeedId>,
    /// Whether the reader has ever marked an entry of it as read, other than by marking all.
    #[serde(default)]
    pub opened: bool,
    #[serde(default)]
    pub options: FeedOptions,
    /// Until the feed has entries: those of its first that are dated before this start as read.
    #[serde(default)]
    pub read_before: Option<Wall>,
}

impl SubscriptionRow {
    pub fn new(tx: &mut Transaction, settings: SubscriptionSettings) -> Result<SubscriptionRow> {
        Ok(SubscriptionRow {
            settings,
            serial: State::update(tx, |state| state.last_subscription += 1)?.last_subscription,
            since: tx.now(),
            inherited: Vec::new(),
            opened: false,
            options: FeedOptions::default(),
            read_before: None,
        })
    }

    /// The stored feeds that the subscription to `own` shows.
    pub fn stored_feeds(&self, own: FeedId) -> impl Iterator<Item = FeedId> {
        std::iter::once(own).chain(self.inherited.iter().copied())
    }
}

/// What to give the bot with an add or an import, for the account to be subscribed.
pub fn claim(account: AccountId, settings: SubscriptionSettings) -> Result<Claim> {
    claim_on(account, settings, Terms::default())
}

pub fn claim_on(account: AccountId, settings: SubscriptionSettings, terms: Terms) -> Result<Claim> {
    let mut bytes = Vec::new();
    (account, settings, terms).encode(&mut bytes)?;
    Ok(Claim(bytes))
}

/// Reads at once what honouring these claims takes.
pub(super) fn read_ahead_for(tx: &Transaction, claims: &[(FeedId, &Claim)]) -> Result<()> {
    let pair = |(feed, Claim(bytes)): &(FeedId, &Claim)| {
        let FirstField::<AccountId>(account) = Value::decode(bytes).ok()?;
        Some((account, *feed))
    };
    let pairs = || claims.iter().filter_map(pair);
    let feeds = || claims.iter().map(|(feed, _)| *feed);
    tx.read_ahead(SUBSCRIPTIONS, pairs())?;
    tx.read_ahead(VIEWS, pairs())?;
    tx.read_ahead(VIEWERS, pairs().map(|(account, feed)| (feed, account)))?;
    tx.read_ahead(FEED_INDEXES, feeds())?;
    tx.read_ahead(erasure::UNNEEDED, feeds())?;
    tx.read_ahead(RELEASES, feeds())
}

pub(super) fn honour(tx: &mut Transaction, feed: FeedId, claim: Claim) -> Result<()> {
    subscribe(tx, feed, claim)?;
    // A release from earlier in this commit has counted this claim too, so the bot would heed it.
    if tx.has(RELEASES, feed)? && is_wanted(tx, feed)? {
        tx.delete(RELEASES, feed);
    }
    Ok(())
}

/// Subscribes whoever made the claim, unless their account has been removed meanwhile.
fn subscribe(tx: &mut Transaction, feed: FeedId, Claim(bytes): Claim) -> Result<()> {
    let (account, settings, terms): (_, _, Terms) = Value::decode(&bytes)?;
    if !accounts::exists(tx, account)? {
        return release_if_unwanted(tx, feed, Some(account), Urgency::AtOnce);
    }
    if let Some(old) = terms.replaces
        && options::relocate(tx, account, old, feed)?
    {
        return Ok(());
    }
    if tx.has(SUBSCRIPTIONS, (account, feed))? {
        // Whoever asks again for a feed that they have paused wants it back.
        return match terms.options.paused {
            true => release_if_unwanted(tx, feed, None, Urgency::Usual),
            false => options::end_pause(tx, account, feed),
        };
    }
    let mut row = SubscriptionRow::new(tx, settings)?;
    (row.options, row.read_before) = (terms.options, terms.read_before);
    options::take_back(tx, account, feed)?;
    begin(tx, account, feed, &row)?;
    options::follow(tx, account, feed)
}

pub(super) fn begin(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    row: &SubscriptionRow,
) -> Result<()> {
    tx.put(SUBSCRIPTIONS, (account, feed), row)?;
    tx.put(SUBSCRIBERS, (feed, account), &())?;
    erasure::call_off(tx, feed)?;
    rules::follow::revealed(tx, account, feed, 0)?;
    match tx.get(FEED_INDEXES, feed)? {
        Some(index) if !index.dormant => begin_view(tx, account, feed, &index),
        _ => Ok(()),
    }
}

pub(super) fn begin_view(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    index: &FeedIndex,
) -> Result<()> {
    let mut view = ViewRow::of(tx, account, feed)?;
    let first_new = view.until.unwrap_or(0);
    // A view that has stopped was shown before, and goes on from where it was.
    if !view.go_on(index, tx.now()) {
        view.begin(index, tx.now().time);
        view.reveal(0..index.len, tx.now().wall);
    }
    view.save(tx, account, feed)?;
    rules::follow::revealed(tx, account, feed, first_new)
}

/// Shows a dormant feed's entries to those who have subscribed since it fell dormant.
pub(super) fn resume(tx: &mut Transaction, feed: FeedId) -> Result<()> {
    let mut index = FeedIndex::of(tx, feed)?;
    // An undone departure has resumed it already.
    if !std::mem::take(&mut index.dormant) {
        return Ok(());
    }
    index.save(tx, feed)?;
    for account in subscribers(tx, feed)? {
        if !tx.need(SUBSCRIPTIONS, (account, feed))?.options.paused {
            begin_view(tx, account, feed, &index)?;
            options::follow(tx, account, feed)?;
        }
    }
    Ok(())
}

/// Unsubscribes, and gives the stored feeds that the subscription showed. Stars and labels stay.
pub fn unsubscribe(tx: &mut Transaction, account: AccountId, feed: FeedId) -> Result<Vec<FeedId>> {
    let feed = successor(tx, feed)?;
    end(tx, account, feed, Urgency::Usual)
}

pub(super) fn end(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    urgency: Urgency,
) -> Result<Vec<FeedId>> {
    let Some(row) = tx.get(SUBSCRIPTIONS, (account, feed))? else {
        return Ok(Vec::new());
    };
    tx.delete(SUBSCRIPTIONS, (account, feed));
    tx.delete(SUBSCRIBERS, (feed, account));
    let stored_feeds = Vec::from_iter(row.stored_feeds(feed));
    for &stored in &stored_feeds {
        duplicates::leave(tx, account, stored)?;
        ViewRow::of(tx, account, stored)?
            .left(row.settings.title.clone())
            .save(tx, account, stored)?;
        release_if_unwanted(tx, stored, Some(account), urgency)?;
    }
    Ok(stored_feeds)
}

impl ViewRow {
    /// What remains without a subscription: the entries within reach, with their marks.
    pub(super) fn left(mut self, name: Option<String>) -> ViewRow {
        self.marks
            .values_mut()
            .for_each(|seqs| *seqs &= &self.reachable);
        ViewRow {
            name: name.filter(|_| !self.reachable.is_empty()),
            marks: self.marks,
            reachable: self.reachable,
            ..ViewRow::default()
        }
    }
}

/// Tells the bot if no subscriber wants the feed fetched, and plans its erasure if nobody needs it.
pub(super) fn release_if_unwanted(
    tx: &mut Transaction,
    feed: FeedId,
    last_account: Option<AccountId>,
    urgency: Urgency,
) -> Result<()> {
    if is_wanted(tx, feed)? {
        return Ok(());
    }
    if let Some(record) = tx.get(FEEDS, feed)?.filter(|record| record.slot.subscribed) {
        tx.put(RELEASES, feed, &record.claims)?;
    }
    erasure::review(tx, feed, last_account, urgency)
}

/// Whether it has a subscriber who has not paused it.
pub fn is_wanted(tx: &Transaction, feed: FeedId) -> Result<bool> {
    for subscriber in tx.under(SUBSCRIBERS, feed)? {
        let row = tx.get(SUBSCRIPTIONS, (subscriber?.0, feed))?;
        if row.is_none_or(|row| !row.options.paused) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the account has a subscription in this scope.
pub fn has_any(tx: &Transaction, account: AccountId, scope: &Scope) -> Result<bool> {
    match scope {
        Scope::All => tx.has_any_under(SUBSCRIPTIONS, account),
        scope => Ok(!in_scope(tx, account, scope)?.is_empty()),
    }
}

pub fn has_subscribers(tx: &Transaction, feed: FeedId) -> Result<bool> {
    tx.has_any_under(SUBSCRIBERS, feed)
}

pub fn subscribers(tx: &Transaction, feed: FeedId) -> Result<Vec<AccountId>> {
    tx.keys_under(SUBSCRIBERS, feed)
}

/// The feeds that the account subscribes to, in the order of their ids.
pub fn feeds_of(tx: &Transaction, account: AccountId) -> Result<Vec<FeedId>> {
    tx.keys_under(SUBSCRIPTIONS, account)
}

/// A moment in the order in which subscriptions are made, for [`count_made_after`].
pub fn last_serial(tx: &Transaction) -> Result<u64> {
    Ok(State::of(tx)?.last_subscription)
}

/// How many of the account's subscriptions to these feeds are newer than `serial`.
pub fn count_made_after(
    tx: &Transaction,
    account: AccountId,
    feeds: &[FeedId],
    serial: u64,
) -> Result<u64> {
    let rows = tx.get_many(SUBSCRIPTIONS, feeds.iter().map(|feed| (account, *feed)))?;
    Ok(rows
        .iter()
        .flatten()
        .filter(|row| row.serial > serial)
        .count() as u64)
}

pub(super) fn in_scope(
    tx: &Transaction,
    account: AccountId,
    scope: &Scope,
) -> Result<Vec<(FeedId, SubscriptionRow)>> {
    if let Scope::Feed(feed) = scope {
        let feed = successor(tx, *feed)?;
        return Ok(Vec::from_iter(
            tx.get(SUBSCRIPTIONS, (account, feed))?
                .map(|row| (feed, row)),
        ));
    }
    let mut rows = tx
        .under(SUBSCRIPTIONS, account)?
        .collect::<Result<Vec<_>>>()?;
    rows.retain(|(feed, row)| scope.holds(*feed, row.settings.folder.as_deref()));
    Ok(rows)
}

/// Renames a subscription or moves it to another folder, and says whether there was one.
pub fn edit(
    tx: &mut Transaction,
    account: AccountId,
    feed: FeedId,
    edit: SubscriptionEdit,
) -> Result<bool> {
    let Some((feed, mut row)) = in_scope(tx, account, &Scope::Feed(feed))?.pop() else {
        return Ok(false);
    };
    let SubscriptionSettings { title, folder } = &mut row.settings;
    for (field, text) in [(title, edit.title), (folder, edit.folder)] {
        if let Some(text) = text {
            *field = Some(text).filter(|text| !text.is_empty());
        }
    }
    tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
    Ok(true)
}

/// Takes a stored feed out of the subscription that inherited it, if one did.
pub(super) fn disinherit(tx: &mut Transaction, account: AccountId, stored: FeedId) -> Result<()> {
    let Some(feed) = ViewRow::of(tx, account, stored)?.inherited_by else {
        return Ok(());
    };
    let mut row = tx.need(SUBSCRIPTIONS, (account, feed))?;
    row.inherited.retain(|other| *other != stored);
    tx.put(SUBSCRIPTIONS, (account, feed), &row)
}
