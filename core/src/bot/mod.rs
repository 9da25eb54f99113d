//! The bot: every decision about a request. It knows feeds and hosts, and no account.

mod backoff;
mod engine;
mod fetch;
mod freshness;
mod job;
mod runtime;
mod schedule;

pub mod cadence;
pub mod command;
pub mod hosts;
pub mod http;
pub mod lane;
pub mod policy;
pub mod protocol;
pub mod reason;
pub mod records;
pub mod robots;
pub mod store;
pub mod websub;

pub use engine::Engine;
