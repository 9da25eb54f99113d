//! Rules, the entries that they hide, labels and saved searches.

mod collections;
mod editor;
mod hidden;
mod words;

use axum::Router;
use axum::routing::{get, post};

pub use self::words::problem;

pub fn pages() -> Router {
    Router::new()
        .route("/rules", get(editor::show).post(editor::add))
        .route("/rules/{id}/remove", post(editor::remove))
        .route("/hidden", get(hidden::show))
        .route("/entries/{id}/unhide", post(hidden::unhide))
        .route("/labels", get(collections::show))
        .route("/labels/{id}", post(collections::rename_label))
        .route("/labels/{id}/delete", post(collections::delete_label))
        .route("/searches", post(collections::save_search))
        .route("/searches/{id}", post(collections::rename_search))
        .route("/searches/{id}/remove", post(collections::remove_search))
}
