//! Reading and marking entries, and following them as they arrive.

use serene_core::bot::records::{AccountId, FeedId};
use tokio::sync::watch;

use super::{
    Arrivals, Article, Entry, EntryId, EntryQuery, EntryRef, Filter, LogPage, LogPosition, Missing,
    Page, Result, Scope, Service, ServiceError,
};
use crate::db::Snapshot;

impl Service {
    pub async fn entries(&self, account: AccountId, query: EntryQuery) -> Result<Page<Entry>> {
        self.store
            .read(move |rows| {
                let page = timeline(rows, account, query, EntryQuery::MAX_ENTRIES)?;
                let items = rows.entries(account, &ids_of(&page))?;
                Ok(Page {
                    items,
                    next: page.next,
                    horizon: page.horizon,
                })
            })
            .await
    }

    /// The same list with content. A page of very long articles may be shorter than asked.
    pub async fn articles(&self, account: AccountId, query: EntryQuery) -> Result<Page<Article>> {
        self.store
            .read(move |rows| {
                let page = timeline(rows, account, query, EntryQuery::MAX_ENTRIES)?;
                let items = rows.articles(account, &ids_of(&page))?;
                let cut_at = items.last().filter(|_| items.len() < page.items.len());
                let next = cut_at.map(|last| last.entry.cursor()).or(page.next);
                Ok(Page {
                    items,
                    next,
                    horizon: page.horizon,
                })
            })
            .await
    }

    /// The same list without reading any entry.
    pub async fn entry_refs(
        &self,
        account: AccountId,
        query: EntryQuery,
    ) -> Result<Page<EntryRef>> {
        self.store
            .read(move |rows| timeline(rows, account, query, EntryQuery::MAX_IDS))
            .await
    }

    /// Those of `ids` that the account may see, in the same order. That includes the entries of
    /// catalogue feeds.
    pub async fn entries_by_id(&self, account: AccountId, ids: Vec<EntryId>) -> Result<Vec<Entry>> {
        at_most(&ids, EntryQuery::MAX_ENTRIES)?;
        Ok(self
            .store
            .read(move |rows| rows.entries(account, &ids))
            .await?)
    }

    /// As [`Service::entries_by_id`], with content. Very long articles end it early.
    pub async fn articles_by_id(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
    ) -> Result<Vec<Article>> {
        at_most(&ids, EntryQuery::MAX_ENTRIES)?;
        Ok(self
            .store
            .read(move |rows| rows.articles(account, &ids))
            .await?)
    }

    pub async fn article(&self, account: AccountId, id: EntryId) -> Result<Article> {
        Ok(self
            .articles_by_id(account, vec![id])
            .await?
            .pop()
            .ok_or(Missing::Entry)?)
    }

    /// How many entries the account has starred.
    pub async fn starred_count(&self, account: AccountId) -> Result<u64> {
        Ok(self
            .store
            .read(move |rows| rows.starred_count(account))
            .await?)
    }

    /// Marks those of `ids` that are the account's, in one commit, and says how many those were.
    pub async fn set_read(&self, account: AccountId, ids: Vec<EntryId>, read: bool) -> Result<u64> {
        at_most(&ids, EntryQuery::MAX_IDS)?;
        Ok(self
            .store
            .write(move |edit| edit.set_read(account, &ids, read))
            .await?)
    }

    /// As [`Service::set_read`], for stars.
    pub async fn set_starred(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        starred: bool,
    ) -> Result<u64> {
        at_most(&ids, EntryQuery::MAX_IDS)?;
        Ok(self
            .store
            .write(move |edit| edit.set_starred(account, &ids, starred))
            .await?)
    }

    /// Marks all that `filter` selects as read, and says how many were unread. Set
    /// [`Filter::up_to`] to spare what arrived after the reader's page was loaded.
    pub async fn mark_all_read(&self, account: AccountId, filter: Filter) -> Result<u64> {
        let missing = missing(&filter);
        let marked = self
            .store
            .write(move |edit| edit.mark_all_read(account, &filter));
        Ok(marked.await?.ok_or(missing)?)
    }

    /// The greatest id that is stored. It ticks after every commit that stores, changes or removes
    /// an entry, or revokes a token. Take it before reading, so that no tick is missed.
    pub fn watch(&self) -> watch::Receiver<EntryId> {
        self.store.watch()
    }

    /// Up to `limit` of the account's entries with an id greater than `after`.
    pub async fn arrivals(
        &self,
        account: AccountId,
        after: EntryId,
        limit: usize,
    ) -> Result<Arrivals> {
        let limit = limit.clamp(1, EntryQuery::MAX_ENTRIES);
        Ok(self
            .store
            .read(move |rows| rows.arrivals(account, after, limit))
            .await?)
    }

    /// For the search index: about `limit` of the changes to everyone's entries since `position`.
    pub async fn log(&self, position: LogPosition, limit: usize) -> Result<LogPage> {
        Ok(self
            .store
            .read(move |rows| rows.log(position, limit))
            .await?)
    }

    /// Every [`Document::source`](super::Document::source) that `filter` may select entries of.
    pub async fn sources(&self, account: AccountId, filter: Filter) -> Result<Vec<FeedId>> {
        self.store
            .read(move |rows| Ok(rows.sources(account, &filter)?.ok_or(missing(&filter))?))
            .await
    }

    /// Those of `ids`, such as search hits, that `filter` selects for the account, in the same order.
    pub async fn select(
        &self,
        account: AccountId,
        filter: Filter,
        ids: Vec<EntryId>,
    ) -> Result<Vec<EntryId>> {
        self.store
            .read(move |rows| {
                Ok(rows
                    .selected(account, &filter, &ids)?
                    .ok_or(missing(&filter))?)
            })
            .await
    }
}

fn timeline(
    rows: &Snapshot,
    account: AccountId,
    mut query: EntryQuery,
    most: usize,
) -> Result<Page<EntryRef>> {
    query.limit = query.limit.clamp(1, most);
    Ok(rows
        .timeline(account, &query)?
        .ok_or(missing(&query.filter))?)
}

pub(super) fn ids_of(page: &Page<EntryRef>) -> Vec<EntryId> {
    page.items.iter().map(|entry| entry.id).collect()
}

/// What the account lacks if the filter's scope is not its own.
fn missing(filter: &Filter) -> Missing {
    match filter.scope {
        Scope::Folder(_) => Missing::Folder,
        Scope::All | Scope::Feed(_) => Missing::Feed,
    }
}

fn at_most(ids: &[EntryId], most: usize) -> Result<()> {
    let too_many = || {
        ServiceError::Invalid(format!(
            "that is more than {most} entries; send them in parts"
        ))
    };
    (ids.len() <= most).then_some(()).ok_or_else(too_many)
}
