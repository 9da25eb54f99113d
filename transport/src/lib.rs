//! Drives [`serene_core`] over real connections and a real database.

pub mod driver;
pub mod env;
pub mod identity;
pub mod metrics;
pub mod node;
pub mod service;
pub mod store;
pub mod system;
