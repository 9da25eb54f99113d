//! WebSub: a hub tells us when a feed has changed, and we fetch the feed from its publisher (W1, W2).
//!
//! Nothing that a hub sends is stored, so a bad hub can only make a feed late, or due once a minute.

mod link;
mod record;
mod signature;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::link::HubLink;
pub use self::record::HubRecord;
pub use self::signature::SignatureCheck;
use crate::bot::records::FeedId;

/// A callback is this path on the reader's origin, then `/FEED/TOKEN`.
pub const CALLBACK_PATH: &str = "/websub";

/// What an install needs in order to use hubs.
#[derive(Clone, Debug)]
pub struct WebSub {
    /// Where hubs reach this server.
    pub reader_url: Url,
    /// Random, and new at each start. Tokens and secrets are derived from it.
    pub key: Secret,
}

/// Text that nobody can guess, and that no log shows.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// What the address of a hub's call names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Callback {
    pub feed: FeedId,
    pub token: Secret,
}

/// A hub's call. It is refused as unknown if we have no such subscription, or do not agree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum HubCall {
    /// Did we ask to subscribe?
    Subscribe {
        topic: Url,
        lease: Option<Duration>,
    },
    /// Did we ask to unsubscribe?
    Unsubscribe {
        topic: Url,
    },
    Denied,
    /// A push is coming in. Answers [`Reply::Secret`](super::command::Reply::Secret), for a
    /// [`SignatureCheck`].
    PushBegins,
    /// A push has passed that check.
    Pushed,
}

/// How things stand with a feed's hub.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubStatus {
    pub host: String,
    pub state: HubState,
    /// Why the last request to it came to nothing.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HubState {
    /// This install uses no hubs.
    Off,
    /// The hub has confirmed no subscription, or it has run out.
    Waiting,
    Reliable,
    /// It has lately failed to announce an entry.
    Unreliable,
}

impl fmt::Display for HubStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.state {
            HubState::Off => "is not used, since WebSub is off",
            HubState::Waiting => "has not confirmed a subscription",
            HubState::Reliable => "announces new entries",
            HubState::Unreliable => "has missed an entry, so we poll as usual",
        };
        write!(f, "{} {state}", self.host)?;
        self.error
            .iter()
            .try_for_each(|error| write!(f, ": {error}"))
    }
}
