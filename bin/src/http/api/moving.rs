//! A whole account, in and out.

use axum::Json;
use axum::extract::{Request, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::imported::Imported;
use super::input::{Body, Query, read_body};
use super::problem::Result;
use super::token::Caller;
use crate::app::App;
use crate::app::limit::{self, MAX_UPLOAD_BYTES};
use crate::http::body;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ImportQuery {
    /// Mark what the feeds published before now as read, unless the export lists it as unread.
    #[serde(default)]
    mark_read: bool,
}

/// Import OPML, another reader's export or our own archive, known by its content
///
/// Several files go in one zip. A damaged file changes nothing, and neither does a second import.
#[utoipa::path(
    post,
    path = "/import",
    params(ImportQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Imported)),
)]
pub async fn import_export(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<ImportQuery>,
    request: Request,
) -> Result<Json<Imported>> {
    caller.take_turn(&app, limit::IMPORTS).await?;
    let _alone = app.service.turn_to_upload(caller.id()).await;
    let file = read_body(request, MAX_UPLOAD_BYTES).await?;
    let export = app
        .service
        .read_uploads(vec![("the body".into(), file.into())])
        .await?;
    let report = app
        .service
        .move_in(caller.id(), export, query.mark_read, drop);
    Ok(Json(report.await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Miniflux {
    url: String,
    /// One of its API keys. It is sent there alone, and not stored.
    token: String,
}

/// Import from a running Miniflux
#[utoipa::path(post, path = "/import/miniflux", request_body = Miniflux, responses((status = OK, body = Imported)))]
pub async fn import_miniflux(
    State(app): State<App>,
    caller: Caller,
    Body(Miniflux { url, token }): Body<Miniflux>,
) -> Result<Json<Imported>> {
    caller.take_turn(&app, limit::IMPORTS).await?;
    let _alone = app.service.turn_to_upload(caller.id()).await;
    let export = app
        .service
        .read_miniflux(caller.id(), &url, &token, drop)
        .await?;
    Ok(Json(
        app.service
            .move_in(caller.id(), export, false, drop)
            .await?
            .into(),
    ))
}

/// Export the whole account as a zip, with any credentials in its feeds' addresses
#[utoipa::path(get, path = "/export", responses((status = OK, content_type = "application/zip")))]
pub async fn export_account(State(app): State<App>, caller: Caller) -> Result<Response> {
    Ok(body::archive(app.service.archive(caller.id()).await?))
}
