//! Conditional requests, and the ways that servers get them wrong.

use super::Visit;
use crate::log::{Body, Response};
use crate::time::{http_date, wall};
use crate::web::Resource;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidatorFault {
    Absent,
    Weak,
    Unquoted,
    /// The tag stays the same while the body changes, and is never honoured.
    Stuck,
    EverChanging,
    /// Each 304 brings a new tag.
    Renewed,
    /// Sends `"x-gzip"` but knows only `"x"`.
    ApacheGzip,
    /// Answers 304 to a request that was not conditional.
    Unasked,
}

impl ValidatorFault {
    pub const ALL: [ValidatorFault; 8] = [
        Self::Absent,
        Self::Weak,
        Self::Unquoted,
        Self::Stuck,
        Self::EverChanging,
        Self::Renewed,
        Self::ApacheGzip,
        Self::Unasked,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Absent => "validators: none",
            Self::Weak => "validators: weak",
            Self::Unquoted => "validators: unquoted",
            Self::Stuck => "validators: stuck",
            Self::EverChanging => "validators: ever-changing",
            Self::Renewed => "validators: renewed by a 304",
            Self::ApacheGzip => "validators: Apache's -gzip tags",
            Self::Unasked => "validators: a 304 unasked",
        }
    }

    /// Whether it will change this response.
    pub(super) fn shows_in(self, response: &Response, visit: &Visit) -> bool {
        response.status == 200 && !(self == Self::Unasked && visit.request.is_conditional())
    }
}

/// Adds validators to a feed's or an icon's 200, and makes it a 304 if the request has them.
pub(super) fn negotiate(
    fault: Option<ValidatorFault>,
    visit: &Visit,
    mut response: Response,
) -> Response {
    let (version, has_etag, changed) = match visit.resource {
        _ if response.status != 200 => return response,
        Resource::Feed(feed) => {
            let feed = &visit.web.feeds[feed];
            let period = visit.web.feeds[feed.blog].period;
            let version = visit.now / period;
            (
                version,
                feed.etag,
                feed.last_modified.then_some(version * period),
            )
        }
        icon if icon.is_icon() => (0, true, None),
        _ => return response,
    };
    let now = visit.now;
    let asked = visit.request.headers.get("if-none-match");
    let since = visit.request.headers.get("if-modified-since");
    let exact = |tag: String| (asked == Some(&tag), Some(tag));
    let holding =
        |known: String, tag| (asked.is_some_and(|asked| asked.contains(&known)), Some(tag));
    let (matches, etag) = match fault {
        Some(ValidatorFault::Absent) => return response,
        Some(ValidatorFault::Unasked) if !visit.request.is_conditional() => {
            return Response::bare(304);
        }
        Some(ValidatorFault::Weak) => exact(format!("W/\"v{version}\"")),
        Some(ValidatorFault::Unquoted) => exact(format!("v{version}")),
        Some(ValidatorFault::Stuck) => (false, Some("\"stuck\"".to_owned())),
        Some(ValidatorFault::EverChanging) => exact(format!("\"t{now}\"")),
        Some(ValidatorFault::Renewed) => {
            holding(format!("v{version}."), format!("\"v{version}.{now}\""))
        }
        Some(ValidatorFault::ApacheGzip) => {
            holding(format!("\"v{version}\""), format!("\"v{version}-gzip\""))
        }
        _ if has_etag => exact(format!("\"v{version}\"")),
        _ => (false, None),
    };
    let modified = changed.map(|at| http_date(wall(at, 0)));
    let unchanged = matches || asked.is_none() && since.is_some() && since == modified.as_deref();
    for (name, value) in [("etag", etag), ("last-modified", modified)] {
        response
            .headers
            .0
            .extend(value.map(|value| (name.into(), value)));
    }
    if unchanged {
        (response.status, response.body) = (304, Body::Empty);
    }
    response
}
