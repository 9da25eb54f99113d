//! One process holds the data, and runs every command's [`Task`](crate::cli::Task).
//!
//! A command connects to the holder's socket. If nobody holds the data it becomes the holder,
//! answers the socket meanwhile, and talks to itself in the same way.

mod client;
mod data_dir;
mod holder;
mod open_files;
mod route;
mod session;
mod stop;
mod wire;

pub use data_dir::{DataDir, Lock};
pub use holder::Holder;
pub use open_files::{ACCEPT_RETRY, OpenFiles};
pub use route::{is_served, lock_alone, lock_for_serving, run};
pub use session::Context;
pub use wire::{HandedOver, Progress, Role};
