//! What a request is for, the lane it travels in, and the rules that follow from the two.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::bot::policy;

/// On whose behalf a request is made. Each lane has its own source addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Lane {
    Scheduled,
    FirstAdd,
    Admin,
}

/// I5: the only things that the bot requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Feed,
    Page,
    Icon,
    Robots,
    /// Something of a service that a reader named, and not of a publisher.
    Service,
    /// A form for a WebSub hub.
    Hub,
}

/// S3: the bounds on one response.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Counted after decompression.
    pub max_bytes: usize,
    /// Whether a longer body is cut off there. If not, the request fails.
    pub cut_off: bool,
    pub time: Duration,
}

impl Lane {
    pub fn name(self) -> &'static str {
        match self {
            Lane::Scheduled => "scheduled",
            Lane::FirstAdd => "first-add",
            Lane::Admin => "admin",
        }
    }

    /// Whether requests wait for the host's turn, crawl-delay and holds (R4, H1, H3).
    pub fn waits(self) -> bool {
        self == Lane::Scheduled
    }

    /// Whether robots.txt is read for a request of this kind (R2, R3, C2).
    pub fn consults_robots(self, kind: Kind) -> bool {
        !matches!(
            (self, kind),
            (_, Kind::Robots | Kind::Service) | (Lane::FirstAdd, Kind::Icon)
        )
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Feed => "feed",
            Kind::Page => "page",
            Kind::Icon => "icon",
            Kind::Robots => "robots",
            Kind::Service => "service",
            Kind::Hub => "hub",
        }
    }

    pub fn limits(self) -> Limits {
        let (max_bytes, cut_off, time) = match self {
            Kind::Feed | Kind::Service => (policy::FEED_MAX_BYTES, false, policy::FEED_TIME_LIMIT),
            Kind::Page => (policy::PAGE_MAX_BYTES, true, policy::SMALL_TIME_LIMIT),
            Kind::Icon => (policy::ICON_MAX_BYTES, false, policy::SMALL_TIME_LIMIT),
            Kind::Hub => (0, true, policy::SMALL_TIME_LIMIT),
            Kind::Robots => (policy::ROBOTS_MAX_BYTES, true, policy::SMALL_TIME_LIMIT),
        };
        Limits {
            max_bytes,
            cut_off,
            time,
        }
    }
}
