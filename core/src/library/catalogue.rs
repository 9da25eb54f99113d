//! Discover: the feeds that the owner has vetted, for every reader to preview.

use super::subscriptions::SUBSCRIPTIONS;
use super::upkeep::erasure::{self, Urgency};
use super::{AccountId, Listing, feeds};
use crate::bot::records::FeedId;
use crate::bot::store::FEEDS;
use crate::storage::{Result, Table, Transaction};

/// Each listed feed's category.
pub(crate) const CATALOGUE: Table<FeedId, String> = Table::new("catalogue");

pub(super) fn set_category(
    tx: &mut Transaction,
    feed: FeedId,
    category: Option<String>,
) -> Result<()> {
    match category {
        Some(category) => tx.put(CATALOGUE, feed, &category)?,
        None => tx.delete(CATALOGUE, feed),
    }
    erasure::review(tx, feed, None, Urgency::Usual)
}

pub(super) fn listed_feeds(tx: &Transaction) -> Result<Vec<FeedId>> {
    tx.range(CATALOGUE, ..)?.map(|row| Ok(row?.0)).collect()
}

/// Describes a feed that is in the catalogue.
pub fn listing(tx: &Transaction, account: AccountId, id: FeedId) -> Result<Listing> {
    let feed = tx.need(FEEDS, id)?;
    Ok(Listing {
        id,
        url: feed.address.public(),
        title: feeds::title(None, &feed),
        category: tx.need(CATALOGUE, id)?,
        site_url: feed.site_url,
        icon: feed.icon.shown,
        subscribed: tx.has(SUBSCRIPTIONS, (account, id))?,
    })
}

/// By category, then title.
pub fn all(tx: &Transaction, account: AccountId) -> Result<Vec<Listing>> {
    let listings = listed_feeds(tx)?
        .into_iter()
        .map(|feed| listing(tx, account, feed));
    let mut listings = listings.collect::<Result<Vec<_>>>()?;
    listings.sort_by_cached_key(|one| (one.category.to_lowercase(), one.title.to_lowercase()));
    Ok(listings)
}
