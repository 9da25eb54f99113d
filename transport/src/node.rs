//! Assembles the store, the client and the driver. Production and simulation both start here.

use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;

use ipnet::IpNet;
use serene_core::bot::Engine;
use serene_core::bot::command::Refusal;
use serene_core::bot::lane::Lane;
use serene_core::bot::policy::Policy;
use serene_core::library::upkeep::{Step, Upkeep};
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Now;
use tokio::task::JoinError;

use crate::cluster::{self, Cluster, Joining};
use crate::db::Store;
use crate::driver::{Bot, Driver, Fetcher};
use crate::env::{Dial, Env};
use crate::http::Client;
use crate::http::identity::{Identity, KeyError};
use crate::keys::Keys;
use crate::metrics::Metrics;

/// More than the jobs that may wait for a commit between robots.txt and their feed.
const MAX_IDLE_CONNECTIONS: usize = 256;

#[derive(Clone, Debug)]
pub struct NodeConfig {
    pub policy: Policy,
    /// For jitter only.
    pub seed: u64,
    pub identity: Identity,
    /// S1: networks that may be fetched from although they are not public.
    pub allow_networks: Vec<IpNet>,
    pub egress: Egress,
    /// How many files the bot may have open. It lowers [`Policy::max_jobs`] to fit.
    pub open_files: usize,
}

impl Default for NodeConfig {
    fn default() -> Self {
        NodeConfig {
            policy: Policy::default(),
            seed: 0,
            identity: Identity::default(),
            allow_networks: Vec::new(),
            egress: Egress::default(),
            open_files: 768,
        }
    }
}

impl NodeConfig {
    /// A quarter of the open files may be idle connections.
    pub(crate) fn idle_connections(&self) -> usize {
        MAX_IDLE_CONNECTIONS.min(self.open_files / 4)
    }

    /// Each job gets two of the rest, since a look-up or a race of addresses takes more than one.
    pub(crate) fn affordable_policy(&self) -> Policy {
        let affordable = (self.open_files - self.idle_connections()) / 2;
        Policy {
            max_jobs: self.policy.max_jobs.min(affordable).max(1),
            ..self.policy.clone()
        }
    }
}

/// I4: the source addresses of each lane. With none, the system chooses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Egress {
    pub scheduled: Vec<IpAddr>,
    pub first_add: Vec<IpAddr>,
    pub admin: Vec<IpAddr>,
}

impl Egress {
    pub fn of(&self, lane: Lane) -> &[IpAddr] {
        match lane {
            Lane::Scheduled => &self.scheduled,
            Lane::FirstAdd => &self.first_add,
            Lane::Admin => &self.admin,
        }
    }

    fn check(&self, dial: &dyn Dial) -> Result<(), NodeError> {
        for lane in [Lane::Scheduled, Lane::FirstAdd, Lane::Admin] {
            for &address in self.of(lane) {
                dial.check_source(address)
                    .map_err(|cause| NodeError::Egress {
                        lane,
                        address,
                        cause,
                    })?;
            }
        }
        Ok(())
    }
}

/// Why a node did not start, or stopped unasked.
#[derive(Debug, thiserror::Error)]
pub enum NodeError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Keys(#[from] KeyError),
    #[error(
        "the {} lane cannot send from {address}: {cause}; \
         give this machine that address, or take it out of the egress settings",
        lane.name()
    )]
    Egress {
        lane: Lane,
        address: IpAddr,
        cause: io::Error,
    },
    #[error("cannot listen for other nodes: {0}; choose another node_listen")]
    Listen(io::Error),
    #[error(
        "the node at {0} has another public_url or signature_form, and publishers must see one bot; \
         give every node the same"
    )]
    OtherIdentity(String),
    #[error("this node could not make its certificate: {0}")]
    Certificate(#[from] rcgen::Error),
    #[error("the bot's thread could not start: {0}")]
    Thread(io::Error),
    #[error("{}", crate::env::Panicked)]
    Panicked,
}

impl From<JoinError> for NodeError {
    fn from(_: JoinError) -> NodeError {
        NodeError::Panicked
    }
}

/// Runs the bot until [`Bot::stop`], or until the store fails. Dropping it is a crash.
pub type Running = Pin<Box<dyn Future<Output = Result<(), NodeError>>>>;

/// Where a node's state is.
pub enum Database {
    /// In a file that this node has to itself.
    File(redb::Database),
    /// In a database that any number of nodes share.
    Shared(Joining),
}

impl From<redb::Database> for Database {
    fn from(file: redb::Database) -> Database {
        Database::File(file)
    }
}

/// The handles of a node, for any thread.
#[derive(Clone)]
pub struct Node {
    pub bot: Bot,
    pub keys: Keys,
    pub metrics: Metrics,
    pub store: Store,
    /// If the database is shared.
    pub cluster: Option<Arc<Cluster>>,
}

impl Node {
    /// Reads can be answered at once. Commands wait until [`Running`] has restored the schedule.
    pub async fn start(
        config: NodeConfig,
        env: Env,
        database: impl Into<Database>,
    ) -> Result<(Node, Running), NodeError> {
        config.egress.check(&*env.dial)?;
        let metrics = Metrics::default();
        let (store, joining) = match database.into() {
            Database::File(file) => (Store::open(file, env, metrics.clone()).await?, None),
            Database::Shared(joining) => {
                let (remote, version) = (joining.database.clone(), joining.version);
                let store = Store::join(remote, version, env, metrics.clone()).await?;
                (store, Some(joining))
            }
        };
        let keys = Keys::open(config.identity.clone(), store.clone()).await?;
        let (env, keyring) = (store.env().clone(), keys.keyring().clone());
        let fetcher = Arc::new(Fetcher {
            store: store.clone(),
            client: Client::new(&config, env, keyring, metrics.clone()),
        });
        let (bot, questions) = Bot::channel();
        let (cluster, running): (_, Running) = match joining {
            Some(joining) => {
                let joined =
                    cluster::join(joining, config, fetcher.clone(), keys.clone(), questions);
                let (cluster, running) = joined.await?;
                (Some(cluster), running)
            }
            None => {
                let engine = Engine::new(config.affordable_policy(), config.seed);
                let driver = Driver::new(engine, fetcher.clone(), questions, None);
                (None, Box::pin(run_alone(driver, store.clone())))
            }
        };
        let running = async move {
            tokio::select! {
                biased;
                ended = running => ended,
                never = fetcher.client.close_idle() => match never {},
            }
        };
        let node = Node {
            bot,
            keys,
            metrics,
            store,
            cluster,
        };
        Ok((node, Box::pin(running)))
    }

    /// Runs work that the whole install must do once: always on a single machine, and in a cluster
    /// whenever this node leads. The node that `work` is given asks no later leader.
    pub async fn while_leading<Work: Future<Output = ()>>(&self, work: impl Fn(Node) -> Work) {
        let Some(cluster) = &self.cluster else {
            return work(self.clone()).await;
        };
        loop {
            let (bot, deposed) = cluster.next_term().await;
            let node = Node {
                bot,
                ..self.clone()
            };
            deposed.run_until_cancelled(work(node)).await;
            deposed.cancelled().await;
        }
    }

    pub fn now(&self) -> Now {
        self.store.now()
    }

    /// Does chores to their end.
    pub async fn carry_out<E>(&self, mut upkeep: Upkeep) -> Result<(), E>
    where
        E: From<StoreError> + From<Refusal>,
    {
        loop {
            let step;
            let next = move |tx: &Transaction| upkeep.next(tx).map(|step| (step, upkeep));
            (step, upkeep) = self.store.read(next).await?;
            match step {
                None => return Ok(()),
                Some(Step::Continue) => {}
                Some(Step::Write(write)) => self.store.write(write).await?,
                // These are refused only while no engine runs.
                Some(Step::Ask(command)) => drop(self.bot.ask(command).await?),
            }
        }
    }
}

async fn run_alone(driver: Driver, store: Store) -> Result<(), NodeError> {
    let outcome = driver.run().await;
    // After a failed commit, reads fail too. Only the writer knows the cause.
    store.close().await.map_err(NodeError::from).and(outcome)
}
