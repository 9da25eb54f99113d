//! Reading and marking entries, and following them as they arrive.

use serene_core::records::{AccountId, FeedId};
use tokio::sync::watch;

use super::{
    Arrivals, Article, Entry, EntryId, EntryQuery, EntryRef, Filter, LogPage, LogPosition, Page,
    Result, Service,
};

impl Service {
    pub async fn entries(&self, account: AccountId, query: EntryQuery) -> Result<Page<Entry>> {
        todo!()
    }

    /// The same list with content. A page of very long articles may be shorter than asked.
    pub async fn articles(&self, account: AccountId, query: EntryQuery) -> Result<Page<Article>> {
        todo!()
    }

    /// The same list without reading any entry.
    pub async fn entry_refs(
        &self,
        account: AccountId,
        query: EntryQuery,
    ) -> Result<Page<EntryRef>> {
        todo!()
    }

    /// Those of `ids` that the account may see, in the same order. That includes the entries of
    /// catalogue feeds.
    pub async fn entries_by_id(&self, account: AccountId, ids: Vec<EntryId>) -> Result<Vec<Entry>> {
        todo!()
    }

    /// As [`Service::entries_by_id`], with content.
    pub async fn articles_by_id(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
    ) -> Result<Vec<Article>> {
        todo!()
    }

    pub async fn article(&self, account: AccountId, id: EntryId) -> Result<Article> {
        todo!()
    }

    /// How many entries the account has starred.
    pub async fn starred_count(&self, account: AccountId) -> Result<u64> {
        todo!()
    }

    /// Marks those of `ids` that are the account's, in one commit, and says how many those were.
    pub async fn set_read(&self, account: AccountId, ids: Vec<EntryId>, read: bool) -> Result<u64> {
        todo!()
    }

    /// As [`Service::set_read`], for stars.
    pub async fn set_starred(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        starred: bool,
    ) -> Result<u64> {
        todo!()
    }

    /// Marks all that `filter` selects as read, and says how many were unread. Set
    /// [`Filter::up_to`] to spare what arrived after the reader's page was loaded.
    pub async fn mark_all_read(&self, account: AccountId, filter: Filter) -> Result<u64> {
        todo!()
    }

    /// The greatest id that is stored. It ticks after every commit that stores, changes or removes
    /// an entry, or revokes a token. Take it before reading, so that no tick is missed.
    pub fn watch(&self) -> watch::Receiver<EntryId> {
        todo!()
    }

    /// Up to `limit` of the account's entries with an id greater than `after`.
    pub async fn arrivals(
        &self,
        account: AccountId,
        after: EntryId,
        limit: usize,
    ) -> Result<Arrivals> {
        todo!()
    }

    /// For the search index: about `limit` of the changes to everyone's entries since `position`.
    pub async fn log(&self, position: LogPosition, limit: usize) -> Result<LogPage> {
        todo!()
    }

    /// Every [`Document::source`](super::Document::source) that `filter` may select entries of.
    pub async fn sources(&self, account: AccountId, filter: Filter) -> Result<Vec<FeedId>> {
        todo!()
    }

    /// Those of `ids`, such as search hits, that `filter` selects for the account, in the same order.
    pub async fn select(
        &self,
        account: AccountId,
        filter: Filter,
        ids: Vec<EntryId>,
    ) -> Result<Vec<EntryId>> {
        todo!()
    }
}
