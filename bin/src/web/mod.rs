//! The web reader.

#[derive(Clone)]
pub struct Web;

impl Web {
    pub fn new(_app: crate::app::App) -> Web {
        Web
    }

    pub fn router(&self) -> axum::Router {
        axum::Router::new()
    }

    pub async fn setup_link(&self) -> anyhow::Result<Option<String>> {
        Ok(None)
    }
}
