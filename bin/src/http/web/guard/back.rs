//! Where a form may send the browser next: only to a page of ours.

use std::fmt;

use axum::response::Redirect;
use serde::Deserialize;
use url::{Position, Url};

/// A path on this site. Anything else becomes the front page.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Back(String);

/// A form, or a query, that says nothing but where to go next.
#[derive(Deserialize)]
pub struct Onward {
    #[serde(default)]
    pub back: Back,
}

impl Back {
    pub fn go(&self) -> Redirect {
        Redirect::to(&self.0)
    }
}

impl Default for Back {
    fn default() -> Back {
        Back("/".into())
    }
}

impl From<String> for Back {
    fn from(text: String) -> Back {
        Back::from(text.as_str())
    }
}

impl From<&str> for Back {
    /// Resolves the text as a browser would, which also leaves only what is fit for a header.
    fn from(text: &str) -> Back {
        let resolve = || {
            let here = Url::parse("http://here.invalid/").ok()?;
            let there = here.join(text).ok()?;
            let path = there.path();
            let stays = there.origin() == here.origin() && path.starts_with('/');
            (stays && !path.starts_with("//")).then(|| Back(there[Position::BeforePath..].into()))
        };
        resolve().unwrap_or_default()
    }
}

impl fmt::Display for Back {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_paths_are_followed() {
        for (text, expected) in [
            ("/?feed=3&show=all#e7", "/?feed=3&show=all#e7"),
            ("/search?q=日\r\n", "/search?q=%E6%97%A5"),
            ("https://other.example/a", "/"),
            ("//other.example/a", "/"),
            ("/\\other.example/a", "/"),
            ("/\t/other.example/a", "/"),
            ("/.//other.example/a", "/"),
            ("blob:http://here.invalid/a", "/"),
            ("javascript:alert(1)", "/"),
            ("", "/"),
        ] {
            assert_eq!(Back::from(text).to_string(), expected, "{text}");
        }
    }
}
