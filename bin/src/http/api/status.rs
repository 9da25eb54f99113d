//! What the bot is doing and why, and who is asking.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serene_transport::metrics::Metrics;
use utoipa::{IntoParams, ToSchema};

use super::input::Query;
use super::problem::Result;
use super::token::Caller;
use super::wire::{Attempt, Time};
use crate::app::{App, InstallStatus};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct WhyQuery {
    /// The id or address of one of the caller's feeds, or the address of a page or icon of one.
    url: String,
}

#[derive(Serialize, ToSchema)]
pub struct Explanation {
    url: String,
    /// `feed`, `page` or `icon`.
    kind: &'static str,
    state: String,
    /// The earliest that the next request can go, if there will be one.
    next_fetch: Option<Time>,
    /// Why, for a person.
    reason: String,
    /// The id of the rule behind `reason`.
    rule: &'static str,
    /// When a healthy feed usually posts, for a person.
    habit: Option<String>,
    /// How things stand with a feed's WebSub hub, for a person.
    hub: Option<String>,
    last_error: Option<String>,
    /// Oldest first.
    history: Vec<Attempt>,
}

/// Explain when a feed, page or icon is fetched next, and how its last requests went
#[utoipa::path(get, path = "/why", params(WhyQuery), responses((status = OK, body = Explanation)))]
pub async fn why(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<WhyQuery>,
) -> Result<Json<Explanation>> {
    let why = app.service.why(caller.id(), &query.url).await?;
    Ok(Json(Explanation {
        url: why.url.into(),
        kind: why.kind.name(),
        state: why.state,
        next_fetch: why.next_fetch.map(Time),
        reason: why.reason.to_string(),
        rule: why.reason.rule(),
        habit: why.forecast.map(|forecast| forecast.habit.to_string()),
        hub: why.hub.map(|hub| hub.to_string()),
        last_error: why.last_error,
        history: why.history.into_iter().map(Attempt::from).collect(),
    }))
}

/// Totals for the whole install. They name no feed and no account.
#[derive(Serialize, ToSchema)]
pub struct Status {
    version: &'static str,
    feeds: u64,
    failing: u64,
    blocked: u64,
    gone: u64,
    entries: u64,
    feeds_due: u64,
    pages_queued: u64,
    icons_queued: u64,
    in_flight: u64,
    hosts_on_hold: u64,
    hosts_paused: u64,
    /// Since when this server has reached no host, if it is offline.
    offline_since: Option<Time>,
    /// The longest that a request which is free to go has waited for us. A host's own waits do not count.
    lateness_seconds: u64,
}

/// Show how the bot is keeping up
#[utoipa::path(get, path = "/status", responses((status = OK, body = Status)))]
pub async fn get_status(State(app): State<App>) -> Result<Json<Status>> {
    let status = app.service.status().await?;
    let bot = status.bot;
    Ok(Json(Status {
        version: env!("CARGO_PKG_VERSION"),
        feeds: bot.feeds,
        failing: bot.failing,
        blocked: bot.blocked,
        gone: bot.gone,
        entries: status.entries,
        feeds_due: bot.feeds_due,
        pages_queued: status.pages_queued,
        icons_queued: bot.icons_queued,
        in_flight: bot.in_flight,
        hosts_on_hold: bot.hosts_on_hold,
        hosts_paused: bot.hosts_paused,
        offline_since: bot.offline_since.map(Time),
        lateness_seconds: bot.lateness.as_secs(),
    }))
}

#[derive(Serialize, ToSchema)]
pub struct Account {
    name: String,
    owner: bool,
}

/// Show whose token this is
#[utoipa::path(get, path = "/account", responses((status = OK, body = Account)))]
pub async fn get_account(caller: Caller) -> Json<Account> {
    Json(Account {
        owner: caller.account.is_owner(),
        name: caller.account.name,
    })
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", responses(
    (status = OK, content_type = "application/openmetrics-text", body = String),
))]
pub async fn get_metrics(State(app): State<App>) -> Result<Response> {
    let InstallStatus { status, cluster } = app.service.install_status().await?;
    let text = app.metrics.render(status.as_ref(), cluster.as_ref());
    Ok(([(CONTENT_TYPE, Metrics::MEDIA_TYPE)], text).into_response())
}
