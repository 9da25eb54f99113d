//! The bot page. Its templates hold no quantity of their own: each comes from [`policy`] or from
//! the settings, so that the page cannot drift from what the bot does.

use std::borrow::Borrow;
use std::sync::LazyLock;
use std::time::Duration;

use askama::Template;
use axum::http::StatusCode;
use axum::http::header::{
    CONTENT_LANGUAGE, CONTENT_SECURITY_POLICY, REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serene_core::bot::policy;
use serene_transport::http::identity::{self, Identity};
use sha2::{Digest, Sha256};

use super::advice;
use super::language::Language;
use super::tester::Trial;
use super::words::Words;
use crate::config::Settings;

const STYLE: &str = include_str!("../../../templates/bot/style.css");

/// Nothing may load or run but the page's own style.
static SECURITY_POLICY: LazyLock<String> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(Sha256::digest(STYLE));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; img-src data:; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
});

pub struct Page<'a> {
    language: Language,
    words: &'static Words,
    settings: &'a Settings,
    identity: Identity,
    pub trial: Trial,
}

macro_rules! translations {
    ($($language:ident $path:literal,)*) => {
        $(#[derive(Template)]
        #[template(path = $path)]
        struct $language<'a> {
            page: &'a Page<'a>,
        })*

        impl Page<'_> {
            fn render(&self) -> askama::Result<String> {
                match self.language {
                    $(Language::$language => $language { page: self }.render(),)*
                }
            }
        }
    };
}

translations! {
    English "bot/en.html",
    Dutch "bot/nl.html",
    French "bot/fr.html",
    Chinese "bot/zh.html",
}

impl Page<'_> {
    pub fn new(settings: &Settings, language: Language) -> Page<'_> {
        Page {
            language,
            words: language.words(),
            settings,
            identity: settings.identity(),
            trial: Trial::default(),
        }
    }

    pub fn respond(&self) -> Response {
        let headers = [
            (CONTENT_LANGUAGE, self.words.tag),
            (VARY, "Accept-Language"),
            (CONTENT_SECURITY_POLICY, &SECURITY_POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (REFERRER_POLICY, "no-referrer"),
        ];
        let html = self.render().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        (headers, html.map(Html)).into_response()
    }

    fn time(&self, time: impl Borrow<Duration>) -> String {
        self.language.time(*time.borrow())
    }

    fn size(&self, bytes: impl Borrow<usize>) -> String {
        self.language.size(*bytes.borrow())
    }

    fn count(&self, count: impl ToString) -> String {
        self.language.count(count)
    }

    /// The hosts are not named, since that would tell anyone what is read here.
    fn raised_concurrency(&self) -> Option<usize> {
        let most = self.settings.host_concurrency.values().max();
        most.copied().filter(|&most| most > 1)
    }

    /// The contact's link and its text.
    fn contact(&self) -> Option<(String, &str)> {
        let contact = self.settings.contact.as_deref()?;
        let scheme = if contact.contains(':') { "" } else { "mailto:" };
        Some((format!("{scheme}{contact}"), contact))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const PROSE: [&str; 4] = [
        include_str!("../../../templates/bot/en.html"),
        include_str!("../../../templates/bot/nl.html"),
        include_str!("../../../templates/bot/fr.html"),
        include_str!("../../../templates/bot/zh.html"),
    ];

    fn names_after<'a>(prefix: &str, source: &'a str) -> BTreeSet<&'a str> {
        let is_end = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let names = source.split(prefix).skip(1);
        names.filter_map(|rest| rest.split(is_end).next()).collect()
    }

    #[test]
    fn every_language_states_every_number_that_a_publisher_could_notice() {
        let policy = include_str!("../../../../core/src/bot/policy.rs");
        let mut published = names_after("pub const ", policy);
        // The version shows in the User-Agent. The others only bound our own waiting and memory.
        for unseen in [
            "BOT_VERSION",
            "BODY_BUDGET_BYTES",
            "ICON_ADD_PATIENCE",
            "PREVIEW_PATIENCE",
        ] {
            published.remove(unseen);
        }
        for prose in PROSE {
            let stated = names_after("policy::", prose);
            let missing: Vec<_> = published.difference(&stated).collect();
            assert!(
                missing.is_empty(),
                "state {missing:?} in each of templates/bot, or list it above"
            );
        }
    }

    #[test]
    fn the_only_numbers_typed_into_the_prose_name_statuses_and_standards() {
        let names = [
            "301", "304", "308", "408", "410", "429", "503", "9309", "9421", "25519",
        ];
        for prose in PROSE {
            let prose = prose
                .replace("h3>", "")
                .replace("4xx", "")
                .replace("5xx", "");
            let numbers = prose.split(|c: char| !c.is_ascii_digit());
            let numbers: BTreeSet<_> = numbers.filter(|number| !number.is_empty()).collect();
            assert_eq!(numbers, names.into());
        }
    }

    #[test]
    fn the_page_follows_the_settings() {
        let mut settings = Settings::defaults("data".into());
        let english =
            |settings: &Settings| Page::new(settings, Language::English).render().unwrap();
        let caveats = [
            "does not sign",
            "no fixed addresses",
            "given no contact address",
        ];
        let plain = english(&settings);
        assert!(caveats.iter().all(|caveat| plain.contains(caveat)));

        settings.public_url = "https://reader.example".parse().ok();
        settings.contact = Some("<b>@reader.example".into());
        settings.egress_scheduled = vec![[192, 0, 2, 7].into()];
        settings.previews = false;
        settings
            .host_concurrency
            .insert("private.example".into(), 3);
        let configured = english(&settings);
        for fact in ["192.0.2.7", "reads no article pages", "allowed up to 3"] {
            assert!(configured.contains(fact) && !plain.contains(fact), "{fact}");
        }
        for absent in caveats.into_iter().chain(["private.example", "<b>"]) {
            assert!(!configured.contains(absent), "{absent}");
        }
    }
}
