//! Drives [`serene_core`] over real connections and a real database.

pub mod env;
pub mod metrics;
