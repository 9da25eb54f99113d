//! Reading a request's body, within a size and a time, and sending one that is long.

use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, TryStreamExt};

use crate::app::{Piece, ServiceError};

/// A client that is still sending when we hang up sees a reset in place of our answer, so this
/// much of a body's excess is read and dropped.
const MAX_DROPPED_BYTES: usize = 64 << 20;

/// Why there is no body.
pub enum Unread {
    TooLarge,
    TooSlow,
    BrokeOff(axum::Error),
}

impl Unread {
    pub fn status(&self) -> StatusCode {
        match self {
            Unread::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Unread::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Unread::BrokeOff(_) => StatusCode::BAD_REQUEST,
        }
    }
}

pub async fn read(body: Body, max_bytes: usize, time_limit: Duration) -> Result<Vec<u8>, Unread> {
    let mut chunks = body.into_data_stream();
    let (mut bytes, mut length) = (Vec::new(), 0);
    let read = async {
        while length <= max_bytes + MAX_DROPPED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk?;
            length += chunk.len();
            if length <= max_bytes {
                bytes.extend_from_slice(&chunk);
            }
        }
        Ok(())
    };
    match tokio::time::timeout(time_limit, read).await {
        _ if length > max_bytes => Err(Unread::TooLarge),
        Ok(Ok(())) => Ok(bytes),
        Ok(Err(error)) => Err(Unread::BrokeOff(error)),
        Err(_) => Err(Unread::TooSlow),
    }
}

/// An account's archive as a download. An error breaks it off, so that it cannot pass for whole.
pub fn archive(
    pieces: impl Stream<Item = Result<Piece, ServiceError>> + Send + 'static,
) -> Response {
    let headers = [
        (CONTENT_TYPE, "application/zip"),
        (
            CONTENT_DISPOSITION,
            "attachment; filename=\"serenereader.zip\"",
        ),
    ];
    (
        headers,
        Body::from_stream(pieces.map_ok(|piece| piece.bytes)),
    )
        .into_response()
}
