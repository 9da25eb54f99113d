//! Which job runs next, and what the others are waiting for.

use std::collections::{BTreeSet, VecDeque};

use crate::bot::http::FetchId;
use crate::bot::records::{HostKey, Key};
use crate::time::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskId(pub u64);

/// Something that a job can wait for. A woken job checks its condition again. A job that stops
/// waiting is forgotten only when the event comes, so each must be one that comes in normal running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Loaded(Key),
    Committed(u64),
    /// A response or a parsed body has come.
    Arrived(FetchId),
    Unlocked(Key),
    /// A slot at the host has been given back, or the operator has changed its pause or delay.
    HostChanged(HostKey),
    /// Some work has ended.
    Progress,
}

#[derive(Default)]
pub struct Waits {
    running: TaskId,
    ready: VecDeque<TaskId>,
    listeners: BTreeSet<(Event, TaskId)>,
    timers: BTreeSet<(Time, TaskId)>,
}

impl Waits {
    pub fn wake(&mut self, task: TaskId) {
        self.ready.push_back(task);
    }

    /// Picks the task that `listen` and `set_timer` will act for.
    pub fn run_next(&mut self, now: Time) -> Option<TaskId> {
        let timer_is_due = self.timers.first().is_some_and(|(at, _)| *at <= now);
        self.running = if timer_is_due {
            self.timers.pop_first()?.1
        } else {
            self.ready.pop_front()?
        };
        Some(self.running)
    }

    pub fn listen(&mut self, event: Event) {
        self.listeners.insert((event, self.running));
    }

    pub fn set_timer(&mut self, at: Time) {
        self.timers.insert((at, self.running));
    }

    pub fn notify(&mut self, event: Event) {
        let range = (event, TaskId(0))..=(event, TaskId(u64::MAX));
        let woken = self.listeners.extract_if(range, |_| true);
        self.ready.extend(woken.map(|(_, task)| task));
    }

    pub fn next_wake(&self) -> Option<Time> {
        if self.ready.is_empty() {
            self.timers.first().map(|(at, _)| *at)
        } else {
            Some(Time(0))
        }
    }
}
