//! The Fever protocol: one address, whose parameters say what to mark and which lists to send.

mod feeds;
mod items;

use axum::extract::{Request, State};
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use crate::app::App;
use crate::http::api::problem::{Result, no_such_method};
use crate::http::api::token;
use crate::http::sync::form::Form;
use crate::http::sync::spellings;

const VERSION: u8 = 3;
/// Anyone may send this form, so it gets little room.
const MAX_FORM_BYTES: usize = 64 << 10;

pub fn router(app: App) -> Router {
    // The last is where FreshRSS has it.
    let paths = [
        "/fever",
        "/fever/",
        "/fever//",
        "/api/fever.php",
        "/api/fever.php/",
    ];
    let paths = paths.into_iter().flat_map(|path| spellings("", path));
    paths
        .fold(Router::new(), |router, path| {
            router.route(&path, get(answer).post(answer))
        })
        .method_not_allowed_fallback(no_such_method)
        .route_layer(middleware::map_response(token::keep_private))
        .with_state(app)
}

/// The key is too long to guess, so attempts need no limit.
async fn answer(State(app): State<App>, request: Request) -> Result<Json<Value>> {
    let (service, form) = (&app.service, Form::read(request, MAX_FORM_BYTES).await?);
    let key = form.get("api_key").unwrap_or_default();
    let Some(caller) = service.fever_key(&key).await? else {
        return Ok(Json(json!({"api_version": VERSION, "auth": 0})));
    };
    let (account, now) = (caller.account.id, service.now().wall.seconds());
    let mut answer = json!({"api_version": VERSION, "auth": 1, "last_refreshed_on_time": now});
    // After a mark, the list that it changed is sent unasked.
    let changed = match form.get("mark") {
        Some(kind) => Some(items::mark(service, account, &kind, &form).await?),
        None => None,
    };
    if ["groups", "feeds", "favicons"]
        .into_iter()
        .any(|list| form.has(list))
    {
        feeds::describe(service, account, &form, &mut answer).await?;
    }
    if form.has("items") {
        items::list(service, account, &form, &mut answer).await?;
    }
    for list in [items::UNREAD, items::SAVED] {
        if form.has(list) || changed == Some(list) {
            answer[list] = items::ids(service, account, list).await?.into();
        }
    }
    if form.has("links") {
        answer["links"] = json!([]);
    }
    Ok(Json(answer))
}

fn joined(ids: impl IntoIterator<Item = u64>) -> String {
    Vec::from_iter(ids.into_iter().map(|id| id.to_string())).join(",")
}
