//! Assembles the store, the client and the driver. Production and simulation both start here.

use std::io;
use std::net::IpAddr;
use std::pin::Pin;

use ipnet::IpNet;
use serene_core::bot::Engine;
use serene_core::bot::lane::Lane;
use serene_core::bot::policy::Policy;
use serene_core::library::upkeep::{Step, Upkeep};
use serene_core::storage::{StoreError, Transaction};
use serene_core::time::Now;
use tokio::task::JoinError;

use crate::db::Store;
use crate::driver::{Bot, Driver};
use crate::env::{Dial, Env};
use crate::http::Client;
use crate::http::identity::{Identity, KEYS_BLOB, KeyError, KeyInfo, Keyring};
use crate::metrics::Metrics;

/// Enough for the requests of a second or so at full speed.
const MAX_IDLE_CONNECTIONS: usize = 512;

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
    fn affordable_policy(&self) -> Policy {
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

/// The handles of a node, for any thread.
#[derive(Clone)]
pub struct Node {
    pub bot: Bot,
    pub keyring: Keyring,
    pub metrics: Metrics,
    pub store: Store,
}

impl Node {
    /// Reads can be answered at once. Commands wait until [`Running`] has restored the schedule.
    pub async fn start(
        config: NodeConfig,
        env: Env,
        database: redb::Database,
    ) -> Result<(Node, Running), NodeError> {
        config.egress.check(&*env.dial)?;
        let metrics = Metrics::default();
        let store = Store::open(database, env.clone(), metrics.clone()).await?;
        let keys = store.get_meta(KEYS_BLOB).await?;
        let save = |blob| store.put_meta(KEYS_BLOB, blob);
        let keyring = Keyring::open(config.identity.clone(), keys, store.now(), save).await?;
        let client = Client::new(&config, env.clone(), keyring.clone(), metrics.clone());
        let engine = Engine::new(config.affordable_policy(), config.seed);
        let (driver, bot) = Driver::new(engine, env, store.clone(), client);
        let node = Node {
            bot,
            keyring,
            metrics,
            store,
        };
        Ok((node, Box::pin(driver.run())))
    }

    pub fn now(&self) -> Now {
        self.store.now()
    }

    /// Does chores to their end.
    pub async fn carry_out(&self, mut upkeep: Upkeep) -> Result<(), StoreError> {
        loop {
            let step;
            let next = move |tx: &Transaction| upkeep.next(tx).map(|step| (step, upkeep));
            (step, upkeep) = self.store.read(next).await?;
            match step {
                None => return Ok(()),
                Some(Step::Continue) => {}
                Some(Step::Write(write)) => self.store.write(write).await?,
                // The engine refuses these only when it is stopping.
                Some(Step::Ask(command)) => {
                    drop(self.bot.ask(command).await.or(Err(StoreError::Closed))?)
                }
            }
        }
    }

    /// Publishes a new signing key, which signs once cached directories have expired.
    pub async fn rotate_key(&self) -> Result<Vec<KeyInfo>, KeyError> {
        let store = self.store.clone();
        let save = |blob| async move { store.put_meta(KEYS_BLOB, blob).await };
        self.keyring.rotate(self.now(), save).await
    }
}
