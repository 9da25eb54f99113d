//! The caller's webhooks and shared lists.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serene_core::library::{shared_lists, webhooks};
use utoipa::ToSchema;

use super::input::{Body, Path};
use super::problem::Result;
use super::token::Caller;
use super::wire::{List, Time};
use crate::app::App;

#[derive(Serialize, ToSchema)]
pub struct Webhook {
    id: u32,
    /// Without credentials.
    url: String,
    /// `new` or `starred`.
    on: &'static str,
    search: Option<String>,
    /// Failures in a row.
    failures: u32,
    /// Its latest attempts, oldest first.
    log: Vec<Delivery>,
}

#[derive(Serialize, ToSchema)]
pub struct Delivery {
    at: Time,
    /// Null for a test.
    entry: Option<u64>,
    ok: bool,
    outcome: String,
}

impl From<webhooks::Webhook> for Webhook {
    fn from(webhook: webhooks::Webhook) -> Webhook {
        Webhook {
            id: webhook.id,
            url: webhook.address.public().into(),
            on: webhook.on.name(),
            search: webhook.query,
            failures: webhook.failures,
            log: webhook.log.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<webhooks::Delivery> for Delivery {
    fn from(attempt: webhooks::Delivery) -> Delivery {
        Delivery {
            at: Time(attempt.at),
            entry: attempt.entry.map(|id| id.0),
            ok: attempt.ok,
            outcome: attempt.outcome,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    url: String,
    /// `new` or `starred`.
    #[schema(value_type = String)]
    on: webhooks::Trigger,
    /// Only the entries that match.
    search: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct WebhookSecret {
    id: u32,
    /// It is not shown again.
    secret: String,
}

/// List the webhooks, with their logs
#[utoipa::path(get, path = "/webhooks", responses((status = OK, body = List<Webhook>)))]
pub async fn list_webhooks(State(app): State<App>, caller: Caller) -> Result<Json<List<Webhook>>> {
    Ok(Json(app.service.webhooks(caller.id()).await?.into()))
}

/// Add a webhook
#[utoipa::path(post, path = "/webhooks", request_body = NewWebhook, responses((status = CREATED, body = WebhookSecret)))]
pub async fn add_webhook(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewWebhook>,
) -> Result<(StatusCode, Json<WebhookSecret>)> {
    let (id, secret) = app
        .service
        .add_webhook(caller.id(), &new.url, new.on, new.search.as_deref())
        .await?;
    Ok((StatusCode::CREATED, Json(WebhookSecret { id, secret })))
}

/// Remove a webhook
#[utoipa::path(delete, path = "/webhooks/{id}", responses((status = NO_CONTENT)))]
pub async fn remove_webhook(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
) -> Result<StatusCode> {
    app.service.remove_webhook(caller.id(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a test event now
#[utoipa::path(post, path = "/webhooks/{id}/test", responses((status = OK, body = Delivery)))]
pub async fn test_webhook(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
) -> Result<Json<Delivery>> {
    Ok(Json(
        app.service.test_webhook(caller.id(), id).await?.into(),
    ))
}

#[derive(Serialize, ToSchema)]
pub struct SharedList {
    id: u32,
    query: String,
    /// The secret path of its Atom feed. It is shown only when the list is shared.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

impl From<shared_lists::SharedList> for SharedList {
    fn from(list: shared_lists::SharedList) -> SharedList {
        SharedList {
            id: list.id,
            query: list.query,
            path: None,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSharedList {
    /// In the search language.
    query: String,
}

/// List the lists that are shared as Atom feeds
#[utoipa::path(get, path = "/shared", responses((status = OK, body = List<SharedList>)))]
pub async fn list_shared(State(app): State<App>, caller: Caller) -> Result<Json<List<SharedList>>> {
    Ok(Json(app.service.shared_lists(caller.id()).await?.into()))
}

/// Share a list as an Atom feed at a secret address
#[utoipa::path(post, path = "/shared", request_body = NewSharedList, responses((status = CREATED, body = SharedList)))]
pub async fn share_list(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewSharedList>,
) -> Result<(StatusCode, Json<SharedList>)> {
    let (id, path) = app.service.share_list(caller.id(), &new.query).await?;
    Ok((
        StatusCode::CREATED,
        Json(SharedList {
            id,
            query: new.query,
            path: Some(path),
        }),
    ))
}

/// Make a shared list's address stop working
#[utoipa::path(delete, path = "/shared/{id}", responses((status = NO_CONTENT)))]
pub async fn revoke_shared(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<u32>,
) -> Result<StatusCode> {
    app.service.revoke_shared_list(caller.id(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}
