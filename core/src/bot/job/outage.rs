//! Taking back the failures that were counted before we knew that we were offline (F11).

use super::feed::Feed;
use crate::bot::policy;
use crate::bot::reason::{Outcome, Reason};
use crate::bot::records::{FeedRecord, FeedState};
use crate::bot::runtime::{Cx, Task};
use crate::time::{Now, Time};

/// The job that does so, once it is time.
pub fn admit(cx: &Cx) -> Option<Task> {
    let mut connectivity = cx.connectivity.borrow_mut();
    if connectivity.is_forgiving {
        return None;
    }
    let (hosts, since) = connectivity.outage.wrongly_blamed(cx.time())?;
    let schedule = cx.schedule.borrow();
    let troubled = (schedule.slots())
        .filter(|(_, slot)| !slot.state.is_healthy() && hosts.contains(&slot.host));
    let loads: Vec<_> = troubled.map(|(id, _)| (id, cx.load(id))).collect();
    connectivity.is_forgiving = true;
    let cx = cx.clone();
    Some(Box::pin(async move {
        let mut feeds = Vec::with_capacity(loads.len());
        for (id, load) in loads {
            feeds.extend(Feed::of(&cx, id, &load.ready().await));
        }
        // One commit holds all of this, so that no failure is taken back twice.
        for feed in feeds {
            feed.edit(|record| record.forgive(since, cx.time()));
        }
        cx.edit_outage(|outage| outage.forget_blame());
        cx.connectivity.borrow_mut().is_forgiving = false;
    }))
}

impl FeedRecord {
    fn forgive(&mut self, since: Now, now: Time) {
        let mut attempts = self.history.0.iter().rev();
        let ours = attempts.clone().take_while(|attempt| {
            let is_unsent =
                matches!(attempt.outcome, Outcome::Failed(kind) if kind.is_unreachable());
            is_unsent && since.wall <= attempt.at
        });
        let ours = ours.count();
        if ours == 0 {
            return;
        }
        self.failures = self.failures.saturating_sub(ours as u32);
        let earlier = attempts.nth(ours);
        // A feed that was never read starts again at the page that was imported, and that was just read.
        let wait = match earlier.is_some() && self.last_success.is_none() {
            true => policy::BACKOFF_FIRST,
            false => policy::OFFLINE_RETRY,
        };
        let earlier = earlier.filter(|_| self.failures > 0);
        self.last_error = earlier.map(|attempt| attempt.outcome.to_string());
        if self.failures == 0 && self.slot.state == FeedState::Failing {
            self.slot.state = self.last_success.map_or(FeedState::New, |_| FeedState::Ok);
        }
        // A reader's retry may have cut an earlier backoff short, and that one still holds.
        if self.failures == 0 || self.last_asked < Some(since.time) {
            self.next_fetch = self.next_fetch.min(now + wait);
            self.reason = Reason::Offline;
            self.wait_at_least(None);
        }
    }
}
