//! What every HTTP handler shares.

use std::net::IpAddr;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::config::Settings;

#[derive(Clone)]
pub struct App {
    pub settings: Arc<Settings>,
    /// Cancelled when the daemon is told to stop. Endless responses must end with it.
    pub shutdown: CancellationToken,
}

/// An extension on every request: who sent it, as far as trusted proxies vouch.
#[derive(Clone, Copy, Debug)]
pub struct ClientIp(pub IpAddr);
