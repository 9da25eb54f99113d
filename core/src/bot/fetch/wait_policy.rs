//! How long a fetch waits for a host before it gives way.

use std::time::Duration;

use super::host::Host;
use super::host_slot::HostSlot;
use super::pacing::{Pace, Wait};
use crate::bot::lane::Lane;
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::bot::records::HostKey;
use crate::bot::runtime::{Cx, Event};
use crate::time::Time;

/// How long to leave a host alone when we, not it, are the trouble.
const BREATHER: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitPolicy {
    /// A job with a turn at this host. It goes back to a queue sooner than wait or go elsewhere,
    /// so that waiting costs no memory and outlives a restart.
    Turn(HostKey),
    /// A reader is waiting, but not past this moment. It waits at the host itself, and waiting
    /// jobs run before new ones are admitted, so it goes before all queued work (H2).
    Until(Time),
}

impl Wait {
    pub fn breather(cx: &Cx, reason: Reason) -> Wait {
        let until = cx.time() + BREATHER;
        Wait { until, reason }
    }
}

impl WaitPolicy {
    /// Waits for something that another request is using.
    pub async fn queue_for<T>(self, cx: &Cx, future: impl Future<Output = T>) -> Result<T, Wait> {
        let got = match self {
            WaitPolicy::Turn(_) => Some(future.await),
            WaitPolicy::Until(deadline) => cx.until(deadline, future).await,
        };
        got.ok_or_else(|| Wait::breather(cx, Reason::HostBusy))
    }

    /// A slot in which a request may go now. A job sits out a wait only between hops, where
    /// going back to the queue would cost it the crawl-delay again.
    pub async fn take_slot<'a>(
        self,
        cx: &'a Cx,
        lane: Lane,
        host: &'a Host,
        pace: Pace,
    ) -> Result<HostSlot<'a>, Wait> {
        loop {
            let slot = self
                .queue_for(cx, HostSlot::take(cx, lane, host, pace))
                .await?;
            if cx.is_stopping() {
                return Err(Wait::breather(cx, Reason::Resources));
            }
            let Some(wait) = slot.wait() else {
                return Ok(slot);
            };
            drop(slot);
            let limit = match self {
                WaitPolicy::Turn(_) if pace.within_host => cx.time() + policy::PAGE_SPACING,
                WaitPolicy::Turn(_) => return Err(host.come_back(pace, wait)),
                // A reader would sooner hear of a hold than sit through it.
                WaitPolicy::Until(deadline) if wait.reason == Reason::Hold => {
                    deadline.min(cx.time() + policy::PREVIEW_PATIENCE)
                }
                WaitPolicy::Until(deadline) => deadline,
            };
            if limit < wait.until {
                return Err(wait);
            }
            // An order of the operator's holds at once, also for a request that is waiting.
            let controls = host.record.get().controls;
            let has_changed = || (host.record.get().controls != controls).then_some(());
            let order = cx.wait_for(Event::HostChanged(host.key), has_changed);
            cx.until(wait.until, order).await;
        }
    }
}
