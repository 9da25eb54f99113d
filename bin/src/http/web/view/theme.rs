//! Light or dark, as each browser's reader chose.

use axum::http::HeaderMap;
use serde::Deserialize;

use crate::http::web::guard::cookies;
use crate::http::web::language::{Message, t};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Automatic,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Theme; 3] = [Theme::Automatic, Theme::Light, Theme::Dark];

    pub fn of(headers: &HeaderMap) -> Theme {
        let chosen = cookies::THEME.read(headers).unwrap_or_default();
        let theme = Theme::ALL.into_iter().find(|theme| theme.name() == chosen);
        theme.unwrap_or_default()
    }

    pub fn label(self) -> Message {
        match self {
            Theme::Automatic => t("automatic"),
            Theme::Light => t("theme-light"),
            Theme::Dark => t("theme-dark"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Theme::Automatic => "automatic",
            Theme::Light => "light",
            Theme::Dark => "dark",
        }
    }
}
