//! Keeps the index up with the database, in batches that leave the machine to the bot.

use std::convert::Infallible;
use std::time::Duration;

use crate::app::{LogPage, LogPosition, ServiceError};
use anyhow::{Context, Result, bail};
use serene_core::storage::StoreError;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep};

use super::index::Index;
use super::{Search, View};

const ENTRIES_PER_READ: usize = 250;
const MAX_BATCH_ENTRIES: usize = 10_000;
const MAX_BATCH_BYTES: usize = 8 << 20;
/// After each batch we rest this many times as long as it took.
const REST_FACTOR: u32 = 3;
/// Once caught up, so that a trickle of entries does not become a stream of commits.
const MIN_REST: Duration = Duration::from_secs(1);
const MAX_RETRY_WAIT: Duration = Duration::from_mins(10);

impl Search {
    /// Runs for ever. It may be dropped at any point, as the process may be killed at any.
    pub async fn keep_up(self) {
        let mut wait = MIN_REST;
        loop {
            let started = Instant::now();
            let Err(error) = self.follow().await;
            self.0.view.send_replace(View::default());
            // A database that is away says so itself, and search must be back as soon as it is.
            let is_away = matches!(
                error.downcast_ref(),
                Some(ServiceError::Store(StoreError::Unavailable(_)))
            );
            if !is_away {
                tracing::warn!("search is paused until its index is mended: {error:#}");
            }
            if is_away || started.elapsed() > MAX_RETRY_WAIT {
                wait = MIN_REST;
            }
            sleep(wait).await;
            wait = MAX_RETRY_WAIT.min(wait * 2);
        }
    }

    async fn follow(&self) -> Result<Infallible> {
        let directory = self.0.directory.clone().context("it has no directory")?;
        let mut index = in_background(move || Index::open(&directory)).await?;
        let mut changes = self.0.service.watch();
        loop {
            changes.mark_unchanged();
            let started = Instant::now();
            let pages = self.next_batch(index.position).await?;
            let complete = pages.last().is_none_or(|page| !page.more);
            let has_work = pages.iter().any(|page| page.next != index.position);
            if has_work {
                index = in_background(move || index.apply(pages).map(|()| index)).await?;
            }
            let searcher = Some(index.searcher());
            self.0.view.send_replace(View { searcher, complete });

            let rest = started.elapsed() * REST_FACTOR;
            let is_trickle = complete && has_work;
            sleep(if is_trickle { rest.max(MIN_REST) } else { rest }).await;
            if complete {
                tokio::select! {
                    changed = changes.changed() => changed.context("the database is closed")?,
                    () = self.0.suspect.notified() => bail!("a search failed"),
                }
            }
        }
    }

    async fn next_batch(&self, mut position: LogPosition) -> Result<Vec<LogPage>> {
        let (mut pages, mut entries, mut bytes) = (Vec::new(), 0, 0);
        let mut more = true;
        while more && entries < MAX_BATCH_ENTRIES && bytes < MAX_BATCH_BYTES {
            let page = self.0.service.log(position, ENTRIES_PER_READ).await?;
            entries += page.documents.len() + page.stale.len();
            let texts = (page.documents.iter()).flat_map(|it| it.article.iter().chain([&it.text]));
            bytes += texts.map(String::len).sum::<usize>();
            (position, more) = (page.next, page.more);
            pages.push(page);
        }
        Ok(pages)
    }
}

/// On a thread of its own, which unlike the runtime's does not keep the process from stopping.
async fn in_background(work: impl FnOnce() -> Result<Index> + Send + 'static) -> Result<Index> {
    let (sender, result) = oneshot::channel();
    let thread = std::thread::Builder::new().name("search-index".into());
    thread.spawn(move || drop(sender.send(work())))?;
    result.await.context("the indexer panicked")?
}
