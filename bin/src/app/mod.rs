//! The application: the one way from the web reader, the APIs and the command line to the library
//! and the bot.

pub mod limit;
pub mod scratch;
pub mod search;
mod service;

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use serene_core::library::labels::LabelCount;
pub use serene_core::library::model::*;
pub use serene_core::library::overview::{FeedCount, FeedName, Overview};
pub use serene_core::library::query::*;
pub use serene_core::library::rules::saved::SavedSearch;
pub use serene_core::library::rules::{Preview, RuleId};
use serene_transport::keys::Keys;
use serene_transport::metrics::Metrics;
use tokio_util::sync::CancellationToken;

pub use self::service::{
    Added, Changes, FeedChange, HostDetails, ImportReport, InstallStatus, Issued, Missing, NewRule,
    Objection, Opened, Piece, Progress, Question, RuleInfo, Service, ServiceConfig, ServiceError,
    Then, composed,
};
use crate::app::search::Search;
use crate::config::Settings;

#[derive(Clone)]
pub struct App {
    pub service: Service,
    pub keys: Keys,
    pub metrics: Metrics,
    pub search: Search,
    pub settings: Arc<Settings>,
    /// Cancelled when the daemon is told to stop. Endless responses must end with it.
    pub shutdown: CancellationToken,
}

/// An extension on every request: who sent it, as far as trusted proxies vouch.
#[derive(Clone, Copy, Debug)]
pub struct ClientIp(pub IpAddr);

/// No lock here guards anything that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
