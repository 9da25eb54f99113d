//! Three production nodes on one simulated database, in the same world and under the same auditor.

mod database;
mod machine;
mod process;
mod record;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use serene_core::storage::Memory;
use serene_transport::cluster::NodeRole;
use serene_transport::db::remote::Signals;
use tokio::sync::mpsc;

use self::machine::Machine;
use super::bot::Order;
use super::{PATIENCE, Stage, TICK, is_in_transit, server, turmoil_for};
use crate::log::{Log, Strike};
use crate::scenario::{NODES, Scenario, Trigger, Trouble, TroubleKind, Victim};
use crate::script::{Cue, Request};
use crate::time::{Millis, SECOND};

pub const TAKEOVER: &str = "node: took over from another";
const HOSTS: [&str; NODES] = ["node0", "node1", "node2"];
/// A reader gives up on a visit after this long, which two slow commits do not take.
const VISIT_PATIENCE: Millis = 10 * SECOND;

/// What the nodes and their conductor share, beside the [`Stage`].
#[derive(Clone, Default)]
struct Fleet {
    state: Arc<Mutex<FleetState>>,
    /// Apart, since a commit holds it while the node's own code runs.
    rows: Arc<Mutex<Memory>>,
}

#[derive(Default)]
struct FleetState {
    nodes: [NodeState; NODES],
    /// Those that have struck and not ended.
    troubles: Vec<Strike>,
    /// How far ahead the database's clock is.
    skew: i64,
    /// The node that was last elected.
    leader: Option<usize>,
    addressee: usize,
    /// How many commits have stored an intent.
    intents: u32,
    /// The tasks that a trouble holds up, or that wait for signals.
    held: Vec<Waker>,
    /// Whether a commit has woken a task on a host that may have had its step.
    has_woken: bool,
    /// The node of each ask that is open.
    asks: BTreeMap<usize, usize>,
    /// When each ask was left without an answer.
    given_up: Vec<(usize, Millis)>,
    ending: Option<Result<(), String>>,
}

#[derive(Default)]
struct NodeState {
    role: NodeRole,
    /// The way to its process, once that has joined.
    orders: Option<mpsc::UnboundedSender<Order>>,
    is_down: bool,
    /// Its process has ended after a stop.
    has_ended: bool,
    /// Those that it has yet to hear.
    signals: Signals,
}

impl Fleet {
    fn state(&self) -> MutexGuard<'_, FleetState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FleetState {
    fn suffers(&self, node: usize, kinds: &[TroubleKind]) -> bool {
        (self.troubles.iter()).any(|it| it.node == Some(node) && kinds.contains(&it.kind))
    }

    fn is_database_down(&self) -> bool {
        let is_down = |kind| {
            matches!(
                kind,
                TroubleKind::DatabaseRestart | TroubleKind::Failover(_)
            )
        };
        self.troubles.iter().any(|trouble| is_down(trouble.kind))
    }

    /// The nodes that a load balancer would send readers to.
    fn healthy(&self) -> Vec<usize> {
        let is_healthy = |&node: &usize| {
            let NodeState { role, orders, .. } = &self.nodes[node];
            let is_troubled = self.troubles.iter().any(|it| it.node == Some(node));
            role.serves_readers() && orders.is_some() && !is_troubled && !self.is_database_down()
        };
        (0..NODES).filter(is_healthy).collect()
    }

    fn send(&self, node: usize, order: Order) {
        (self.nodes[node].orders.as_ref()).map(|orders| orders.send(order));
    }

    fn wake_all(&mut self) {
        self.has_woken = true;
        self.held.drain(..).for_each(Waker::wake);
    }
}

struct Conductor<'a> {
    sim: turmoil::Sim<'a>,
    stage: Stage,
    fleet: Fleet,
    end: Millis,
    planned: VecDeque<Trouble>,
    /// Each with the count of beats or intents at which it strikes.
    looming: Vec<(Trouble, u32)>,
    has_begun: bool,
    /// When the visit that is under way is given up. Visits take turns, so that they are logged in
    /// the order of their commits.
    visit_ends: Option<Millis>,
    /// A visit went unanswered, so readers must look before they do anything else.
    must_look: bool,
    finishing: bool,
}

pub fn run(scenario: &Scenario) -> Log {
    let (stage, fleet) = (Stage::new(scenario), Fleet::default());
    if scenario.seed % 2 == 1 {
        let nodes = &mut fleet.state().nodes;
        (nodes[0].role, nodes[2].role) = (NodeRole::Web, NodeRole::Fetch);
    }
    let mut log = stage.play(|| Conductor::new(scenario, stage.clone(), fleet.clone()).conduct());
    record::complete(&mut log, &scenario.web, &fleet.state().given_up);
    log
}

impl Conductor<'_> {
    fn new(scenario: &Scenario, stage: Stage, fleet: Fleet) -> Self {
        let (mut sim, web) = (turmoil_for(scenario), stage.clone());
        sim.host(server::HOST, move || server::serve(web.clone()));
        for (node, host) in HOSTS.into_iter().enumerate() {
            let machine = Machine::new(stage.clone(), fleet.clone(), node);
            sim.host(host, move || process::live(machine.clone()));
        }
        Conductor {
            sim,
            stage,
            fleet,
            end: scenario.end,
            planned: scenario.troubles.iter().copied().collect(),
            looming: Vec::new(),
            has_begun: false,
            visit_ends: None,
            must_look: true,
            finishing: false,
        }
    }

    fn conduct(mut self) -> Result<(), String> {
        loop {
            self.sim.step().map_err(|error| error.to_string())?;
            let now = self.stage.clock.now();
            let mut fleet = self.fleet.state();
            if let Some(ending) = fleet.ending.take() {
                return ending;
            }
            if now > self.end + PATIENCE {
                return Err("the nodes do not answer their readers".to_owned());
            }
            self.has_begun |= fleet.nodes.iter().all(|node| node.orders.is_some());
            let mut acted = std::mem::take(&mut fleet.has_woken);
            drop(fleet);
            if self.has_begun {
                acted |= self.heal(now) | self.strike(now) | self.play(now);
            }
            let next = if acted { now } else { self.next_moment(now) };
            self.stage.clock.advance(next);
        }
    }

    /// The latest that the world must be stepped again. Timers may bring that forward.
    fn next_moment(&self, now: Millis) -> Millis {
        let (is_up, fleet) = (self.is_up(), self.fleet.state());
        let moments = [
            is_in_transit(&self.sim).then_some(now + TICK),
            is_up.then(|| self.stage.state().script.next_at(true)),
            (self.planned.front().map(|next| next.at)).filter(|_| self.has_begun),
            fleet.troubles.iter().map(|it| it.during.end).min(),
            self.visit_ends,
            (now < self.end).then_some(self.end),
        ];
        (moments.into_iter().flatten()).fold(now + PATIENCE, Millis::min)
    }

    fn is_up(&self) -> bool {
        let is_free = self.has_begun && self.visit_ends.is_none() && !self.finishing;
        is_free && !self.fleet.state().healthy().is_empty()
    }

    /// Plays the steps that are due, and says whether there were any.
    fn play(&mut self, now: Millis) -> bool {
        let mut acted = false;
        if !self.stage.state().is_visiting {
            self.visit_ends = None;
        } else if self.visit_ends.take_if(|at| *at <= now).is_some() {
            self.stage.state().give_up_visit(now);
            self.must_look = true;
        }
        while self.is_up() {
            let (state, mut fleet) = (&mut *self.stage.state(), self.fleet.state());
            let healthy = fleet.healthy();
            let node = healthy[state.rng.usize(..healthy.len())];
            let order = if std::mem::take(&mut self.must_look) {
                Order::Look
            } else if now >= self.end {
                self.finishing = true;
                Order::Finish
            } else {
                match state.script.next(now, true, &mut state.log) {
                    Some(Cue::Ask(number, request)) => {
                        fleet.asks.insert(number, node);
                        Order::Ask(number, request)
                    }
                    Some(Cue::Visit(visit)) => Order::Visit(visit),
                    Some(Cue::RotateKey) => Order::RotateKey,
                    Some(Cue::Stop(_) | Cue::JumpClock(_)) => {
                        unreachable!("a cluster has troubles")
                    }
                    None => break,
                }
            };
            state.is_visiting = match &order {
                Order::Ask(_, request) => matches!(**request, Request::StartOver(_)),
                order => matches!(order, Order::Visit(_) | Order::Look),
            };
            self.visit_ends = state.is_visiting.then_some(now + VISIT_PATIENCE);
            fleet.send(node, order);
            acted = true;
        }
        acted
    }

    /// Begins the troubles whose moment has come, and says whether there were any.
    fn strike(&mut self, now: Millis) -> bool {
        let (beats, intents) = (self.stage.state().beats, self.fleet.state().intents);
        while let Some(trouble) = self.planned.pop_front_if(|next| next.at <= now) {
            let count = match trouble.after {
                Trigger::Beats(more) => beats + more,
                Trigger::Intent => intents + 1,
            };
            self.looming.push((trouble, count));
        }
        let is_due = |(trouble, count): &mut (Trouble, u32)| match trouble.after {
            Trigger::Beats(_) => *count <= beats,
            // A later intent might have the trouble outlast the run.
            Trigger::Intent => *count <= intents || trouble.at + 10 * SECOND <= now,
        };
        let due = Vec::from_iter(self.looming.extract_if(.., is_due));
        for (
            Trouble {
                kind,
                victim,
                lasts,
                ..
            },
            _,
        ) in &due
        {
            let mut fleet = self.fleet.state();
            let node = kind.has_victim().then_some(match *victim {
                Victim::Leader => fleet.leader.unwrap_or(0),
                Victim::Addressee => fleet.addressee,
                Victim::Node(node) => node,
            });
            if node.is_some_and(|node| fleet.nodes[node].orders.is_none()) {
                continue;
            }
            let strike = Strike {
                kind: *kind,
                node,
                during: now..now + lasts,
            };
            fleet.troubles.push(strike.clone());
            if let (TroubleKind::Stop, Some(node)) = (kind, node) {
                fleet.send(node, Order::Stop);
            }
            drop(fleet);
            if let (TroubleKind::Kill, Some(node)) = (kind, node) {
                self.take_down(node, now);
            }
            let log = &mut self.stage.state().log;
            log.fire(kind.name());
            log.strikes.push(strike);
        }
        !due.is_empty()
    }

    /// Ends the troubles whose time is up, starts their nodes again, and says whether it did anything.
    fn heal(&mut self, now: Millis) -> bool {
        let mut fleet = self.fleet.state();
        let over = Vec::from_iter((fleet.troubles).extract_if(.., |it| it.during.end <= now));
        for strike in &over {
            if let TroubleKind::Failover(jump) = strike.kind {
                fleet.skew += jump;
                self.stage.state().log.clock_jumps.push((now, jump));
            }
            fleet.wake_all();
        }
        drop(fleet);
        let mut acted = !over.is_empty();
        for (node, host) in HOSTS.into_iter().enumerate() {
            if std::mem::take(&mut self.fleet.state().nodes[node].has_ended) {
                self.take_down(node, now);
                acted = true;
            }
            let mut fleet = self.fleet.state();
            let stays_down = fleet.suffers(node, &[TroubleKind::Stop, TroubleKind::Kill]);
            if fleet.nodes[node].is_down && !stays_down {
                fleet.nodes[node].is_down = false;
                drop(fleet);
                self.sim.bounce(host);
                acted = true;
            }
        }
        acted
    }

    /// The host stays, so that it refuses connections.
    fn take_down(&mut self, node: usize, now: Millis) {
        let mut fleet = self.fleet.state();
        let asks = fleet.asks.extract_if(.., |_, at| *at == node);
        let given_up = Vec::from_iter(asks.map(|(number, _)| (number, now)));
        fleet.given_up.extend(given_up);
        (fleet.nodes[node].is_down, fleet.nodes[node].orders) = (true, None);
        drop(fleet);
        self.sim.bounce(HOSTS[node]);
    }
}
