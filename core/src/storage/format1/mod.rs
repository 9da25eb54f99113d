//! Converts a database of format 1 into a new one, a commit at a time. The old one is only read.

mod entries;
mod readers;
mod rows;

use std::ops::Bound;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::rows::{convert, decode};
use super::{
    CLOCK, Direction, Key, KeyRange, META, Raw, Result, Snapshot, StoreError, Table, Transaction,
    Value,
};
use crate::bot::records::{self, FeedId, FeedRecord, Row, UrlKey};
use crate::bot::store::{self, ADDRESSES, FEEDS, HOSTS, ICON_IMAGES, ICONS, INTENTS, ROBOTS};
use crate::library::accounts::{ACCOUNT_NAMES, ACCOUNTS};
use crate::library::catalogue::CATALOGUE;
use crate::library::credentials::{CREDENTIALS, SECRETS};
use crate::library::entries::index::FeedIndex;
use crate::library::entries::log::EDITS;
use crate::library::rules::follow::DISPATCHED;
use crate::library::state::{STATE, State};
use crate::library::upkeep::erasure::{self, UNNEEDED, Urgency};
use crate::library::{AccountId, subscriptions};
use crate::time::Now;

/// Converts one row.
type Convert = fn(&mut Transaction, Old) -> Result<()>;

/// The old tables in the order in which they are read. Those not named are indexes that are built anew.
const STAGES: &[(&str, Convert)] = &[
    ("state", state),
    ("meta", |tx, old| {
        tx.put(META, old.key()?, &Raw(old.value.to_vec()))
    }),
    ("accounts", |tx, old| {
        copy::<rows::Account, _, _>(tx, ACCOUNTS, old)
    }),
    ("account_names", |tx, old| {
        copy::<AccountId, _, _>(tx, ACCOUNT_NAMES, old)
    }),
    ("credentials", |tx, old| {
        copy::<rows::Credential, _, _>(tx, CREDENTIALS, old)
    }),
    ("secrets", |tx, old| {
        copy::<(AccountId, u64), _, _>(tx, SECRETS, old)
    }),
    ("addresses", |tx, old| {
        copy::<rows::Address, _, _>(tx, ADDRESSES, old)
    }),
    ("hosts", |tx, old| copy::<rows::Host, _, _>(tx, HOSTS, old)),
    ("robots", |tx, old| {
        copy::<rows::Robots, _, _>(tx, ROBOTS, old)
    }),
    ("pages", page),
    ("icons", |tx, old| copy::<rows::Icon, _, _>(tx, ICONS, old)),
    ("icon_images", |tx, old| {
        tx.put(ICON_IMAGES, old.key()?, &Raw(old.value.to_vec()))
    }),
    ("intents", |tx, old| {
        copy::<rows::Intent, _, _>(tx, INTENTS, old)
    }),
    ("edits", |tx, old| {
        copy::<rows::Edited, _, _>(tx, EDITS, old)
    }),
    ("shelves", entries::index),
    ("packs", entries::arrival),
    ("lines", entries::chunk),
    ("subscriptions", readers::subscription),
    ("stars", readers::stars),
    ("shelves", readers::merge),
    ("shelves", readers::moved),
    ("feeds", feed),
    ("aliases", erased_address),
];

/// A row of the old database.
#[derive(Clone, Copy)]
struct Old<'a> {
    database: &'a dyn Snapshot,
    key: &'a [u8],
    value: &'a [u8],
}

impl Old<'_> {
    fn key<K: Key>(&self) -> Result<K> {
        K::take(&mut &self.key[..]).ok_or_else(|| StoreError::damaged("a key is too short"))
    }

    fn value<V: DeserializeOwned>(&self) -> Result<V> {
        decode(self.value)
    }
}

pub struct Upgrade<'a> {
    old: &'a dyn Snapshot,
    stages: &'static [(&'static str, Convert)],
    last_key: Bound<Vec<u8>>,
    /// How far it has come, in steps of about equal cost.
    pub done: u64,
    pub total: u64,
}

impl<'a> Upgrade<'a> {
    pub fn new(old: &'a dyn Snapshot) -> Result<Upgrade<'a>> {
        let work = STAGES
            .iter()
            .map(|(table, _)| Ok(old.count(table)? * cost(table)));
        Ok(Upgrade {
            old,
            stages: STAGES,
            last_key: Bound::Unbounded,
            done: 0,
            total: work.sum::<Result<_>>()?,
        })
    }

    /// The clocks as the old database last stored them, which the new one's commits must use.
    pub fn now(&self) -> Result<Now> {
        let state = self.old.get("state", &[])?.unwrap_or_default();
        Ok(decode::<rows::State>(&state)?.now)
    }

    /// Fills one commit, and says whether there is more. A row that cannot be read is passed over.
    pub fn step(&mut self, tx: &mut Transaction) -> Result<bool> {
        while let [(table, convert), later @ ..] = self.stages {
            let rest = KeyRange(self.last_key.clone(), Bound::Unbounded);
            for row in self.old.range(table, rest, Direction::Forward)? {
                let (key, value) = row?;
                let old = Old {
                    database: self.old,
                    key: &key,
                    value: &value,
                };
                let converted = tx.attempt(|tx| convert(tx, old));
                tx.unless_damaged(converted.map_err(|error| match error {
                    StoreError::Damaged(why) => {
                        StoreError::damaged(format_args!("in {table}, {why}"))
                    }
                    other => other,
                }))?;
                self.done += cost(table);
                if tx.batch().is_large() {
                    self.last_key = Bound::Excluded(key);
                    return Ok(true);
                }
            }
            (self.stages, self.last_key) = (later, Bound::Unbounded);
        }
        Ok(false)
    }
}

/// A row of lines stands for up to 64 entries, which are all read and compressed again.
fn cost(table: &str) -> u64 {
    if table == "lines" { 500 } else { 1 }
}

fn copy<V, K, New>(tx: &mut Transaction, table: Table<K, New>, old: Old) -> Result<()>
where
    V: Serialize + DeserializeOwned,
    K: Key,
    New: Value + DeserializeOwned,
{
    tx.put(table, old.key()?, &convert(&old.value::<V>()?)?)
}

fn state(tx: &mut Transaction, old: Old) -> Result<()> {
    let old: rows::State = old.value()?;
    tx.put(CLOCK, (), &old.now)?;
    // Folding the copies among the stored entries would change what is unread.
    tx.put(DISPATCHED, (), &old.last_entry)?;
    let mut state: State = convert(&old)?;
    state.last_plain_entry = state.last_entry;
    tx.put(STATE, (), &state)
}

fn page(tx: &mut Transaction, old: Old) -> Result<()> {
    let page = convert(&old.value::<rows::Page>()?)?;
    store::put(tx, records::Key::Page(old.key()?), &Row::Page(page))
}

fn feed(tx: &mut Transaction, old: Old) -> Result<()> {
    let (id, old): (FeedId, rows::Feed) = (old.key()?, old.value()?);
    let mut record: Box<FeedRecord> = convert(&old)?;
    if let Some(category) = &old.category {
        tx.put(CATALOGUE, id, category)?;
        record.listed = true;
    }
    let is_subscribed = subscriptions::has_subscribers(tx, id)?;
    record.slot.subscribed = is_subscribed;
    if !is_subscribed && record.merged_into.is_none() {
        record.dormant = true;
        FeedIndex::update(tx, id, |index| index.dormant = true)?;
    }
    store::put(tx, records::Key::Feed(id), &Row::Feed(record))?;
    if is_subscribed {
        return Ok(());
    }
    erasure::review(tx, id, None, Urgency::Usual)
}

/// Format 1 noted here, among other things, the key of an erased feed's address.
fn erased_address(tx: &mut Transaction, old: Old) -> Result<()> {
    let (key, feed): (UrlKey, FeedId) = old.key()?;
    let leads_there = tx
        .get(ADDRESSES, key)?
        .is_some_and(|row| row.feed == Some(feed));
    if leads_there
        && tx.need(FEEDS, feed)?.address.is_erased()
        && let Some(mut row) = tx.get(UNNEEDED, feed)?
    {
        row.address = Some(key);
        tx.put(UNNEEDED, feed, &row)?;
    }
    Ok(())
}
