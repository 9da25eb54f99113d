//! What a feed request came to (F4).

use crate::command::FeedLink;
use crate::fetch::{Body, Fetch, Response, Setback, Wait};
use crate::http::{Failure, Head};
use crate::protocol::{Digest, FeedSummary, Recipe};
use crate::reason::Outcome;
use crate::records::FeedId;
use crate::runtime::Cx;
use crate::time::Time;

pub enum Reading {
    Success(Success),
    Fault(Fault),
    /// By a robots.txt that stands until then.
    Blocked(Time),
    Deferred(Wait),
}

pub struct Success {
    pub head: Head,
    pub was_conditional: bool,
    /// `None` after a 304.
    pub document: Option<(Box<FeedSummary>, Body)>,
}

pub struct Fault {
    pub outcome: Outcome,
    pub message: String,
    pub retry_after: Option<Time>,
    /// If a web page came, the feeds that it declares.
    pub declared: Vec<FeedLink>,
}

impl Fault {
    pub fn new(outcome: Outcome, message: impl ToString) -> Fault {
        Fault {
            outcome,
            message: message.to_string(),
            retry_after: None,
            declared: Vec::new(),
        }
    }
}

impl From<Failure> for Reading {
    fn from(failure: Failure) -> Reading {
        Reading::Fault(Fault::new(Outcome::Failed(failure.kind), failure))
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

impl Reading {
    /// Judges the end of a fetch for the feed `known`, or for an address that has none yet.
    pub async fn of(
        cx: &Cx,
        fetch: &Fetch,
        result: Result<Response, Setback>,
        known: Option<FeedId>,
    ) -> Reading {
        let response = match result {
            Ok(response) => response,
            Err(Setback::Failed(failure)) => return failure.into(),
            Err(Setback::Disallowed(until)) => return Reading::Blocked(until),
            Err(Setback::Deferred(wait)) => return Reading::Deferred(wait),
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
                return Reading::Fault(Fault {
                    retry_after,
                    ..Fault::new(outcome, outcome)
                });
            }
            Some(body) => {
                // After a move every entry is delivered, since the feed may become another.
                let known = known.filter(|_| fetch.new_address().is_none());
                let url = fetch.trail.url.clone();
                match body.digest(Recipe::Feed { url, known }).await {
                    Digest::Feed(summary) => Some((summary, body)),
                    other => return Reading::not_a_feed(other),
                }
            }
        };
        Reading::Success(Success {
            head,
            was_conditional: conditional,
            document,
        })
    }

    fn not_a_feed(digest: Digest) -> Reading {
        let outcome = Outcome::NotAFeed;
        Reading::Fault(match digest {
            Digest::Failed(failure) => return failure.into(),
            Digest::WebPage(declared) => Fault {
                declared,
                ..Fault::new(outcome, "the site sent a web page, not a feed")
            },
            Digest::Unreadable(why) => Fault::new(outcome, why),
            _ => Fault::new(outcome, outcome),
        })
    }
}
