//! How the reader looks. A phone wants other choices than a desk, so each is a browser's cookie.

use axum::http::HeaderMap;

use crate::app::Order;
use crate::http::web::guard::cookies::Kind;
use crate::http::web::language::{Message, t};

type Label = fn() -> Message;

pub struct Preference {
    /// Of its form field, and of the `data-` attribute of `<html>` that holds its value.
    pub name: &'static str,
    pub cookie: Kind,
    label: Label,
    options: &'static [(&'static str, Label)],
    default: &'static str,
    /// Whether the stylesheet alone applies it, so that the script can change it in place.
    pub is_style: bool,
}

pub static PREFERENCES: [Preference; 6] = [
    Preference {
        name: "theme",
        cookie: Kind::lasting("serene_theme"),
        label: || t("theme"),
        options: &[
            ("automatic", || t("automatic")),
            ("light", || t("theme-light")),
            ("dark", || t("theme-dark")),
        ],
        default: "automatic",
        is_style: true,
    },
    Preference {
        name: "order",
        cookie: Kind::lasting("serene_order"),
        label: || t("order"),
        options: &[
            ("newest", || t("order-newest")),
            ("oldest", || t("order-oldest")),
        ],
        default: "newest",
        is_style: false,
    },
    Preference {
        name: "density",
        cookie: Kind::lasting("serene_density"),
        label: || t("density"),
        options: &[
            ("roomy", || t("density-roomy")),
            ("compact", || t("density-compact")),
        ],
        default: "roomy",
        is_style: true,
    },
    Preference {
        name: "text",
        cookie: Kind::lasting("serene_text"),
        label: || t("text"),
        options: &[
            ("small", || t("text-small")),
            ("medium", || t("text-medium")),
            ("large", || t("text-large")),
            ("largest", || t("text-largest")),
        ],
        default: "medium",
        is_style: true,
    },
    Preference {
        name: "width",
        cookie: Kind::lasting("serene_width"),
        label: || t("width"),
        options: &[
            ("narrow", || t("width-narrow")),
            ("medium", || t("width-medium")),
            ("wide", || t("width-wide")),
        ],
        default: "medium",
        is_style: true,
    },
    Preference {
        name: "images",
        cookie: Kind::lasting("serene_images"),
        label: || t("images"),
        options: &[
            ("always", || t("images-always")),
            ("asked", || t("images-asked")),
        ],
        default: "always",
        is_style: false,
    },
];

impl Preference {
    pub fn label(&self) -> Message {
        (self.label)()
    }

    pub fn options(&self) -> impl Iterator<Item = (&'static str, Message)> {
        self.options.iter().map(|(value, label)| (*value, label()))
    }

    /// The option with this value, or else the default.
    pub fn option(&self, value: &str) -> &'static str {
        let mut values = self.options.iter().map(|(known, _)| *known);
        values.find(|known| *known == value).unwrap_or(self.default)
    }
}

/// One browser's choices, in the order of [`PREFERENCES`].
#[derive(Clone, Copy)]
pub struct Preferences([&'static str; PREFERENCES.len()]);

impl Preferences {
    pub fn of(headers: &HeaderMap) -> Preferences {
        let chosen = |it: &Preference| it.option(&it.cookie.read(headers).unwrap_or_default());
        Preferences(PREFERENCES.each_ref().map(chosen))
    }

    pub fn each(&self) -> impl Iterator<Item = (&'static Preference, &'static str)> {
        PREFERENCES.iter().zip(self.0)
    }

    pub fn order(&self) -> Order {
        match self.is("order", "oldest") {
            true => Order::Oldest,
            false => Order::Newest,
        }
    }

    pub fn shows_images(&self) -> bool {
        self.is("images", "always")
    }

    fn is(&self, name: &str, value: &str) -> bool {
        self.each().any(|it| (it.0.name, it.1) == (name, value))
    }
}
