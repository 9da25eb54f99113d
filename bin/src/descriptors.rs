//! The process's table of open files.

use std::io;

/// The highest descriptor that the usual limit on open files allows.
const HIGHEST: i32 = 1023;

/// Call it before any other thread starts. Once threads share the table, Linux makes them all wait
/// some ten milliseconds each time that it doubles. A failure costs only those waits.
pub fn make_room() {
    drop(rustix::io::fcntl_dupfd_cloexec(io::stderr(), HIGHEST));
}
