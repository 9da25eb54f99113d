//! The caller's folders. One exists for as long as a feed is in it.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::problem::{Problem, Result};
use super::token::Caller;
use super::wire::List;
use crate::app;
use crate::app::App;

#[derive(Serialize, ToSchema)]
pub struct Folder {
    name: String,
    feeds: u64,
    unread: u64,
}

impl From<app::Folder> for Folder {
    fn from(folder: app::Folder) -> Folder {
        Folder {
            name: folder.name,
            feeds: folder.feeds,
            unread: folder.unread,
        }
    }
}

/// List the folders that hold a feed, by name
#[utoipa::path(get, path = "/folders", responses((status = OK, body = List<Folder>)))]
pub async fn list_folders(State(app): State<App>, caller: Caller) -> Result<Json<List<Folder>>> {
    Ok(Json(app.service.folders(caller.id()).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FolderEdit {
    name: String,
}

/// Rename a folder, or merge it into another
#[utoipa::path(patch, path = "/folders/{name}", request_body = FolderEdit, responses((status = NO_CONTENT)))]
pub async fn rename_folder(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    Body(edit): Body<FolderEdit>,
) -> Result<StatusCode> {
    if edit.name.trim().is_empty() {
        let detail = "name is empty; to remove the folder, use DELETE";
        return Err(Problem::bad_request(detail));
    }
    app.service
        .rename_folder(caller.id(), &name, &edit.name)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove a folder; its feeds stay, in no folder
#[utoipa::path(delete, path = "/folders/{name}", responses((status = NO_CONTENT)))]
pub async fn remove_folder(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    app.service.rename_folder(caller.id(), &name, "").await?;
    Ok(StatusCode::NO_CONTENT)
}
