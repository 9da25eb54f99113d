//! What a feed request came to (F4).

use crate::bot::command::FeedLink;
use crate::bot::fetch::{Body, Fetch, FetchError, Response, Wait};
use crate::bot::http::{Failure, Head};
use crate::bot::protocol::{FeedSummary, ParseAs, Parsed};
use crate::bot::reason::Outcome;
use crate::bot::records::FeedId;
use crate::bot::runtime::Cx;
use crate::time::Time;

pub enum FeedOutcome {
    Success(Success),
    Fault(Fault),
    /// By a robots.txt that stands until then.
    Blocked(Time),
    Deferred(Wait),
}

pub struct Success {
    pub head: Box<Head>,
    pub was_conditional: bool,
    /// `None` after a 304.
    pub document: Option<(Box<FeedSummary>, Body)>,
}

pub struct Fault {
    pub outcome: Outcome,
    pub message: String,
    pub retry_after: Option<Time>,
    /// If a web page came, the feeds that it leads to.
    pub links: Vec<FeedLink>,
}

impl Fault {
    /// Whether the host is too busy for us, so that trying its other addresses would be rude.
    pub fn asks_to_wait(&self) -> bool {
        self.retry_after.is_some() || matches!(self.outcome, Outcome::Status(429 | 503))
    }

    pub fn new(outcome: Outcome, message: impl ToString) -> Fault {
        Fault {
            outcome,
            message: message.to_string(),
            retry_after: None,
            links: Vec::new(),
        }
    }
}

impl From<Failure> for FeedOutcome {
    fn from(failure: Failure) -> FeedOutcome {
        FeedOutcome::Fault(Fault::new(Outcome::Failed(failure.kind), failure))
    }
}

impl Success {
    pub fn outcome(&self) -> Outcome {
        let document = self.document.as_ref();
        document.map_or(Outcome::NotModified, |(summary, _)| {
            Outcome::Entries(summary.new_entries)
        })
    }
}

impl FeedOutcome {
    /// Judges the end of a fetch for the feed `known`, or for an address that has none yet.
    pub async fn of(
        cx: &Cx,
        fetch: &Fetch,
        result: Result<Response, FetchError>,
        known: Option<FeedId>,
    ) -> FeedOutcome {
        let response = match result {
            Ok(response) => response,
            Err(FetchError::Failed(failure)) => return failure.into(),
            Err(FetchError::Disallowed(until)) => return FeedOutcome::Blocked(until),
            Err(FetchError::Deferred(wait)) => return FeedOutcome::Deferred(wait),
        };
        let is_not_modified = response.is_not_modified();
        let Response {
            head,
            body,
            conditional,
        } = response;
        let document = match body {
            None if is_not_modified => None,
            None => {
                let outcome = Outcome::Status(head.status);
                let retry_after = head.retry_after(cx.now().wall).map(|wait| cx.time() + wait);
                let message = fetch.diagnose(&head).unwrap_or_else(|| outcome.to_string());
                return FeedOutcome::Fault(Fault {
                    retry_after,
                    ..Fault::new(outcome, message)
                });
            }
            Some(body) => {
                let (url, moved) = (fetch.redirects.url.clone(), fetch.new_address().is_some());
                match body.parse(ParseAs::Feed { url, known, moved }).await {
                    Parsed::Feed(summary) => Some((summary, body)),
                    _ if let Some(why) = fetch.diagnose(&head) => {
                        return FeedOutcome::Fault(Fault::new(Outcome::NotAFeed, why));
                    }
                    other => return FeedOutcome::not_a_feed(other),
                }
            }
        };
        FeedOutcome::Success(Success {
            head: Box::new(head),
            was_conditional: conditional,
            document,
        })
    }

    fn not_a_feed(parsed: Parsed) -> FeedOutcome {
        let outcome = Outcome::NotAFeed;
        FeedOutcome::Fault(match parsed {
            Parsed::Failed(failure) => return failure.into(),
            Parsed::WebPage(links) => Fault {
                links,
                ..Fault::new(outcome, "the site sent a web page, not a feed")
            },
            Parsed::Unreadable(why) => Fault::new(outcome, why),
            _ => Fault::new(outcome, outcome),
        })
    }
}
