//! What a site serves when all is well, and bodies that are not what they should be.

use super::Visit;
use crate::log::{Body, Listing, Response};
use crate::time::{DAY, SECOND, http_date};
use crate::web::{Freshness, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentFault {
    /// A 200 that asks the visitor to prove that they are human.
    Challenge,
    CutShort,
    Blank,
}

impl ContentFault {
    pub const ALL: [ContentFault; 3] = [Self::Challenge, Self::CutShort, Self::Blank];

    pub fn name(self) -> &'static str {
        match self {
            Self::Challenge => "content: a challenge page",
            Self::CutShort => "content: a feed cut short",
            Self::Blank => "content: an empty 200",
        }
    }

    /// Says whether it changed anything.
    pub(super) fn apply(self, response: &mut Response) -> bool {
        match (self, &mut response.body) {
            (_, Body::Empty | Body::Robots(_)) => return false,
            (Self::Challenge, body) => *body = Body::WebPage(None),
            (Self::Blank, body) => *body = Body::Empty,
            (Self::CutShort, Body::Feed(listing)) => {
                listing.numbers.start = listing.numbers.end - 1;
                listing.cut_short = true;
            }
            (Self::CutShort, _) => return false,
        }
        true
    }
}

pub(super) fn serve(visit: &Visit) -> Response {
    let body = match visit.resource {
        Resource::Feed(feed) => return serve_feed(feed, visit),
        Resource::Home(feed) => Body::WebPage(Some(feed)),
        Resource::Article(post) => Body::Article(post),
        Resource::DeclaredIcon(_) => Body::Image,
        Resource::Service(_) => Body::Empty,
        Resource::SiteIcon { site, rank } if visit.web.sites[site].icon == Some(rank) => {
            Body::Image
        }
        Resource::OldFeed(_) | Resource::SiteIcon { .. } | Resource::Robots(_) => {
            return Response::bare(404);
        }
    };
    Response::new(200, body)
}

fn serve_feed(feed: usize, visit: &Visit) -> Response {
    let feed = &visit.web.feeds[feed];
    let at_home = visit.request.place.site == feed.site;
    if feed.private && at_home && visit.request.headers.get("authorization").is_none() {
        return Response::bare(401);
    }
    let ttl = feed.freshness.filter(|(how, _)| *how == Freshness::Ttl);
    let listing = Listing {
        blog: feed.blog,
        numbers: visit.web.feeds[feed.blog].listing(visit.now),
        ttl: ttl.map(|(_, span)| span),
        cut_short: false,
    };
    let response = Response::new(200, Body::Feed(listing));
    match feed.freshness {
        Some((Freshness::MaxAge, span)) => response.with(
            "cache-control",
            format!("public, max-age={}", span / SECOND),
        ),
        Some((Freshness::Expires, span)) => {
            response.with("expires", http_date(visit.wall + span.cast_signed()))
        }
        Some((Freshness::Aged, span)) => response
            .with(
                "cache-control",
                format!("max-age={}", (span + 7 * DAY) / SECOND),
            )
            .with("age", (7 * DAY / SECOND).to_string()),
        Some((Freshness::Cancelled, span)) => response.with(
            "cache-control",
            format!("no-cache, max-age={}", span / SECOND),
        ),
        _ => response,
    }
}
