//! Whether this machine has more on its hands than it can get through.
//!
//! The engine takes a request that is still open to be waiting for the network, and starts another.
//! If it is really waiting for a core, as in a crowd of TLS handshakes, that would go on until
//! requests timed out and their publishers got the blame. So a task that only sleeps is sent through
//! the same queue, and nothing new starts while it is late.

use std::time::Duration;

use serene_core::time::Time;

/// With fewer tasks than this no queue is long, and an idle bot need not wake up.
const CROWD: usize = 256;
/// How long the probe sleeps.
pub(super) const PROBE_SLEEP: Duration = Duration::from_millis(20);
/// A probe that has been out for longer is late.
const PROBE_LIMIT: Duration = Duration::from_millis(120);
/// With fewer bodies than this waiting, the parsers would run dry during a pause.
const PARSERS_BACKLOG: u32 = 32;
/// A fraction of what parsing a usual feed takes.
const PAUSE_PER_BODY: Duration = Duration::from_micros(70);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// How long a commit waits while so many bodies are being parsed. The cores have work meanwhile,
/// and fewer, fuller commits leave more of them to it.
pub(super) fn commit_pause(parsing: u32) -> Option<Duration> {
    (parsing >= PARSERS_BACKLOG).then(|| (PAUSE_PER_BODY * parsing).min(LONGEST_PAUSE))
}

#[derive(Default)]
pub(super) struct Congestion {
    /// S3: the budget for bodies.
    pub(super) budget_spent: bool,
    probe_sent: Option<Time>,
    last_probe_was_late: bool,
    reported: bool,
}

impl Congestion {
    /// Whether the caller must send a probe now.
    pub(super) fn starts_probe(&mut self, tasks: usize, now: Time) -> bool {
        let starts = self.probe_sent.is_none() && tasks >= CROWD;
        self.probe_sent = self.probe_sent.or(starts.then_some(now));
        starts
    }

    pub(super) fn probe_returned(&mut self, now: Time) {
        self.last_probe_was_late = self.probe_is_late(now);
        self.probe_sent = None;
    }

    /// Whether there is congestion, if that is news.
    pub(super) fn news(&mut self, tasks: usize, now: Time) -> Option<bool> {
        let lags = self.last_probe_was_late || self.probe_is_late(now);
        let congested = self.budget_spent || lags && tasks >= CROWD;
        (std::mem::replace(&mut self.reported, congested) != congested).then_some(congested)
    }

    fn probe_is_late(&self, now: Time) -> bool {
        (self.probe_sent).is_some_and(|sent| now.since(sent) > PROBE_LIMIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_waits_only_behind_a_backlog_and_never_for_long() {
        assert_eq!(commit_pause(PARSERS_BACKLOG - 1), None);
        assert!(commit_pause(PARSERS_BACKLOG).is_some_and(|pause| pause < LONGEST_PAUSE));
        assert_eq!(commit_pause(u32::MAX), Some(LONGEST_PAUSE));
    }

    #[test]
    fn it_lasts_from_an_overdue_probe_until_one_returns_in_time() {
        let mut congestion = Congestion::default();
        assert!(!congestion.starts_probe(CROWD - 1, Time(0)));
        assert!(congestion.starts_probe(CROWD, Time(0)));
        assert!(!congestion.starts_probe(CROWD, Time(100)));
        assert_eq!(congestion.news(CROWD, Time(100)), None);
        assert_eq!(congestion.news(CROWD, Time(200)), Some(true));

        congestion.probe_returned(Time(900));
        assert!(congestion.starts_probe(CROWD, Time(900)));
        assert_eq!(congestion.news(CROWD, Time(900)), None);
        congestion.probe_returned(Time(920));
        assert_eq!(congestion.news(CROWD, Time(920)), Some(false));
    }

    #[test]
    fn it_ends_with_the_crowd_however_late_the_probe() {
        let mut congestion = Congestion::default();
        assert!(congestion.starts_probe(CROWD, Time(0)));
        assert_eq!(congestion.news(CROWD, Time(200)), Some(true));
        assert_eq!(congestion.news(CROWD - 1, Time(300)), Some(false));
    }

    #[test]
    fn a_timely_probe_does_not_end_that_of_a_spent_budget() {
        let mut congestion = Congestion {
            budget_spent: true,
            ..Congestion::default()
        };
        assert_eq!(congestion.news(CROWD, Time(0)), Some(true));
        assert!(congestion.starts_probe(CROWD, Time(0)));
        congestion.probe_returned(Time(20));
        assert_eq!(congestion.news(CROWD, Time(20)), None);
    }
}
