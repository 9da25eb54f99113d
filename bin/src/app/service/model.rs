//! What the service answers with, beside what the library itself does.

use serde::{Deserialize, Serialize};
use serene_core::bot::command::FeedLink;
use serene_core::library::{Credential, Subscription};

/// A new session or API token. Only a hash of `secret` is stored, so it is shown this once.
#[derive(Clone, Serialize, Deserialize)]
pub struct Issued {
    pub credential: Credential,
    /// URL-safe.
    pub secret: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Added {
    Subscribed {
        subscription: Box<Subscription>,
        /// The account had it before, and nothing changed.
        already: bool,
    },
    /// The page declares several feeds, and none was added.
    Choices(Vec<FeedLink>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportReport {
    pub added: u64,
    pub already: u64,
    pub skipped: Vec<Skipped>,
    /// The file ends early, so feeds may be missing.
    pub cut_short: bool,
    /// The file is not all in the encoding that it states, so names may hold `�`.
    pub garbled: bool,
}

/// A feed of an OPML file that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Where to find it: its line and title, or its address.
    pub what: String,
    pub reason: String,
}
