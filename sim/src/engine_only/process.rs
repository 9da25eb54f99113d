//! One life of the engine in the leap mode. Each thing that it asks for happens a little later.

use std::collections::{BTreeMap, VecDeque};

use serene_core::bot::Engine;
use serene_core::bot::command::Command;
use serene_core::bot::http::{Failure, FailureKind, FetchId, Head, Permit};
use serene_core::bot::policy::Policy;
use serene_core::bot::protocol::{Input, Output, ParseAs, Restored, Ticket};
use serene_core::bot::records::{Change, Key};
use serene_core::bot::store::{self, RELEASES, Scan};
use serene_core::library::commit::{self, Payload};
use serene_core::library::subscriptions;
use serene_core::library::upkeep::{Step, Upkeep};
use serene_core::storage::{self, Transaction};
use serene_core::time::{Now, Time};

use super::{Surroundings, client};
use crate::disk;
use crate::log::{Body, Delivery, Exchange, FailedConnect, Response};
use crate::publisher::DialFault;
use crate::readers::Visit;
use crate::script::Request;
use crate::time::{Millis, NEVER};

const STOP: Ticket = Ticket(u64::MAX);
const UPKEEP: Ticket = Ticket(u64::MAX - 1);
const RELEASE: Ticket = Ticket(u64::MAX - 2);
/// An engine that is polled this often at one moment is spinning.
const MAX_POLLS: u32 = 1_000_000;

pub struct Process {
    engine: Engine,
    /// When it started, on the true clock and on its own.
    started: (Millis, Time),
    last_commit: Millis,
    events: BTreeMap<(Millis, u64), Box<Event>>,
    events_made: u64,
    bodies: BTreeMap<FetchId, Body>,
    payloads: BTreeMap<FetchId, Payload>,
    /// The first is under way. With each, the ask that is answered after it.
    upkeep: VecDeque<(Upkeep, Option<Ticket>)>,
    /// How often it has been polled, and at which moment.
    polls: (Millis, u32),
    /// Counts its small doings, by which a stop picks its moment.
    pub beats: u32,
    pub has_stopped: bool,
}

enum Event {
    Tell(Input),
    Ask(usize, Request),
    Visit(Visit),
    Upkeep,
    Load(Vec<Key>),
    Commit(Vec<Change>),
    Parse(FetchId, ParseAs),
    Arrive(Permit),
    /// The end of the exchange at this position in the log.
    Finish(usize, FetchId, Option<Response>, Result<Head, Failure>),
}

impl Process {
    pub fn start(world: &mut Surroundings, stored: Now) -> Process {
        let mut process = Process {
            engine: Engine::new(Policy::default(), world.rng.u64(..)),
            started: (world.now, stored.resumed_at(world.wall_at(world.now)).time),
            last_commit: world.now,
            events: BTreeMap::new(),
            events_made: 0,
            bodies: BTreeMap::new(),
            payloads: BTreeMap::new(),
            upkeep: VecDeque::new(),
            polls: (0, 0),
            beats: 0,
            has_stopped: false,
        };
        let (now, mut scan) = (process.clock(world, world.now), Some(Scan::default()));
        world.rows.restart(now);
        while let Some(from) = scan {
            let (restored, next) = world.rows.read(now, |tx| store::scan(tx, from));
            scan = (!matches!(restored, Restored::Done)).then_some(next);
            process.plan(world.now + 1, Event::Tell(Input::Restored(restored)));
        }
        process.begin_upkeep(world, Upkeep::erasures(), None);
        process
    }

    /// What the bot's clocks showed at a moment of this life.
    pub fn clock(&self, world: &Surroundings, at: Millis) -> Now {
        Now {
            time: Time(self.started.1.0 + at - self.started.0),
            wall: world.wall_at(at),
        }
    }

    pub fn ask(&mut self, world: &Surroundings, number: usize, request: Request) {
        self.plan(world.now, Event::Ask(number, request));
    }

    pub fn visit(&mut self, world: &mut Surroundings, visit: Visit) {
        self.soon(world, Event::Visit(visit));
    }

    fn carry_out(&mut self, world: &mut Surroundings, visit: &Visit) {
        let outcome = self.commit(world, |tx| visit.carry_out(tx));
        world
            .script
            .visited(world.now, visit, outcome, &mut world.log);
    }

    pub fn begin_upkeep(&mut self, world: &mut Surroundings, upkeep: Upkeep, ask: Option<Ticket>) {
        self.upkeep.push_back((upkeep, ask));
        if self.upkeep.len() == 1 {
            self.soon(world, Event::Upkeep);
        }
    }

    /// Takes the chores' steps up to the next that changes something.
    fn continue_upkeep(&mut self, world: &mut Surroundings) {
        let now = self.clock(world, world.now);
        while let Some((upkeep, _)) = self.upkeep.front_mut() {
            match world.rows.read(now, |tx| upkeep.next(tx)) {
                None => {
                    if let Some((_, Some(ask))) = self.upkeep.pop_front() {
                        self.soon(world, Event::Tell(Input::Asked(ask, Command::Release)));
                    }
                }
                Some(Step::Continue) => {}
                Some(Step::Ask(command)) => {
                    return self.soon(world, Event::Tell(Input::Asked(UPKEEP, command)));
                }
                Some(Step::Write(write)) => {
                    self.commit(world, write);
                    return self.soon(world, Event::Upkeep);
                }
            }
        }
    }

    /// As the real writer does, this tells the engine of any release that the commit stores.
    fn commit<T>(
        &mut self,
        world: &mut Surroundings,
        work: impl FnOnce(&mut Transaction) -> storage::Result<T>,
    ) -> T {
        self.last_commit = world.now;
        let now = self.clock(world, world.now);
        let (done, has_released) = world
            .rows
            .write(now, |tx| Ok((work(tx)?, tx.batch().adds_to(RELEASES))));
        if has_released {
            self.soon(world, Event::Tell(Input::Asked(RELEASE, Command::Release)));
        }
        done
    }

    fn apply(&mut self, world: &mut Surroundings, changes: Vec<Change>) {
        let payloads = changes.iter().filter_map(|change| match change {
            Change::Entries { fetch, .. }
            | Change::IconImage { fetch, .. }
            | Change::Article { fetch, .. } => self.payloads.remove_entry(fetch),
            _ => None,
        });
        let payloads = payloads.collect();
        self.commit(world, |tx| commit::apply(tx, changes, payloads));
    }

    pub fn stop(&mut self, world: &Surroundings) {
        self.plan(world.now, Event::Tell(Input::Asked(STOP, Command::Stop)));
    }

    /// Cuts off what is in flight, and gives the moment last stored, which is `saved` or later.
    pub fn end(self, world: &mut Surroundings, saved: Millis) -> Now {
        for event in self.events.values() {
            if let Event::Finish(number, ..) = &**event {
                world.log.exchanges[*number].end = world.now;
            }
        }
        self.clock(world, saved.max(self.last_commit))
    }

    pub fn next_moment(&self) -> Millis {
        let wake = self
            .engine
            .next_wake()
            .map(|time| (self.started.0.saturating_add(time.0)).saturating_sub(self.started.1.0));
        let event = self.events.keys().next().map(|(at, _)| *at);
        wake.into_iter().chain(event).min().unwrap_or(NEVER)
    }

    /// Lets one due event happen, and starts whatever the engine then asks for.
    pub fn work(&mut self, world: &mut Surroundings) {
        if let Some(event) = self
            .events
            .first_entry()
            .filter(|event| event.key().0 <= world.now)
        {
            let event = event.remove();
            self.beats += 1;
            self.happen(world, *event);
        }
        let now = self.clock(world, world.now);
        loop {
            self.polls = (
                world.now,
                if self.polls.0 == world.now {
                    self.polls.1 + 1
                } else {
                    0
                },
            );
            assert!(self.polls.1 < MAX_POLLS, "the engine is spinning");
            match self.engine.poll(now) {
                Some(Output::Load(keys)) => self.soon(world, Event::Load(keys)),
                Some(Output::Commit(changes)) => {
                    let delay = disk::commit_delay(&world.slow_disk, world.now, &mut world.log);
                    self.plan(world.now + delay + world.latency(), Event::Commit(changes));
                }
                Some(Output::Fetch(permit)) => self.soon(world, Event::Arrive(permit)),
                Some(Output::Parse(id, parse_as)) => self.soon(world, Event::Parse(id, parse_as)),
                Some(Output::Discard(id)) => {
                    drop((self.bodies.remove(&id), self.payloads.remove(&id)))
                }
                Some(Output::Reply(UPKEEP, Ok(_))) => self.soon(world, Event::Upkeep),
                Some(Output::Reply(UPKEEP | RELEASE, _)) => {}
                Some(Output::Reply(STOP, _)) => self.has_stopped = true,
                Some(Output::Reply(Ticket(number), answer)) => {
                    world
                        .script
                        .answered(world.now, number as usize, answer, &mut world.log)
                }
                None => return,
            }
        }
    }

    fn plan(&mut self, at: Millis, event: Event) {
        self.events_made += 1;
        self.events.insert((at, self.events_made), Box::new(event));
    }

    fn soon(&mut self, world: &mut Surroundings, event: Event) {
        self.plan(world.now + world.latency(), event);
    }

    fn happen(&mut self, world: &mut Surroundings, event: Event) {
        let now = self.clock(world, world.now);
        let input = match event {
            Event::Tell(input) => return self.engine.handle(now, input),
            Event::Ask(number, request) => {
                let command = match request {
                    Request::Bot(command) => command,
                    Request::Unsubscribe(account, feed) => {
                        let left =
                            self.commit(world, |tx| subscriptions::unsubscribe(tx, account, feed));
                        self.begin_upkeep(world, Upkeep::after_leaving(left), None);
                        Command::Release
                    }
                    Request::StartOver(visit) => {
                        self.carry_out(world, &visit);
                        let ask = Some(Ticket(number as u64));
                        return self.begin_upkeep(world, Upkeep::erasures(), ask);
                    }
                };
                return self
                    .engine
                    .handle(now, Input::Asked(Ticket(number as u64), command));
            }
            Event::Visit(visit) => return self.carry_out(world, &visit),
            Event::Upkeep => return self.continue_upkeep(world),
            Event::Load(keys) => {
                let load = |key| (key, world.rows.load(now, key));
                Input::Loaded(keys.into_iter().map(load).collect())
            }
            Event::Commit(changes) => {
                self.last_commit = world.now;
                if let Some(changes) = world.rows.put_off(now, changes) {
                    self.apply(world, changes);
                }
                Input::Committed
            }
            Event::Parse(id, parse_as) => {
                let body = self
                    .bodies
                    .remove(&id)
                    .expect("the engine parses a body once");
                let parse =
                    |tx: &Transaction| client::parse(&world.publishers.web, tx, &body, &parse_as);
                let (parsed, payload) = world.rows.read(now, parse);
                self.payloads.extend(payload.map(|payload| (id, payload)));
                Input::Parsed(id, parsed)
            }
            Event::Arrive(permit) => return self.arrive(world, &permit),
            Event::Finish(number, id, response, outcome) => {
                if let (Ok(Head { status: 200, .. }), Some(response)) = (&outcome, &response) {
                    self.bodies.insert(id, response.body.clone());
                }
                let exchange = &mut world.log.exchanges[number];
                exchange.complete = response
                    .as_ref()
                    .is_some_and(|response| response.delivery == Delivery::Whole);
                (exchange.end, exchange.response) = (world.now, response);
                Input::Fetched(id, outcome)
            }
        };
        self.soon(world, Event::Tell(input));
    }

    /// A connection that fails is logged with its request, which no real publisher could do.
    fn arrive(
        &mut self,
        world: &mut Surroundings,
        Permit {
            id,
            request: permitted,
            ..
        }: &Permit,
    ) {
        let Surroundings {
            now,
            publishers,
            log,
            ..
        } = world;
        let unsent = |kind| Event::Tell(Input::Fetched(*id, Err(client::failure(kind))));
        let Some(place) = publishers.web.locate(&permitted.url) else {
            return self.plan(*now, unsent(FailureKind::Refused));
        };
        let host = publishers.web.host(place.site);
        let kind = match publishers
            .dial(*now, host)
            .inspect(|fault| log.fire(fault.name()))
        {
            Some(fault @ (DialFault::Rebound | DialFault::Offline)) => {
                log.failed_connects.push(FailedConnect {
                    at: *now,
                    host: Some(host),
                    cause: fault.name(),
                });
                let kind = match fault {
                    DialFault::Offline => FailureKind::Dns,
                    _ => FailureKind::Refused,
                };
                return self.plan(*now + 1, unsent(kind));
            }
            Some(DialFault::Dns) => Some(FailureKind::Dns),
            Some(DialFault::Refused) => Some(FailureKind::Connect),
            Some(DialFault::BadCertificate) => Some(FailureKind::Certificate),
            Some(DialFault::Partition) | None => None,
        };
        let link = client::link(permitted, &publishers.web.sites[place.site]);
        let request = client::request(permitted, place);
        let (response, (lasts, outcome)) = match kind {
            Some(kind) => (None, (0, Err(client::failure(kind)))),
            None if let Some(dismissal) = publishers.turn_away(*now, &request, link, log) => {
                let outcome = Err(client::dismissed(dismissal.fault, link));
                if !dismissal.is_failure {
                    return self.plan(*now + 1, Event::Tell(Input::Fetched(*id, outcome)));
                }
                (None, (0, outcome))
            }
            None => {
                let behaviour = publishers.respond(*now, &request, log);
                let ending = client::exchange(permitted, &behaviour);
                (behaviour.response, ending)
            }
        };
        log.exchanges.push(Exchange::begin(*now, request));
        let finish = Event::Finish(log.exchanges.len() - 1, *id, response, outcome);
        self.plan(*now + lasts + world.rng.u64(1..80), finish);
    }
}
