//! Drives [`serene_core`] over real connections and a real database.

mod client;
mod digest;
pub mod driver;
pub mod env;
pub mod identity;
pub mod metrics;
pub mod node;
pub mod service;
pub mod store;
pub mod system;

pub use client::crypto_provider;
