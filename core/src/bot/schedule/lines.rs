//! The hosts of a paced domain, lined up for their turns (H6).
//!
//! A place in line is only a time to come back. The domain's row decides whether a request goes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use crate::bot::backoff::Jitter;
use crate::bot::records::HostKey;
use crate::time::Time;

/// A longer line would keep its old spacing long after the pace has relaxed.
const LONGEST: Duration = Duration::from_mins(10);
/// What a job may need from its start to its request.
const SLACK: Duration = Duration::from_millis(50);

/// The first free place in each domain's line.
#[derive(Default)]
pub struct Lines(BTreeMap<HostKey, Time>);

impl Lines {
    /// When to come back, after `wait`, to a domain that takes a request each `gap`.
    pub fn join(
        &mut self,
        domain: HostKey,
        wait: Range<Time>,
        gap: Duration,
        jitter: Jitter,
    ) -> Time {
        let spacing = gap + gap / 10 + SLACK;
        let end = self.0.entry(domain).or_default();
        // A place beyond the end of the line would leave the turns before it unused.
        if wait.start.max(*end) + spacing < wait.end {
            return wait.end;
        }
        let place = wait.end.max(*end);
        if wait.end + LONGEST < place {
            return wait.end + jitter.stretch(LONGEST);
        }
        *end = place + spacing;
        place
    }
}
