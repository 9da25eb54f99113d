//! What publishers read: the bot page, its addresses and its keys.

pub fn router(_app: crate::app::App) -> axum::Router {
    axum::Router::new()
}
