//! When a host may next be sent a scheduled request (R4, H2, H3).

use std::time::Duration;

use crate::bot::lane::Kind;
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::bot::records::{Hold, HostRecord, UrlKey};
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
}

impl HostRecord {
    /// The longest of the waits that still bind a request.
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

    /// The time that the host puts between such requests, if any, and the rule behind it.
    pub(crate) fn spacing(&self, pace: Pace) -> Option<(Duration, Reason)> {
        let delay = pace.crawl_delay.filter(|delay| !delay.is_zero())?;
        Some((delay, Reason::CrawlDelay))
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
