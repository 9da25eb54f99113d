//! Subscriptions in and out, as OPML.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::input::read_body;
use super::problem::Result;
use super::token::Caller;
use crate::app::App;
use crate::app::limit::MAX_OPML_BYTES;

/// Export the caller's subscriptions, with any credentials in their addresses
#[utoipa::path(get, path = "/opml", responses((status = OK, content_type = "text/x-opml", body = String)))]
pub async fn export_opml(State(app): State<App>, caller: Caller) -> Result<Response> {
    let opml = app.service.export(caller.id()).await?;
    Ok(([(CONTENT_TYPE, "text/x-opml; charset=utf-8")], opml).into_response())
}

#[derive(Serialize, ToSchema)]
pub struct Imported {
    added: u64,
    /// Subscribed before, and left as they were.
    already: u64,
    skipped: Vec<Skipped>,
    /// The file ends early, so feeds may be missing.
    cut_short: bool,
    /// The file is not all in the encoding that it states, so names may hold `�`.
    garbled: bool,
}

#[derive(Serialize, ToSchema)]
struct Skipped {
    /// Where to find it in the file.
    what: String,
    reason: String,
}

/// Subscribe to the feeds of an OPML file; the bot fetches them afterwards
#[utoipa::path(
    post,
    path = "/opml",
    request_body(content = String, content_type = "text/x-opml"),
    responses((status = OK, body = Imported)),
)]
pub async fn import_opml(
    State(app): State<App>,
    caller: Caller,
    request: Request,
) -> Result<Json<Imported>> {
    caller.take_turn(&app.limits.imports)?;
    let opml = read_body(request, MAX_OPML_BYTES).await?;
    let report = app.service.import(caller.id(), opml, drop).await?;
    let skipped = report.skipped.into_iter().map(|skipped| Skipped {
        what: skipped.what,
        reason: skipped.reason,
    });
    Ok(Json(Imported {
        added: report.added,
        already: report.already,
        skipped: skipped.collect(),
        cut_short: report.cut_short,
        garbled: report.garbled,
    }))
}
