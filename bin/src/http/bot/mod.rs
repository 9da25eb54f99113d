//! What publishers read: the bot page, its addresses and its keys. None of it needs an account.

mod advice;
mod language;
mod page;
mod tester;
mod words;

use std::net::IpAddr;

use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use ipnet::IpNet;
use serde_json::{Value, json};
use serene_core::time::Wall;
use serene_transport::http::identity::DIRECTORY_PATH;

pub use self::language::Language;
use self::page::Page;
use crate::app::App;
use crate::config::Settings;

/// Short, so that a changed address or contact reaches publishers soon.
const CACHING: &str = "max-age=3600";
/// What follows the link in a log's User-Agent, and is often copied with it.
const STRAY_ENDINGS: [&str; 8] = ["/", ")", ")/", ").", "),", ");", ")%22", "%29"];

pub fn router(app: App) -> Router {
    let near_misses = STRAY_ENDINGS.iter().fold(Router::new(), |router, ending| {
        router.route(&format!("/bot{ending}"), get(to_bot_page))
    });
    near_misses
        .route("/bot", get(bot_page).post(tester::submit))
        .route("/bot/ips.json", get(addresses))
        .route(DIRECTORY_PATH, get(directory))
        .with_state(app)
}

async fn to_bot_page(RawQuery(query): RawQuery) -> Redirect {
    Redirect::permanent(&query.map_or_else(|| "/bot".into(), |query| format!("/bot?{query}")))
}

async fn bot_page(State(app): State<App>, language: Language) -> impl IntoResponse {
    let settings = settings_in_force(&app).await;
    (
        [(CACHE_CONTROL, CACHING)],
        Page::new(&settings, language).respond(),
    )
}

/// The owner can turn full articles on while the daemon runs. In doubt, publishers are told of them.
async fn settings_in_force(app: &App) -> Settings {
    Settings {
        full_text: app.service.full_text_is_on().await.unwrap_or(true),
        egress_published: published_addresses(app),
        ..Settings::clone(&app.settings)
    }
}

fn published_addresses(app: &App) -> Vec<IpAddr> {
    let own = || app.settings.published_addresses().to_vec();
    app.service.cluster_addresses().unwrap_or_else(own)
}

/// A copy that might lack another node's new key must not be cached, so none is served in doubt.
async fn directory(State(app): State<App>) -> Result<impl IntoResponse, StatusCode> {
    let directory = app.keys.directory().await;
    let directory = directory.or(Err(StatusCode::SERVICE_UNAVAILABLE))?;
    Ok((directory.headers, directory.body))
}

async fn addresses(State(app): State<App>) -> impl IntoResponse {
    let list = address_list(&published_addresses(&app), app.service.now().wall);
    ([(CACHE_CONTROL, CACHING)], Json(list))
}

/// Our addresses, in the shape of draft-illyes-webbotauth-jafar.
fn address_list(addresses: &[IpAddr], created: Wall) -> Value {
    let prefix = |address: &IpAddr| match IpNet::from(*address) {
        IpNet::V4(network) => json!({ "ipv4Prefix": network.to_string() }),
        IpNet::V6(network) => json!({ "ipv6Prefix": network.to_string() }),
    };
    let prefixes: Vec<_> = addresses.iter().map(prefix).collect();
    json!({ "creationTime": created.to_string(), "prefixes": prefixes })
}
