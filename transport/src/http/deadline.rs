//! The time that one exchange has left (S3).

use std::time::Duration;

use serene_core::bot::http::Failure;
use serene_core::bot::policy::SILENCE_LIMIT;

use super::failure;
use crate::env::Clock;

pub(super) struct Deadline<'a> {
    clock: &'a (dyn Clock + 'static),
    limit: Duration,
    at: Duration,
}

impl<'a> Deadline<'a> {
    pub(super) fn new(clock: &'a (dyn Clock + 'static), limit: Duration) -> Self {
        let at = clock.elapsed() + limit;
        Deadline { clock, limit, at }
    }

    /// Waits for the server.
    pub(super) async fn listen<T>(&self, server: impl Future<Output = T>) -> Result<T, Failure> {
        let now = self.clock.elapsed();
        let deadline = self.at.min(now + SILENCE_LIMIT);
        if now < deadline
            && let Some(heard) = self.clock.before(deadline, server).await
        {
            Ok(heard)
        } else if deadline == self.at {
            Err(failure::too_slow(self.limit))
        } else {
            Err(failure::silence())
        }
    }

    /// Waits for room in the budget. Slow servers can draw that out, so the limit holds here too.
    pub(super) async fn queue(&self, room: impl Future<Output = ()>) -> Result<(), Failure> {
        let got = self.clock.before(self.at, room).await;
        got.ok_or_else(failure::crowded_out)
    }

    /// Waits for our own cores, which counts toward no time-out.
    pub(super) async fn excuse<T>(&mut self, ours: impl Future<Output = T>) -> T {
        let started = self.clock.elapsed();
        let outcome = ours.await;
        self.at += self.clock.elapsed().saturating_sub(started);
        outcome
    }
}
