//! When the library's chores are done.

use std::time::Duration;

use serene_core::bot::command::Refusal;
use serene_core::library::upkeep::{self, Upkeep};
use serene_core::storage::StoreError;
use serene_transport::node::Node;

use super::{Result, Service, ServiceError};

/// How long a reader waits for the clearing up, which a slow request can hold up.
const PATIENCE: Duration = Duration::from_secs(2);
const HOUSEKEEPING_IN_DAEMON: Duration = Duration::from_hours(1);
pub(super) const HOUSEKEEPING_UNDER_CRON: Duration = Duration::from_hours(24);
/// How often the daemon looks whether it is time, so that one that restarts often still gets to it.
const HOUSEKEEPING_CHECK: Duration = Duration::from_mins(5);

impl Service {
    /// Does what the whole install must do only once: always on a single machine, and in a cluster
    /// whenever this node leads.
    pub async fn do_chores(&self) {
        let chores = |node: Node| async move {
            let leader = Service {
                bot: node.bot.clone(),
                node,
                ..self.clone()
            };
            tokio::join!(
                leader.keep_house(),
                leader.follow_rules(),
                leader.deliver_webhooks()
            );
        };
        self.node.while_leading(chores).await;
    }

    /// Does the housekeeping every hour. It ends only with the store.
    pub async fn keep_house(&self) {
        let clock = &self.store.env().clock;
        // A kill may have cut a removal short.
        let mut outcome = self.carry_out(Upkeep::erasures()).await;
        loop {
            match outcome {
                Err(
                    ServiceError::Store(StoreError::Closed)
                    | ServiceError::Refused(Refusal::Stopping),
                ) => return,
                Err(error) => tracing::warn!(%error, "the housekeeping failed"),
                Ok(()) => {}
            }
            clock
                .sleep_until(clock.elapsed() + HOUSEKEEPING_CHECK)
                .await;
            outcome = async {
                self.scratch.forget_expired().await?;
                self.housekeep_after(HOUSEKEEPING_IN_DAEMON).await
            }
            .await;
        }
    }

    pub(super) async fn housekeep_after(&self, interval: Duration) -> Result<()> {
        if self.store.read(upkeep::last_housekeeping).await? + interval <= self.now().time {
            self.carry_out(Upkeep::housekeeping(self.config.retention))
                .await?;
        }
        Ok(())
    }

    /// Goes on by itself if it takes long. Should it be cut short, the next start, housekeeping or
    /// backup finishes it.
    pub(super) async fn clear_up(&self, upkeep: Upkeep) {
        let service = self.clone();
        let work = tokio::spawn(async move {
            if let Err(error) = service.carry_out(upkeep).await {
                tracing::debug!(%error, "clearing up was cut short");
            }
        });
        let clock = &self.store.env().clock;
        clock.before(clock.elapsed() + PATIENCE, work).await;
    }

    /// One at a time, so that a run of removals takes only one of the readers' threads.
    pub(super) async fn carry_out(&self, upkeep: Upkeep) -> Result<()> {
        let _alone = self.upkeep.lock().await;
        self.node.carry_out(upkeep).await
    }
}
