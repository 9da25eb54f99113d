//! What every HTTP handler shares.

pub mod limit;
pub mod search;

use std::net::IpAddr;
use std::sync::Arc;

use serene_transport::http::identity::Keyring;
use serene_transport::metrics::Metrics;
pub use serene_transport::service::*;
use tokio_util::sync::CancellationToken;

use crate::app::limit::Limits;
use crate::app::search::Search;
use crate::config::Settings;

#[derive(Clone)]
pub struct App {
    pub service: Service,
    pub keyring: Keyring,
    pub metrics: Metrics,
    pub search: Search,
    pub limits: Arc<Limits>,
    pub settings: Arc<Settings>,
    /// Cancelled when the daemon is told to stop. Endless responses must end with it.
    pub shutdown: CancellationToken,
}

/// An extension on every request: who sent it, as far as trusted proxies vouch.
#[derive(Clone, Copy, Debug)]
pub struct ClientIp(pub IpAddr);
