//! Where a browser or an app has found us.

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use url::Url;

/// The name and port that the caller asked for, before any proxy.
pub fn host(headers: &HeaderMap) -> &str {
    let host = headers.get("x-forwarded-host").or(headers.get(HOST));
    host.and_then(|host| host.to_str().ok()).unwrap_or_default()
}

/// Where the caller thinks we are. One who lies here misleads only themselves. An HTTPS
/// `reader_url` has the last word, so that no way in can yield a cookie that is not `Secure`.
pub fn of(headers: &HeaderMap, reader_url: Option<&Url>) -> String {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let stated = header(ORIGIN.as_str()).and_then(|origin| Url::parse(origin).ok());
    let secure = reader_url.filter(|url| url.scheme() == "https");
    if let Some(url) = secure.or(stated.as_ref()).or(reader_url) {
        return url.origin().ascii_serialization();
    }
    let is_https = header("x-forwarded-proto").is_some_and(|proto| proto.starts_with("https"))
        || header("forwarded").is_some_and(|hops| hops.contains("proto=https"));
    let scheme = if is_https { "https" } else { "http" };
    format!("{scheme}://{}", host(headers))
}
