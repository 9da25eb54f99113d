//! Drives [`serene_core`] over real connections and a real database.

pub mod cluster;
pub mod db;
pub mod driver;
pub mod env;
pub mod http;
pub mod keys;
pub mod metrics;
pub mod node;
pub mod system;
