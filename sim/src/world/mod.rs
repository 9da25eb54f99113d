//! The turmoil world: the production driver, client, TLS and database, on a simulated machine.

mod bot;
mod certificates;
mod clock;
pub mod cluster;
mod machine;
mod server;

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fastrand::Rng;
use serene_core::bot::command::Answer;
use tokio::sync::mpsc;

use self::bot::Order;
use self::clock::Clock;
use self::machine::Connection;
use crate::disk::Disk;
use crate::log::Log;
use crate::panics;
use crate::publisher::Publishers;
use crate::scenario::{Scenario, Stop};
use crate::script::{Cue, PlannedStop, Script};
use crate::time::{MINUTE, Millis, NEVER, system_time, wall};
use crate::web::Web;

pub const TORN_WRITES: &str = "bot: unsynced writes torn";

/// How far the clock moves in a turmoil step while packets are on their way.
const TICK: Millis = 5;
/// How long the bot may take to end, once it should.
const PATIENCE: Millis = MINUTE;

/// What the two turmoil hosts and their conductor share. It outlives the bot.
#[derive(Clone)]
struct Stage {
    clock: Clock,
    disk: Disk,
    web: Arc<Web>,
    state: Arc<Mutex<State>>,
}

struct State {
    rng: Rng,
    log: Log,
    publishers: Publishers,
    script: Script,
    slow_disk: Vec<Range<Millis>>,
    connections: Vec<Connection>,
    /// Counts the bot's small doings, by which a stop picks its moment.
    beats: u32,
    /// In a cluster, whether a visit is under way, and how many have been given up.
    is_visiting: bool,
    visits_given_up: u32,
    /// The way to the bot's process, while there is one.
    orders: Option<mpsc::UnboundedSender<Order>>,
    /// How the process ended, if it did so by itself.
    ending: Option<Result<(), String>>,
}

struct Conductor<'a> {
    sim: turmoil::Sim<'a>,
    stage: Stage,
    end: Millis,
    /// When the bot starts again, while it is down.
    restart: Option<Millis>,
    finishing: bool,
}

pub fn run(scenario: &Scenario) -> Log {
    let stage = Stage::new(scenario);
    stage.play(|| Conductor::new(scenario, stage.clone()).conduct())
}

fn turmoil_for<'a>(scenario: &Scenario) -> turmoil::Sim<'a> {
    let tick = Duration::from_millis(1);
    turmoil::Builder::new()
        .rng_seed(scenario.seed)
        .epoch(system_time(wall(0, 0)))
        .tick_duration(tick)
        .min_message_latency(tick)
        // A crash closes sockets in the order of tokio's task ids, which all runs in a process
        // share. With random latencies, that order would decide which connection ends first.
        .max_message_latency(tick)
        .tcp_capacity(4096)
        .ephemeral_ports(1024..=u16::MAX)
        .build()
}

fn is_in_transit(sim: &turmoil::Sim) -> bool {
    let mut in_transit = false;
    sim.links(|links| in_transit = links.flatten().next().is_some());
    in_transit
}

impl Stage {
    fn new(scenario: &Scenario) -> Stage {
        assert!(scenario.web.sites.len() <= certificates::MAX_HOSTS);
        Stage {
            clock: Clock::default(),
            disk: Disk::default(),
            web: Arc::new(scenario.web.clone()),
            state: Arc::new(Mutex::new(State {
                rng: Rng::with_seed(scenario.seed),
                log: Log {
                    wired: true,
                    retention: scenario.retention,
                    ..Log::default()
                },
                publishers: Publishers::new(scenario.web.clone(), scenario.faults.clone()),
                script: Script::new(scenario),
                slow_disk: scenario.slow_disk.clone(),
                connections: Vec::new(),
                beats: 0,
                is_visiting: false,
                visits_given_up: 0,
                orders: None,
                ending: None,
            })),
        }
    }

    /// Gives the log of a run, with whatever broke it down.
    fn play(&self, conduct: impl FnOnce() -> Result<(), String>) -> Log {
        let mut failure = None;
        let panics = panics::during(|| failure = conduct().err());
        let mut log = std::mem::take(&mut self.state().log);
        log.close(self.clock.now(), panics.into_iter().chain(failure));
        log
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Conductor<'_> {
    fn new(scenario: &Scenario, stage: Stage) -> Self {
        let mut sim = turmoil_for(scenario);
        // In this order, the bot learns of an accepted connection within the same step.
        let (web, bot) = (stage.clone(), stage.clone());
        sim.host(server::HOST, move || server::serve(web.clone()));
        sim.host(bot::HOST, move || bot::live(bot.clone()));
        Conductor {
            sim,
            stage,
            end: scenario.end,
            restart: None,
            finishing: false,
        }
    }

    fn conduct(mut self) -> Result<(), String> {
        loop {
            self.sim.step().map_err(|error| error.to_string())?;
            let now = self.stage.clock.now();
            let mut acted = self.strike(now)?;
            if let Some(ending) = self.stage.state().ending.take() {
                return ending.and(
                    self.finishing
                        .then_some(())
                        .ok_or("the bot stopped unasked".to_owned()),
                );
            }
            if self.restart.take_if(|at| *at <= now).is_some() {
                self.sim.bounce(bot::HOST);
                acted = true;
            }
            acted |= self.play(now)?;
            self.stage
                .clock
                .advance(if acted { now } else { self.next_moment(now) });
        }
    }

    /// The latest that the world must be stepped again. Timers may bring that forward.
    fn next_moment(&self, now: Millis) -> Millis {
        let state = self.stage.state();
        let stopping = state.script.stop.and_then(|stop| stop.since);
        let moments = [
            is_in_transit(&self.sim).then_some(now + TICK),
            Some(state.script.next_at(self.is_up(&state))),
            self.restart,
            stopping.map(|since| since + PATIENCE),
            Some(if now < self.end {
                self.end
            } else {
                now + PATIENCE
            }),
        ];
        moments.into_iter().flatten().min().unwrap_or(NEVER)
    }

    fn is_up(&self, state: &State) -> bool {
        state.orders.is_some()
            && !self.finishing
            && state.script.stop.is_none_or(|stop| stop.since.is_none())
    }

    /// Plays the steps that are due, and says whether there were any.
    fn play(&mut self, now: Millis) -> Result<bool, String> {
        let state = &mut *self.stage.state();
        let (is_up, mut acted) = (self.is_up(state), false);
        if self.finishing
            && now
                > self
                    .end
                    .max(state.log.outages.last().map_or(0, |outage| outage.up))
                    + PATIENCE
        {
            return Err("the bot does not answer its readers".to_owned());
        }
        if is_up && now >= self.end {
            (self.finishing, state.script.stop) = (true, None);
            self.stage.disk.repair();
            state.send(Order::Finish);
            return Ok(true);
        }
        while let Some(cue) = state.script.next(now, is_up, &mut state.log) {
            acted = true;
            match cue {
                Cue::Ask(number, command) => state.send(Order::Ask(number, command)),
                Cue::Visit(visit) => state.send(Order::Visit(visit)),
                Cue::RotateKey => state.send(Order::RotateKey),
                Cue::JumpClock(by) => self.stage.clock.jump_wall(by),
                Cue::Stop(stop) if is_by_disk(stop) => self.stage.disk.fail_after(4 * stop.after),
                Cue::Stop(_) => state.beats = 0,
            }
        }
        Ok(acted)
    }

    /// Carries out the planned stop if its moment has come, and says whether it did anything.
    fn strike(&mut self, now: Millis) -> Result<bool, String> {
        let mut state = self.stage.state();
        let (beats, has_ended) = (state.beats, state.ending.is_some());
        let Some(stop) = &mut state.script.stop else {
            return Ok(false);
        };
        let is_due = if is_by_disk(*stop) {
            self.stage.disk.has_failed()
        } else {
            beats >= stop.after
        };
        if !is_due {
            return Ok(false);
        }
        let (how, is_new, since) = (
            stop.how,
            stop.since.is_none(),
            *stop.since.get_or_insert(now),
        );
        if matches!(how, Stop::Clean | Stop::DiskError) && !has_ended {
            if how == Stop::Clean && is_new {
                state.send(Order::Stop);
            }
            let in_time = now < since + PATIENCE;
            return in_time
                .then_some(is_new)
                .ok_or(format!("{}, but it ran on", how.name()));
        }
        if let Some(Err(error)) = state.ending.take().filter(|_| how == Stop::Clean) {
            return Err(error);
        }
        // Before turmoil runs the destructors, which would close the database cleanly.
        self.stage.disk.end_process();
        if how == Stop::PowerCut && self.stage.disk.cut_power(&mut state.rng) {
            state.log.fire(TORN_WRITES);
        }
        let State {
            script,
            log,
            orders,
            ..
        } = &mut *state;
        self.restart = Some(script.went_down(now, log));
        *orders = None;
        drop(state);
        // A crash alone leaves the tasks of a host whose main function has returned.
        self.sim.bounce(bot::HOST);
        self.sim.crash(bot::HOST);
        Ok(true)
    }
}

impl State {
    fn answered(&mut self, now: Millis, number: usize, answer: Answer) {
        self.script.answered(now, number, answer, &mut self.log);
    }

    /// From now on the visit changes nothing, and its answer is not heard.
    fn give_up_visit(&mut self, now: Millis) {
        self.is_visiting = false;
        self.visits_given_up += 1;
        self.log.give_up_visits(now);
    }

    fn send(&self, order: Order) {
        self.orders.as_ref().map(|orders| orders.send(order));
    }
}

/// Whether a stop strikes in the middle of a commit, not between two things that the bot does.
fn is_by_disk(stop: PlannedStop) -> bool {
    match stop.how {
        Stop::Clean => false,
        Stop::Kill => stop.after.is_multiple_of(3),
        Stop::PowerCut | Stop::DiskError => true,
    }
}
