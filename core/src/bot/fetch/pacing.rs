//! When a host may next be sent a request, by its own rules and by the operator's.

use std::time::Duration;

use crate::bot::lane::Kind;
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::bot::records::{Hold, HostRecord, LearntPace, UrlKey};
use crate::time::Time;

/// A wait, and the rule behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub until: Time,
    pub reason: Reason,
}

/// What decides the wait of one request.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub kind: Kind,
    /// The page that is requested, if it is one.
    pub page: Option<UrlKey>,
    pub crawl_delay: Option<Duration>,
    /// It follows a redirect within the host, and has sat out any delay before the first hop (R6).
    pub within_host: bool,
    /// Whether it keeps to a pace that the host has taught us, and may teach one (H6).
    pub is_paced: bool,
}

impl Pace {
    pub(super) fn counts_towards(self, learnt: &LearntPace) -> bool {
        self.kind != Kind::Robots || learnt.is_confirmed()
    }
}

impl HostRecord {
    /// The operator's delay, if it applies to such a request.
    pub(super) fn operator_delay(&self, pace: Pace) -> Option<Duration> {
        (self.controls.delay).filter(|_| pace.kind != Kind::Robots && !pace.within_host)
    }

    /// The wait that the operator has ordered, which may be over.
    pub(super) fn operator_wait(&self, pace: Pace) -> Option<Wait> {
        let (until, reason) = match self.controls.paused {
            true => (Time::NEVER, Reason::Paused),
            false => (
                self.last_request? + self.operator_delay(pace)?,
                Reason::Slowed,
            ),
        };
        Some(Wait { until, reason })
    }

    /// The longest of the hold, the crawl-delay and the spacing of pages, if any still binds.
    pub(crate) fn wait(&self, pace: Pace, now: Time) -> Option<Wait> {
        let binds = |hold: &&Hold| hold.page.is_none() || hold.page != pace.page;
        let hold = self.holds.iter().find(binds).map(|hold| hold.until);
        let delay = self.last_request.zip(pace.crawl_delay);
        let last_page = self.last_page.filter(|_| pace.kind == Kind::Page);
        let waits = [
            (hold, Reason::Hold),
            (delay.map(|(last, delay)| last + delay), Reason::CrawlDelay),
            (
                last_page.map(|last| last + policy::PAGE_SPACING),
                Reason::HostBusy,
            ),
        ];
        (waits.into_iter())
            .filter_map(|(until, reason)| {
                Some(Wait {
                    until: until?,
                    reason,
                })
            })
            .filter(|wait| now < wait.until)
            .max_by_key(|wait| wait.until)
    }

    /// An exchange of this kind, other than for robots.txt, ended `at`.
    pub(crate) fn note_request(&mut self, kind: Kind, at: Time) {
        self.last_request = self.last_request.max(Some(at));
        if kind == Kind::Page {
            self.last_page = self.last_page.max(Some(at));
        }
    }

    pub(crate) fn add_hold(&mut self, hold: Hold) {
        self.holds.push(hold);
        self.holds.sort_by_key(|hold| std::cmp::Reverse(hold.until));
        self.holds.dedup_by_key(|hold| hold.page);
        self.holds.truncate(2);
    }
}
