//! Our cookies.

use std::time::Duration;

use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponseParts};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};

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
