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

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
