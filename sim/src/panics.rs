//! Collects the panics of a run. Tokio and the bot both catch panics, which would hide them.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CAUGHT: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Runs `work`, and describes each panic on this thread meanwhile.
pub fn during(work: impl FnOnce()) -> Vec<String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let note = |caught: &mut Option<Vec<_>>| {
                caught.as_mut().map(|caught| caught.push(panic.to_string()))
            };
            CAUGHT.with_borrow_mut(note).unwrap_or_else(|| usual(panic));
        }));
    });
    CAUGHT.set(Some(Vec::new()));
    drop(panic::catch_unwind(AssertUnwindSafe(work)));
    CAUGHT.take().unwrap_or_default()
}
