//! The caller's labels.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::problem::Result;
use super::token::Caller;
use super::wire::List;
use crate::app::{App, EntryId, LabelCount, LabelId};

#[derive(Serialize, ToSchema)]
pub struct Label {
    id: u32,
    name: String,
    entries: u64,
    unread: u64,
}

impl From<LabelCount> for Label {
    fn from(
        LabelCount {
            id,
            name,
            entries,
            unread,
        }: LabelCount,
    ) -> Label {
        Label {
            id: id.0,
            name,
            entries,
            unread,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewName {
    pub name: String,
}

/// List the labels, by name
#[utoipa::path(get, path = "/labels", responses((status = OK, body = List<Label>)))]
pub async fn list_labels(State(app): State<App>, caller: Caller) -> Result<Json<List<Label>>> {
    Ok(Json(app.service.labels(caller.id()).await?.into()))
}

/// Rename a label
#[utoipa::path(patch, path = "/labels/{id}", request_body = NewName, responses((status = NO_CONTENT)))]
pub async fn rename_label(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
    Body(new): Body<NewName>,
) -> Result<StatusCode> {
    app.service
        .rename_label(caller.id(), LabelId(id), &new.name)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Take a label off every entry, and remove the rules that set it
#[utoipa::path(delete, path = "/labels/{id}", responses((status = NO_CONTENT)))]
pub async fn delete_label(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
) -> Result<StatusCode> {
    app.service.delete_label(caller.id(), LabelId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Put a label on an entry, and make the label if need be
#[utoipa::path(put, path = "/entries/{id}/labels/{name}", responses((status = NO_CONTENT)))]
pub async fn label_entry(
    State(app): State<App>,
    caller: Caller,
    Path((id, name)): Path<(u64, String)>,
) -> Result<StatusCode> {
    app.service
        .set_label(caller.id(), vec![EntryId(id)], &name, true)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Take a label off an entry
#[utoipa::path(delete, path = "/entries/{id}/labels/{name}", responses((status = NO_CONTENT)))]
pub async fn unlabel_entry(
    State(app): State<App>,
    caller: Caller,
    Path((id, name)): Path<(u64, String)>,
) -> Result<StatusCode> {
    app.service
        .set_label(caller.id(), vec![EntryId(id)], &name, false)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
