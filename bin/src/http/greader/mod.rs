//! The Google Reader protocol, which most sync apps speak.

pub(super) mod atom;
mod icons;
mod ids;
mod items;
mod marks;
mod session;
mod streams;
mod subscriptions;

use axum::routing::{any, get, post};
use axum::{Router, middleware};

use crate::app::App;
use crate::http::api::problem::{no_such_method, no_such_route};
use crate::http::api::{opml, token};
use crate::http::sync::spellings;

/// Some apps add this to the server's address when they are told that it is a FreshRSS.
const FRESHRSS_PREFIX: &str = "/api/greader.php";

/// The answer to every change.
const DONE: &str = "OK";

pub fn router(app: App) -> Router {
    // Apps post some of their questions, since a list of ids does not fit in an address.
    let calls = Router::new()
        .route("/token", get(session::token).post(session::token))
        .route("/user-info", get(session::user_info))
        .route("/subscription/list", get(subscriptions::list))
        .route("/subscription/quickadd", post(subscriptions::quick_add))
        .route("/subscription/edit", post(subscriptions::edit))
        .route("/subscription/export", get(opml::export_opml))
        .route("/subscription/import", post(subscriptions::import))
        .route("/tag/list", get(subscriptions::tags))
        .route("/rename-tag", post(subscriptions::rename_tag))
        .route("/disable-tag", post(subscriptions::disable_tag))
        .route("/unread-count", get(subscriptions::unread_counts))
        .route("/stream/items/ids", get(streams::ids).post(streams::ids))
        .route(
            "/stream/items/contents",
            get(streams::items).post(streams::items),
        )
        .route("/stream/contents", get(streams::contents))
        .route("/stream/contents/", get(streams::contents))
        .route("/stream/contents/{*stream}", get(streams::contents))
        .route("/edit-tag", post(marks::edit_tag))
        .route("/mark-all-as-read", post(marks::mark_all_as_read));
    let (mut inside, mut open) = (Router::new(), Router::new());
    for server in ["", FRESHRSS_PREFIX] {
        for reader in spellings(server, "/reader") {
            inside = inside
                .nest(&format!("{reader}/api/0"), calls.clone())
                .route(&format!("{reader}/atom/{{*stream}}"), get(streams::atom))
                .route(&format!("{reader}/{{*unknown}}"), any(no_such_route));
        }
        for path in spellings(server, "/accounts/ClientLogin") {
            open = open.route(&path, get(session::sign_in).post(session::sign_in));
        }
    }
    inside
        .method_not_allowed_fallback(no_such_method)
        .route_layer(middleware::from_fn_with_state(
            app.clone(),
            session::require,
        ))
        .merge(open)
        .route("/reader/icons/{ticket}", get(icons::serve))
        .method_not_allowed_fallback(no_such_method)
        .route_layer(middleware::map_response(token::keep_private))
        .with_state(app)
}
