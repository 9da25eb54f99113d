//! The callbacks at which WebSub hubs confirm subscriptions and push (W1, W2).

use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::StreamExt;
use serde::Deserialize;
use serene_core::bot::command::Refusal;
use serene_core::bot::policy;
use serene_core::bot::records::FeedId;
use serene_core::bot::websub::{CALLBACK_PATH, Callback, HubCall, Secret, SignatureCheck, WebSub};
use url::Url;

use crate::app::App;
use crate::config::Settings;

pub fn configure(reader_url: &Url) -> Result<WebSub, getrandom::Error> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)?;
    Ok(WebSub {
        reader_url: reader_url.clone(),
        key: Secret(BASE64_STANDARD.encode(key)),
    })
}

pub fn warn_if_unreachable(settings: &Settings) {
    if settings.websub && settings.reader_url.is_none() {
        tracing::warn!(
            "websub is on, but no hub is used until reader_url says where hubs reach this server"
        );
    }
}

pub fn router(app: App) -> Router {
    let path = format!("{CALLBACK_PATH}/{{feed}}/{{token}}");
    (Router::new().route(&path, get(confirm).post(push))).with_state(app)
}

#[derive(Deserialize)]
struct Question {
    #[serde(rename = "hub.mode")]
    mode: String,
    #[serde(rename = "hub.topic")]
    topic: Option<Url>,
    #[serde(rename = "hub.challenge", default)]
    challenge: String,
    #[serde(rename = "hub.lease_seconds", default)]
    lease_seconds: String,
}

async fn confirm(
    State(app): State<App>,
    Path((feed, token)): Path<(FeedId, Secret)>,
    Query(question): Query<Question>,
) -> Result<Response, StatusCode> {
    let lease = question.lease_seconds.parse().ok().map(Duration::from_secs);
    let call = match (question.mode.as_str(), question.topic) {
        ("subscribe", Some(topic)) => HubCall::Subscribe { topic, lease },
        ("unsubscribe", Some(topic)) => HubCall::Unsubscribe { topic },
        ("denied", _) => HubCall::Denied,
        _ => return Err(StatusCode::NOT_FOUND),
    };
    ask(&app, Callback { feed, token }, call, StatusCode::NOT_FOUND).await?;
    // The hub chooses the challenge, so no browser may take it for a page or a script.
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, question.challenge).into_response())
}

/// A 410 tells the hub to drop the subscription. A bad signature is answered like a good one, as
/// the standard allows, so that guessing teaches nothing.
async fn push(
    State(app): State<App>,
    Path((feed, token)): Path<(FeedId, Secret)>,
    headers: HeaderMap,
    body: Body,
) -> Result<StatusCode, StatusCode> {
    let callback = Callback { feed, token };
    let secret = ask(
        &app,
        callback.clone(),
        HubCall::PushBegins,
        StatusCode::GONE,
    )
    .await?;
    let signature = headers.get("x-hub-signature").map(|value| value.to_str());
    let mut check = match (secret, signature) {
        (Some(secret), Some(Ok(signature))) => SignatureCheck::new(&secret, signature),
        _ => None,
    };
    let reading = tokio::time::timeout(policy::FEED_TIME_LIMIT, read(body, &mut check));
    reading.await.or(Err(StatusCode::REQUEST_TIMEOUT))??;
    if check.is_some_and(SignatureCheck::holds) {
        ask(&app, callback, HubCall::Pushed, StatusCode::GONE).await?;
    }
    Ok(StatusCode::ACCEPTED)
}

async fn read(body: Body, check: &mut Option<SignatureCheck>) -> Result<(), StatusCode> {
    let (mut pieces, mut bytes) = (body.into_data_stream(), 0);
    while let Some(piece) = pieces.next().await {
        let piece = piece.or(Err(StatusCode::BAD_REQUEST))?;
        bytes += piece.len();
        if bytes > policy::FEED_MAX_BYTES {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        if let Some(check) = check {
            check.update(&piece);
        }
    }
    Ok(())
}

async fn ask(
    app: &App,
    callback: Callback,
    call: HubCall,
    if_unknown: StatusCode,
) -> Result<Option<Secret>, StatusCode> {
    match app.service.hub_calls(callback, call).await {
        Ok(secret) => Ok(secret),
        Err(Refusal::Unknown) => Err(if_unknown),
        Err(_) => Err(StatusCode::SERVICE_UNAVAILABLE),
    }
}
