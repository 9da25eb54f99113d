//! Entries, which are stored once for all of a feed's readers.

pub(crate) mod arrivals;
pub(crate) mod blocks;
pub(crate) mod identities;
pub(crate) mod imported;
pub(crate) mod index;
pub(crate) mod ingest;
pub mod log;
mod prepare;
pub(crate) mod removal;
pub(crate) mod repair;

pub use self::prepare::{Delivery, Prepared, prepare};
