//! Asking after the bot, and looking after the install.

use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;

use serene_core::address::Typed;
use serene_core::bot::command::{Explanation, Pass, PassReport, Refusal};
use serene_core::bot::reason::Attempt;
use serene_core::bot::records::FeedId;
use serene_core::library::feeds::{self, Access};
use serene_core::library::upkeep::Upkeep;
use serene_core::library::{AccountId, Status};
use serene_core::storage::StoreError;
use serene_transport::db::{BackupReport, CheckReport};

use super::upkeep::HOUSEKEEPING_UNDER_CRON;
use super::{InstallStatus, Missing, Objection, Result, Service, ServiceError, owner_only};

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

    /// Asks for a feed now (F10). Gives the attempt, and how it failed if it did.
    pub async fn retry(
        &self,
        account: AccountId,
        feed: FeedId,
    ) -> Result<(Attempt, Option<String>)> {
        let feed = self.subscription(account, feed).await?;
        if feed.options.paused {
            return Err(ServiceError::Conflict(Objection::FeedPaused));
        }
        Ok(self.bot.retry(feed.id).await?)
    }

    /// One pass over what is due. It then repacks what that stored, and does the rest of the
    /// housekeeping if there has been none for a day. [`Service::status`] shows its progress.
    pub async fn refresh(&self, by: AccountId, pass: Pass) -> Result<PassReport> {
        owner_only(by)?;
        let report = self.bot.refresh(pass).await?;
        if report.changed > 0 {
            self.carry_out(Upkeep::repacking()).await?;
        }
        self.housekeep_after(HOUSEKEEPING_UNDER_CRON).await?;
        Ok(report)
    }

    /// Counts that name no feed and no reader.
    pub async fn status(&self) -> Result<Status> {
        let bot = self.bot.status().await?;
        Ok(self.store.read(|tx| feeds::status(tx, bot)).await?)
    }

    /// The same with the nodes of a cluster, which can be told even while none of them leads.
    pub async fn install_status(&self) -> Result<InstallStatus> {
        let Some(cluster) = &self.node.cluster else {
            let status = Some(self.status().await?);
            let cluster = None;
            return Ok(InstallStatus { status, cluster });
        };
        let cluster = Some(cluster.report().await?);
        let status = match self.status().await {
            Err(ServiceError::Refused(Refusal::NoNode)) => None,
            status => Some(status?),
        };
        Ok(InstallStatus { status, cluster })
    }

    /// Fails unless readers can be served, which takes a turn on the threads that read for them.
    /// A single machine also needs its bot, while a cluster can do without a leader.
    pub async fn check_health(&self) -> Result<()> {
        match self.node.cluster {
            Some(_) => self.last_entry().await.map(drop),
            None => self.status().await.map(drop),
        }
    }

    /// The addresses of all fetching nodes, in a cluster.
    pub fn cluster_addresses(&self) -> Option<Vec<IpAddr>> {
        Some(self.node.cluster.as_ref()?.published_addresses())
    }

    /// Streams one moment's state of everything stored, keys included, to `out`, and flushes it.
    pub async fn backup(
        &self,
        by: AccountId,
        out: impl Write + Send + 'static,
    ) -> Result<BackupReport> {
        owner_only(by)?;
        self.carry_out(Upkeep::erasures()).await?;
        Ok(self.store.backup(out).await?)
    }

    /// Verifies every page and row. All other work pauses while the pages are read.
    pub async fn check(&self, by: AccountId) -> Result<CheckReport> {
        owner_only(by)?;
        Ok(self.store.check().await?)
    }

    /// Drops what damage has taken from the database of `directory`. All other work pauses meanwhile.
    pub async fn repair(&self, by: AccountId, directory: PathBuf) -> Result<CheckReport> {
        owner_only(by)?;
        Ok(self.store.repair(directory).await?)
    }

    /// Gives free space back to the file system. All other work pauses meanwhile.
    pub async fn compact(&self, by: AccountId) -> Result<()> {
        owner_only(by)?;
        self.carry_out(Upkeep::housekeeping(self.config.retention))
            .await?;
        Ok(self.store.compact().await?)
    }

    /// Without a `reader`, everything is within reach.
    async fn explain(&self, reader: Option<AccountId>, target: &str) -> Result<Explanation> {
        let access = reader.map_or(Access::Any, Access::SubscribedOrListed);
        let explained = match self.find_feed(access, target).await? {
            Some(feed) => self.bot.explain_feed(feed).await,
            None if target.trim().parse::<u64>().is_ok() => return Err(Missing::Feed.into()),
            None => {
                let url = Typed::parse(target)?.address.public();
                if let Some((account, url)) = reader.map(|account| (account, url.clone())) {
                    let is_theirs = self.read(account, move |tx| {
                        Ok::<_, StoreError>(
                            feeds::is_icon_of(tx, account, &url)?
                                || feeds::is_page_of(tx, account, &url)?,
                        )
                    });
                    is_theirs.await?.then_some(()).ok_or(Missing::Address)?;
                }
                self.bot.explain_url(url).await
            }
        };
        explained.map_err(|refusal| match refusal {
            Refusal::Unknown => Missing::Record.into(),
            refusal => refusal.into(),
        })
    }
}
