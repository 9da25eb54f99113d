//! What the service answers with, beside what the library itself does.

use serde::{Deserialize, Serialize};
use serene_core::bot::command::FeedLink;
use serene_core::content::exports::Omissions;
use serene_core::library::imports::Tally;
use serene_core::library::{Credential, Status, Subscription};
use serene_transport::cluster::Report;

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
    /// Of the feeds that were added.
    pub paused: u64,
    /// Nothing says what was read of some that were added.
    pub starts_unread: bool,
    pub entries: Tally,
    pub rules: u64,
    pub searches: u64,
    /// The feeds that ask for full articles, while those are off on this install.
    pub full_text_waiting: u64,
    pub omissions: Omissions,
}

pub struct InstallStatus {
    /// `None` while no node of a cluster leads.
    pub status: Option<Status>,
    pub cluster: Option<Report>,
}
