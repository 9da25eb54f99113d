//! What the bot says of a feed, in the reader's language.

use serene_core::bot::http::FailureKind;
use serene_core::bot::lane::Kind;
use serene_core::bot::reason::{Outcome, Reason};
use serene_core::bot::records::FeedState;

use super::{Message, t};

/// Templates call this as `{{ feed.state.words() }}`.
pub trait Words {
    fn words(&self) -> Message;
}

impl Words for FeedState {
    fn words(&self) -> Message {
        match self {
            FeedState::New => t("state-new"),
            FeedState::Ok => t("state-ok"),
            FeedState::Failing => t("state-failing"),
            FeedState::Blocked => t("state-blocked"),
            FeedState::Gone => t("state-gone"),
        }
    }
}

impl Words for Reason {
    fn words(&self) -> Message {
        match self {
            Reason::Imported => t("reason-imported"),
            Reason::Schedule => t("reason-schedule"),
            Reason::Freshness => t("reason-freshness"),
            Reason::Pushed => t("reason-pushed"),
            Reason::Announced => t("reason-announced"),
            Reason::Backoff => t("reason-backoff"),
            Reason::RetryAfter => t("reason-retry-after"),
            Reason::Gone => t("reason-gone"),
            Reason::Blocked => t("reason-blocked"),
            Reason::Asked => t("reason-asked"),
            Reason::AskedLately => t("reason-asked-lately"),
            Reason::Redirected => t("reason-redirected"),
            Reason::Alternative => t("reason-alternative"),
            Reason::NoSubscriber => t("reason-no-subscriber"),
            Reason::CrawlDelay => t("reason-crawl-delay"),
            Reason::Hold => t("reason-hold"),
            Reason::HostBusy => t("reason-host-busy"),
            Reason::Resources => t("reason-resources"),
            Reason::PageQueued => t("reason-page-queued"),
            Reason::PageRetry => t("reason-page-retry"),
            Reason::PageRest => t("reason-page-rest"),
            Reason::PageThrottled => t("reason-page-throttled"),
            Reason::PageFailed => t("reason-page-failed"),
            Reason::PageDisallowed => t("reason-page-disallowed"),
            Reason::PageDropped => t("reason-page-dropped"),
            Reason::PageDone => t("reason-page-done"),
            Reason::PreviewsOff => t("reason-previews-off"),
            Reason::IconKept => t("reason-icon-kept"),
            Reason::Paced => t("reason-paced"),
            Reason::DomainPaced => t("reason-domain-paced"),
            Reason::Paused => t("reason-paused"),
            Reason::Slowed => t("reason-slowed"),
            Reason::Offline => t("reason-offline"),
            Reason::PageSkipped => t("reason-page-skipped"),
            Reason::IconMissing => t("reason-icon-missing"),
        }
    }
}

impl Words for Kind {
    fn words(&self) -> Message {
        match self {
            Kind::Feed => t("kind-feed"),
            Kind::Page => t("kind-page"),
            Kind::Icon => t("kind-icon"),
            Kind::Robots => t("kind-robots"),
            _ => t("kind-other"),
        }
    }
}

impl Words for Outcome {
    fn words(&self) -> Message {
        match *self {
            Outcome::Entries(0) => t("outcome-nothing-new"),
            Outcome::Entries(count) => t("outcome-entries").with("count", count),
            Outcome::NotModified => t("outcome-not-modified"),
            Outcome::Image => t("outcome-image"),
            Outcome::NoImage => t("outcome-no-image"),
            Outcome::Status(status) => t("outcome-status")
                .with("status", status.to_string())
                .with("meaning", meaning(status)),
            Outcome::Failed(kind) => kind.words(),
            Outcome::NotAFeed => t("outcome-not-a-feed"),
            Outcome::Disallowed => t("outcome-disallowed"),
            Outcome::Interrupted => t("outcome-interrupted"),
        }
    }
}

impl Words for FailureKind {
    fn words(&self) -> Message {
        match self {
            FailureKind::Refused => t("failure-refused"),
            FailureKind::Dns => t("failure-dns"),
            FailureKind::Connect => t("failure-connect"),
            FailureKind::Certificate => t("failure-certificate"),
            FailureKind::Timeout => t("failure-timeout"),
            FailureKind::Broken => t("failure-broken"),
            FailureKind::TooLarge => t("failure-too-large"),
            FailureKind::Redirect => t("failure-redirect"),
            FailureKind::Local => t("failure-local"),
            FailureKind::Lost => t("failure-lost"),
        }
    }
}

fn meaning(status: u16) -> Message {
    match status {
        300..=303 | 305..=399 => t("http-redirect"),
        401 => t("http-unauthorized"),
        403 => t("http-forbidden"),
        404 => t("http-not-found"),
        408 => t("failure-timeout"),
        410 => t("http-gone"),
        429 => t("http-too-many"),
        400..=499 => t("http-refused"),
        503 => t("http-unavailable"),
        500..=599 => t("http-server-error"),
        _ => t("http-unexpected"),
    }
}
