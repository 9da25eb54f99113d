//! The leap mode: the engine alone, from one deadline to the next, for months at a time.

mod client;
mod process;
mod rows;

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;
use serene_core::library::check::reconcile;
use serene_core::library::upkeep::Upkeep;
use serene_core::storage::Transaction;
use serene_core::time::{Now, Wall};

use self::process::Process;
use self::rows::Rows;
use crate::log::Log;
use crate::publisher::Publishers;
use crate::scenario::{Scenario, Stop};
use crate::script::{Cue, Script};
use crate::time::{DAY, MINUTE, Millis, SECOND, wall};
use crate::{panics, readers};

/// As in production: how often the time is stored, and how long a clean stop waits.
const HEARTBEAT: Millis = 5 * MINUTE;
const GRACE: Millis = 3 * SECOND;

/// Everything that outlives the bot's process.
struct Surroundings {
    now: Millis,
    rng: Rng,
    log: Log,
    publishers: Publishers,
    script: Script,
    slow_disk: Vec<Range<Millis>>,
    rows: Rows,
}

pub fn run(scenario: &Scenario) -> Log {
    let mut world = Surroundings {
        now: 0,
        rng: Rng::with_seed(scenario.seed),
        log: Log {
            retention: scenario.retention,
            ..Log::default()
        },
        publishers: Publishers::new(scenario.web.clone(), scenario.faults.clone()),
        script: Script::new(scenario),
        rows: Rows::new(Now::default()),
        slow_disk: scenario.slow_disk.clone(),
    };
    let panics = panics::during(|| {
        let mut stored = Now {
            wall: world.wall_at(0),
            ..Now::default()
        };
        while let Some(at_stop) = world.live(stored, scenario.end) {
            stored = at_stop;
            let up = world.script.went_down(world.now, &mut world.log);
            while world.script.next_at(false) <= up {
                let at = world.script.next_at(false).max(world.now);
                world.script.next(at, false, &mut world.log);
            }
            world.now = up;
        }
    });
    world.log.close(world.now, panics);
    world.log
}

impl Surroundings {
    /// One life of the bot. If a stop ends it before the run is over, gives the moment last stored.
    fn live(&mut self, stored: Now, end: Millis) -> Option<Now> {
        self.look(stored.resumed_at(self.wall_at(self.now)));
        let mut process = Process::start(self, stored);
        let retention = self.log.retention;
        let housekeeping_interval = retention.map_or(DAY, |retention| DAY.min(retention / 2));
        let mut next_housekeeping = self.now + housekeeping_interval;
        loop {
            let stopping = self.script.stop.and_then(|stop| stop.since);
            while let Some(cue) = self
                .script
                .next(self.now, stopping.is_none(), &mut self.log)
            {
                match cue {
                    Cue::Ask(number, request) => process.ask(self, number, *request),
                    Cue::Visit(visit) => process.visit(self, visit),
                    Cue::Stop(_) => process.beats = 0,
                    Cue::JumpClock(_) | Cue::RotateKey => {}
                }
            }
            process.work(self);
            if let Some(stop) = self
                .script
                .stop
                .as_mut()
                .filter(|stop| process.beats >= stop.after)
            {
                let (how, since) = (stop.how, *stop.since.get_or_insert(self.now));
                if how != Stop::Clean || process.has_stopped || self.now >= since + GRACE {
                    let saved = if how == Stop::Clean {
                        self.now
                    } else {
                        self.now.saturating_sub(HEARTBEAT)
                    };
                    return Some(process.end(self, saved));
                } else if stopping.is_none() {
                    process.stop(self);
                    continue;
                }
            } else if self.now >= end {
                let now = process.clock(self, self.now);
                self.look(now);
                let problems = self.rows.write(now, reconcile);
                self.log.close(self.now, problems);
                return None;
            }
            if self.now >= next_housekeeping {
                let chores = Upkeep::housekeeping(retention.map(Duration::from_millis));
                process.begin_upkeep(self, chores, None);
                next_housekeeping = self.now + housekeeping_interval;
            }
            let limit = stopping.map_or(end, |since| since + GRACE);
            self.now = self.now.max(
                process
                    .next_moment()
                    .min(self.script.next_at(stopping.is_none()))
                    .min(limit),
            );
        }
    }

    /// How long one small thing takes.
    fn latency(&mut self) -> Millis {
        let most = if self.rng.u32(..8) == 0 { 50 } else { 4 };
        self.rng.u64(..most)
    }

    fn wall_at(&self, at: Millis) -> Wall {
        Wall(wall(at, self.log.skew_at(at)))
    }

    fn look(&mut self, now: Now) {
        let look = |tx: &mut Transaction| readers::look(tx, &self.script.held);
        let sight = self.rows.write(now, look);
        self.script.saw(self.now..=self.now, sight, &mut self.log);
    }
}
