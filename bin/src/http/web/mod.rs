//! The web reader: pages rendered here, which work without the little script that improves them.

mod assets;
mod auth;
mod guard;
mod handover;
mod language;
mod manage;
mod problem;
mod read;
mod reader;
mod rules;
mod settings;
mod undo;
mod view;

use std::sync::Arc;

use crate::app::ServiceError;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::{get, post};
use serene_core::library::AccountId;

use self::guard::{Links, csrf, headers};
use self::problem::Problem;
use crate::app::App;

#[derive(Clone)]
pub struct Web {
    app: App,
    links: Arc<Links>,
}

impl Web {
    pub fn new(app: App) -> Web {
        Web {
            app,
            links: Arc::default(),
        }
    }

    /// Answers every path that no other router has. A route needs a session and, unless it is a
    /// GET, a form token, by being in [`pages`].
    pub fn router(&self) -> Router {
        let upload = post(manage::moving::upload)
            .layer(DefaultBodyLimit::disable())
            .route_layer(from_fn(manage::moving::admit));
        let inside = pages()
            .fallback(async || Problem::not_found())
            .layer(from_fn(csrf::admit))
            .route("/import", upload.get(manage::moving::form))
            .layer(from_fn_with_state(self.clone(), reader::admit));
        let auth = Router::new()
            .route(
                "/sign-in",
                get(auth::sign_in::form).post(auth::sign_in::submit),
            )
            .route(
                "/welcome/{token}",
                get(auth::set_up::form).post(auth::set_up::submit),
            )
            .route(
                "/enter/{token}",
                get(auth::enter::form).post(auth::enter::submit),
            )
            .route_layer(from_fn_with_state(self.clone(), auth::admit));
        Router::new()
            .route("/assets/{*path}", get(assets::serve))
            .merge(auth)
            .merge(inside)
            .layer(from_fn(language::speak))
            .layer(map_response(headers::harden))
    }

    /// The path of a link that sets the owner's password once, unless there is a password.
    pub async fn setup_link(&self) -> Result<Option<String>, ServiceError> {
        let token = self.app.service.setup_token().await?;
        Ok(token.map(|token| format!("/welcome/{token}")))
    }

    /// The path of a link that signs `account` in once.
    pub fn sign_in_link(&self, account: AccountId) -> String {
        format!("/enter/{}", self.links.issue(account))
    }
}

fn pages() -> Router {
    use self::manage::{add, discover, feed, feeds, folder, health, moving, selection};
    use self::manage::{feed_settings, import_progress};
    use self::read::{article, filing, full_text, icon, list, mark, rows, search, sync};
    use self::settings::{appearance, general, hosts, outlets, people, status, tokens};
    Router::new()
        .route("/", get(list::show))
        .route("/search", get(search::show))
        .route("/entries/{id}", get(article::show))
        .route("/entries/{id}/pane", get(article::pane))
        .route("/entries/{id}/mark", post(mark::one))
        .route("/entries/{id}/next", post(mark::and_go_on))
        .route("/entries/{id}/above", post(mark::above))
        .route("/rows", get(rows::show))
        .route("/sync", post(sync::exchange))
        .route("/undo", post(undo::submit))
        .route("/mark-read", post(mark::all))
        .route("/entries/{id}/labels", post(filing::set_label))
        .route("/entries/{id}/article", post(full_text::fetch))
        .route("/full-text", post(full_text::switch))
        .merge(rules::pages())
        .route("/outlets", get(outlets::show))
        .route("/outlets/webhooks", post(outlets::add_webhook))
        .route("/outlets/webhooks/{id}/test", post(outlets::test_webhook))
        .route(
            "/outlets/webhooks/{id}/remove",
            post(outlets::remove_webhook),
        )
        .route("/outlets/shared", post(outlets::share))
        .route("/outlets/shared/{id}/revoke", post(outlets::revoke))
        .route("/icons/{id}", get(icon::serve))
        .route("/add", get(add::form).post(add::submit))
        .route("/feeds", get(feeds::show).post(selection::submit))
        .route("/feeds/{id}", get(feed::show).post(feed::refile))
        .route("/feeds/{id}/options", post(feed_settings::choose))
        .route(
            "/feeds/{id}/address",
            get(feed_settings::address_form).post(feed_settings::readdress),
        )
        .route("/feeds/{id}/unsubscribe", post(feed::unsubscribe))
        .route("/feeds/{id}/retry", post(health::retry))
        .route("/folder", get(folder::form).post(folder::rename))
        .route("/health", get(health::show))
        .route("/import/miniflux", post(moving::miniflux))
        .route("/import/progress", get(import_progress::show))
        .route("/export", get(moving::export))
        .route("/export/all", get(moving::export_all))
        .route("/discover", get(discover::browse).post(discover::vet))
        .route(
            "/discover/{id}",
            get(discover::preview).post(discover::fetch_preview),
        )
        .route("/discover/{id}/subscribe", post(discover::subscribe))
        .route("/discover/{id}/remove", post(discover::remove))
        .route("/settings", get(general::show))
        .route("/settings/appearance", post(appearance::choose))
        .route("/settings/password", post(general::change_password))
        .route("/settings/sessions/end", post(general::end_sessions))
        .route("/sign-out", post(general::sign_out))
        .route("/tokens", get(tokens::show).post(tokens::make))
        .route("/tokens/{id}/revoke", post(tokens::revoke))
        .route("/people", get(people::list).post(people::add))
        .route("/people/{id}", get(people::show).post(people::set_password))
        .route("/people/{id}/revoke", post(people::revoke_tokens))
        .route("/people/{id}/remove", post(people::remove))
        .route("/hosts", get(hosts::list))
        .route("/hosts/{id}", get(hosts::show).post(hosts::change))
        .route("/status", get(status::show))
}
