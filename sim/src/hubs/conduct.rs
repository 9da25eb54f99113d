//! The ways in which a hub treats a subscription.

use crate::time::{DAY, HOUR, Millis, SECOND};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conduct {
    Honest,
    /// Asks us to confirm before it has answered our request.
    Eager,
    /// Sends our requests on to another host.
    Moved,
    /// Sends pushes and questions with the wrong secret, callback or topic, and no true push.
    Lying,
    /// Forgets each subscription long before its lease ends.
    Forgetful,
    /// Announces most posts.
    Lossy,
    /// Now and then pushes every few seconds.
    Flooding,
    /// Grants leases of hours.
    Expiring,
    /// Grants leases of a second.
    Fleeting,
    /// Accepts our requests, and does nothing.
    Mute,
    Denying,
    /// Answers 429, with a `Retry-After` of hours.
    Overloaded,
    /// Its robots.txt disallows everything.
    Closed,
}

impl Conduct {
    pub const ALL: [Conduct; 13] = [
        Self::Honest,
        Self::Eager,
        Self::Moved,
        Self::Lying,
        Self::Forgetful,
        Self::Lossy,
        Self::Flooding,
        Self::Expiring,
        Self::Fleeting,
        Self::Mute,
        Self::Denying,
        Self::Overloaded,
        Self::Closed,
    ];

    pub(super) fn lease(self) -> Millis {
        match self {
            Self::Expiring => 3 * HOUR,
            Self::Fleeting => SECOND,
            _ => 5 * DAY,
        }
    }

    /// How long it really keeps a subscription.
    pub(super) fn memory(self) -> Millis {
        match self {
            Self::Forgetful => DAY,
            _ => self.lease(),
        }
    }
}
