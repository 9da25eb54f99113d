//! Asking after the bot, and looking after the install.

use std::io::Write;
use std::time::Duration;

use serene_core::address::Typed;
use serene_core::bot::command::{Command, Explanation, Pass, PassReport, Refusal, Reply};
use serene_core::bot::reason::Attempt;
use serene_core::bot::records::{AccountId, FeedId};

use super::{Missing, Result, Service, ServiceError, Status, WRONG_REPLY, owner_only};
use crate::db::{Access, BackupReport, CheckReport, StoreError};

const HOUSEKEEPING_IN_DAEMON: Duration = Duration::from_hours(1);
const HOUSEKEEPING_UNDER_CRON: Duration = Duration::from_hours(24);
/// How often the daemon looks whether it is time, so that one that restarts often still gets to it.
const HOUSEKEEPING_CHECK: Duration = Duration::from_mins(5);

impl Service {
    /// Explains one of the account's feeds or the catalogue's, by id or address, or a page or
    /// icon of theirs, by address.
    pub async fn why(&self, account: AccountId, target: &str) -> Result<Explanation> {
        self.explain(Some(account), target).await
    }

    /// Explains anything that the bot knows, whoever subscribes to it. For the command line.
    pub async fn why_any(&self, by: AccountId, target: &str) -> Result<Explanation> {
        owner_only(by)?;
        self.explain(None, target).await
    }

    /// F10: asks for a feed now. Gives the attempt, and how it failed if it did.
    pub async fn retry(
        &self,
        account: AccountId,
        feed: FeedId,
    ) -> Result<(Attempt, Option<String>)> {
        let feed = self.subscription(account, feed).await?.id;
        match self.bot.ask(Command::Retry(feed)).await? {
            Reply::Retried { attempt, error } => Ok((attempt, error)),
            _ => Err(WRONG_REPLY),
        }
    }

    /// One pass over what is due, then the housekeeping if there has been none for a day.
    /// [`Service::status`] shows its progress.
    pub async fn refresh(&self, by: AccountId, pass: Pass) -> Result<PassReport> {
        owner_only(by)?;
        let Reply::Refreshed(report) = self.bot.ask(Command::Refresh(pass)).await? else {
            return Err(WRONG_REPLY);
        };
        self.housekeep_after(HOUSEKEEPING_UNDER_CRON).await?;
        Ok(report)
    }

    /// Counts that name no feed and no reader.
    pub async fn status(&self) -> Result<Status> {
        let Reply::Status(bot) = self.bot.ask(Command::Status).await? else {
            return Err(WRONG_REPLY);
        };
        Ok(self.store.read(|rows| rows.status(bot)).await?)
    }

    /// Streams one moment's state of everything stored, keys included, to `out`, and flushes it.
    pub async fn backup(
        &self,
        by: AccountId,
        out: impl Write + Send + 'static,
    ) -> Result<BackupReport> {
        owner_only(by)?;
        self.erase_abandoned().await?;
        Ok(self.store.backup(out).await?)
    }

    /// Verifies every page and row. All other work pauses while the pages are read.
    pub async fn check(&self, by: AccountId) -> Result<CheckReport> {
        owner_only(by)?;
        Ok(self.store.check().await?)
    }

    /// Gives free space back to the file system. All other work pauses meanwhile.
    pub async fn compact(&self, by: AccountId) -> Result<()> {
        owner_only(by)?;
        Ok(self.store.compact().await?)
    }

    /// Does the housekeeping every hour. It ends only with the store.
    pub async fn keep_house(&self) {
        let clock = &self.store.env().clock;
        loop {
            clock
                .sleep_until(clock.elapsed() + HOUSEKEEPING_CHECK)
                .await;
            match self.housekeep_after(HOUSEKEEPING_IN_DAEMON).await {
                Err(
                    ServiceError::Store(StoreError::Closed)
                    | ServiceError::Refused(Refusal::Stopping),
                ) => return,
                Err(error) => tracing::warn!(%error, "the housekeeping failed"),
                Ok(()) => {}
            }
        }
    }

    async fn housekeep_after(&self, interval: Duration) -> Result<()> {
        if self.store.last_housekeeping().await? + interval <= self.now().time {
            self.erase_abandoned().await?;
            self.store.housekeep(self.retention).await?;
        }
        Ok(())
    }

    /// Without a `reader`, everything is within reach.
    async fn explain(&self, reader: Option<AccountId>, target: &str) -> Result<Explanation> {
        let access = reader.map_or(Access::Any, Access::SubscribedOrListed);
        let command = match self.find_feed(access, target).await? {
            Some(feed) => Command::ExplainFeed(feed),
            None if target.trim().parse::<u64>().is_ok() => return Err(Missing::Feed.into()),
            None => {
                let url = Typed::parse(target)?.address.public();
                if let Some((account, url)) = reader.map(|account| (account, url.clone())) {
                    let is_theirs = self.store.read(move |rows| {
                        Ok::<_, StoreError>(
                            rows.is_icon_of(account, &url)? || rows.is_page_of(account, &url)?,
                        )
                    });
                    is_theirs.await?.then_some(()).ok_or(Missing::Address)?;
                }
                Command::ExplainUrl(url)
            }
        };
        match self.bot.ask(command).await {
            Ok(Reply::Explained(explanation)) => Ok(explanation),
            Ok(_) => Err(WRONG_REPLY),
            Err(Refusal::Unknown) => Err(Missing::Record.into()),
            Err(refusal) => Err(refusal.into()),
        }
    }
}
