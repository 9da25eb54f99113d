//! Managing feeds: adding, filing, checking on and finding them.

pub mod add;
mod cause;
pub mod discover;
pub mod feed;
pub mod feed_settings;
pub mod feeds;
pub mod folder;
pub mod health;
pub mod import_progress;
pub mod moving;
pub mod selection;

pub use self::cause::Cause;
