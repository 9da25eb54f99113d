//! What every response tells the browser to forbid.

use axum::http::HeaderValue;
use axum::response::Response;

/// Feeds may bring images and media, and a reader may start YouTube's player.
/// All else comes from us, and nothing runs inline.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' http: https: data:; media-src http: https:; connect-src 'self'; \
    frame-src https://www.youtube-nocookie.com; \
    manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A handler that sets one of these itself has the last word.
const DEFAULTS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub async fn harden(mut response: Response) -> Response {
    for (name, value) in DEFAULTS {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}
