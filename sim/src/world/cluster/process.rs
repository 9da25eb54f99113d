//! A node's process, and the readers and verifiers who talk to it.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::command::Refusal;
use serene_core::bot::lane::Lane;
use serene_core::storage::StoreError;
use serene_transport::cluster::Joining;
use serene_transport::env::{Clock, Env};
use serene_transport::http::identity::AgentForm;
use serene_transport::node::{Database, Node, NodeError, Running};
use tokio::sync::mpsc;

use super::{HOSTS, Machine, TAKEOVER};
use crate::readers;
use crate::world::bot::{self, Order, Result};

/// No lane has this address, so the auditor objects to a request from a node of the wrong role.
const NO_LANE: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 99);

/// One life of the process. A node that is down has none.
pub async fn live(machine: Machine) -> turmoil::Result {
    if !machine.fleet.state().nodes[machine.node].is_down {
        let outcome = run(&machine).await;
        let mut fleet = machine.fleet.state();
        match outcome {
            Ok(()) => fleet.nodes[machine.node].has_ended = true,
            Err(error) => fleet.ending = Some(Err(error.to_string())),
        }
    }
    std::future::pending().await
}

async fn run(machine: &Machine) -> Result {
    let (node, running) = start(machine).await?;
    let (orders, mut inbox) = mpsc::unbounded_channel();
    machine.fleet.state().nodes[machine.node].orders = Some(orders);
    let obey = async {
        while let Some(order) = inbox.recv().await {
            tokio::task::spawn_local(carry_out(machine.clone(), node.clone(), order));
        }
    };
    let lead = async |leader: Node| {
        if (machine.fleet.state().leader.replace(machine.node)).is_some_and(|it| it != machine.node)
        {
            machine.stage.state().log.fire(TAKEOVER);
        }
        drop(bot::keep_house(machine.stage.clone(), leader).await);
    };
    tokio::select! {
        biased;
        ended = running => Ok(ended?),
        () = obey => Ok(()),
        () = node.while_leading(lead) => Ok(()),
    }
}

/// Tries again while the database is away, as a service manager would.
async fn start(machine: &Machine) -> Result<(Node, Running)> {
    let shared = Arc::new(machine.clone());
    let role = machine.fleet.state().nodes[machine.node].role;
    loop {
        let mut config = bot::config(machine.stage.state().rng.u64(..))?;
        config.identity.agent_form = AgentForm::String;
        let egress = &mut config.egress;
        for (lane, sources) in [
            (Lane::Scheduled, &mut egress.scheduled),
            (Lane::FirstAdd, &mut egress.first_add),
            (Lane::Admin, &mut egress.admin),
        ] {
            if !role.sends(lane) {
                *sources = vec![NO_LANE.into()];
            }
        }
        let env = Env {
            dial: shared.clone(),
            clock: shared.clone(),
            offload: shared.clone(),
        };
        let joining = Joining {
            database: shared.clone(),
            network: shared.clone(),
            address: Some(HOSTS[machine.node].to_owned()),
            role,
            published: Vec::new(),
            version: env!("CARGO_PKG_VERSION"),
        };
        let started = async {
            let started = Node::start(config, env, Database::Shared(joining)).await?;
            started.0.store.write(readers::create_accounts).await?;
            Ok(started)
        };
        match started.await {
            Err(NodeError::Store(StoreError::Unavailable(_))) => {}
            started => return Ok(started?),
        }
        (machine.sleep_until(machine.elapsed() + Duration::from_secs(1))).await;
    }
}

async fn carry_out(machine: Machine, node: Node, order: Order) {
    let stage = &machine.stage;
    match order {
        Order::Ask(number, request) => {
            let answer = bot::ask(stage, &node, *request).await;
            let (now, mut fleet) = (stage.clock.now(), machine.fleet.state());
            fleet.asks.remove(&number);
            match answer {
                Err(Refusal::Stopping | Refusal::NoNode) => fleet.given_up.push((number, now)),
                answer => stage.state().answered(now, number, answer),
            }
        }
        Order::Look => {
            drop(bot::read_directory(stage, &node).await);
            drop(bot::look(stage, &node).await);
        }
        Order::Finish => {
            let outcome = bot::finish(stage, &node).await;
            machine.fleet.state().ending = Some(outcome.map_err(|error| error.to_string()));
        }
        // What fails here has no answer, and the conductor knows what to make of that.
        order => drop(bot::carry_out(stage.clone(), node, order).await),
    }
}
