//! The caller's saved searches.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::labels::NewName;
use super::problem::Result;
use super::token::Caller;
use super::wire::List;
use crate::app::{self, App, RuleId};

#[derive(Serialize, ToSchema)]
pub struct SavedSearch {
    id: u32,
    name: String,
    query: String,
    unread: u64,
}

impl From<app::SavedSearch> for SavedSearch {
    fn from(
        app::SavedSearch {
            id,
            name,
            query,
            unread,
        }: app::SavedSearch,
    ) -> SavedSearch {
        SavedSearch {
            id: id.0,
            name,
            query,
            unread,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSearch {
    name: String,
    /// In the search language.
    query: String,
}

/// List the saved searches, by name
#[utoipa::path(get, path = "/searches", responses((status = OK, body = List<SavedSearch>)))]
pub async fn list_searches(
    State(app): State<App>,
    caller: Caller,
) -> Result<Json<List<SavedSearch>>> {
    Ok(Json(app.service.saved_searches(caller.id()).await?.into()))
}

/// Save a search
#[utoipa::path(post, path = "/searches", request_body = NewSearch, responses((status = CREATED, body = SavedSearch)))]
pub async fn save_search(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewSearch>,
) -> Result<(StatusCode, Json<SavedSearch>)> {
    let search = app
        .service
        .save_search(caller.id(), &new.name, &new.query)
        .await?;
    Ok((StatusCode::CREATED, Json(search.into())))
}

/// Rename a saved search
#[utoipa::path(patch, path = "/searches/{id}", request_body = NewName, responses((status = NO_CONTENT)))]
pub async fn rename_search(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
    Body(new): Body<NewName>,
) -> Result<StatusCode> {
    app.service
        .rename_search(caller.id(), RuleId(id), &new.name)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove a saved search
#[utoipa::path(delete, path = "/searches/{id}", responses((status = NO_CONTENT)))]
pub async fn remove_search(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
) -> Result<StatusCode> {
    app.service.remove_search(caller.id(), RuleId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
