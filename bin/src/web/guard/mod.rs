//! What stands between a request and its handler.

mod back;
pub mod cookies;
pub mod csrf;
pub mod headers;
mod limit;
mod links;
pub mod secret;

use std::time::Duration;

pub use self::back::{Back, Onward};
use self::limit::{Guesses, Limit};
use self::links::Links;

pub struct Guards {
    pub guesses: Guesses,
    /// By account. An add makes the bot send requests at once.
    pub adds: Limit,
    /// By account. An upload is held in memory.
    pub imports: Limit,
    pub links: Links,
}

impl Default for Guards {
    fn default() -> Guards {
        Guards {
            guesses: Guesses::default(),
            adds: Limit::new(30, Duration::from_secs(20)),
            imports: Limit::new(10, Duration::from_mins(2)),
            links: Links::default(),
        }
    }
}
