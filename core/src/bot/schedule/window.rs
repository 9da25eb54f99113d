//! How many jobs run at once, across all hosts.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::time::Time;

/// Jobs that may keep us busy at once. With fewer, the cores wait for commits; more take memory.
const BUSY_JOBS: usize = 176;
/// After this, a job without its response is waiting for the network, and makes room for another.
const SETTLING_IN: Duration = Duration::from_millis(40);
/// In a backlog, slow hosts get one job after this many of sound hosts, so that none starves.
const SOUND_RUN: usize = 63;

/// A backlog drains as fast as we parse it, whatever the latency, and slow hosts can take
/// only half of the open files.
pub struct Window {
    pub max_jobs: usize,
    jobs: usize,
    slow_jobs: usize,
    /// Jobs that have begun at sound hosts since the last at a slow one.
    sound_run: usize,
    /// Jobs that began lately, by when they stop counting as busy.
    young: BTreeSet<(Time, u64)>,
    /// Jobs, young or not, whose request waits for our own disk or parsers.
    pub held_up: usize,
    /// Jobs that have their response.
    parsing: usize,
    issued: u64,
}

/// One job's place in the window.
#[derive(Debug)]
pub struct JobSlot {
    young: (Time, u64),
    slow: bool,
    parsing: bool,
}

impl Window {
    pub fn new(max_jobs: usize) -> Window {
        Window {
            max_jobs,
            jobs: 0,
            slow_jobs: 0,
            sound_run: 0,
            young: BTreeSet::new(),
            held_up: 0,
            parsing: 0,
            issued: 0,
        }
    }

    /// When there is room for a job at a host that is `slow` or not; `None` if one must move on first.
    pub fn room_at(&self, slow: bool) -> Option<Time> {
        if self.jobs >= self.max_jobs || slow && self.slow_jobs >= self.max_jobs.div_ceil(2) {
            return None;
        }
        if self.held_up + self.parsing >= BUSY_JOBS {
            return None;
        }
        match (self.young.len() + self.parsing).checked_sub(BUSY_JOBS) {
            None => Some(Time(0)),
            Some(excess) => self.young.iter().nth(excess).map(|(until, _)| *until),
        }
    }

    pub fn owes_slow_hosts(&self) -> bool {
        self.sound_run >= SOUND_RUN
    }

    pub fn enter(&mut self, now: Time, slow: bool) -> JobSlot {
        while self.young.first().is_some_and(|(until, _)| *until <= now) {
            self.young.pop_first();
        }
        self.issued += 1;
        self.jobs += 1;
        self.slow_jobs += usize::from(slow);
        self.sound_run = if slow { 0 } else { self.sound_run + 1 };
        let young = (now + SETTLING_IN, self.issued);
        self.young.insert(young);
        JobSlot {
            young,
            slow,
            parsing: false,
        }
    }

    pub fn begin_parsing(&mut self, job_slot: &mut JobSlot) {
        self.young.remove(&job_slot.young);
        self.parsing += usize::from(!std::mem::replace(&mut job_slot.parsing, true));
    }

    pub fn leave(&mut self, job_slot: &JobSlot) {
        self.young.remove(&job_slot.young);
        self.jobs -= 1;
        self.slow_jobs -= usize::from(job_slot.slow);
        self.parsing -= usize::from(job_slot.parsing);
    }
}
