//! A deterministic simulator that holds SereneReader's bot to its promises.
//!
//! A seed gives a [`scenario`]: a small [`web`], the faults of its [`publisher`]s, and what readers
//! and fate do to the bot. The [`world`] or the [`engine_only`] mode plays it and keeps a [`log`] of what
//! could be seen from outside, and the [`audit`] judges that log.

pub mod audit;
mod disk;
pub mod engine_only;
pub mod hubs;
pub mod log;
mod panics;
pub mod publisher;
mod readers;
mod rig;
pub mod run;
pub mod scenario;
mod script;
pub mod time;
mod timeline;
pub mod trace;
pub mod web;
pub mod world;
