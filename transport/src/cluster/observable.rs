//! A value that tasks can wait on.
//!
//! Tokio's `watch` wakes its waiters in a random order, which no simulated run could replay.

use std::sync::{Mutex, MutexGuard};

use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use crate::lock;

#[derive(Default)]
pub(super) struct Observable<T> {
    value: Mutex<T>,
    changed: Notify,
}

impl<T> Observable<T> {
    /// Nobody is woken for what is changed through this.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        lock(&self.value)
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.lock());
        self.changed.notify_waiters();
        result
    }

    /// Ends at the first update after this call, however late it is awaited.
    pub fn next_update(&self) -> Notified<'_> {
        self.changed.notified()
    }

    pub async fn wait_for<R>(&self, find: impl Fn(&T) -> Option<R>) -> R {
        loop {
            let update = self.next_update();
            if let Some(found) = find(&self.lock()) {
                return found;
            }
            update.await;
        }
    }
}
