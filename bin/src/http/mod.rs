//! Everything that is served over HTTP: the web reader, the APIs and the publishers' pages.

pub mod api;
mod atom;
pub mod body;
pub mod bot;
pub mod daemon;
pub mod fever;
pub mod greader;
mod origin;
pub mod shared;
mod sync;
pub mod web;
pub mod websub;
