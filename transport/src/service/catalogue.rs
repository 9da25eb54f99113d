//! Discover: the feeds that the owner has vetted, for every reader to preview.

use serene_core::records::{AccountId, FeedId};

use super::{Entry, ImportReport, Listing, Progress, Result, Service, Subscription};

impl Service {
    /// By category, then title.
    pub async fn catalogue(&self, account: AccountId) -> Result<Vec<Listing>> {
        todo!()
    }

    /// The catalogue feed that `feed` names, by id or address.
    pub async fn resolve_listing(&self, account: AccountId, feed: &str) -> Result<Listing> {
        todo!()
    }

    /// D2: vets a feed and lists it. Without a category it goes under "General".
    pub async fn catalogue_add(
        &self,
        by: AccountId,
        address: &str,
        category: Option<&str>,
    ) -> Result<Listing> {
        todo!()
    }

    /// Vets each feed of an OPML file, with its folder as its category. A refusal is a skip.
    pub async fn catalogue_import(
        &self,
        by: AccountId,
        opml: Vec<u8>,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        todo!()
    }

    pub async fn catalogue_remove(&self, by: AccountId, feed: FeedId) -> Result<Listing> {
        todo!()
    }

    /// D1: the newest entries of a catalogue feed, fetched if none are stored.
    pub async fn preview(&self, account: AccountId, feed: FeedId) -> Result<Vec<Entry>> {
        todo!()
    }

    /// Subscribes to a catalogue feed, filed under `folder`.
    pub async fn subscribe_listed(
        &self,
        account: AccountId,
        feed: FeedId,
        folder: Option<String>,
    ) -> Result<Subscription> {
        todo!()
    }
}
