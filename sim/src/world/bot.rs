//! The bot's process: the production node, and the readers and verifiers who talk to it.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serene_core::bot::command::{Answer, Command, Refusal};
use serene_core::library::check::reconcile;
use serene_core::library::subscriptions;
use serene_core::library::upkeep::Upkeep;
use serene_core::storage::{StoreError, Transaction};
use serene_transport::db::open_backend;
use serene_transport::env::Env;
use serene_transport::http::identity::{AgentForm, Identity};
use serene_transport::node::{Egress, Node, NodeConfig};
use tokio::sync::mpsc;

use super::machine::PUBLISHER_NETWORKS;
use super::{Stage, State};
use crate::log::{ADMIN_SOURCE, FIRST_ADD_SOURCE, PublicKey, SCHEDULED_SOURCES};
use crate::readers::{self, Visit};
use crate::scenario::Step;
use crate::script::Request;
use crate::time::HOUR;

pub const HOST: &str = "bot";

type Failure = Box<dyn Error>;
pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

pub enum Order {
    Ask(usize, Box<Request>),
    Visit(Visit),
    Look,
    RotateKey,
    Stop,
    /// Take the last view, and end.
    Finish,
}

/// One life of the process, from opening the database until it ends by itself.
pub(super) async fn live(stage: Stage) -> turmoil::Result {
    let (orders, inbox) = mpsc::unbounded_channel();
    stage.state().orders = Some(orders);
    let ending = run(&stage, inbox).await;
    stage.state().ending = Some(ending.map_err(|error| error.to_string()));
    Ok(())
}

async fn run(stage: &Stage, inbox: mpsc::UnboundedReceiver<Order>) -> Result {
    let machine = Arc::new(stage.clone());
    let env = Env {
        dial: machine.clone(),
        clock: Arc::new(stage.clock.clone()),
        offload: machine,
    };
    let seed = stage.state().rng.u64(..);
    let (node, running) = Node::start(config(seed)?, env, open_backend(stage.disk.open())?).await?;
    node.store.write(readers::create_accounts).await?;
    look(stage, &node).await?;
    tokio::task::spawn_local(keep_house(stage.clone(), node.clone()));
    tokio::select! {
        biased;
        ended = running => Ok(ended?),
        failed = verify(stage, &node) => failed,
        finished = obey(stage, &node, inbox) => finished,
    }
}

pub(super) fn config(seed: u64) -> Result<NodeConfig> {
    let agent_form = [AgentForm::String, AgentForm::Dictionary][seed as usize % 2];
    Ok(NodeConfig {
        seed,
        identity: Identity {
            public_url: Some(serene_core::bot::policy::DEFAULT_PUBLIC_URL.parse()?),
            agent_form,
        },
        allow_networks: vec![
            PUBLISHER_NETWORKS[0].parse()?,
            PUBLISHER_NETWORKS[1].parse()?,
        ],
        egress: Egress {
            scheduled: SCHEDULED_SOURCES.into(),
            first_add: vec![FIRST_ADD_SOURCE],
            admin: vec![ADMIN_SOURCE],
        },
        ..NodeConfig::default()
    })
}

async fn obey(stage: &Stage, node: &Node, mut inbox: mpsc::UnboundedReceiver<Order>) -> Result {
    while let Some(order) = inbox.recv().await {
        if matches!(order, Order::Finish) {
            break;
        }
        tokio::task::spawn_local(carry_out(stage.clone(), node.clone(), order));
    }
    finish(stage, node).await
}

/// Takes the last view, and checks that the rows agree.
pub(super) async fn finish(stage: &Stage, node: &Node) -> Result {
    look(stage, node).await?;
    let problems = node.store.write(reconcile).await?;
    problems
        .into_iter()
        .next()
        .map_or(Ok(()), |problem| Err(problem.into()))
}

pub(super) async fn carry_out(stage: Stage, node: Node, order: Order) -> Result {
    match order {
        Order::Ask(number, request) => {
            let answer = ask(&stage, &node, *request).await;
            stage.state().answered(stage.clock.now(), number, answer);
        }
        Order::Visit(visit) => pay_visit(&stage, &node, visit).await?,
        Order::Look => look(&stage, &node).await?,
        Order::RotateKey => {
            // The last copy without the new key is the one that stays cached the longest.
            read_directory(&stage, &node).await?;
            node.keys.rotate().await?;
            stage.state().log.fire(Step::ROTATION);
            read_directory(&stage, &node).await?;
        }
        Order::Stop | Order::Finish => node.bot.stop().await,
    }
    Ok(())
}

pub(super) async fn ask(stage: &Stage, node: &Node, request: Request) -> Answer {
    match request {
        Request::Bot(command) => node.bot.ask(command).await,
        Request::Unsubscribe(account, feed) => {
            let left = node
                .store
                .write(move |tx| subscriptions::unsubscribe(tx, account, feed));
            let left = left.await.or(Err(Refusal::Stopping))?;
            let (answer, node) = (node.bot.ask(Command::Release).await, node.clone());
            tokio::task::spawn_local(async move {
                node.carry_out::<Failure>(Upkeep::after_leaving(left)).await
            });
            answer
        }
        Request::StartOver(visit) => {
            let removed = pay_visit(stage, node, visit).await;
            removed.or(Err(Refusal::Stopping))?;
            let finished = node.carry_out::<Failure>(Upkeep::erasures()).await;
            finished.or(Err(Refusal::Stopping))?;
            node.bot.ask(Command::Release).await
        }
    }
}

async fn pay_visit(stage: &Stage, node: &Node, visit: Visit) -> Result {
    let clock = stage.clock.clone();
    let pay = move |tx: &mut Transaction| Ok((clock.now(), visit.carry_out(tx)?, visit));
    let (at, outcome, visit) = commit_visit(stage, node, pay).await?;
    let State { script, log, .. } = &mut *stage.state();
    script.visited(at, &visit, outcome, log);
    Ok(())
}

/// Fails if the visit is given up before its commit, or before its answer.
async fn commit_visit<T: Send + 'static>(
    stage: &Stage,
    node: &Node,
    work: impl FnOnce(&mut Transaction) -> Result<T, StoreError> + Send + 'static,
) -> Result<T> {
    let (watched, turn) = (stage.clone(), stage.state().visits_given_up);
    let goes_on = move || {
        (watched.state().visits_given_up == turn)
            .then_some(())
            .ok_or(StoreError::Closed)
    };
    let before = goes_on.clone();
    let done = node
        .store
        .write(move |tx| before().and_then(|()| work(tx)))
        .await?;
    goes_on()?;
    stage.state().is_visiting = false;
    Ok(done)
}

pub(super) async fn keep_house(stage: Stage, node: Node) -> Result {
    node.carry_out::<Failure>(Upkeep::erasures()).await?;
    let retention = stage.state().log.retention.map(Duration::from_millis);
    loop {
        stage.clock.sleep(HOUR).await;
        node.carry_out::<Failure>(Upkeep::housekeeping(retention))
            .await?;
    }
}

/// Publishers' verifiers read the key directory now and then.
async fn verify(stage: &Stage, node: &Node) -> Result {
    loop {
        read_directory(stage, node).await?;
        stage.clock.sleep(3 * HOUR).await;
    }
}

pub(super) async fn read_directory(stage: &Stage, node: &Node) -> Result {
    let directory = node.keys.directory().await?;
    let directory: serde_json::Value = serde_json::from_str(&directory.body)?;
    let key = |key: &serde_json::Value| {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(key["x"].as_str()?).ok()?;
        Some(PublicKey {
            id: key["kid"].as_str()?.to_owned(),
            bytes: bytes.try_into().ok()?,
        })
    };
    let keys = directory["keys"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(key);
    let at = stage.clock.now();
    stage.state().log.directories.push((at, keys.collect()));
    Ok(())
}

pub(super) async fn look(stage: &Stage, node: &Node) -> Result {
    let (at, held) = (stage.clock.now(), stage.state().script.held.clone());
    let sight = commit_visit(stage, node, move |tx| readers::look(tx, &held)).await?;
    let (until, State { script, log, .. }) = (stage.clock.now(), &mut *stage.state());
    script.saw(at..=until, sight, log);
    Ok(())
}
