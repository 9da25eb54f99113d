//! Making the rows agree with each other again, after damage has taken some of them.
//!
//! A check is the same work in a transaction that is thrown away.

use std::collections::BTreeSet;

use super::accounts::{ACCOUNT_NAMES, ACCOUNTS, AccountRow, REMOVED_ACCOUNTS};
use super::catalogue::CATALOGUE;
use super::credentials::{CREDENTIALS, FEVER_KEYS, SECRETS};
use super::entries::arrivals;
use super::entries::index::{FEED_INDEXES, FeedIndex, INDEX_CHUNKS};
use super::entries::log::EDITS;
use super::entries::repair;
use super::state::{STATE, State};
use super::subscriptions::{self, SUBSCRIBERS, SUBSCRIPTIONS, SubscriptionRow};
use super::upkeep::erasure::Urgency;
use super::view::{VIEWERS, VIEWS, ViewRow};
use super::{AccountId, OWNER};
use crate::bot::records::{FeedId, FeedRecord};
use crate::bot::store::{ADDRESSES, FEEDS, PAGE_QUEUE, PAGES, RELEASES, TROUBLED_FEEDS, queue_key};
use crate::storage::{Key, Result, Table, Transaction, Unread};

/// What was wrong, in an operator's words. Nothing is, if it is empty.
pub type Problems = Vec<String>;

/// Every row must be readable; damaged ones have been dropped before.
pub fn reconcile(tx: &mut Transaction) -> Result<Problems> {
    let mut problems = Problems::new();
    for part in [
        counters,
        accounts,
        credentials,
        feeds,
        entries,
        subscriptions,
        views,
        pages,
    ] {
        part(tx, &mut problems)?;
    }
    super::rules::requeue(tx)?;
    Ok(problems)
}

fn last_key<K: Key, V>(tx: &Transaction, table: Table<K, V>) -> Result<Option<K>> {
    Ok(tx.last(table.read_as::<Unread>(), ..)?.map(|(key, _)| key))
}

fn counters(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    if tx.has(STATE, ())? {
        return Ok(());
    }
    problems.push("the counters were lost, and are worked out again".into());
    let last_edit = last_key(tx, EDITS)?.unwrap_or_default();
    let mut state = State {
        database: 1,
        last_entry: arrivals::last_id(tx)?,
        last_edit,
        trimmed_edit: last_edit,
        last_account: (last_key(tx, ACCOUNTS)?.max(last_key(tx, REMOVED_ACCOUNTS)?))
            .map_or(0, |id| id.0),
        ..State::default()
    };
    for row in tx.range(CREDENTIALS, ..)? {
        state.last_credential = state.last_credential.max(row?.0.1);
    }
    for row in tx.range(SUBSCRIPTIONS, ..)? {
        state.last_subscription = state.last_subscription.max(row?.1.serial);
    }
    tx.put(STATE, (), &state)
}

fn accounts(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    let mut restore = |tx: &mut Transaction, name: String, id| {
        if tx.has(ACCOUNTS, id)? {
            return Ok(());
        }
        problems.push(format!(
            "the password of {name} is lost; set one with `serene user passwd`"
        ));
        let (password, created) = (None, tx.now().wall);
        tx.put(
            ACCOUNTS,
            id,
            &AccountRow {
                name,
                password,
                created,
            },
        )
    };
    tx.for_each(ACCOUNT_NAMES, &mut restore)?;
    restore(tx, "owner".into(), OWNER)?;
    tx.for_each(ACCOUNTS, |tx, id, row| {
        if tx.get(ACCOUNT_NAMES, row.name.to_lowercase())? != Some(id) {
            problems.push(format!("{} could not be found by name", row.name));
            tx.put(ACCOUNT_NAMES, row.name.to_lowercase(), &id)?;
        }
        Ok(())
    })
}

fn credentials(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    tx.for_each(CREDENTIALS, |tx, key, row| {
        for (table, hash) in [(SECRETS, Some(row.hash)), (FEVER_KEYS, row.fever_key)] {
            if let Some(hash) = hash
                && tx.get(table, hash)? != Some(key)
            {
                problems.push(format!(
                    "session or token {} could not be found by its secret",
                    key.1
                ));
                tx.put(table, hash, &key)?;
            }
        }
        Ok(())
    })?;
    let mut lost = BTreeSet::new();
    for table in [SECRETS, FEVER_KEYS] {
        tx.for_each(table, |tx, hash, key| {
            if !tx.has(CREDENTIALS, key)? {
                lost.insert(key);
                tx.delete(table, hash);
            }
            Ok(())
        })?;
    }
    for (AccountId(account), id) in lost {
        problems.push(format!(
            "session or token {id} of account {account} is lost"
        ));
    }
    Ok(())
}

/// A feed whose row is lost counts as erased, so adding its address again brings it back.
fn feeds(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    let mut ensure = |tx: &mut Transaction, feed: FeedId| {
        if tx.has(FEEDS, feed)? {
            return Ok(());
        }
        problems.push(format!(
            "the address of feed {feed} is lost; add it again to resume it"
        ));
        let merged_into = FeedIndex::of(tx, feed)?.merged_into;
        tx.put(TROUBLED_FEEDS, feed, &())?;
        tx.put(
            FEEDS,
            feed,
            &FeedRecord {
                merged_into,
                ..FeedRecord::lost()
            },
        )
    };
    tx.for_each(ADDRESSES, |tx, _, row| {
        row.feed.map_or(Ok(()), |feed| ensure(tx, feed))
    })?;
    tx.for_each(FEED_INDEXES.read_as(), |tx, feed, Unread| ensure(tx, feed))?;
    tx.for_each(SUBSCRIBERS, |tx, (feed, _), ()| ensure(tx, feed))?;
    tx.for_each(CATALOGUE, |tx, feed, _| ensure(tx, feed))
}

fn entries(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    let mut unindexed = BTreeSet::new();
    for row in tx.range(INDEX_CHUNKS.read_as::<Unread>(), ..)? {
        let ((feed, _), _) = row?;
        unindexed.extend((!tx.has(FEED_INDEXES, feed)?).then_some(feed));
    }
    for feed in unindexed {
        problems.push(format!(
            "the index of feed {feed} was lost, and is built again"
        ));
        repair::rebuild_index(tx, feed)?;
    }
    let mut count = 0;
    tx.for_each(FEED_INDEXES, |tx, feed, index| {
        count += repair::drop_lost(tx, feed, index, problems)?;
        Ok(())
    })?;
    if State::of(tx)?.entries != count {
        if problems.is_empty() {
            problems.push("the count of entries was wrong".into());
        }
        State::update(tx, |state| state.entries = count)?;
    }
    Ok(())
}

fn subscriptions(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    tx.for_each(SUBSCRIBERS, |tx, (feed, account), ()| {
        if !tx.has(SUBSCRIPTIONS, (account, feed))? {
            problems.push(format!(
                "{} lost its name and folder",
                subscription(account, feed)
            ));
            let row = SubscriptionRow::new(tx, Default::default())?;
            tx.put(SUBSCRIPTIONS, (account, feed), &row)?;
        }
        Ok(())
    })?;
    tx.for_each(SUBSCRIPTIONS, |tx, (account, feed), row| {
        if !tx.has(SUBSCRIBERS, (feed, account))? {
            problems.push(format!(
                "{} was unknown to its feed",
                subscription(account, feed)
            ));
            tx.put(SUBSCRIBERS, (feed, account), &())?;
        }
        for stored in row.inherited {
            let mut view = ViewRow::of(tx, account, stored)?;
            if view.inherited_by.replace(feed) != Some(feed) {
                problems.push(format!(
                    "{} lost sight of feed {stored}",
                    subscription(account, feed)
                ));
                view.save(tx, account, stored)?;
            }
        }
        Ok(())
    })?;
    tx.for_each(FEEDS, |tx, feed, record| {
        if !record.slot.state.is_healthy() && !tx.has(TROUBLED_FEEDS, feed)? {
            problems.push(format!("feed {feed} was not shown as needing attention"));
            tx.put(TROUBLED_FEEDS, feed, &())?;
        }
        let is_wanted = record.slot.subscribed && tx.get(RELEASES, feed)? != Some(record.claims);
        if is_wanted && !subscriptions::is_wanted(tx, feed)? {
            problems.push(format!("feed {feed} was being refreshed for nobody"));
            subscriptions::release_if_unwanted(tx, feed, None, Urgency::Usual)?;
        }
        Ok(())
    })
}

fn subscription(account: AccountId, feed: FeedId) -> String {
    format!("the subscription of account {} to feed {feed}", account.0)
}

fn views(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    tx.for_each(VIEWERS, |tx, (feed, account), ()| {
        if !tx.has(VIEWS, (account, feed))? {
            problems.push(format!(
                "the marks of account {} in feed {feed} are lost",
                account.0
            ));
            tx.delete(VIEWERS, (feed, account));
        }
        Ok(())
    })?;
    tx.for_each(VIEWS, |tx, (account, feed), mut row| {
        let (lost, before) = (row.kept() - FeedIndex::of(tx, feed)?.live, problems.len());
        if !lost.is_empty() {
            let (count, account) = (lost.len(), account.0);
            problems.push(format!(
                "account {account} had starred or labelled {count} of feed {feed}'s lost entries"
            ));
            row.marks.values_mut().for_each(|seqs| *seqs -= &lost);
        }
        if !tx.has(VIEWERS, (feed, account))? {
            problems.push(format!(
                "feed {feed} did not know of the marks of account {}",
                account.0
            ));
        }
        if problems.len() > before {
            row.save(tx, account, feed)?;
        }
        Ok(())
    })
}

fn pages(tx: &mut Transaction, problems: &mut Problems) -> Result<()> {
    tx.for_each(PAGES, |tx, key, page| {
        if let Some(queued) = queue_key(key, &page)
            && !tx.has(PAGE_QUEUE, queued)?
        {
            problems.push("an article page was missing from its queue".into());
            tx.put(PAGE_QUEUE, queued, &())?;
        }
        Ok(())
    })?;
    tx.for_each(PAGE_QUEUE, |tx, queued @ (_, (_, key)), ()| {
        if tx.get(PAGES, key)?.and_then(|page| queue_key(key, &page)) != Some(queued) {
            problems.push("a queued article page is lost".into());
            tx.delete(PAGE_QUEUE, queued);
        }
        Ok(())
    })
}
