//! The headers that we send, and those of a response that the core reads.

use bytes::Bytes;
use http::header::{self, HeaderName, HeaderValue};
use http::{Response, Version};
use http_body_util::Full;
use percent_encoding::{CONTROLS, percent_encode};
use serene_core::bot::http::{Failure, FailureKind, Head, Method, Request};
use serene_core::bot::lane::Kind;
use url::Position;

use super::coding;

pub(super) type Outgoing = Full<Bytes>;
pub(super) type Message = http::Request<Outgoing>;

/// The headers with which firewalls mark a bot challenge, and whose they are.
const CHALLENGES: [(&str, &str); 3] = [
    ("cf-mitigated", "Cloudflare"),
    ("x-amzn-waf-action", "AWS WAF"),
    ("x-vercel-mitigated", "Vercel"),
];

/// Our identity and what the permit names. Nothing else is ever sent, such as a Referer.
pub(super) fn request(
    request: &Request,
    version: Version,
    user_agent: &HeaderValue,
    signature: Option<[(HeaderName, HeaderValue); 3]>,
) -> Result<Message, Failure> {
    let url = &request.url;
    let start = http::Request::builder().version(version);
    let start = match request.method {
        Method::Get => start,
        // Some servers refuse a POST that states no length, even if it is empty.
        Method::Post => start
            .method(http::Method::POST)
            .header(header::CONTENT_LENGTH, request.body.len()),
    };
    let mut message = match version {
        Version::HTTP_2 => start.uri(url.as_str()),
        _ => start.uri(&url[Position::BeforePath..]).header(
            header::HOST,
            &url[Position::BeforeHost..Position::AfterPort],
        ),
    };
    message = message.header(header::USER_AGENT, user_agent);
    if !request.headers.iter().any(|(name, _)| *name == "accept") {
        message = message.header(header::ACCEPT, accept(request.kind));
    }
    message = message.header(header::ACCEPT_ENCODING, coding::ACCEPTED);
    let authorization = request.authorization.as_deref().map(str::as_bytes);
    for (name, value) in [
        (header::IF_NONE_MATCH, request.if_none_match.as_deref()),
        (
            header::IF_MODIFIED_SINCE,
            request.if_modified_since.as_deref(),
        ),
        (header::AUTHORIZATION, authorization),
    ] {
        if let Some(value) = value {
            message = message.header(name, value);
        }
    }
    for (name, value) in &request.headers {
        message = message.header(name, value);
    }
    for (name, value) in signature.into_iter().flatten() {
        message = message.header(name, value);
    }
    let body = Full::from(request.body.clone());
    message.body(body).map_err(|error| {
        let message = format!("HTTP cannot carry this request: {error}");
        Failure::new(FailureKind::Broken, message)
    })
}

fn accept(kind: Kind) -> HeaderValue {
    HeaderValue::from_static(match kind {
        Kind::Feed => {
            "application/atom+xml, application/rss+xml, application/feed+json, \
             application/xml;q=0.9, text/xml;q=0.9, */*;q=0.5"
        }
        Kind::Page => "text/html, application/xhtml+xml;q=0.9, */*;q=0.5",
        Kind::Icon => "image/*, */*;q=0.5",
        Kind::Robots | Kind::Hub => "text/plain, */*;q=0.5",
        Kind::Service => "application/json, */*;q=0.5",
    })
}

pub(super) fn head<B>(response: &Response<B>) -> Head {
    let headers = response.headers();
    let lossy = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let bytes = |name| headers.get(name).map(HeaderValue::as_bytes);
    let text = |name| headers.get(name).map(lossy);
    let validator = |name| bytes(name).filter(|it| !it.is_empty()).map(<[u8]>::to_vec);
    let cache_control = headers.get_all(header::CACHE_CONTROL).iter().map(lossy);
    let rate_limit = headers.get_all("ratelimit").iter().map(lossy);
    let first_of = |names: [&str; 2]| names.iter().find_map(|name| headers.get(*name)).map(lossy);
    let set_cookies = headers.get_all(header::SET_COOKIE).iter();
    let set_cookies = set_cookies.filter(|_| response.status().is_redirection());
    let challenge = CHALLENGES.iter().find(|it| headers.contains_key(it.0));
    Head {
        status: response.status().as_u16(),
        wire_bytes: 0,
        etag: validator(header::ETAG),
        last_modified: validator(header::LAST_MODIFIED),
        // Escaping keeps the server's own bytes, whichever encoding it meant.
        location: bytes(header::LOCATION).map(|it| percent_encode(it, CONTROLS).to_string()),
        set_cookies: set_cookies.map(lossy).collect(),
        challenge: challenge.map(|(_, firewall)| (*firewall).to_owned()),
        content_type: text(header::CONTENT_TYPE),
        retry_after: text(header::RETRY_AFTER),
        rate_limit: rate_limit.reduce(|all, line| all + "," + &line),
        rate_limit_remaining: first_of(["ratelimit-remaining", "x-ratelimit-remaining"]),
        rate_limit_reset: first_of(["ratelimit-reset", "x-ratelimit-reset"]),
        date: text(header::DATE),
        expires: text(header::EXPIRES),
        age: text(header::AGE),
        link: (headers.get_all(header::LINK).iter().map(lossy))
            .reduce(|all, line| all + "," + &line),
        cache_control: cache_control.reduce(|all, line| all + "," + &line),
    }
}
