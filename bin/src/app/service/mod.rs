//! What a reader or operator may ask: the one layer behind the command line, the web reader and
//! the APIs.
//!
//! A method that takes an account touches only what that account may see. One that takes `by`
//! is for the owner alone.

mod accounts;
mod archive;
mod carried_rules;
mod catalogue;
mod credentials;
mod delivery;
mod entries;
mod error;
mod feed_settings;
mod following;
mod full_text;
mod hosts;
mod hubs;
mod import;
mod labels;
mod miniflux;
mod model;
mod objection;
mod operator;
mod outlets;
mod reading;
mod rules;
mod search;
mod secret;
mod selection;
mod shares;
mod subscriptions;
mod sync;
#[cfg(test)]
mod tests;
mod upkeep;

use std::sync::Arc;
use std::time::Duration;

use serene_core::library::{AccountId, OWNER};
use serene_core::time::Now;
use serene_transport::db::Store;
use serene_transport::driver::Bot;
use serene_transport::node::Node;
use tokio::sync::{Mutex, Semaphore};

pub use self::accounts::composed;
pub use self::archive::Piece;
pub use self::error::{Missing, ServiceError};
pub use self::feed_settings::FeedChange;
pub use self::hosts::HostDetails;
pub use self::model::*;
pub use self::objection::Objection;
pub use self::reading::{Changes, Opened};
pub use self::rules::{NewRule, RuleInfo, Then};
pub use self::search::Question;
use self::shares::Shares;
use crate::app::scratch::Scratch;

type Result<T, E = ServiceError> = std::result::Result<T, E>;

#[derive(Clone, Copy)]
pub struct ServiceConfig {
    /// Entries that no mark keeps are removed this long after they arrived.
    pub retention: Option<Duration>,
    /// For each account but the owner's.
    pub max_feeds: usize,
    /// Whether the operator has turned full articles on.
    pub full_text: bool,
}

#[derive(Clone)]
pub struct Service {
    store: Store,
    bot: Bot,
    node: Node,
    config: ServiceConfig,
    shares: Arc<Shares>,
    hashers: Arc<Semaphore>,
    pub scratch: Scratch,
    /// Held during chores, so that a backup does not begin in the middle of an erasure.
    upkeep: Arc<Mutex<()>>,
}

impl Service {
    pub fn new(node: Node, config: ServiceConfig) -> Service {
        Service {
            store: node.store.clone(),
            bot: node.bot.clone(),
            scratch: Scratch::new(node.store.clone()),
            node,
            config,
            shares: Arc::default(),
            hashers: Arc::new(Semaphore::new(secret::HASHES_AT_ONCE)),
            upkeep: Arc::default(),
        }
    }

    pub fn now(&self) -> Now {
        self.store.now()
    }
}

fn owner_only(by: AccountId) -> Result<()> {
    (by == OWNER).then_some(()).ok_or(ServiceError::OwnerOnly)
}

/// A name that a reader typed, with single spaces and no control characters.
fn one_line(text: &str, what: &'static str, max_chars: usize) -> Result<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    if line.chars().count() > max_chars {
        let most = max_chars;
        return Err(ServiceError::Invalid(Objection::TooLong { what, most }));
    }
    Ok(line)
}
