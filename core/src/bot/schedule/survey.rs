//! Questions about the schedule.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Schedule};
use crate::bot::command::BotStatus;
use crate::bot::records::{FeedId, HostKey, Slot};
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

    pub fn status(&mut self, now: Time) -> BotStatus {
        let holds = self.holds.iter().filter(|(until, _)| now < *until);
        let on_hold: BTreeSet<HostKey> = holds.map(|(_, host)| *host).collect();
        // A host that makes us wait has no opening until then, and a slow one is held back on purpose.
        let [sound, _] = &self.openings;
        // Work that has no due time, such as an icon that was queued before a restart, waits from our start.
        let waits_from = sound.first().and_then(|opening| match opening.at {
            Time(0) => self.started,
            at => Some(at),
        });
        let mut status = BotStatus {
            icons_queued: self.icon_queue.len() as u64,
            hosts_paused: self.paused.len() as u64,
            hosts_on_hold: on_hold.len() as u64,
            lateness: now.since(waits_from.unwrap_or(now)),
            ..BotStatus::default()
        };
        self.census.add_to(&mut status, now);
        status
    }

    /// The due times of the feeds that go before `feed` at its host, in order.
    pub fn due_ahead_of(&self, feed: FeedId) -> Vec<Time> {
        let Some((host, due, _)) = self.entry(feed).and_then(|it| it.queue_key(feed, true)) else {
            return Vec::new();
        };
        let ahead = (host, Time(0), FeedId(0))..(host, due, feed);
        let mut times: Vec<Time> = if self.policy.background {
            self.feed_queue.range(ahead).map(|key| key.1).collect()
        } else {
            let keys = self.queue_keys().filter(|key| ahead.contains(key));
            keys.map(|key| key.1).collect()
        };
        times.sort_unstable();
        times
    }

    /// The most overdue feed of each host, the most overdue of all first. It walks every feed.
    pub fn most_overdue(&self, now: Time) -> BTreeSet<(Time, FeedId)> {
        let mut firsts = BTreeMap::new();
        for (host, due, feed) in self.queue_keys().filter(|(_, due, _)| *due < now) {
            let first = firsts.entry(host).or_insert((due, feed));
            *first = (due, feed).min(*first);
        }
        firsts.into_values().collect()
    }

    /// Every feed that has subscribers.
    pub fn slots(&self) -> impl Iterator<Item = (FeedId, Slot)> {
        self.subscribed().map(|(feed, entry)| (feed, entry.slot))
    }

    /// Where each feed with subscribers would be queued, if work started when it falls due.
    fn queue_keys(&self) -> impl Iterator<Item = (HostKey, Time, FeedId)> {
        (self.subscribed()).filter_map(|(feed, entry)| entry.queue_key(feed, true))
    }

    fn subscribed(&self) -> impl Iterator<Item = (FeedId, Entry)> {
        let entries = (0..).map(FeedId).zip(&self.feeds);
        entries.filter_map(|(feed, entry)| Some((feed, entry.filter(|it| it.slot.subscribed)?)))
    }
}
