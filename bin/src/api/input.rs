//! The parts of a request, each within its limit, and refused with a [`Problem`] if malformed.

use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use super::problem::{Problem, Result};

const MAX_JSON_BYTES: usize = 1 << 20;
const BODY_TIME_LIMIT: Duration = Duration::from_mins(1);
/// A client that is still sending when we hang up sees a reset in place of our answer, so this
/// much of a body's excess is read and dropped.
const MAX_DROPPED_BYTES: usize = 64 << 20;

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
    let mut chunks = request.into_body().into_data_stream();
    let (mut body, mut length) = (Vec::new(), 0);
    let read = async {
        while length <= max_bytes + MAX_DROPPED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk?;
            length += chunk.len();
            if length <= max_bytes {
                body.extend_from_slice(&chunk);
            }
        }
        Ok::<(), axum::Error>(())
    };
    match tokio::time::timeout(BODY_TIME_LIMIT, read).await {
        _ if length > max_bytes => Err(Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is longer than {max_bytes} bytes; send less at a time"),
        )),
        Ok(Ok(())) => Ok(body),
        Ok(Err(error)) => Err(Problem::bad_request(format!("the body broke off: {error}"))),
        Err(_) => Err(Problem::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the body took more than {BODY_TIME_LIMIT:?} to arrive"),
        )),
    }
}

/// The size of a page.
pub fn limit(asked: Option<usize>, default: usize, most: usize) -> Result<usize> {
    let limit = Some(asked.unwrap_or(default)).filter(|limit| (1..=most).contains(limit));
    limit.ok_or_else(|| Problem::bad_request(format!("limit must be from 1 to {most}")))
}
