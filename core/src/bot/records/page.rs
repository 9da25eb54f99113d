//! What is stored about an article page.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{FeedId, History, HostKey, Redirects, UrlKey};
use crate::address::{self, Address};
use crate::bot::policy;
use crate::bot::reason::Reason;
use crate::time::Time;

/// Stored under the key of `url`, which is an entry's link made [`fetchable`](crate::address::fetchable).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageRecord {
    /// Erased with a feed that linked to it. A refresh that queues the page brings it back.
    pub url: Url,
    pub state: PageState,
    /// P6: the rests under P4 so far.
    pub rests: u8,
    pub history: History,
    /// The feeds for whose sake it is queued. None are named if there are many.
    #[serde(default)]
    pub wanted_by: Vec<FeedId>,
    #[serde(default)]
    pub article: ArticleState,
}

/// Whether the page is read for its article too (A1).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArticleState {
    #[default]
    Unwanted,
    Wanted {
        /// From an earlier read for the image alone. It is shown meanwhile.
        image: Option<Url>,
    },
    Stored,
    NotFound,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageState {
    Queued {
        due: Time,
        /// Failed attempts in this round.
        failures: u8,
        throttle: Option<Throttle>,
        redirects: Option<Redirects>,
    },
    /// Resting or remembered as failed. After `until`, a refresh that delivers its entry queues it.
    Resting {
        until: Time,
        reason: Reason,
    },
    Done {
        image: Option<Url>,
    },
}

/// P5: this round met a 429 or 503.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throttle {
    /// The last wait that was asked for.
    pub retry_after: Option<Duration>,
}

/// The front of one host's queue: the earliest page of each sort, with its due time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PageQueue {
    /// Of those that have had a turn. They go first, so that a long queue delays no retry.
    pub begun: Option<(Time, UrlKey)>,
    pub waiting: Option<(Time, UrlKey)>,
}

impl PageRecord {
    /// Its place in a [`PageQueue`], if it is queued: the host, whether it has begun, and when it is due.
    pub fn queue_position(&self) -> Option<(HostKey, bool, Time)> {
        let PageState::Queued {
            due,
            failures,
            redirects,
            ..
        } = &self.state
        else {
            return None;
        };
        let url = redirects
            .as_ref()
            .map_or(&self.url, |redirects| &redirects.url);
        Some((HostKey::of(url), *failures > 0 || redirects.is_some(), *due))
    }

    /// S2: forgets the address of a page that is not queued. The row still binds, under its key.
    pub fn erase(&mut self) {
        if self.queue_position().is_none() {
            self.url = Address::erased().public();
            // The article holds the address, so it goes too.
            if self.article == ArticleState::Stored {
                self.article = ArticleState::Unwanted;
            }
        }
    }

    pub fn is_erased(&self) -> bool {
        self.url.as_str() == address::ERASED
    }

    pub fn image(&self) -> Option<&Url> {
        match (&self.state, &self.article) {
            (PageState::Done { image }, _) | (_, ArticleState::Wanted { image }) => image.as_ref(),
            _ => None,
        }
    }

    pub fn wants_article(&self) -> bool {
        matches!(self.article, ArticleState::Wanted { .. })
    }

    /// Whether the row no longer binds the bot, even if an entry still links to the page.
    pub fn is_spent(&self, now: Time) -> bool {
        match (&self.state, self.queue_position()) {
            (_, Some((_, false, due))) => due + policy::PAGE_QUEUE_PATIENCE <= now,
            (_, Some((_, true, due))) => due + policy::PAGE_REST_MAX <= now,
            // Kept past its rest, so that the next one can be twice as long.
            (PageState::Resting { until, .. }, _) => *until + policy::PAGE_REST_MAX <= now,
            _ => false,
        }
    }
}
