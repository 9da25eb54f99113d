//! Everything that is served over HTTP: the web reader, the APIs and the publishers' pages.

pub mod api;
pub mod body;
pub mod bot;
pub mod daemon;
pub mod fever;
pub mod greader;
pub mod shared;
mod sync;
pub mod web;
pub mod websub;
