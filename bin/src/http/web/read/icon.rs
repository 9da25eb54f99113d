//! A feed's stored icon.

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, VARY};
use axum::response::IntoResponse;
use serene_core::bot::records::FeedId;

use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;

/// An SVG that is opened by itself gets no script, no requests and an origin of its own.
const SANDBOX: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub async fn serve(reader: Reader, Path(feed): Path<FeedId>) -> Result {
    let icon = reader.service().icon(reader.id(), feed).await?;
    let headers = [
        (CONTENT_TYPE, icon.media_type.as_str()),
        (CONTENT_SECURITY_POLICY, SANDBOX),
        (CACHE_CONTROL, "private, max-age=86400"),
        (VARY, "Cookie"),
    ];
    Ok((headers, icon.bytes).into_response())
}
