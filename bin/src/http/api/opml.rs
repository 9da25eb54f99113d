//! Subscriptions in and out, as OPML.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use super::imported::Imported;
use super::input::read_body;
use super::problem::Result;
use super::token::Caller;
use crate::app::App;
use crate::app::limit::{self, MAX_OPML_BYTES};

/// Export the caller's subscriptions, with any credentials in their addresses
#[utoipa::path(get, path = "/opml", responses((status = OK, content_type = "text/x-opml", body = String)))]
pub async fn export_opml(State(app): State<App>, caller: Caller) -> Result<Response> {
    let opml = app.service.export(caller.id()).await?;
    Ok(([(CONTENT_TYPE, "text/x-opml; charset=utf-8")], opml).into_response())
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
    caller.take_turn(&app, limit::IMPORTS).await?;
    let _alone = app.service.turn_to_upload(caller.id()).await;
    let opml = read_body(request, MAX_OPML_BYTES).await?;
    let report = app.service.import(caller.id(), opml, drop).await?;
    Ok(Json(report.into()))
}
