//! Applies one of the engine's commits: the bot's own rows, and what they mean for the library.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entries::index::FeedIndex;
use super::entries::{Delivery, ingest};
use super::upkeep::erasure;
use super::{catalogue, full_text, imports, merge, subscriptions};
use crate::bot::http::FetchId;
use crate::bot::records::{Change, Key, Row};
use crate::bot::store::{self, ICON_IMAGES, PAGES, RELEASES};
use crate::storage::{Raw, Result, StoreError, Transaction};

/// What a [`Change`] that names a fetch stores.
#[derive(Clone, Serialize, Deserialize)]
pub enum Payload {
    Entries(Delivery),
    Icon(Vec<u8>),
    Article(Vec<u8>),
}

/// A change that meets damage is left out, so that one feed's damage stops no other.
pub fn apply(
    tx: &mut Transaction,
    changes: Vec<Change>,
    mut payloads: BTreeMap<FetchId, Payload>,
) -> Result<()> {
    read_ahead(tx, &changes)?;
    for change in changes {
        let applied = tx.attempt(|tx| apply_one(tx, change, &mut payloads));
        tx.unless_damaged(applied)?;
    }
    Ok(())
}

/// Across a network, each row that is not read here costs a round trip while all other commits wait.
fn read_ahead(tx: &Transaction, changes: &[Change]) -> Result<()> {
    let (mut pages, mut delivered, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for change in changes {
        match change {
            Change::Put(Key::Page(page), _) => pages.push(*page),
            Change::Entries { feed, .. } => delivered.push(*feed),
            Change::Claimed { feed, claim } => claims.push((*feed, claim)),
            _ => {}
        }
    }
    tx.read_ahead(PAGES, pages)?;
    ingest::read_ahead(tx, &delivered)?;
    subscriptions::read_ahead_for(tx, &claims)
}

fn apply_one(
    tx: &mut Transaction,
    change: Change,
    payloads: &mut BTreeMap<FetchId, Payload>,
) -> Result<()> {
    match change {
        Change::Put(key, row) => {
            if let (Key::Page(page), Row::Page(record)) = (key, &row)
                && record.is_erased()
            {
                full_text::delete(tx, page);
            }
            if let (Key::Feed(feed), Row::Feed(record)) = (key, &row)
                && record.is_placeholder()
            {
                imports::on_placeholder(tx, feed)?;
            }
            store::put(tx, key, &row)
        }
        Change::Delete(key) => {
            if let Key::Page(page) = key {
                full_text::delete(tx, page);
            }
            store::delete(tx, key)
        }
        Change::Article { page, feeds, fetch } => match payloads.remove(&fetch) {
            Some(Payload::Article(packed)) => full_text::store(tx, page, &feeds, packed),
            _ => Err(StoreError::Bug),
        },
        Change::Entries { feed, fetch, moved } => match payloads.remove(&fetch) {
            Some(Payload::Entries(delivery)) => ingest::ingest(tx, feed, delivery, moved),
            _ => Err(StoreError::Bug),
        },
        Change::IconImage { icon, fetch } => match payloads.remove(&fetch) {
            Some(Payload::Icon(image)) => tx.put(ICON_IMAGES, icon, &Raw(image)),
            _ => Err(StoreError::Bug),
        },
        Change::Claimed { feed, claim } => subscriptions::honour(tx, feed, claim),
        Change::ReleaseHeeded { feed, claims } => {
            if tx.get(RELEASES, feed)? == Some(claims) {
                tx.delete(RELEASES, feed);
            }
            Ok(())
        }
        Change::Dormant(feed) => FeedIndex::update(tx, feed, |index| index.dormant = true),
        Change::Resumed(feed) => subscriptions::resume(tx, feed),
        Change::Merged { from, into } => merge::merge(tx, from, into),
        Change::Listed { feed, category } => catalogue::set_category(tx, feed, category),
        Change::PreviewExpired(feed) => erasure::drop_unneeded_entries(tx, feed).map(drop),
        Change::Erased { feed, address } => erasure::finish(tx, feed, &address),
    }
}
