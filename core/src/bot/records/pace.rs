//! The pace that refusals teach us, at one host or at all the hosts of a domain (H6).
//!
//! A refusal sets the gap between requests, and at least doubles one that was in force. Accepted
//! requests then halve it, step by step, until it is gone or the next refusal comes. Each such try
//! risks one refusal, so a host that keeps its limit is tried ever more rarely.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::HostKey;
use crate::bot::policy;
use crate::time::Time;

/// Accepted requests from one halving to the next.
const STEP: u32 = 5;
/// How often relapses may double the requests before the first halving.
const PATIENCE_DOUBLINGS: u8 = 2;
/// Requests belong to one burst unless they are further apart than any pace would keep them.
const BURST_BREAK: Duration = policy::PACE_MAX.saturating_mul(2);
/// Where doubling starts, if the host asks for no wait at all.
const LEAST_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LearntPace {
    /// The last refusal that taught us something, and the gap that it set.
    lesson: Option<(Time, Duration)>,
    /// Requests that were accepted since then.
    accepted: u32,
    /// Requests that were accepted in close succession, up to the last.
    burst: u32,
    /// Refusals that came after the pace had worked, or had lapsed.
    relapses: u8,
    /// When the gap began to run.
    last: Time,
    /// For a domain: its latest refusal, and the host that sent it.
    last_refusal: Option<(Time, HostKey)>,
    /// Whether more than one refusal has taught it.
    #[serde(default)]
    is_confirmed: bool,
}

/// A 429.
#[derive(Clone, Copy)]
pub(crate) struct TooSoon {
    pub host: HostKey,
    pub sent: Time,
    pub answered: Time,
    /// How long it holds the host.
    pub hold: Duration,
}

impl LearntPace {
    /// The time to leave between requests, if any.
    pub fn gap(&self, now: Time) -> Option<Duration> {
        let (_, gap) = self.lesson.filter(|(at, _)| now < *at + self.memory())?;
        let patience = policy::PACE_PATIENCE << self.relapses.min(PATIENCE_DOUBLINGS);
        let halvings = (self.accepted.checked_sub(patience)).map_or(0, |past| 1 + past / STEP);
        let millis = (gap.as_millis() as u64).checked_shr(halvings)?;
        (millis > 0).then(|| Duration::from_millis(millis))
    }

    /// How long the last lesson lasts.
    fn memory(&self) -> Duration {
        doubled(policy::PACE_MEMORY, self.relapses).min(policy::PACE_MEMORY_MAX)
    }

    /// When the next request may go, if the last was no earlier than `last_request`.
    pub(crate) fn next_turn(&self, last_request: Option<Time>, now: Time) -> Option<Time> {
        Some(self.last.max(last_request.unwrap_or_default()) + self.gap(now)?)
    }

    /// One refusal may be chance. A limit that has shown itself again probably counts robots.txt too.
    pub(crate) fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    pub(crate) fn note_request(&mut self, at: Time) {
        if at.since(self.last) > BURST_BREAK {
            self.burst = 0;
        }
        self.last = self.last.max(at);
    }

    pub(crate) fn accept(&mut self) {
        self.accepted = self.accepted.saturating_add(1);
        self.burst = self.burst.saturating_add(1);
    }

    pub(crate) fn refuse(&mut self, refusal: TooSoon) {
        let now = refusal.answered;
        let lesson = (self.lesson).filter(|(at, _)| now < *at + policy::PACE_MEMORY_MAX * 2);
        // A host that took a burst and then asks for a wait allows about that many in that time.
        let share = refusal.hold / self.burst.max(1);
        let gap = match lesson {
            // The request was on its way before we knew.
            Some((at, _)) if refusal.sent < at => return,
            Some((at, taught)) => {
                let doubled = self.gap(now).unwrap_or_default() * 2;
                let at_once = (self.burst <= 1).then_some(taught.max(LEAST_GAP));
                // A feed that is tried once a day would otherwise always find the pace just gone.
                let is_relapse = self.accepted > 1 || at + self.memory() <= now;
                self.relapses = self.relapses.saturating_add(is_relapse.into());
                (share.max(doubled).max(at_once.unwrap_or_default())).min(policy::PACE_MAX)
            }
            None => {
                self.relapses = 0;
                share.min(policy::PACE_MAX)
            }
        };
        self.is_confirmed = lesson.is_some();
        (self.lesson, self.accepted, self.burst) = (Some((now, gap)), 0, 0);
        self.last = self.last.max(now);
    }

    /// A domain learns a pace only once two of its hosts have refused us together.
    pub(crate) fn refuse_in_domain(&mut self, refusal: TooSoon) {
        let now = refusal.answered;
        let earlier = self.last_refusal.replace((now, refusal.host));
        let is_together = earlier
            .is_some_and(|(at, host)| host != refusal.host && now <= at + policy::PACE_TOGETHER);
        if is_together || self.gap(now).is_some() {
            self.refuse(refusal);
        }
    }

    /// Whether nothing of it can matter any more.
    pub(super) fn is_spent(&self, now: Time) -> bool {
        let times = [
            self.lesson.map(|(at, _)| at + policy::PACE_MEMORY_MAX * 2),
            (self.last_refusal).map(|(at, _)| at + policy::PACE_TOGETHER),
        ];
        times.into_iter().flatten().all(|until| until <= now)
    }
}

fn doubled(span: Duration, times: u8) -> Duration {
    span.saturating_mul(2u32.saturating_pow(times.into()))
}
