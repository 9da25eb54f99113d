//! What a reader or operator may ask: the one layer behind the command line, the web reader and
//! the APIs.
//!
//! A method that takes an account touches only what that account may see. One that takes `by`
//! is for the owner alone.
#![allow(unused, clippy::todo)]

mod accounts;
mod catalogue;
mod credentials;
mod entries;
mod error;
mod model;
mod operator;
mod subscriptions;

use std::time::Duration;

use serene_core::time::Now;

pub use self::error::{Missing, ServiceError};
pub use self::model::*;
use crate::driver::Bot;
use crate::store::Store;

type Result<T, E = ServiceError> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Service {}

impl Service {
    /// Entries that nobody starred are removed `retention` after they arrived, if it is given.
    pub fn new(store: Store, bot: Bot, retention: Option<Duration>) -> Service {
        todo!()
    }

    pub fn now(&self) -> Now {
        todo!()
    }
}
