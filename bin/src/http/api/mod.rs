//! The JSON API under `/api/v1`, and `/metrics`.

mod catalog;
mod entries;
mod events;
mod feeds;
mod folders;
pub mod hosts;
mod imported;
pub mod input;
mod labels;
mod moving;
mod openapi;
pub mod opml;
mod outlets;
pub mod problem;
mod rules;
mod searches;
mod status;
pub mod token;
mod wire;

use std::sync::Arc;

use axum::routing::{any, get};
use axum::{Extension, Router, middleware};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::problem::{no_such_method, no_such_route};
use crate::app::App;

const PREFIX: &str = "/api/v1";

pub fn router(app: App) -> Router {
    let v1 = OpenApiRouter::new()
        .routes(routes!(feeds::list_feeds, feeds::add_feed))
        .routes(routes!(
            feeds::get_feed,
            feeds::edit_feed,
            feeds::remove_feed
        ))
        .routes(routes!(feeds::get_icon))
        .routes(routes!(feeds::retry_feed))
        .routes(routes!(folders::list_folders))
        .routes(routes!(folders::rename_folder, folders::remove_folder))
        .routes(routes!(entries::list_entries, entries::mark_entries))
        .routes(routes!(entries::get_entry, entries::mark_entry))
        .routes(routes!(entries::mark_all_read))
        .routes(routes!(rules::list_rules, rules::add_rule))
        .routes(routes!(rules::preview_rule))
        .routes(routes!(rules::remove_rule))
        .routes(routes!(rules::unhide_entry))
        .routes(routes!(labels::list_labels))
        .routes(routes!(labels::rename_label, labels::delete_label))
        .routes(routes!(labels::label_entry, labels::unlabel_entry))
        .routes(routes!(searches::list_searches, searches::save_search))
        .routes(routes!(searches::rename_search, searches::remove_search))
        .routes(routes!(entries::fetch_article))
        .routes(routes!(outlets::list_webhooks, outlets::add_webhook))
        .routes(routes!(outlets::remove_webhook))
        .routes(routes!(outlets::test_webhook))
        .routes(routes!(outlets::list_shared, outlets::share_list))
        .routes(routes!(outlets::revoke_shared))
        .routes(routes!(events::follow_entries))
        .routes(routes!(opml::export_opml, opml::import_opml))
        .routes(routes!(moving::import_export))
        .routes(routes!(moving::import_miniflux))
        .routes(routes!(moving::export_account))
        .routes(routes!(catalog::list_catalog, catalog::add_listing))
        .routes(routes!(catalog::remove_listing))
        .routes(routes!(catalog::preview_listing))
        .routes(routes!(catalog::subscribe_to_listing))
        .routes(routes!(hosts::list_hosts))
        .routes(routes!(hosts::get_host, hosts::edit_host))
        .routes(routes!(status::why))
        .routes(routes!(status::get_status))
        .routes(routes!(status::get_account))
        .routes(routes!(openapi::get_openapi));
    let (router, description) = OpenApiRouter::new()
        .nest(PREFIX, v1)
        .routes(routes!(status::get_metrics))
        .split_for_parts();
    router
        .route("/api/{*unknown}", any(no_such_route))
        .route("/api/", get(no_such_route))
        .method_not_allowed_fallback(no_such_method)
        .route_layer(Extension(Arc::new(openapi::complete(description))))
        .route_layer(Extension(events::Streams::default()))
        .route_layer(middleware::from_fn_with_state(app.clone(), token::bearer))
        .route_layer(middleware::map_response(token::keep_private))
        .with_state(app)
}

/// All that a node which serves no readers offers.
pub fn operator_router(app: App) -> Router {
    (Router::new().route("/metrics", get(status::get_metrics)))
        .route_layer(middleware::from_fn_with_state(app.clone(), token::bearer))
        .route_layer(middleware::map_response(token::keep_private))
        .with_state(app)
}
