//! The checks on time and size that the targets share.

#![expect(
    clippy::disallowed_methods,
    reason = "the time taken is what is checked"
)]

use std::time::{Duration, Instant};

use serene_core::content::{Content, limits};

/// Runs `work` on an input of `bytes`, and panics if it is far slower than linear work would be.
pub fn in_linear_time<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    let allowed = Duration::from_millis(500) + Duration::from_micros(4 * bytes as u64);
    assert!(
        began.elapsed() < allowed,
        "{bytes} bytes took {:?}",
        began.elapsed()
    );
    result
}

/// Makes everything that is made of content no longer than `bytes`.
pub fn show(content: &Content, bytes: usize) {
    let safe = in_linear_time(bytes, || content.sanitize());
    assert!(!safe.as_str().contains("<script"));
    assert!(safe.as_str().len() <= limits::sanitized_max_bytes(bytes));
    assert!(in_linear_time(bytes, || content.text()).len() <= 3 * bytes);
    assert!(content.excerpt(20).chars().count() <= 20);
}
