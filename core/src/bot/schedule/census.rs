//! Running counts of the feeds that have subscribers, so that the status walks none of them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::bot::command::BotStatus;
use crate::bot::records::FeedState;
use crate::time::Time;

/// What is counted of one feed: its state, and when it is due.
pub type Standing = (FeedState, Option<Time>);

#[derive(Default)]
pub struct Census {
    states: BTreeMap<FeedState, u64>,
    /// The feeds that fell due before the second `counted_until`.
    due: u64,
    counted_until: u64,
    /// How many fall due in each later second.
    upcoming: BTreeMap<u64, u64>,
}

impl Census {
    /// A feed's standing has changed. Without subscribers it has none.
    pub fn replace(&mut self, old: Option<Standing>, new: Option<Standing>) {
        if old != new {
            old.into_iter().for_each(|old| self.count(old, -1));
            new.into_iter().for_each(|new| self.count(new, 1));
        }
    }

    fn count(&mut self, (state, due): Standing, change: i64) {
        add(self.states.entry(state), change);
        match due.map(second) {
            Some(due) if due < self.counted_until => {
                self.due = self.due.saturating_add_signed(change);
            }
            Some(due) => add(self.upcoming.entry(due), change),
            None => {}
        }
    }

    pub fn add_to(&mut self, status: &mut BotStatus, now: Time) {
        self.counted_until = self.counted_until.max(second(now) + 1);
        let later = self.upcoming.split_off(&self.counted_until);
        let fallen_due = std::mem::replace(&mut self.upcoming, later);
        self.due += fallen_due.values().sum::<u64>();

        let in_state = |state| self.states.get(&state).copied().unwrap_or_default();
        status.feeds = self.states.values().sum();
        status.new = in_state(FeedState::New);
        status.ok = in_state(FeedState::Ok);
        status.failing = in_state(FeedState::Failing);
        status.blocked = in_state(FeedState::Blocked);
        status.gone = in_state(FeedState::Gone);
        status.feeds_due = self.due;
    }
}

fn second(time: Time) -> u64 {
    time.0 / 1000
}

/// A count that reaches zero is removed.
fn add<K: Ord>(entry: Entry<'_, K, u64>, change: i64) {
    match entry {
        Entry::Occupied(count) if count.get().cast_signed() == -change => _ = count.remove(),
        entry => {
            let count = entry.or_default();
            *count = count.saturating_add_signed(change);
        }
    }
}
