//! Every decision that SereneReader's bot makes, with no I/O, clock or ambient randomness.

mod backoff;
mod engine;
mod fetch;
mod job;
mod runtime;
mod schedule;

pub mod address;
pub mod command;
pub mod content;
pub mod http;
pub mod lane;
pub mod policy;
pub mod protocol;
pub mod reason;
pub mod records;
pub mod robots;
pub mod time;

pub use engine::Engine;
