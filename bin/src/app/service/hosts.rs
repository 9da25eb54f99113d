//! The owner looks at the hosts that the bot visits, and pauses or slows one (H7).

use std::time::Duration;

use serene_core::bot::hosts::{HostChange, HostName, HostReport};
use serene_core::library::AccountId;
use serene_core::library::hosts::{self, HostFeed, HostLists};
use serene_core::storage::StoreError;

use super::{Objection, Result, Service, ServiceError, owner_only};

/// A host may have tens of thousands.
const FEEDS_LISTED: usize = 200;

pub struct HostDetails {
    pub report: HostReport,
    /// The first of the report's feeds.
    pub feeds: Vec<HostFeed>,
}

impl Service {
    /// Beyond this, a pause says it better.
    pub const MAX_HOST_DELAY: Duration = Duration::from_hours(24);

    /// Reads a delay that someone gave in seconds.
    pub fn host_delay(seconds: f64) -> Result<Duration> {
        let delay = Duration::try_from_secs_f64(seconds).ok();
        (delay.filter(|delay| *delay <= Service::MAX_HOST_DELAY)).ok_or_else(|| {
            let most = Service::MAX_HOST_DELAY.as_secs();
            ServiceError::Invalid(Objection::Delay(most))
        })
    }

    pub async fn hosts(&self, by: AccountId) -> Result<HostLists> {
        owner_only(by)?;
        Ok(self.store.read(hosts::lists).await?)
    }

    /// `name` may also be an address on the host.
    pub async fn host(&self, by: AccountId, name: &str) -> Result<HostDetails> {
        owner_only(by)?;
        let report = self.bot.host(HostName::parse(name)?).await?;
        let details = self.store.read(move |tx| {
            let listed = report.feeds.iter().take(FEEDS_LISTED);
            let feeds = listed.map(|id| hosts::feed(tx, *id));
            let feeds = feeds.collect::<Result<_, StoreError>>()?;
            Ok::<_, StoreError>(HostDetails { report, feeds })
        });
        Ok(details.await?)
    }

    pub async fn change_host(&self, by: AccountId, name: &str, change: HostChange) -> Result<()> {
        owner_only(by)?;
        if change != HostChange::default() {
            self.bot.change_host(HostName::parse(name)?, change).await?;
        }
        Ok(())
    }
}
