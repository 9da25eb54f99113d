//! Full-text search. The index is derived from the database, and is only ever a hint: the service
//! has the last word on every hit.

mod index;
mod query;
mod scan;
#[cfg(test)]
mod tests;
mod upkeep;
mod words;

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::{Article, Cursor, Entry, EntryId, EntryQuery, Page, Service, ServiceError};
use serene_core::library::AccountId;
use tantivy::Searcher;
use tokio::sync::{Notify, Semaphore, watch};

use self::scan::Scan;

/// Further searches wait, so that they cannot crowd out the bot.
const SEARCHES_AT_ONCE: usize = 2;
/// How many hits to take for each one wanted, since a filter may turn some down.
const SPARE_HITS: usize = 4;

#[derive(Clone)]
pub struct Search(Arc<Shared>);

struct Shared {
    service: Service,
    directory: PathBuf,
    view: watch::Sender<View>,
    turns: Arc<Semaphore>,
    /// A search failed, so the files need checking.
    suspect: Notify,
}

/// What searches see of the index.
#[derive(Clone, Default)]
struct View {
    searcher: Option<Searcher>,
    complete: bool,
}

pub struct Hits<T = Entry> {
    pub page: Page<T>,
    /// The index is still catching up, so entries may be missing.
    pub indexing: bool,
}

impl Hits<EntryId> {
    fn with<T>(self, items: Vec<T>) -> Hits<T> {
        let Page { next, horizon, .. } = self.page;
        Hits {
            page: Page {
                items,
                next,
                horizon,
            },
            indexing: self.indexing,
        }
    }
}

impl Search {
    /// Touches no file. Nothing is found until [`Search::keep_up`] runs.
    pub fn new(service: Service, directory: PathBuf) -> Search {
        Search(Arc::new(Shared {
            service,
            directory,
            view: watch::Sender::default(),
            turns: Arc::new(Semaphore::new(SEARCHES_AT_ONCE)),
            suspect: Notify::new(),
        }))
    }

    /// The page of `query`'s list that is left when only the entries matching `text` count.
    pub async fn find(
        &self,
        account: AccountId,
        text: &str,
        query: &EntryQuery,
    ) -> Result<Hits, ServiceError> {
        let hits = self.find_ids(account, text, query).await?;
        let ids = hits.page.items.clone();
        Ok(hits.with(self.0.service.entries_by_id(account, ids).await?))
    }

    /// As [`Search::find`], with content. A page of very long articles may be shorter than asked.
    pub async fn find_articles(
        &self,
        account: AccountId,
        text: &str,
        query: &EntryQuery,
    ) -> Result<Hits<Article>, ServiceError> {
        let mut hits = self.find_ids(account, text, query).await?;
        let ids = hits.page.items.clone();
        let articles = self.0.service.articles_by_id(account, ids).await?;
        if let Some(Article { entry, .. }) = articles.last()
            && hits.page.items.last() != Some(&entry.id)
        {
            hits.page.next = Some(entry.cursor());
        }
        Ok(hits.with(articles))
    }

    async fn find_ids(
        &self,
        account: AccountId,
        text: &str,
        query: &EntryQuery,
    ) -> Result<Hits<EntryId>, ServiceError> {
        let service = &self.0.service;
        let horizon = *service.watch().borrow();
        let limit = query.limit.clamp(1, EntryQuery::MAX_ENTRIES);
        let mut sources = service.sources(account, query.filter.clone()).await?;
        sources.sort_unstable();
        let scan = Scan {
            text: text.to_owned(),
            sources: sources.into(),
            among: None,
            order: query.order,
            after: query.after,
            limit: limit * SPARE_HITS,
        };
        let mut view = self.0.view.borrow().clone();

        let mut hits = self.scan(&mut view, scan.clone()).await;
        let mut resume = hits.last().copied().filter(|_| hits.len() == scan.limit);
        let ids = hits.iter().map(|hit| hit.id).collect();
        let mut selected = service.select(account, query.filter.clone(), ids).await?;
        selected.sort_unstable();
        hits.retain(|hit| selected.binary_search(&hit.id).is_ok());

        // A filter that turns down most hits selects few entries: it is quicker to start from those.
        while hits.len() <= limit && resume.is_some() {
            let stretch = EntryQuery {
                after: resume,
                limit: EntryQuery::MAX_IDS,
                ..query.clone()
            };
            let stretch = service.entry_refs(account, stretch).await?;
            let among = Some(stretch.items.iter().map(|entry| entry.id).collect());
            let scan = Scan {
                among,
                ..scan.clone()
            };
            hits.extend(self.scan(&mut view, scan).await);
            resume = stretch.next;
        }

        let page = Page {
            items: hits.iter().take(limit).map(|hit| hit.id).collect(),
            next: (hits.len() > limit).then(|| hits[limit - 1]),
            horizon,
        };
        let indexing = !view.complete;
        Ok(Hits { page, indexing })
    }

    /// An index that fails finds nothing, and counts as incomplete until it is mended.
    async fn scan(&self, view: &mut View, scan: Scan) -> Vec<Cursor> {
        let Some(searcher) = view.searcher.clone() else {
            return Vec::new();
        };
        let turn = Arc::clone(&self.0.turns).acquire_owned().await;
        let work = async {
            let run = move || (scan.run(&searcher), drop(turn)).0;
            anyhow::Ok(tokio::task::spawn_blocking(run).await??)
        };
        work.await.unwrap_or_else(|error| {
            tracing::warn!(%error, "a search failed, so the index will be checked");
            self.0.suspect.notify_one();
            *view = View::default();
            Vec::new()
        })
    }
}
