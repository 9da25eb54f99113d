//! The machine's clocks. Time goes on while it is suspended, so what fell due meanwhile is due on waking.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use boot_time::Instant;
use serene_core::time::Wall;

use crate::env::{BoxFuture, Clock};

/// Tokio's timers stop while the machine is suspended, so a longer sleep looks at the clock this often.
const LONGEST_TIMER: Duration = Duration::from_secs(10);

pub struct SystemClock(Instant);

impl SystemClock {
    pub fn start() -> SystemClock {
        SystemClock(Instant::now())
    }
}

impl Clock for SystemClock {
    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn wall(&self) -> Wall {
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH);
        let millis = since_epoch.unwrap_or_default().as_millis();
        Wall(i64::try_from(millis).unwrap_or(i64::MAX))
    }

    fn sleep_until(&self, elapsed: Duration) -> BoxFuture<()> {
        let start = self.0;
        Box::pin(sleep_until(elapsed, move || start.elapsed()))
    }
}

async fn sleep_until(deadline: Duration, clock: impl Fn() -> Duration) {
    while let Some(left) = deadline.checked_sub(clock()).filter(|left| !left.is_zero()) {
        tokio::time::sleep(left.min(LONGEST_TIMER)).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_sleep_that_ran_out_while_the_machine_was_suspended_ends_on_waking() {
        let (start, bedtime) = (tokio::time::Instant::now(), Duration::from_secs(95));
        let clock = || match start.elapsed() {
            awake if awake < bedtime => awake,
            awake => awake + Duration::from_hours(8),
        };
        sleep_until(Duration::from_secs(25), clock).await;
        assert_eq!(start.elapsed().as_secs(), 25);
        sleep_until(Duration::from_hours(1), clock).await;
        assert!((bedtime..=bedtime + LONGEST_TIMER).contains(&start.elapsed()));
    }
}
