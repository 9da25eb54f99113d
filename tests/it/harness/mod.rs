//! What every test here uses: an install of `serene`, and publishers for it to visit.

mod postgres;
mod publisher;
mod serene;

use std::time::{Duration, Instant};

pub use postgres::{Postgres, free_port};
pub use publisher::{Publisher, Reply, article, feed, heavy_feed, item, linked_item, png};
pub use serene::{Daemon, Process, Response, Serene};

/// Long enough for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `holds`, and fails the test if that never comes.
#[track_caller]
pub fn wait_until(what: &str, holds: impl FnMut() -> bool) {
    wait_up_to(PATIENCE, what, holds);
}

#[track_caller]
pub fn wait_up_to(patience: Duration, what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + patience;
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
