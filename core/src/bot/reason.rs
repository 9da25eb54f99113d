//! Why the bot waits, and how a request ended, in words that a reader understands.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bot::http::FailureKind;
use crate::bot::lane::Lane;
use crate::time::Wall;

/// The rule that set the time of a next request, or that says there will be none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Imported,
    Schedule,
    Freshness,
    Backoff,
    RetryAfter,
    Gone,
    Blocked,
    Asked,
    AskedLately,
    Redirected,
    NoSubscriber,
    CrawlDelay,
    Hold,
    HostBusy,
    Resources,
    PageQueued,
    PageRetry,
    PageRest,
    PageThrottled,
    PageFailed,
    PageDisallowed,
    PageDropped,
    PageDone,
    PreviewsOff,
    IconKept,
    IconMissing,
    Alternative,
    Pushed,
    Announced,
    Paced,
    DomainPaced,
    Paused,
    Slowed,
    Offline,
    PageSkipped,
}

impl Reason {
    /// The rule's id in `docs/bot.md`.
    pub fn rule(self) -> &'static str {
        self.describe().0
    }

    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Reason::Imported => ("F9", "an imported feed is due at once"),
            Reason::Schedule => ("F3", "the schedule follows when the feed posts"),
            Reason::Freshness => ("F3", "the site says the feed stays fresh until then"),
            Reason::Pushed => ("W2", "the feed's hub announced a change"),
            Reason::Announced => (
                "W2",
                "the feed's hub announces new entries, so we rarely poll",
            ),
            Reason::Backoff => ("F4", "we back off further after each failure"),
            Reason::RetryAfter => ("F5", "the site asked us to wait, with Retry-After"),
            Reason::Gone => ("F7", "the site says the feed is gone, so we rarely try it"),
            Reason::Blocked => ("R3", "the site's robots.txt blocks SereneReader"),
            Reason::Asked => ("F10", "a refresh was asked for"),
            Reason::AskedLately => ("F10", "the feed was asked for a short while ago"),
            Reason::Redirected => ("R6", "a redirect waits for its turn at the next host"),
            Reason::Alternative => (
                "I5",
                "the address gave no feed, so the one that it leads to is tried",
            ),
            Reason::NoSubscriber => ("F1", "nobody subscribes to the feed"),
            Reason::CrawlDelay => ("R4", "the site's robots.txt sets a Crawl-delay"),
            Reason::Hold => ("H3", "the site asked us to wait, so its host is on hold"),
            Reason::HostBusy => ("H1", "another request to the same host goes first"),
            Reason::Resources => ("S3", "this server is short of connections or memory"),
            Reason::PageQueued => ("P1", "the page is queued, to be read for its preview image"),
            Reason::PageRetry => ("P4", "the page failed, and is retried a few times"),
            Reason::PageRest => ("P4", "the page kept failing, so it rests"),
            Reason::PageThrottled => ("P5", "the site was too busy for the page, so it rests"),
            Reason::PageFailed => ("P3", "the site refused the page, and we remember that"),
            Reason::PageDisallowed => ("R2", "the site's robots.txt disallows the page"),
            Reason::PageDropped => ("P7", "the page waited too long for its turn"),
            Reason::PageDone => ("P1", "a page is read only once"),
            Reason::PreviewsOff => ("P1", "preview images are turned off on this server"),
            Reason::IconKept => ("C3", "a stored icon is checked again now and then"),
            Reason::Paced => (
                "H6",
                "the site has refused requests, so we leave time between them",
            ),
            Reason::DomainPaced => (
                "H6",
                "sites of the same domain have refused requests, so they take turns",
            ),
            Reason::Paused => (
                "H7",
                "this server's operator has paused all requests to the site",
            ),
            Reason::Slowed => (
                "H7",
                "this server's operator has slowed requests to the site",
            ),
            Reason::Offline => (
                "F11",
                "this server is offline, which is no fault of the site",
            ),
            Reason::PageSkipped => (
                "P8",
                "the site's pages give no preview images, so few are tried",
            ),
            Reason::IconMissing => ("C3", "this address gave no icon, and we remember that"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.describe().1)
    }
}

/// One line of the history of a feed, page or icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub at: Wall,
    pub lane: Lane,
    /// How long the last exchange took.
    pub millis: u32,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// A feed was read, with this many new entries.
    Entries(u32),
    NotModified,
    /// A page named its preview image, or an icon was an image.
    Image,
    NoImage,
    Status(u16),
    Failed(FailureKind),
    NotAFeed,
    Disallowed,
    /// We stopped before the response was stored.
    Interrupted,
}

impl Outcome {
    pub fn is_success(self) -> bool {
        use Outcome::{Entries, Image, NoImage, NotModified};
        matches!(self, Entries(_) | NotModified | Image | NoImage)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Outcome::Entries(0) => "no new entries",
            Outcome::Entries(1) => "1 new entry",
            Outcome::Entries(count) => return write!(f, "{count} new entries"),
            Outcome::NotModified => "not modified (304)",
            Outcome::Image => "found an image",
            Outcome::NoImage => "found no image",
            Outcome::Status(status) => {
                return write!(f, "the site answered {status} ({})", meaning(*status));
            }
            Outcome::Failed(FailureKind::Refused) => "the address is not public",
            Outcome::Failed(FailureKind::Dns) => "the host name was not found",
            Outcome::Failed(FailureKind::Connect) => "could not connect",
            Outcome::Failed(FailureKind::Certificate) => "the certificate is not trusted",
            Outcome::Failed(FailureKind::Timeout) => "timed out",
            Outcome::Failed(FailureKind::Broken) => "the connection broke",
            Outcome::Failed(FailureKind::TooLarge) => "the response was too large",
            Outcome::Failed(FailureKind::Redirect) => "the redirects led nowhere",
            Outcome::Failed(FailureKind::Lost) => "the node that sent the request fell silent",
            Outcome::Failed(FailureKind::Local) => "this server was short of resources",
            Outcome::NotAFeed => "the response was not a feed",
            Outcome::Disallowed => "disallowed by robots.txt",
            Outcome::Interrupted => "SereneReader stopped during the request",
        })
    }
}

fn meaning(status: u16) -> &'static str {
    match status {
        304 => "not modified, though we did not ask",
        300..=399 => "a redirect that cannot be followed",
        401 => "a name and password are needed, as in https://name:password@host/feed",
        403 => "access is forbidden",
        404 => "not found",
        408 => "it timed out",
        410 => "gone for good",
        429 => "too many requests",
        400..=499 => "it refused the request",
        503 => "unavailable for now",
        500..=599 => "a server error",
        _ => "an unknown status",
    }
}
