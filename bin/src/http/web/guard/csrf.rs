//! Lets a form through only if it is small enough and came from one of our own pages.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::middleware::Next;

use super::secret;
use crate::http::body::{self, Unread};
use crate::http::web::language::t;
use crate::http::web::problem::{Problem, Result};
use crate::http::web::reader::Reader;
use crate::http::web::view::words;

/// Room for the longest feed address, percent-encoded, and the other fields.
pub const MAX_FORM_BYTES: usize = 64 << 10;
const SEND_TIME_LIMIT: Duration = Duration::from_mins(2);

/// Guards the forms of a reader who is signed in.
pub async fn admit(reader: Reader, request: Request, next: Next) -> Result {
    let request = check(request, &reader.csrf, MAX_FORM_BYTES).await?;
    Ok(next.run(request).await)
}

/// Reads the body of anything but a GET or HEAD, and checks that its `csrf` field is `expected`.
pub async fn check(request: Request, expected: &str, max_bytes: usize) -> Result<Request> {
    if request.method().is_safe() {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    let body = body::read(body, max_bytes, SEND_TIME_LIMIT).await;
    let body = Bytes::from(body.map_err(|unread| {
        let cause = match unread {
            Unread::TooLarge => t("form-too-large").with("size", words::size(max_bytes as u64)),
            Unread::TooSlow => t("form-too-slow"),
            Unread::BrokeOff(_) => t("form-broke-off"),
        };
        Problem::new(unread.status(), cause)
    })?);
    // A sibling subdomain can plant cookies, but cannot forge this header.
    let site = parts.headers.get("sec-fetch-site");
    let is_ours = site.is_none_or(|site| site == "same-origin" || site == "none");
    let token = token_in(&parts, body.clone()).await;
    if !is_ours || !token.is_some_and(|token| secret::same(&token, expected)) {
        return Err(Problem::new(StatusCode::FORBIDDEN, t("form-expired")));
    }
    Ok(Request::from_parts(parts, Body::from(body)))
}

/// In an upload, the token must be the first field.
async fn token_in(parts: &Parts, body: Bytes) -> Option<String> {
    let media_type = parts.headers.get(CONTENT_TYPE)?;
    if !media_type.as_bytes().starts_with(b"multipart/") {
        let (_, token) = url::form_urlencoded::parse(&body).find(|(name, _)| name == "csrf")?;
        return Some(token.into_owned());
    }
    let request = Request::from_parts(parts.clone(), Body::from(body));
    let mut fields = Multipart::from_request(request, &()).await.ok()?;
    fields.next_field().await.ok()??.text().await.ok()
}
