//! What is stored about a host, and about the robots.txt of an origin.

use serde::{Deserialize, Serialize};

use super::UrlKey;
use crate::bot::policy;
use crate::bot::robots::Rules;
use crate::time::Time;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostRecord {
    /// The end of the last exchange in any lane, robots.txt aside.
    pub last_request: Option<Time>,
    /// The end of the last exchange for a page.
    pub last_page: Option<Time>,
    /// H3: the longest hold, then the longest with another cause.
    pub holds: Vec<Hold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub until: Time,
    /// The page whose 429 caused it, and whose own retries it does not hold.
    pub page: Option<UrlKey>,
}

impl HostRecord {
    /// Whether no wait can depend on the row any more, so that it may be deleted.
    pub fn is_spent(&self, now: Time) -> bool {
        self.holds.iter().all(|hold| hold.until <= now)
            && (self.last_request).is_none_or(|last| last + policy::CRAWL_DELAY_MAX <= now)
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
