//! The loop that feeds the engine and does what it says. It decides nothing about a request, and
//! never waits for the disk or a publisher: each piece of work is a task, whose outcome is the
//! engine's next input.

mod bodies;
mod bot;
mod congestion;
mod fetcher;
mod parse;
mod work;

use std::collections::BTreeMap;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serene_core::bot::Engine;
use serene_core::bot::command::{Answer, Command};
use serene_core::bot::protocol::{Input, Output, Restored, Ticket};
use serene_core::bot::store::Scan;
use serene_core::time::Time;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use self::bodies::Bodies;
pub(crate) use self::bodies::FetchedBody;
pub(crate) use self::bot::Question;
pub use self::bot::{Added, Bot};
use self::congestion::Congestion;
pub(crate) use self::fetcher::Fetcher;
pub(crate) use self::parse::ParsedBody;
pub(crate) use self::work::Exchanged;
use self::work::{Done, Outcome, Worker};
use crate::cluster::Leader;
use crate::env::BoxFuture;
use crate::http::IDLE_TIME;
use crate::node::NodeError;

/// How many outputs, and how many inputs, one turn of the loop handles before tasks get to run.
const TURN: usize = 256;
/// How long a clean stop waits for requests in flight.
pub(crate) const GRACE: Duration = Duration::from_secs(3);

pub(crate) struct Driver {
    engine: Engine,
    worker: Arc<Worker>,
    tasks: JoinSet<Outcome>,
    /// Not tasks, which would queue behind hundreds of requests while a reader waits for an answer.
    loads: FuturesUnordered<BoxFuture<Outcome>>,
    bodies: Bodies,
    congestion: Congestion,
    questions: mpsc::UnboundedReceiver<Question>,
    askers: BTreeMap<Ticket, oneshot::Sender<Answer>>,
    tickets: u64,
    /// The first [`Command::Stop`], and when the driver ends even if that is not answered.
    stop: Option<(Ticket, Time)>,
}

impl Driver {
    pub(crate) fn new(
        engine: Engine,
        fetcher: Arc<Fetcher>,
        questions: mpsc::UnboundedReceiver<Question>,
        leader: Option<Leader>,
    ) -> Driver {
        Driver {
            engine,
            worker: Arc::new(Worker {
                store: fetcher.store.clone(),
                fetcher,
                leader,
            }),
            tasks: JoinSet::new(),
            loads: FuturesUnordered::new(),
            bodies: Bodies::default(),
            congestion: Congestion::default(),
            questions,
            askers: BTreeMap::new(),
            tickets: 0,
            stop: None,
        }
    }

    /// Runs until a stop has been answered or its grace is over.
    pub(crate) async fn run(mut self) -> Result<(), NodeError> {
        let worker = self.worker.clone();
        self.tasks.spawn(worker.clone().scan(Scan::default()));
        self.tasks.spawn(worker.clone().watch_budget(true));
        self.tasks.spawn(worker.clone().watch_store());
        self.tasks.spawn(worker.clone().watch_releases());
        self.tasks.spawn(worker.watch_capacity(None));
        let outcome = self.turn_until_stopped().await;
        self.tasks.shutdown().await;
        outcome
    }

    async fn turn_until_stopped(&mut self) -> Result<(), NodeError> {
        while !self.has_stopped() {
            if self.drain() {
                self.wait().await?;
            } else {
                tokio::task::yield_now().await;
            }
            self.gather()?;
        }
        Ok(())
    }

    fn has_stopped(&self) -> bool {
        self.stop.is_some_and(|(ticket, deadline)| {
            !self.askers.contains_key(&ticket) || deadline <= self.worker.store.now().time
        })
    }

    /// Starts what the engine asks for. True if there is nothing more to do for now.
    fn drain(&mut self) -> bool {
        let now = self.worker.store.now();
        if self.congestion.starts_probe(self.tasks.len(), now.time) {
            self.tasks.spawn(self.worker.clone().probe());
        }
        if let Some(congested) = self.congestion.news(self.tasks.len(), now.time) {
            self.engine.handle(now, Input::Congested(congested));
        }
        for _ in 0..TURN {
            match self.engine.poll(now) {
                Some(output) => self.perform(output, now.time),
                None => {
                    let is_idle = self.engine.next_wake().is_none_or(|at| at > now.time);
                    return is_idle && !self.has_stopped();
                }
            }
        }
        false
    }

    fn perform(&mut self, output: Output, now: Time) {
        let worker = self.worker.clone();
        match output {
            Output::Load(keys) => self.loads.push(Box::pin(worker.load(keys))),
            Output::Fetch(permit) => {
                let is_last = (self.engine).is_last_at_host(&permit.request, now + IDLE_TIME);
                self.tasks.spawn(worker.fetch(permit, now, is_last));
            }
            Output::Parse(id, parse_as) => {
                let body = self.bodies.lend(id);
                self.tasks.spawn(worker.parse(id, body, parse_as));
            }
            Output::Discard(id) => self.bodies.discard(id),
            Output::Commit(changes) => {
                let (payloads, leases) = self.bodies.claim(&changes);
                let pause = congestion::commit_pause(self.bodies.parsing());
                self.tasks
                    .spawn(worker.commit(pause, changes, payloads, leases));
            }
            Output::Reply(ticket, answer) => {
                if let Some(asker) = self.askers.remove(&ticket) {
                    drop(asker.send(answer));
                }
            }
        }
    }

    /// Sleeps until there is an input, or a deadline has come.
    async fn wait(&mut self) -> Result<(), NodeError> {
        let deadlines = [self.engine.next_wake(), self.stop.map(|(_, at)| at)];
        let alarm = async {
            let store = &self.worker.store;
            match deadlines.into_iter().flatten().min() {
                Some(time) => store.env().clock.sleep_until(store.elapsed_at(time)).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            Some(question) = self.questions.recv() => self.ask(question),
            Some(done) = self.loads.next() => self.finish(done?),
            Some(done) = self.tasks.join_next() => self.finish(done??),
            () = alarm => {}
        }
        Ok(())
    }

    /// Takes the other inputs that are ready, so that they share the next load and commit.
    fn gather(&mut self) -> Result<(), NodeError> {
        for _ in 0..TURN {
            if let Ok(question) = self.questions.try_recv() {
                self.ask(question);
            } else if let Some(done) = self.loads.next().now_or_never().flatten() {
                self.finish(done?);
            } else if let Some(done) = self.tasks.try_join_next() {
                self.finish(done??);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn ask(&mut self, (command, asker): Question) {
        let now = self.worker.store.now();
        self.tickets += 1;
        let ticket = Ticket(self.tickets);
        if matches!(command, Command::Stop) {
            self.stop.get_or_insert((ticket, now.time + GRACE));
        }
        self.askers.insert(ticket, asker);
        self.engine.handle(now, Input::Asked(ticket, command));
    }

    fn finish(&mut self, done: Done) {
        let input = match done {
            Done::Scanned(restored, next) => {
                if !matches!(restored, Restored::Done) {
                    self.tasks.spawn(self.worker.clone().scan(next));
                }
                Input::Restored(restored)
            }
            Done::Loaded(rows) => Input::Loaded(rows),
            Done::Committed => Input::Committed,
            Done::Fetched(id, exchanged) => {
                let (outcome, body) = *exchanged;
                if let Some(body) = body {
                    self.bodies.fetched(id, body);
                }
                Input::Fetched(id, outcome)
            }
            Done::Parsed(id, (parsed, payload), lease) => {
                self.bodies.parsed(id, payload, lease);
                Input::Parsed(id, parsed)
            }
            Done::BudgetSpent(spent) => {
                self.tasks.spawn(self.worker.clone().watch_budget(!spent));
                self.congestion.budget_spent = spent;
                return;
            }
            Done::Capacity(jobs) => {
                self.tasks
                    .spawn(self.worker.clone().watch_capacity(Some(jobs)));
                Input::Capacity(jobs)
            }
            Done::Released => {
                self.tasks.spawn(self.worker.clone().watch_releases());
                return self.ask((Command::Release, oneshot::channel().0));
            }
            Done::Probed => return self.congestion.probe_returned(self.worker.store.now().time),
        };
        self.engine.handle(self.worker.store.now(), input);
    }
}
