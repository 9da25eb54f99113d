//! Our cookies, and whether the browser reached us over HTTPS.

use std::time::Duration;

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN, SET_COOKIE};
use axum::response::{AppendHeaders, IntoResponseParts};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use url::Url;

/// The longest that browsers keep a cookie. A session ends sooner if it is not used.
const LONG: Duration = Duration::from_hours(400 * 24);

#[derive(Clone, Copy)]
pub struct Kind {
    name: &'static str,
    lifetime: Duration,
}

pub const SESSION: Kind = Kind::new("serene_session", LONG);
/// Stands in for the session in the token of a sign-in form.
pub const GUEST: Kind = Kind::new("serene_guest", LONG);
pub const LANGUAGE: Kind = Kind::lasting("serene_language");
/// What a form did, for the page that follows it.
pub const NOTICE: Kind = Kind::new("serene_notice", Duration::from_mins(1));
/// Names what that page may offer to undo.
pub const UNDO: Kind = Kind::new("serene_undo", Duration::from_mins(1));

impl Kind {
    pub const fn lasting(name: &'static str) -> Kind {
        Kind::new(name, LONG)
    }

    const fn new(name: &'static str, lifetime: Duration) -> Kind {
        Kind { name, lifetime }
    }

    pub fn read(self, headers: &HeaderMap) -> Option<String> {
        let jar = CookieJar::from_headers(headers);
        let value = jar.get(self.name)?.value();
        (!value.is_empty()).then(|| value.to_owned())
    }

    /// An empty value deletes the cookie.
    pub fn write(self, value: &str, origin: &str) -> impl IntoResponseParts + use<> {
        let lifetime = Some(self.lifetime).filter(|_| !value.is_empty());
        let cookie = Cookie::build((self.name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(origin.starts_with("https:"))
            .max_age(lifetime.unwrap_or_default().try_into().unwrap_or_default())
            .build();
        AppendHeaders([(SET_COOKIE, cookie.encoded().to_string())])
    }
}

/// The name and port that the browser asked for, before any proxy.
pub fn host(headers: &HeaderMap) -> &str {
    let host = headers.get("x-forwarded-host").or(headers.get(HOST));
    host.and_then(|host| host.to_str().ok()).unwrap_or_default()
}

/// Where the browser thinks we are. A caller who lies here misleads only themselves. An HTTPS
/// `reader_url` has the last word, so that no way in can yield a cookie that is not `Secure`.
pub fn origin(headers: &HeaderMap, reader_url: Option<&Url>) -> String {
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
