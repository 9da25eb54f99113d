//! What is due, in two levels: hosts by their next opening, then the work within a host.
//! So a slow host with thousands of feeds stands in nobody's way.

mod census;
mod gate;
mod lines;
mod survey;
mod turn;
mod window;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use self::census::{Census, Standing};
pub use self::gate::Work;
use self::gate::{Gate, Queued};
use self::lines::Lines;
pub use self::turn::{Contact, Turn};
use self::window::Window;
use crate::bot::policy::Policy;
use crate::bot::records::{FeedId, HostKey, Slot};
use crate::time::Time;

pub struct Schedule {
    policy: Policy,
    /// The present, once the stored state has been restored.
    now: Time,
    /// The first such moment.
    started: Option<Time>,
    census: Census,
    /// By feed id.
    feeds: Vec<Option<Entry>>,
    feed_queue: BTreeSet<(HostKey, Time, FeedId)>,
    icon_queue: BTreeSet<(HostKey, FeedId)>,
    hub_queue: BTreeSet<(HostKey, Time, FeedId)>,
    gates: BTreeMap<HostKey, (Gate, Option<Opening>)>,
    /// Of sound hosts, then of slow ones.
    openings: [BTreeSet<Opening>; 2],
    window: Window,
    /// The ends of holds, for the status only: jobs go by the host's row.
    holds: BTreeSet<(Time, HostKey)>,
    /// Likewise the hosts that the operator has paused.
    paused: BTreeSet<HostKey>,
    pub lines: Lines,
    /// The running passes that want icons and pages.
    passes_with_extras: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    slot: Slot,
    running: bool,
    hub_running: bool,
    /// It belongs to a pass, so it runs even with background work off.
    in_pass: bool,
    /// A pass made it due before its time.
    forced: bool,
}

/// Ties go by feed id, so that a pass writes its rows in key order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Opening {
    at: Time,
    first_feed: Option<FeedId>,
    host: HostKey,
}

impl Entry {
    fn due(&self) -> Option<Time> {
        (self.slot.due).map(|due| if self.forced { Time(0) } else { due })
    }

    fn standing(&self) -> Option<Standing> {
        (self.slot.subscribed).then(|| (self.slot.state, self.due()))
    }

    fn queue_key(&self, feed: FeedId, background: bool) -> Option<(HostKey, Time, FeedId)> {
        let is_queued = !self.running && (background || self.in_pass);
        is_queued.then_some((self.slot.host, self.due()?, feed))
    }
}

impl Schedule {
    pub fn new(policy: Policy) -> Schedule {
        Schedule {
            window: Window::new(policy.max_jobs),
            policy,
            now: Time(0),
            started: None,
            census: Census::default(),
            feeds: vec![None],
            feed_queue: BTreeSet::new(),
            icon_queue: BTreeSet::new(),
            hub_queue: BTreeSet::new(),
            gates: BTreeMap::new(),
            openings: Default::default(),
            holds: BTreeSet::new(),
            paused: BTreeSet::new(),
            lines: Lines::default(),
            passes_with_extras: 0,
        }
    }

    pub fn set_time(&mut self, now: Time) {
        self.now = now;
        self.started.get_or_insert(now);
    }

    pub fn set_capacity(&mut self, jobs: usize) {
        self.window.max_jobs = jobs;
    }

    /// The id for the next feed that is placed.
    pub fn unused_id(&self) -> FeedId {
        FeedId(self.feeds.len() as u64)
    }

    /// Takes note of a feed's new or changed slot.
    pub fn upsert(&mut self, feed: FeedId, slot: Slot) {
        let index = feed.0 as usize;
        if self.feeds.len() <= index {
            self.feeds.resize(index + 1, None);
        }
        self.feeds[index].get_or_insert(Entry {
            slot: Slot {
                due: None,
                subscribed: false,
                icon_host: None,
                hub: None,
                ..slot
            },
            running: false,
            hub_running: false,
            in_pass: false,
            forced: false,
        });
        self.change_entry(feed, |entry| entry.slot = slot);
    }

    /// A page is queued at `host`, on disk, to go at `due`.
    pub fn offer_page(&mut self, host: HostKey, due: Time) {
        self.change_gate(host, |gate| {
            gate.pages_due = Some(gate.pages_due.map_or(due, |earlier| earlier.min(due)));
        });
    }

    pub fn note_hold(&mut self, host: HostKey, until: Time, now: Time) {
        self.holds.insert((until, host));
        self.holds = self.holds.split_off(&(now, HostKey([0; 8])));
    }

    pub fn note_pause(&mut self, host: HostKey, paused: bool) {
        match paused {
            true => self.paused.insert(host),
            false => self.paused.remove(&host),
        };
    }

    /// A wait at the host may have become shorter, so its work is tried again now.
    pub fn reconsider(&mut self, host: HostKey) {
        self.change_gate(host, |gate| {
            (gate.feeds_after, gate.icons_after) = (Time(0), Time(0));
            gate.hubs_after = Time(0);
            gate.pages_due = gate.pages_due.map(|_| Time(0));
        });
    }

    /// Picks a pass's feeds among `ids`: those that are due, and with `all` the healthy ones too.
    pub fn add_to_pass(&mut self, ids: Range<u64>, now: Time, all: bool) -> BTreeSet<FeedId> {
        let mut in_pass = BTreeSet::new();
        for feed in ids.map(FeedId) {
            let Some(entry) = self.entry(feed) else {
                continue;
            };
            let is_due = entry.due().is_some_and(|due| due <= now);
            let is_early = !is_due && entry.slot.subscribed && entry.slot.state.is_healthy();
            if is_due || all && is_early {
                self.change_entry(feed, |entry| {
                    entry.in_pass = true;
                    entry.forced |= !is_due;
                });
                in_pass.extend(entry.slot.subscribed.then_some(feed));
            }
        }
        in_pass
    }

    /// The feed has had what a pass wanted for it, or will not get it.
    pub fn dismiss(&mut self, feed: FeedId) {
        self.change_entry(feed, |entry| (entry.in_pass, entry.forced) = (false, false));
    }

    pub fn is_forced(&self, feed: FeedId) -> bool {
        self.entry(feed).is_some_and(|entry| entry.forced)
    }

    /// A pass that wants icons and pages begins or ends.
    pub fn want_extras(&mut self, wanted: bool) {
        let before = self.extras_run();
        self.passes_with_extras =
            (self.passes_with_extras).saturating_add_signed(if wanted { 1 } else { -1 });
        if self.extras_run() != before {
            let hosts: Vec<HostKey> = self.gates.keys().copied().collect();
            hosts
                .into_iter()
                .for_each(|host| self.change_gate(host, |_| ()));
        }
    }

    /// When the next job can start, unless one must end first.
    pub fn next_admission(&self) -> Option<Time> {
        let firsts = [false, true].map(|slow| self.first_opening(slow));
        firsts.into_iter().flatten().map(|(at, _)| at).min()
    }

    /// Whether one turn is running at this host, and no other could begin there by `horizon`.
    pub fn is_last_turn(&self, host: HostKey, horizon: Time) -> bool {
        self.gates.get(&host).is_some_and(|(gate, _)| {
            let next = gate.opens_at(self.queued(host), usize::MAX);
            gate.turns_taken == 1 && next.is_none_or(|at| at > horizon)
        })
    }

    /// The first opening of the sound or the `slow` hosts, and when there is room for it.
    fn first_opening(&self, slow: bool) -> Option<(Time, Opening)> {
        let opening = self.openings[usize::from(slow)].first()?;
        Some((opening.at.max(self.window.room_at(slow)?), *opening))
    }

    /// The host that has waited longest, unless it is slow and would delay a sound one (H1).
    fn due_host(&self, now: Time) -> Option<HostKey> {
        let due = |slow| {
            let (at, opening) = self.first_opening(slow)?;
            (at <= now).then_some(opening)
        };
        let sound = due(false);
        let slow = due(true).filter(|_| sound.is_none() || self.window.owes_slow_hosts());
        Some(sound.into_iter().chain(slow).min()?.host)
    }

    fn extras_run(&self) -> bool {
        self.policy.background || self.passes_with_extras > 0
    }

    fn entry(&self, feed: FeedId) -> Option<Entry> {
        *self.feeds.get(feed.0 as usize)?
    }

    fn queued(&self, host: HostKey) -> Queued {
        let feed = self.feed_queue.range((host, Time(0), FeedId(0))..).next();
        let icon = self.icon_queue.range((host, FeedId(0))..).next();
        let hub = self.hub_queue.range((host, Time(0), FeedId(0))..).next();
        Queued {
            hub: hub.filter(|key| key.0 == host).map(|key| (key.1, key.2)),
            feed: feed.filter(|key| key.0 == host).map(|key| (key.1, key.2)),
            icon: icon.filter(|key| key.0 == host).map(|key| key.1),
            icons_run: self.extras_run(),
            pages_run: self.extras_run() && self.policy.previews,
        }
    }

    /// Every change to a feed's entry goes through here, which keeps the queues in step with it.
    fn change_entry(&mut self, feed: FeedId, change: impl FnOnce(&mut Entry)) {
        let background = self.policy.background;
        // Only a daemon can answer a hub, which asks us to confirm each request.
        let asks_hubs = background && self.policy.websub.is_some();
        let Some(Some(entry)) = self.feeds.get_mut(feed.0 as usize) else {
            return;
        };
        let keys = |entry: &Entry| {
            let icon = entry.slot.icon_host.map(|host| (host, feed));
            let hub = entry.slot.hub.filter(|_| asks_hubs && !entry.hub_running);
            let hub = hub.map(|(host, due)| (host, due, feed));
            (entry.queue_key(feed, background), icon, hub)
        };
        let (old_feed, old_icon, old_hub) = keys(entry);
        let old_standing = entry.standing();
        change(entry);
        self.census.replace(old_standing, entry.standing());
        let (new_feed, new_icon, new_hub) = keys(entry);
        let feed_hosts = requeue(&mut self.feed_queue, old_feed, new_feed).map(|key| key.0);
        let icon_hosts = requeue(&mut self.icon_queue, old_icon, new_icon).map(|key| key.0);
        let hub_hosts = requeue(&mut self.hub_queue, old_hub, new_hub).map(|key| key.0);
        (feed_hosts.chain(icon_hosts).chain(hub_hosts))
            .for_each(|host| self.change_gate(host, |_| ()));
    }

    /// Every change to a gate or its queues goes through here, which keeps the openings in step.
    fn change_gate(&mut self, host: HostKey, change: impl FnOnce(&mut Gate)) {
        let queued = self.queued(host);
        let (gate, opening) = self.gates.entry(host).or_default();
        // A host that had nothing to send has not been waiting for us, however old its new work is.
        if opening.is_none_or(|opening| self.now < opening.at) {
            gate.free_since = gate.free_since.max(self.now);
        }
        if let Some(old) = opening.take() {
            self.openings[usize::from(gate.slow)].remove(&old);
        }
        change(gate);
        let limit = self.policy.concurrency(host);
        *opening = gate.opens_at(queued, limit).map(|at| Opening {
            at,
            first_feed: queued.feed.map(|(_, feed)| feed),
            host,
        });
        self.openings[usize::from(gate.slow)].extend(*opening);
        if gate.is_unused(queued) {
            self.gates.remove(&host);
        }
    }
}

/// Moves a queue's item, and gives the keys that changed.
fn requeue<K: Copy + Ord>(
    queue: &mut BTreeSet<K>,
    old: Option<K>,
    new: Option<K>,
) -> impl Iterator<Item = K> + use<K> {
    let (old, new) = if old == new { (None, None) } else { (old, new) };
    if let Some(old) = old {
        queue.remove(&old);
    }
    queue.extend(new);
    old.into_iter().chain(new)
}
