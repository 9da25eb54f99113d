//! Assembles the store, the client and the driver. Production and simulation both start here.

use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::time::Duration;

use ipnet::IpNet;
use serene_core::lane::Lane;
use serene_core::policy::{self, Policy};
use url::Url;

use crate::driver::Bot;
use crate::env::Env;
use crate::metrics::Metrics;

#[derive(Clone, Debug)]
pub struct NodeConfig {
    pub policy: Policy,
    /// For jitter only.
    pub seed: u64,
    /// I1, I2: the origin of the bot page and the key directory.
    pub public_url: Url,
    /// S1: networks that may be fetched from although they are not public.
    pub allow_networks: Vec<IpNet>,
    pub egress: Egress,
    /// How long entries are kept. Without it, nothing is deleted.
    pub retention: Option<Duration>,
    /// How many files the bot may have open. It lowers [`Policy::max_jobs`] to fit.
    pub open_files: usize,
}

impl Default for NodeConfig {
    fn default() -> Self {
        NodeConfig {
            policy: Policy::default(),
            seed: 0,
            public_url: Url::parse(policy::DEFAULT_PUBLIC_URL).expect("the default is a URL"),
            allow_networks: Vec::new(),
            egress: Egress::default(),
            retention: None,
            open_files: 768,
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
}

/// Why a node did not start, or stopped unasked.
#[derive(Debug, thiserror::Error)]
pub enum NodeError {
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

/// Runs the bot until [`Bot::stop`], or until the store fails. Dropping it is a crash.
pub type Running = Pin<Box<dyn Future<Output = Result<(), NodeError>>>>;

/// The handles of a node, for any thread.
#[derive(Clone)]
pub struct Node {
    pub bot: Bot,
    pub metrics: Metrics,
}

impl Node {
    /// Reads can be answered at once. Commands wait until [`Running`] has restored the schedule.
    pub async fn start(
        _config: NodeConfig,
        _env: Env,
        _database: redb::Database,
    ) -> Result<(Node, Running), NodeError> {
        let _ = Bot::channel();
        todo!()
    }
}
