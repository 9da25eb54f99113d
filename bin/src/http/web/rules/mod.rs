//! Rules, the entries that they hide, labels, saved searches, full articles and what goes out to other tools.

mod collections;
mod editor;
mod filing;
mod full_text;
mod hidden;
mod outlets;
mod words;

use axum::Router;
use axum::routing::{get, post};

pub use self::filing::Filing;
pub use self::full_text::FullText;
pub use self::words::problem;

pub fn pages() -> Router {
    Router::new()
        .route("/rules", get(editor::show).post(editor::add))
        .route("/rules/{id}/remove", post(editor::remove))
        .route("/hidden", get(hidden::show))
        .route("/entries/{id}/unhide", post(hidden::unhide))
        .route("/entries/{id}/labels", post(filing::set_label))
        .route("/entries/{id}/article", post(full_text::fetch))
        .route("/full-text", post(full_text::switch))
        .route("/outlets", get(outlets::show))
        .route("/outlets/webhooks", post(outlets::add_webhook))
        .route("/outlets/webhooks/{id}/test", post(outlets::test_webhook))
        .route(
            "/outlets/webhooks/{id}/remove",
            post(outlets::remove_webhook),
        )
        .route("/outlets/shared", post(outlets::share))
        .route("/outlets/shared/{id}/revoke", post(outlets::revoke))
        .route("/labels", get(collections::show))
        .route("/labels/{id}", post(collections::rename_label))
        .route("/labels/{id}/delete", post(collections::delete_label))
        .route("/searches", post(collections::save_search))
        .route("/searches/{id}", post(collections::rename_search))
        .route("/searches/{id}/remove", post(collections::remove_search))
}
