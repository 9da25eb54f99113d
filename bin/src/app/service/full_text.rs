//! Full articles (A1, A2).

use std::time::Duration;

use serene_core::bot::command::{Command, Refusal};
use serene_core::library::full_text::{self, Standing};
use serene_core::library::{AccountId, EntryId, Mark};

use super::{Missing, Objection, Result, Service, ServiceError, owner_only};
use crate::app::limit::Limit;

/// How often an account may have a page read for its article.
const ASKS: Limit = Limit::new("transient_articles", 30, Duration::from_secs(10));
/// How long a reader waits for a page. It stays queued after that.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(100);

impl Service {
    /// Whether the operator or the owner has turned full articles on.
    pub async fn full_text_is_on(&self) -> Result<bool> {
        Ok(self.config.full_text || self.store.read(full_text::owner_allows).await?)
    }

    /// The owner's switch. The operator's setting turns them on whatever this says.
    pub async fn allow_full_text(&self, by: AccountId, on: bool) -> Result<()> {
        owner_only(by)?;
        self.write(by, move |tx| full_text::set_owner_allows(tx, on))
            .await
    }

    pub async fn article_standing(&self, account: AccountId, id: EntryId) -> Result<Standing> {
        let standing = self.read(account, move |tx| full_text::standing(tx, account, id));
        Ok(standing.await?.ok_or(Missing::Entry)?)
    }

    /// Has the entry's page read if need be, and waits a while for that.
    pub async fn fetch_article(&self, account: AccountId, id: EntryId) -> Result<Standing> {
        self.ask_for_article(account, id).await?;
        self.await_article(account, id).await
    }

    /// Queues the entry's page if need be. From then on the account is shown the article in place
    /// of the feed's content.
    pub async fn ask_for_article(&self, account: AccountId, id: EntryId) -> Result<Standing> {
        let mut standing = self.article_standing(account, id).await?;
        if !self.full_text_is_on().await? {
            return Err(ServiceError::Conflict(Objection::FullTextOff));
        }
        if let Standing::Unread(url, feed) = standing {
            (self.scratch.take_turn(ASKS, account.0).await?).or(Err(Refusal::Busy))?;
            self.bot.ask(Command::Article { url, feed }).await?;
            standing = Standing::Waiting;
        }
        self.set_mark(account, vec![id], Mark::FullText, true)
            .await?;
        Ok(standing)
    }

    pub async fn await_article(&self, account: AccountId, id: EntryId) -> Result<Standing> {
        let mut standing = self.article_standing(account, id).await?;
        let clock = &self.store.env().clock;
        let end = clock.elapsed() + PATIENCE;
        while standing == Standing::Waiting && clock.elapsed() < end {
            clock.sleep_until(clock.elapsed() + POLL).await;
            standing = self.article_standing(account, id).await?;
        }
        Ok(standing)
    }
}
