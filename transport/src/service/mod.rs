//! What a reader or operator may ask: the one layer behind the command line, the web reader and
//! the APIs.
//!
//! A method that takes an account touches only what that account may see. One that takes `by`
//! is for the owner alone.

mod abandoned;
mod accounts;
mod catalogue;
mod credentials;
mod entries;
mod error;
mod model;
mod operator;
mod secret;
mod subscriptions;

use std::sync::Arc;
use std::time::Duration;

use serene_core::bot::records::AccountId;
use serene_core::time::Now;
use tokio::sync::{Mutex, Semaphore};

pub use self::error::{Missing, ServiceError};
pub use self::model::*;
pub use crate::db::model::*;
pub use crate::db::query::*;
use crate::db::{Store, StoreError};
use crate::driver::Bot;

type Result<T, E = ServiceError> = std::result::Result<T, E>;

/// Large enough to be quick, and small enough to keep no refresh waiting long.
const FEEDS_PER_COMMIT: usize = 5_000;
/// Each command has its own kind of reply, so another is a bug.
const WRONG_REPLY: ServiceError = ServiceError::Store(StoreError::Bug);

#[derive(Clone)]
pub struct Service {
    store: Store,
    bot: Bot,
    retention: Option<Duration>,
    hashers: Arc<Semaphore>,
    /// Held while clearing up after a subscriber, so that a backup does not begin in the middle.
    erasing: Arc<Mutex<()>>,
}

impl Service {
    /// Entries that nobody starred are removed `retention` after they arrived, if it is given.
    pub fn new(store: Store, bot: Bot, retention: Option<Duration>) -> Service {
        let hashers = Arc::new(Semaphore::new(secret::HASHES_AT_ONCE));
        Service {
            store,
            bot,
            retention,
            hashers,
            erasing: Arc::default(),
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
fn one_line(text: &str, what: &str, max_chars: usize) -> Result<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    if line.chars().count() > max_chars {
        let why = format!("the {what} is longer than {max_chars} characters; shorten it");
        return Err(ServiceError::Invalid(why));
    }
    Ok(line)
}
