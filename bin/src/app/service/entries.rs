//! Reading and marking entries, and following them as they arrive.

use serene_core::library::entries::log;
use serene_core::library::history;
use serene_core::library::loader::EntryLoader;
use serene_core::library::{
    AccountId, Arrivals, Article, Entry, EntryId, EntryQuery, EntryRef, Filter, LogPage,
    LogPosition, Mark, Page, Scope, lists, marks,
};
use serene_core::storage::Transaction;
use tokio::sync::watch;

use super::{Missing, Result, Service, ServiceError};

impl Service {
    pub async fn entries(&self, account: AccountId, query: EntryQuery) -> Result<Page<Entry>> {
        let read = move |tx: &Transaction| -> Result<_> {
            let page = list(tx, account, query, EntryQuery::MAX_ENTRIES)?;
            Ok(EntryLoader::new(tx, account).page(page, EntryLoader::entry)?)
        };
        self.read(account, read).await
    }

    /// The same list with content. A page of very long articles may be shorter than asked.
    pub async fn articles(&self, account: AccountId, query: EntryQuery) -> Result<Page<Article>> {
        let read = move |tx: &Transaction| -> Result<_> {
            let page = list(tx, account, query, EntryQuery::MAX_ENTRIES)?;
            Ok(EntryLoader::new(tx, account).page(page, EntryLoader::article)?)
        };
        self.read_content(account, read).await
    }

    /// The same list without reading any entry.
    pub async fn entry_refs(
        &self,
        account: AccountId,
        query: EntryQuery,
    ) -> Result<Page<EntryRef>> {
        self.read(account, move |tx| {
            list(tx, account, query, EntryQuery::MAX_IDS)
        })
        .await
    }

    /// Those of `ids` that the account may see, in the same order. That includes the entries of
    /// catalogue feeds.
    pub async fn entries_by_id(&self, account: AccountId, ids: Vec<EntryId>) -> Result<Vec<Entry>> {
        at_most(&ids, EntryQuery::MAX_ENTRIES)?;
        self.read(account, move |tx| {
            EntryLoader::new(tx, account).many(&ids, EntryLoader::entry)
        })
        .await
    }

    /// As [`Service::entries_by_id`], with content. Very long articles end it early.
    pub async fn articles_by_id(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
    ) -> Result<Vec<Article>> {
        at_most(&ids, EntryQuery::MAX_ENTRIES)?;
        self.read_content(account, move |tx| {
            EntryLoader::new(tx, account).many(&ids, EntryLoader::article)
        })
        .await
    }

    pub async fn article(&self, account: AccountId, id: EntryId) -> Result<Article> {
        let found = self.read_content(account, move |tx| EntryLoader::new(tx, account).open(id));
        Ok(found.await?.ok_or(Missing::Entry)?)
    }

    /// The first of `ids` that the account may not open.
    pub async fn first_unknown(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
    ) -> Result<Option<EntryId>> {
        let find = move |tx: &Transaction| -> Result<_> {
            let mut found = ids.iter().zip(marks::of(tx, account, &ids)?);
            Ok(found.find_map(|(&id, marks)| marks.is_none().then_some(id)))
        };
        self.read(account, find).await
    }

    /// Marks those of `ids` that are the account's, in one commit, and says how many those were.
    pub async fn set_mark(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        mark: Mark,
        on: bool,
    ) -> Result<u64> {
        at_most(&ids, EntryQuery::MAX_IDS)?;
        self.write(account, move |tx| marks::set(tx, account, &ids, mark, on))
            .await
    }

    pub async fn set_read(&self, account: AccountId, ids: Vec<EntryId>, read: bool) -> Result<u64> {
        at_most(&ids, EntryQuery::MAX_IDS)?;
        let mark = move |tx: &mut serene_core::storage::Transaction| {
            history::note(tx, account, &ids, read)?;
            marks::set(tx, account, &ids, Mark::Read, read)
        };
        self.write(account, mark).await
    }

    /// The entries that were last marked as read a few at a time, the latest first.
    pub async fn recently_read(&self, account: AccountId) -> Result<Vec<EntryId>> {
        self.read(account, move |tx| history::recently_read(tx, account))
            .await
    }

    pub async fn set_starred(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        starred: bool,
    ) -> Result<u64> {
        self.set_mark(account, ids, Mark::Starred, starred).await
    }

    /// Marks all that `filter` selects as read, and says how many were unread. Set
    /// [`Filter::up_to`] to spare what arrived after the reader's page was loaded.
    pub async fn mark_all_read(&self, account: AccountId, filter: Filter) -> Result<u64> {
        let missing = missing(&filter);
        let marked = self.write(account, move |tx| {
            marks::mark_all_read(tx, account, &filter)
        });
        Ok(marked.await?.ok_or(missing)?)
    }

    /// The greatest id that has been given out.
    pub async fn last_entry(&self) -> Result<EntryId> {
        Ok(self.store.read(serene_core::library::last_entry).await?)
    }

    /// Ticks after every commit, on any node, that stores, changes or removes an entry, or revokes
    /// a token. Take it before reading, so that no tick is missed.
    pub fn watch(&self) -> watch::Receiver<()> {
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
        self.read_content(account, move |tx| {
            EntryLoader::new(tx, account).arrivals(after, limit)
        })
        .await
    }

    /// For the search index: about `limit` of the changes to everyone's entries since `position`.
    pub async fn log(&self, position: LogPosition, limit: usize) -> Result<LogPage> {
        Ok(self
            .store
            .read(move |tx| log::read(tx, position, limit))
            .await?)
    }
}

fn list(
    tx: &Transaction,
    account: AccountId,
    mut query: EntryQuery,
    most: usize,
) -> Result<Page<EntryRef>> {
    query.limit = query.limit.clamp(1, most);
    Ok(lists::page(tx, account, &query)?.ok_or(missing(&query.filter))?)
}

/// What the account lacks if the filter's scope is not its own.
pub(super) fn missing(filter: &Filter) -> Missing {
    match filter.scope {
        Scope::All if filter.search.is_some() => Missing::Search,
        Scope::Folder(_) | Scope::FolderTree(_) => Missing::Folder,
        Scope::All | Scope::Feed(_) => Missing::Feed,
    }
}

pub(super) fn at_most(ids: &[EntryId], most: usize) -> Result<()> {
    let too_many = || {
        ServiceError::Invalid(
            format!("that is more than {most} entries; send them in parts").into(),
        )
    };
    (ids.len() <= most).then_some(()).ok_or_else(too_many)
}
