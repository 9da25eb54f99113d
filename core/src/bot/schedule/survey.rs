//! Questions about the schedule that change nothing.

use std::collections::BTreeSet;

use super::Schedule;
use crate::bot::command::BotStatus;
use crate::bot::records::{FeedId, FeedState, HostKey};
use crate::time::Time;

impl Schedule {
    /// Whether the feed's job runs, or can start by `horizon`.
    pub fn feed_goes_by(&self, feed: FeedId, horizon: Time) -> bool {
        self.entry(feed).is_some_and(|entry| {
            let gate = self.gates.get(&entry.slot.host);
            let after = gate.map_or(Time(0), |(gate, _)| gate.feeds_after);
            let queued = entry.queue_key(feed, self.policy.background);
            entry.running || queued.is_some_and(|(_, due, _)| due.max(after) <= horizon)
        })
    }

    /// A host where an icon or page job runs, or can start by `horizon`. `likely` is tried first.
    pub fn host_with_extras_by(&self, likely: HostKey, horizon: Time) -> Option<HostKey> {
        let mut gates = self.gates.range(likely..).chain(self.gates.range(..likely));
        let found =
            gates.find(|(host, (gate, _))| gate.has_extras_by(self.queued(**host), horizon));
        found.map(|(host, _)| *host)
    }

    pub fn status(&self, now: Time) -> BotStatus {
        let holds = self.holds.iter().filter(|(until, _)| now < *until);
        let on_hold: BTreeSet<HostKey> = holds.map(|(_, host)| *host).collect();
        let mut status = BotStatus {
            icons_queued: self.icon_queue.len() as u64,
            hosts_on_hold: on_hold.len() as u64,
            ..BotStatus::default()
        };
        let mut earliest = now;
        let entries = self.feeds.iter().flatten();
        for entry in entries.filter(|entry| entry.slot.subscribed) {
            status.feeds += 1;
            *match entry.slot.state {
                FeedState::New => &mut status.new,
                FeedState::Ok => &mut status.ok,
                FeedState::Failing => &mut status.failing,
                FeedState::Blocked => &mut status.blocked,
                FeedState::Gone => &mut status.gone,
            } += 1;
            status.feeds_due += u64::from(entry.due().is_some_and(|due| due <= now));
            earliest = earliest.min(entry.slot.due.unwrap_or(now));
        }
        status.lateness = now.since(earliest);
        status
    }
}
