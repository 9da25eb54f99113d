//! How long a fetch waits for a host before it gives way.

use std::time::Duration;

use super::pacing::{Pace, Wait};
use super::wire::Wire;
use crate::lane::Lane;
use crate::policy;
use crate::reason::Reason;
use crate::records::{HostKey, HostRecord};
use crate::runtime::{Cx, Held};
use crate::time::Time;

/// How long to leave a host alone when we, not it, are the trouble.
const BREATHER: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// A job with a turn at this host. It goes back to a queue sooner than wait or go elsewhere,
    /// so that waiting costs no memory and outlives a restart.
    Turn(HostKey),
    /// A reader is waiting, but not past this moment. It waits at the wire itself, and waiting
    /// jobs run before new ones are admitted, so it goes before all queued work (H2).
    Until(Time),
}

impl Wait {
    pub fn breather(cx: &Cx, reason: Reason) -> Wait {
        let until = cx.time() + BREATHER;
        Wait { until, reason }
    }
}

impl Patience {
    /// Waits for something that another request is using.
    pub async fn queue_for<T>(self, cx: &Cx, future: impl Future<Output = T>) -> Result<T, Wait> {
        let got = match self {
            Patience::Turn(_) => Some(future.await),
            Patience::Until(deadline) => cx.until(deadline, future).await,
        };
        got.ok_or_else(|| Wait::breather(cx, Reason::HostBusy))
    }

    /// A wire on which a request may go now. A job sits out a wait only `between_hops`, where
    /// going back to the queue would cost it the crawl-delay again.
    pub async fn open_wire<'a>(
        self,
        cx: &'a Cx,
        lane: Lane,
        (host, record): (HostKey, &'a Held<HostRecord>),
        pace: Pace,
        between_hops: bool,
    ) -> Result<Wire<'a>, Wait> {
        loop {
            let wire = self
                .queue_for(cx, Wire::take(cx, lane, host, record, pace))
                .await?;
            if cx.is_stopping() {
                return Err(Wait::breather(cx, Reason::Resources));
            }
            let Some(wait) = wire.wait() else {
                return Ok(wire);
            };
            drop(wire);
            let limit = match self {
                Patience::Turn(_) if between_hops => cx.time() + policy::PAGE_SPACING,
                Patience::Turn(_) => return Err(wait),
                // A reader would sooner hear of a hold than sit through it.
                Patience::Until(deadline) if wait.reason == Reason::Hold => {
                    deadline.min(cx.time() + policy::PREVIEW_PATIENCE)
                }
                Patience::Until(deadline) => deadline,
            };
            if limit < wait.until {
                return Err(wait);
            }
            cx.sleep_until(wait.until).await;
        }
    }
}
