//! The stylesheet, the script and the logo, which live in the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::problem::{Problem, Result};

/// Name, media type and content.
const ASSETS: [(&str, &str, &str); 4] = [
    (
        "reader.css",
        "text/css; charset=utf-8",
        concat!(
            include_str!("../../../assets/style/base.css"),
            include_str!("../../../assets/style/shell.css"),
            include_str!("../../../assets/style/reading.css"),
            include_str!("../../../assets/style/content.css"),
            include_str!("../../../assets/style/managing.css"),
        ),
    ),
    (
        "reader.js",
        "text/javascript; charset=utf-8",
        include_str!("../../../assets/reader.js"),
    ),
    (
        "logo.svg",
        "image/svg+xml",
        include_str!("../../../assets/logo.svg"),
    ),
    (
        "reader.webmanifest",
        "application/manifest+json",
        include_str!("../../../assets/reader.webmanifest"),
    ),
];

/// Goes in each asset's address, so that browsers can keep it until an upgrade changes it.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let contents = ASSETS.map(|(_, _, content)| content).concat();
        URL_SAFE_NO_PAD.encode(&Sha256::digest(contents)[..6])
    });
    &VERSION
}

pub async fn serve(Path(name): Path<String>) -> Result<impl IntoResponse> {
    let asset = ASSETS.into_iter().find(|(known, ..)| *known == name);
    let (_, media_type, content) = asset.ok_or_else(Problem::not_found)?;
    let kept = "public, max-age=31536000, immutable";
    Ok(([(CONTENT_TYPE, media_type), (CACHE_CONTROL, kept)], content))
}
