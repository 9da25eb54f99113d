//! What publishers read: the bot page, its addresses and its keys. None of it needs an account.

mod advice;
mod language;
mod page;
mod tester;
mod words;

use std::net::IpAddr;

use axum::extract::{RawQuery, State};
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
    let ips = Json(address_list(
        app.settings.published_addresses(),
        app.service.now().wall,
    ));
    let ips = async move || ([(CACHE_CONTROL, CACHING)], ips);
    let near_misses = STRAY_ENDINGS.iter().fold(Router::new(), |router, ending| {
        router.route(&format!("/bot{ending}"), get(to_bot_page))
    });
    near_misses
        .route("/bot", get(bot_page).post(tester::submit))
        .route("/bot/ips.json", get(ips))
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
        ..Settings::clone(&app.settings)
    }
}

async fn directory(State(app): State<App>) -> impl IntoResponse {
    let directory = app.keyring.directory(app.service.now()).await;
    (directory.headers, directory.body)
}

/// Our addresses, in the shape of draft-illyes-webbotauth-jafar. Settings change only at start-up, so that
/// is when the list was `created`.
fn address_list(addresses: &[IpAddr], created: Wall) -> Value {
    let prefix = |address: &IpAddr| match IpNet::from(*address) {
        IpNet::V4(network) => json!({ "ipv4Prefix": network.to_string() }),
        IpNet::V6(network) => json!({ "ipv6Prefix": network.to_string() }),
    };
    let prefixes: Vec<_> = addresses.iter().map(prefix).collect();
    json!({ "creationTime": created.to_string(), "prefixes": prefixes })
}
