//! Clearing up after a feed's last subscriber (F1, S2).

use std::time::Duration;

use serene_core::bot::command::Command;
use serene_core::bot::records::FeedId;

use super::{FEEDS_PER_COMMIT, Result, Service};

/// How long a reader who unsubscribes waits for the clearing up, which a slow request can hold up.
const PATIENCE: Duration = Duration::from_secs(2);

impl Service {
    /// Follows an unsubscription from `feeds`, and goes on by itself if it takes long. Should it
    /// fail or be cut short, the next housekeeping or backup erases the private ones.
    pub(super) async fn clear_up_after(&self, feeds: Vec<FeedId>) {
        let service = self.clone();
        let work = tokio::spawn(async move {
            // One scan at a time, or a run of removals would take all the readers' threads.
            let alone = service.erasing.lock().await;
            let dropped = service.drop_pages_of(feeds).await;
            drop(alone);
            if let Err(error) = dropped.and(service.erase_abandoned().await) {
                tracing::debug!(%error, "clearing up after a subscription was cut short");
            }
        });
        let clock = &self.store.env().clock;
        clock.before(clock.elapsed() + PATIENCE, work).await;
    }

    /// Erases the feeds with credentials that nobody subscribes to, as far as stars allow.
    pub(super) async fn erase_abandoned(&self) -> Result<()> {
        let _alone = self.erasing.lock().await;
        let feeds = self.store.read(|rows| rows.abandoned()).await?;
        if !feeds.is_empty() {
            self.drop_pages_of(feeds.iter().map(|one| one.feed).collect())
                .await?;
            for feeds in feeds.chunks(FEEDS_PER_COMMIT) {
                self.bot.ask(Command::Erase(feeds.to_vec())).await?;
            }
        }
        Ok(self.store.forget_erased_addresses().await?)
    }

    async fn drop_pages_of(&self, feeds: Vec<FeedId>) -> Result<()> {
        let pages = self.store.read(move |rows| rows.unwanted_pages(&feeds));
        for pages in pages.await?.chunks(FEEDS_PER_COMMIT) {
            self.bot.ask(Command::DropPages(pages.to_vec())).await?;
        }
        Ok(())
    }
}
