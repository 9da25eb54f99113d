//! jemalloc, since glibc keeps what each thread once needed: a daemon's memory would only grow.

use tikv_jemalloc_ctl::{Access, AsName, background_thread};

#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

/// Freed memory goes back to the system within this long. The default is ten seconds.
const KEPT_MILLIS: isize = 500;

/// Call it before any other thread starts. A setting that the system lacks costs only memory.
pub fn tune() {
    // The first is for the arenas to come, and the second for this thread's.
    for setting in ["arenas.dirty_decay_ms\0", "arena.0.dirty_decay_ms\0"] {
        let _ = setting.name().write(KEPT_MILLIS);
    }
    // Otherwise an idle thread keeps its memory until it next has work.
    let _ = background_thread::write(true);
}
