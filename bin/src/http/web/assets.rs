//! The stylesheet, the script and the logo, which live in the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::problem::{Problem, Result};

macro_rules! scripts {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../assets/script/", $name)))),*]
    };
}

/// The script's modules, by name. A page names them all, so that they load at once.
pub const SCRIPTS: &[(&str, &str)] = scripts![
    "article.js",
    "dom.js",
    "forms.js",
    "frame.js",
    "keys.js",
    "list.js",
    "marks.js",
    "place.js",
    "player.js",
    "prose.js",
    "reader.js",
    "server.js",
    "swipes.js",
    "sync.js",
    "times.js"
];

/// Name, media type and content.
const ASSETS: [(&str, &str, &str); 3] = [
    (
        "reader.css",
        "text/css; charset=utf-8",
        concat!(
            include_str!("../../../assets/style/base.css"),
            include_str!("../../../assets/style/shell.css"),
            include_str!("../../../assets/style/reading.css"),
            include_str!("../../../assets/style/article.css"),
            include_str!("../../../assets/style/content.css"),
            include_str!("../../../assets/style/managing.css"),
            include_str!("../../../assets/style/rules.css"),
        ),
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

fn all() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let scripts = SCRIPTS.iter();
    let scripts = scripts.map(|&(name, content)| (name, "text/javascript; charset=utf-8", content));
    scripts.chain(ASSETS)
}

/// Goes in each asset's address, so that browsers can keep it until an upgrade changes it.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let contents: String = all().map(|(_, _, content)| content).collect();
        URL_SAFE_NO_PAD.encode(&Sha256::digest(contents)[..6])
    });
    &VERSION
}

/// The version may be a folder in the path, which the modules then share as they import each other.
pub async fn serve(Path(path): Path<String>) -> Result<impl IntoResponse> {
    let asset = all().find(|(name, ..)| path.rsplit('/').next() == Some(name));
    let (_, media_type, content) = asset.ok_or_else(Problem::not_found)?;
    let kept = "public, max-age=31536000, immutable";
    Ok(([(CONTENT_TYPE, media_type), (CACHE_CONTROL, kept)], content))
}
