//! One HTTP exchange as the core sees it: the permit for a request, and what came of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::bot::lane::{Kind, Lane, Limits};
use crate::bot::policy;
use crate::time::Wall;

/// Names one exchange, and the body that the driver keeps for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FetchId(pub u64);

/// Leave to send exactly one request. Only the engine makes one, though it may then travel to
/// another node.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct Permit {
    pub id: FetchId,
    pub request: Request,
}

/// What a [`Permit`] allows. It has no `Debug`, so that no log can show its credentials.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub method: Method,
    /// `http` or `https`, without credentials or fragment.
    pub url: Url,
    pub lane: Lane,
    pub kind: Kind,
    pub limits: Limits,
    pub if_none_match: Option<Vec<u8>>,
    pub if_modified_since: Option<Vec<u8>>,
    pub authorization: Option<String>,
    /// Further headers, with their names in lower case. An `accept` replaces the usual one.
    pub headers: Vec<(String, String)>,
    /// What a POST sends. Its `content-type` belongs in `headers`.
    pub body: Vec<u8>,
    /// Why the request is being sent a second time. It must then go on a new connection.
    pub resend: Option<Unhandled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Get,
    Post,
}

/// How we know that a server never began to handle a request (H8).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unhandled {
    /// It was closing a kept connection, or it refused the HTTP/2 stream.
    Refused,
    /// It asked for HTTP/1.1, so the new connection must not offer HTTP/2.
    NeedsHttp1,
}

/// A response's status and the headers that matter. For a 2xx, the body has arrived too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub status: u16,
    /// The size of the body as it came, before decompression.
    pub wire_bytes: u64,
    pub etag: Option<Vec<u8>>,
    pub last_modified: Option<Vec<u8>>,
    pub location: Option<String>,
    /// The `Set-Cookie` lines of a redirect.
    pub set_cookies: Vec<String>,
    /// The firewall that says it answered with a bot challenge.
    pub challenge: Option<String>,
    pub content_type: Option<String>,
    pub retry_after: Option<String>,
    /// Every `RateLimit` line, joined with commas.
    pub rate_limit: Option<String>,
    /// `RateLimit-Remaining` and `RateLimit-Reset`, with or without `X-` before them.
    pub rate_limit_remaining: Option<String>,
    pub rate_limit_reset: Option<String>,
    pub date: Option<String>,
    pub expires: Option<String>,
    pub age: Option<String>,
    /// Every `Link` line, joined with commas.
    pub link: Option<String>,
    /// Every `Cache-Control` line, joined with commas.
    pub cache_control: Option<String>,
}

/// Why an exchange gave no usable response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    /// One line for a reader that names the cause, and the limit if one was passed.
    pub message: String,
    pub unhandled: Option<Unhandled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FailureKind {
    /// S1: the address is not public. Nothing was sent.
    Refused,
    Dns,
    /// No connection, or no TLS handshake, in time or at all.
    Connect,
    Certificate,
    Timeout,
    /// The connection broke, or the server did not speak HTTP.
    Broken,
    TooLarge,
    /// Too many redirects, or one that leads nowhere.
    Redirect,
    /// We ran short of files, ports or memory. Nothing was sent, and the publisher is not to blame.
    Local,
    /// The node that had the request fell silent or stood still, so nobody knows what came of it.
    Lost,
}

impl Request {
    /// A GET without validators or credentials.
    pub fn plain(url: Url, lane: Lane, kind: Kind) -> Request {
        Request {
            method: Method::Get,
            url,
            lane,
            kind,
            limits: kind.limits(),
            if_none_match: None,
            if_modified_since: None,
            authorization: None,
            headers: Vec::new(),
            body: Vec::new(),
            resend: None,
        }
    }
}

impl FailureKind {
    /// Whether the server did answer, and it was the answer that would not do.
    pub(crate) fn had_response(self) -> bool {
        matches!(self, FailureKind::TooLarge | FailureKind::Redirect)
    }
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Failure {
        Failure {
            kind,
            message: message.into(),
            unhandled: None,
        }
    }
}

impl Head {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the server says that we come too often or at a bad time.
    pub fn is_throttle(&self) -> bool {
        matches!(self.status, 429 | 503)
    }

    /// F5: the wait that a 429 or 503 asks for. Junk counts as absent, a past date as zero.
    pub fn retry_after(&self, wall: Wall) -> Option<Duration> {
        let text = self.retry_after.as_deref().filter(|_| self.is_throttle())?;
        let wait = seconds(text).or_else(|| self.until(text, wall))?;
        Some(if wait > policy::RETRY_AFTER_PLAUSIBLE {
            policy::RETRY_AFTER_MISTAKEN
        } else {
            wait
        })
    }

    /// The time until an HTTP date, on the server's own clock if it sent one.
    pub(super) fn until(&self, date: &str, wall: Wall) -> Option<Duration> {
        let sent = self.date.as_deref().and_then(http_date).unwrap_or(wall);
        Some(http_date(date)?.since(sent))
    }
}

pub(super) fn seconds(text: &str) -> Option<Duration> {
    let text = text.trim();
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| Duration::from_secs(text.parse().unwrap_or(u64::MAX)))
}

/// One of HTTP's three forms, or a near miss such as `+0000` for `GMT`, if it has a time of day.
pub(super) fn http_date(text: &str) -> Option<Wall> {
    text.contains(':')
        .then(|| crate::content::parse_date(text))?
}
