//! What readers keep: accounts, subscriptions, entries, marks and the catalogue.
//!
//! Everything here is a plain function over a [`Transaction`](crate::storage::Transaction). One
//! that takes an account touches only what that account may see, and answers `None` alike for what
//! is someone else's and for what does not exist. `docs/storage.md` works through an example.

pub mod accounts;
pub mod catalogue;
pub mod check;
pub mod commit;
pub mod credentials;
pub mod departure;
pub mod duplicates;
pub mod entries;
pub mod export;
pub mod feeds;
pub mod folders;
pub mod full_text;
pub mod history;
mod holdings;
pub mod hosts;
pub mod imports;
pub mod labels;
pub mod lists;
pub mod loader;
pub mod marks;
mod matching;
pub(crate) mod merge;
pub mod model;
pub mod options;
pub mod outlets;
pub mod overview;
mod periods;
pub mod query;
mod renames;
pub mod rules;
pub mod search;
mod selection;
pub mod sequence;
pub mod shared_lists;
pub mod stars;
pub(crate) mod state;
pub mod subscriptions;
pub mod upkeep;
pub(crate) mod view;
pub mod webhooks;

pub use self::model::*;
pub use self::query::*;
pub use self::rules::{Action, Effect, RuleId};
pub use self::state::{initialize, is_news, last_entry, renew_database_id};
