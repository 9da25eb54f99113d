//! What is stored about a host, and about the robots.txt of an origin.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Activity, LearntPace, Reach, UrlKey};
use crate::bot::policy;
use crate::bot::robots::Rules;
use crate::time::{Now, Time};

/// A registrable domain has such a row too, of which only the pace is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostRecord {
    /// The end of the last exchange in any lane, robots.txt aside.
    pub last_request: Option<Time>,
    /// The end of the last exchange for a page.
    pub last_page: Option<Time>,
    /// The longest hold, then the longest with another cause (H3).
    pub holds: Vec<Hold>,
    /// For the operator's lists. It goes when a feed of the host is erased, until the next request.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub controls: Controls,
    #[serde(default)]
    pub pace: LearntPace,
    #[serde(default)]
    pub reach: Reach,
    #[serde(default)]
    pub sampling: Sampling,
    #[serde(default)]
    pub activity: Activity,
}

/// What the operator has ordered for a host, in every lane (H7).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    pub paused: bool,
    /// It is counted as a crawl-delay is.
    pub delay: Option<Duration>,
}

/// How a host's article pages have turned out (P8).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampling {
    /// Pages in a row that gave no image.
    pub misses: u8,
    /// Pages that were left alone since the last that was tried.
    pub skipped: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub until: Time,
    /// The page whose response caused it, and whose own retries it does not hold.
    pub page: Option<UrlKey>,
}

impl HostRecord {
    pub fn is_paused_or_held(&self, now: Time) -> bool {
        self.controls.paused || self.holds.iter().any(|hold| now < hold.until)
    }

    /// Whether no wait or report can depend on the row any more, so that it may be deleted. A host
    /// that blocks us shows only in its activity, since it is asked for robots.txt alone.
    pub fn is_spent(&self, now: Now) -> bool {
        self.holds.iter().all(|hold| hold.until <= now.time)
            && self.controls == Controls::default()
            && self.pace.is_spent(now.time)
            && (self.last_request).is_none_or(|last| last + policy::CRAWL_DELAY_MAX <= now.time)
            && self.activity.recent(now.wall).next().is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RobotsRecord {
    /// When it must be read again.
    pub expires: Time,
    /// From the last good read. Their crawl-delay always applies.
    pub rules: Rules,
    /// R5: whether their `Disallow` lines apply too.
    pub in_force: bool,
}

impl RobotsRecord {
    /// Whether the row may be deleted. Rules are kept however old they are, since they still bind
    /// if the next read fails (R5).
    pub fn is_spent(&self, now: Time) -> bool {
        self.rules == Rules::default() && self.expires + policy::GONE_INTERVAL * 2 <= now
    }
}
