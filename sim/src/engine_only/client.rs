//! Stands in for the HTTP client and the parsers: turns a permit into a request, and a
//! publisher's behaviour into what the engine would be told.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serene_core::bot::command::FeedLink;
use serene_core::bot::http::{self, Failure, FailureKind, Head};
use serene_core::bot::lane::Lane;
use serene_core::bot::protocol::{FeedSummary, ParseAs, Parsed};
use serene_core::bot::robots::Rules;
use serene_core::content::{Content, Entry, parse_feed};
use serene_core::library::commit::Payload;
use serene_core::library::entries::prepare;
use serene_core::library::full_text;
use serene_core::storage::{self, Transaction};
use url::Url;

use crate::log::{
    ADMIN_SOURCE, Body, Delivery, FIRST_ADD_SOURCE, Headers, Listing, Request, Response,
    SCHEDULED_SOURCES,
};
use crate::publisher::{Behaviour, Link, Unhandled, preview_image, render};
use crate::time::{Millis, SECOND};
use crate::web::{Place, Protocol, Resource, Site, Web};

pub fn request(permitted: &http::Request, place: Place) -> Request {
    let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
    let headers = [
        ("if-none-match", permitted.if_none_match.as_ref().map(text)),
        (
            "if-modified-since",
            permitted.if_modified_since.as_ref().map(text),
        ),
        ("authorization", permitted.authorization.clone()),
    ];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?)));
    let further = permitted.headers.iter().cloned();
    let headers = headers.chain(further.map(|(name, value)| (name.into(), value)));
    let source = match permitted.lane {
        Lane::Scheduled => SCHEDULED_SOURCES[0],
        Lane::FirstAdd => FIRST_ADD_SOURCE,
        Lane::Admin => ADMIN_SOURCE,
    };
    Request {
        place,
        source,
        headers: Headers(headers.collect()),
    }
}

pub fn failure(kind: FailureKind) -> Failure {
    Failure::new(kind, format!("{kind:?}"))
}

/// The connection that the client would use, if a kept one were always at hand.
pub fn link(permitted: &http::Request, site: &Site) -> Link {
    Link {
        is_kept: permitted.resend.is_none() && permitted.method == http::Method::Get,
        is_http2: site.protocol == Protocol::Http2
            && permitted.resend != Some(http::Unhandled::NeedsHttp1),
    }
}

/// What the engine is told of a request that was turned away.
pub fn dismissed(fault: Unhandled, link: Link) -> Failure {
    let how = match fault {
        Unhandled::Http2 => http::Unhandled::NeedsHttp1,
        Unhandled::Kept | Unhandled::Always => http::Unhandled::Refused,
    };
    Failure {
        unhandled: (link.is_kept || link.is_http2).then_some(how),
        ..failure(FailureKind::Broken)
    }
}

/// How long an exchange takes, and how it ends.
pub fn exchange(
    permitted: &http::Request,
    behaviour: &Behaviour,
) -> (Millis, Result<Head, Failure>) {
    let in_all = permitted.limits.time.as_millis() as Millis;
    let Some(response) = &behaviour.response else {
        return (in_all.min(20 * SECOND), Err(failure(FailureKind::Timeout)));
    };
    match response.delivery {
        Delivery::Drip => (in_all, Err(failure(FailureKind::Timeout))),
        Delivery::Reset => (behaviour.delay, Err(failure(FailureKind::Broken))),
        Delivery::Endless if !permitted.limits.cut_off => {
            (SECOND, Err(failure(FailureKind::TooLarge)))
        }
        _ => (behaviour.delay, Ok(head(response))),
    }
}

fn head(response: &Response) -> Head {
    let text = |name| response.headers.get(name).map(str::to_owned);
    Head {
        status: response.status,
        etag: text("etag").map(String::into_bytes),
        last_modified: text("last-modified").map(String::into_bytes),
        location: text("location"),
        set_cookies: text("set-cookie").into_iter().collect(),
        challenge: None,
        content_type: None,
        retry_after: text("retry-after"),
        rate_limit: text("ratelimit"),
        rate_limit_remaining: text("x-ratelimit-remaining"),
        rate_limit_reset: text("x-ratelimit-reset"),
        wire_bytes: 0,
        date: text("date"),
        expires: text("expires"),
        age: text("age"),
        link: None,
        cache_control: text("cache-control"),
    }
}

pub fn url(web: &Web, resource: Resource) -> Url {
    Url::parse(&web.url(&web.place(resource))).expect("simulated addresses are valid")
}

/// What the engine is told of a body, and what is stored of it if the engine says so.
pub fn parse(
    web: &Web,
    tx: &Transaction,
    body: &Body,
    parse_as: &ParseAs,
) -> storage::Result<(Parsed, Option<Payload>)> {
    let image = |post| preview_image(web, post).and_then(|url| url.parse().ok());
    let parsed = match (parse_as, body) {
        (ParseAs::Robots, Body::Robots(text)) => Parsed::Robots(Rules::parse(text.as_bytes())),
        (ParseAs::Robots, _) => Parsed::Robots(Rules::default()),
        (ParseAs::Page { .. }, Body::Article(post)) => Parsed::Page(image(*post)),
        (ParseAs::Article { .. }, Body::Article(post)) => {
            let article = Payload::Article(full_text::pack(&Content::default())?);
            return Ok((Parsed::Article(image(*post)), Some(article)));
        }
        (ParseAs::Page { .. } | ParseAs::Article { .. }, _) => Parsed::Page(None),
        (ParseAs::Icon, Body::Image) => {
            return Ok((Parsed::Icon, Some(Payload::Icon(render(web, body).into()))));
        }
        (ParseAs::Feed { url, known, moved }, Body::Feed(listing)) => {
            let feed = parse_feed(&render(web, body), url, None).expect("a listing is a feed");
            let dates = feed.entries.iter().map(Entry::date).collect();
            let prepared = prepare(tx, *known, *moved, feed)?;
            let summary = FeedSummary {
                new_entries: prepared.new_entries,
                pages: prepared.pages,
                articles: prepared.articles,
                owner_allows_articles: prepared.owner_allows_articles,
                dates,
                ..summary(web, listing)
            };
            return Ok((
                Parsed::Feed(Box::new(summary)),
                Some(Payload::Entries(prepared.delivery)),
            ));
        }
        (ParseAs::Feed { .. }, Body::WebPage(feed)) => {
            let link = |feed| FeedLink {
                url: url(web, feed),
                title: None,
            };
            let feeds = feed
                .iter()
                .flat_map(|&feed| [Resource::OldFeed(feed), Resource::Feed(feed)]);
            Parsed::WebPage(feeds.map(link).collect())
        }
        (_, Body::Bomb) => Parsed::Failed(failure(FailureKind::TooLarge)),
        _ => Parsed::Unreadable("not what was asked for".to_owned()),
    };
    Ok((parsed, None))
}

fn summary(web: &Web, listing: &Listing) -> FeedSummary {
    let blog = &web.feeds[listing.blog];
    let mut hasher = DefaultHasher::new();
    listing.numbers.hash(&mut hasher);
    FeedSummary {
        title: None,
        site_url: Some(url(web, Resource::Home(listing.blog))),
        icon_url: blog
            .declares_icon
            .then(|| url(web, Resource::DeclaredIcon(listing.blog))),
        ttl: listing.ttl.map(Duration::from_millis),
        complete: !listing.cut_short,
        body_hash: hasher.finish(),
        ..FeedSummary::default()
    }
}
