//! An account's feeds and folders.

use serene_core::records::{AccountId, FeedId, Filing};

use super::{Added, Folder, Icon, ImportReport, Progress, Refiling, Result, Service, Subscription};

impl Service {
    /// F9. With `offer_choices`, a page that declares several feeds adds none and lists them.
    pub async fn add(
        &self,
        account: AccountId,
        address: &str,
        filing: Filing,
        offer_choices: bool,
    ) -> Result<Added> {
        todo!()
    }

    /// Subscribes to the feeds of an OPML file, without a request. `progress` hears of each commit.
    pub async fn import(
        &self,
        account: AccountId,
        opml: Vec<u8>,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<ImportReport> {
        todo!()
    }

    /// The account's subscriptions as OPML, with the credentials in their addresses.
    pub async fn export(&self, account: AccountId) -> Result<String> {
        todo!()
    }

    /// Unsubscribes, and returns what the subscription was. Starred entries stay.
    pub async fn remove(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        todo!()
    }

    /// Renames a subscription, moves it to another folder, or both.
    pub async fn refile(
        &self,
        account: AccountId,
        feed: FeedId,
        change: Refiling,
    ) -> Result<Subscription> {
        todo!()
    }

    /// The subscription that `feed` names: an id, or an address with or without its credentials.
    pub async fn resolve(&self, account: AccountId, feed: &str) -> Result<FeedId> {
        todo!()
    }

    pub async fn subscription(&self, account: AccountId, feed: FeedId) -> Result<Subscription> {
        todo!()
    }

    /// All of them, in the order of their ids.
    pub async fn subscriptions(&self, account: AccountId) -> Result<Vec<Subscription>> {
        todo!()
    }

    /// The same in pages, for lists too long to hold at once.
    pub async fn subscriptions_after(
        &self,
        account: AccountId,
        after: Option<FeedId>,
        limit: usize,
    ) -> Result<Vec<Subscription>> {
        todo!()
    }

    /// In the order of their names. A folder exists for as long as a feed is in it.
    pub async fn folders(&self, account: AccountId) -> Result<Vec<Folder>> {
        todo!()
    }

    /// Moves a folder's feeds to the folder `to`, or out of any if that is empty.
    pub async fn rename_folder(&self, account: AccountId, from: &str, to: &str) -> Result<()> {
        todo!()
    }

    /// The icon of a subscription, of a catalogue feed, or of a starred entry's feed.
    pub async fn icon(&self, account: AccountId, feed: FeedId) -> Result<Icon> {
        todo!()
    }
}
