//! Full-text search. The index is derived from the database, and is only ever a hint: the library
//! has the last word on every hit.

mod index;
mod query;
mod scan;
mod terms;
#[cfg(test)]
mod tests;
mod upkeep;

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::{
    Article, Cursor, Entry, EntryId, EntryQuery, EntryRef, Page, Question, Service, ServiceError,
};
use serene_core::library::AccountId;
use tantivy::Searcher;
use tokio::sync::{Notify, Semaphore, watch};

use self::scan::Scan;

/// Further searches wait, so that they cannot crowd out the bot.
const SEARCHES_AT_ONCE: usize = 2;
/// How many entries to propose for each hit that is wanted, and how that grows if it was too few.
const SPARE_HITS: usize = 4;
const MAX_PROPOSALS: usize = 10_000;

#[derive(Clone)]
pub struct Search(Arc<Shared>);

struct Shared {
    service: Service,
    directory: Option<PathBuf>,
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
    /// Touches no file. Nothing is found until [`Search::keep_up`] runs. Without a directory for
    /// an index, a search reads the entries themselves.
    pub fn new(service: Service, directory: Option<PathBuf>) -> Search {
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
        list: &EntryQuery,
    ) -> Result<Hits<EntryId>, ServiceError> {
        let service = &self.0.service;
        let limit = list.limit.clamp(1, EntryQuery::MAX_ENTRIES);
        let question = service.question(account, text, list.filter.clone()).await?;
        let mut view = self.0.view.borrow().clone();
        let mut scan = Scan {
            order: list.order,
            after: list.after,
            limit: limit * SPARE_HITS,
        };
        // One more than the page is sought, to tell whether another follows.
        let (mut hits, mut horizon) = (Vec::new(), None);
        while hits.len() <= limit {
            let proposed = match self.0.directory {
                Some(_) => self.scan(&mut view, scan, &question).await,
                None => {
                    let list = EntryQuery {
                        after: scan.after,
                        limit: scan.limit,
                        ..list.clone()
                    };
                    service.propose(&question, list).await?
                }
            };
            let rest = proposed
                .last()
                .copied()
                .filter(|_| proposed.len() == scan.limit);
            let judged = service
                .judge_proposed(&question, proposed, limit + 1 - hits.len())
                .await?;
            hits.extend(
                judged
                    .items
                    .iter()
                    .map(|&EntryRef { date, id, .. }| Cursor { date, id }),
            );
            horizon.get_or_insert(judged.horizon);
            scan.after = judged.next.or(rest);
            scan.limit = MAX_PROPOSALS.min(scan.limit * SPARE_HITS);
            if scan.after.is_none() {
                break;
            }
        }
        let page = Page {
            items: hits.iter().take(limit).map(|hit| hit.id).collect(),
            next: (hits.len() > limit).then(|| hits[limit - 1]),
            horizon: horizon.unwrap_or_default(),
        };
        let indexing = self.0.directory.is_some() && !view.complete;
        Ok(Hits { page, indexing })
    }

    /// An index that fails finds nothing, and counts as incomplete until it is mended.
    async fn scan(&self, view: &mut View, scan: Scan, question: &Arc<Question>) -> Vec<Cursor> {
        let Some(searcher) = view.searcher.clone() else {
            return Vec::new();
        };
        let turn = Arc::clone(&self.0.turns).acquire_owned().await;
        let work = async {
            let question = Arc::clone(question);
            let run = move || {
                let admits = |feed, seq, date| question.candidates.contains(feed, seq, date);
                (
                    scan.run(&searcher, question.query.root(), admits),
                    drop(turn),
                )
                    .0
            };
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
