//! The one way in and the one way out. It routes; the jobs decide.

use std::collections::BTreeMap;
use std::task::{Context, Waker};

use crate::bot::command::{Command, Refusal, Reply};
use crate::bot::http::Request;
use crate::bot::job;
use crate::bot::lane::{Kind, Lane};
use crate::bot::policy::Policy;
use crate::bot::protocol::{Input, Output, Restored, Ticket};
use crate::bot::records::{HostKey, Intent, IntentId};
use crate::bot::runtime::{Cx, Event, Phase, Task, TaskId};
use crate::time::{Now, Time};

/// Job steps per call of [`Engine::poll`]. A count, not a time, so that a run replays exactly.
const STEPS_PER_POLL: usize = 4096;

/// The bot's state machine. See the [crate] page for the loop that drives it.
pub struct Engine {
    cx: Cx,
    tasks: BTreeMap<TaskId, Task>,
    last_task: TaskId,
    leftover_intents: Vec<(IntentId, Intent)>,
    early_commands: Vec<(Ticket, Command)>,
    stop_tickets: Vec<Ticket>,
    congested: bool,
    out_of_steps: bool,
}

impl Engine {
    /// `seed` serves only for jitter.
    pub fn new(policy: Policy, seed: u64) -> Engine {
        Engine {
            cx: Cx::new(policy, seed),
            tasks: BTreeMap::new(),
            last_task: TaskId::default(),
            leftover_intents: Vec::new(),
            early_commands: Vec::new(),
            stop_tickets: Vec::new(),
            congested: false,
            out_of_steps: false,
        }
    }

    /// Takes one input. Any order of calls to this and [`Engine::poll`] is valid.
    pub fn handle(&mut self, now: Now, input: Input) {
        let cx = self.cx.clone();
        cx.now.set(now);
        match input {
            Input::Restored(piece) => self.restore(piece),
            Input::Loaded(rows) => {
                for (key, row) in rows {
                    cx.rows.borrow_mut().loaded(key, row);
                    cx.notify(Event::Loaded(key));
                }
            }
            Input::Committed => {
                let commit = cx.outbox.borrow_mut().acknowledge();
                cx.notify(Event::Committed(commit));
            }
            Input::Asked(ticket, command) => self.ask(ticket, command),
            Input::Fetched(id, result) => {
                cx.traffic.borrow_mut().fetched(id, result);
                cx.notify(Event::Arrived(id));
            }
            Input::Parsed(id, parsed) => {
                cx.traffic.borrow_mut().parsed(id, parsed);
                cx.notify(Event::Arrived(id));
            }
            Input::Congested(congested) => self.congested = congested,
            Input::Capacity(jobs) => cx.schedule.borrow_mut().set_capacity(jobs),
        }
    }

    /// The next thing to do. After `None`, call again at the next input or [`Engine::next_wake`].
    pub fn poll(&mut self, now: Now) -> Option<Output> {
        self.cx.now.set(now);
        self.out_of_steps = false;
        for _ in 0..STEPS_PER_POLL {
            if let Some(output) = self.cx.outputs.borrow_mut().pop_front() {
                return Some(output);
            }
            if !self.step(now.time) {
                return self.when_idle();
            }
        }
        self.out_of_steps = true;
        None
    }

    /// When [`Engine::poll`] next has work, if no input comes. It may lie in the past.
    pub fn next_wake(&self) -> Option<Time> {
        let admission = self
            .admits()
            .then(|| self.cx.schedule.borrow().next_admission());
        let unfinished = self.out_of_steps.then(|| self.cx.time());
        let wakes = [
            self.cx.waits.borrow().next_wake(),
            admission.flatten(),
            unfinished,
        ];
        wakes.into_iter().flatten().min()
    }

    /// Whether a permit's request is a refresh after which its host has nothing due by `horizon`,
    /// so that its connection need not be kept.
    pub fn is_last_at_host(&self, request: &Request, horizon: Time) -> bool {
        let schedule = self.cx.schedule.borrow();
        (request.lane, request.kind) == (Lane::Scheduled, Kind::Feed)
            && schedule.is_last_turn(HostKey::of(&request.url), horizon)
    }

    fn admits(&self) -> bool {
        self.cx.phase.get() == Phase::Running && !self.congested
    }

    /// Runs one job as far as it goes, or starts one. False if there is nothing to do.
    fn step(&mut self, now: Time) -> bool {
        if self.cx.phase.get() != Phase::Restoring {
            self.cx.schedule.borrow_mut().set_time(now);
        }
        let next = self.cx.waits.borrow_mut().run_next(now);
        if let Some(id) = next {
            let mut context = Context::from_waker(Waker::noop());
            let task = self.tasks.get_mut(&id);
            if task.is_some_and(|task| task.as_mut().poll(&mut context).is_ready()) {
                self.tasks.remove(&id);
            }
        } else if self.cx.phase.get() != Phase::Restoring && !self.early_commands.is_empty() {
            for (ticket, command) in std::mem::take(&mut self.early_commands) {
                self.ask(ticket, command);
            }
        } else if let Some(task) = self.admits().then(|| job::admit(&self.cx)).flatten() {
            self.spawn(task);
        } else {
            return false;
        }
        true
    }

    /// Loads and commits leave only when no job can add to them, which makes them few and large.
    fn when_idle(&mut self) -> Option<Output> {
        if let Some(keys) = self.cx.rows.borrow_mut().next_load() {
            return Some(Output::Load(keys));
        }
        let mut outbox = self.cx.outbox.borrow_mut();
        if let Some(changes) = outbox.next_commit() {
            return Some(Output::Commit(changes));
        }
        let has_drained = self.tasks.is_empty() && outbox.is_durable(outbox.covering_commit());
        let ticket = self.stop_tickets.pop_if(|_| has_drained)?;
        Some(Output::Reply(ticket, Ok(Reply::Done)))
    }

    fn spawn(&mut self, task: Task) {
        self.last_task.0 += 1;
        self.tasks.insert(self.last_task, task);
        self.cx.waits.borrow_mut().wake(self.last_task);
    }

    fn restore(&mut self, piece: Restored) {
        match piece {
            Restored::Feeds(slots) => {
                let mut schedule = self.cx.schedule.borrow_mut();
                (slots.into_iter()).for_each(|(feed, slot)| schedule.upsert(feed, slot));
            }
            Restored::PageHosts(hosts) => {
                let mut schedule = self.cx.schedule.borrow_mut();
                (hosts.into_iter()).for_each(|(host, due)| schedule.offer_page(host, due));
            }
            Restored::Hosts(hosts) => {
                let mut schedule = self.cx.schedule.borrow_mut();
                for (host, record) in hosts {
                    schedule.note_pause(host, record.controls.paused);
                    if let Some(hold) = record.holds.first() {
                        schedule.note_hold(host, hold.until, self.cx.time());
                    }
                }
            }
            Restored::Intents(intents) => self.leftover_intents.extend(intents),
            Restored::Done => {
                let intents = std::mem::take(&mut self.leftover_intents);
                self.spawn(Box::pin(job::recover(self.cx.clone(), intents)));
            }
        }
    }

    fn ask(&mut self, ticket: Ticket, command: Command) {
        let cx = self.cx.clone();
        match (cx.phase.get(), command) {
            (_, Command::Stop) => {
                cx.phase.set(Phase::Stopping);
                self.stop_tickets.push(ticket);
                (self.tasks.keys()).for_each(|task| cx.waits.borrow_mut().wake(*task));
            }
            (Phase::Restoring, command) => self.early_commands.push((ticket, command)),
            (Phase::Stopping, _) => cx.emit(Output::Reply(ticket, Err(Refusal::Stopping))),
            (Phase::Running, command) => self.spawn(Box::pin(async move {
                let answer = job::answer(&cx, command).await;
                cx.emit(Output::Reply(ticket, answer));
            })),
        }
    }
}
