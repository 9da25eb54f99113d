//! The parts of a request, each within its limit, and refused with a [`Problem`] if malformed.

use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::problem::{Problem, Result};
use crate::http::body::{self, Unread};

const MAX_JSON_BYTES: usize = 1 << 20;
const BODY_TIME_LIMIT: Duration = Duration::from_mins(1);

pub struct Path<T>(pub T);

pub struct Query<T>(pub T);

/// A JSON body, whatever its `Content-Type` says: no cookie counts here, so no form can forge one.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await?;
        Ok(Path(path.0))
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Ok(Query(axum::extract::Query::try_from_uri(&parts.uri)?.0))
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = read_body(request, MAX_JSON_BYTES).await?;
        let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        // Serde would also fill a struct from an array, by position.
        match json.trim_ascii_start() {
            [] => Ok(Body(axum::Json::from_bytes(b"{}")?.0)),
            [b'{', ..] => Ok(Body(axum::Json::from_bytes(json)?.0)),
            _ => Err(Problem::bad_request(
                "the body must be a JSON object, in UTF-8",
            )),
        }
    }
}

pub async fn read_body(request: Request, max_bytes: usize) -> Result<Vec<u8>> {
    let body = body::read(request.into_body(), max_bytes, BODY_TIME_LIMIT).await;
    body.map_err(|unread| {
        let detail = match &unread {
            Unread::TooLarge => {
                format!("the body is longer than {max_bytes} bytes; send less at a time")
            }
            Unread::TooSlow => format!("the body took more than {BODY_TIME_LIMIT:?} to arrive"),
            Unread::BrokeOff(error) => format!("the body broke off: {error}"),
        };
        Problem::new(unread.status(), detail)
    })
}

/// The size of a page.
pub fn limit(asked: Option<usize>, default: usize, most: usize) -> Result<usize> {
    let limit = Some(asked.unwrap_or(default)).filter(|limit| (1..=most).contains(limit));
    limit.ok_or_else(|| Problem::bad_request(format!("limit must be from 1 to {most}")))
}
