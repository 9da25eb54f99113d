//! Rules and the problems of queries, in the reader's language.

use serene_core::query::Problem;

use crate::app::{Scope, Subscription, Then};
use crate::http::web::language::{Message, t};

pub fn problem(problem: &Problem) -> Message {
    match problem {
        Problem::Empty => t("query-empty"),
        Problem::OnlyExcludes => t("query-only-excludes"),
        Problem::NoWords(text) => t("query-no-words").with("text", text),
        Problem::NoValue(text) => t("query-no-value").with("text", text),
        Problem::UnknownState(text) => t("query-unknown-state").with("text", text),
        Problem::Date(text) => t("query-date").with("text", text),
        Problem::Regex { pattern, reason } => t("query-regex")
            .with("text", pattern)
            .with("reason", reason),
        Problem::Bracket => t("query-bracket"),
        Problem::LoneOr => t("query-lone-or"),
        Problem::TooLarge => t("query-too-large"),
        Problem::UnknownField(text) => t("query-unknown-field").with("text", text),
        Problem::UnknownOperator(text) => t("query-unknown-operator").with("text", text),
        Problem::NoSuchFeed => t("query-no-feed"),
        Problem::NoSuchFolder(text) => t("query-no-folder").with("text", text),
        Problem::NoSuchLabel(text) => t("query-no-label").with("text", text),
        Problem::Contradiction => t("query-contradiction"),
    }
}

pub fn action(then: &Then) -> Message {
    match then {
        Then::Hide => t("rule-hide"),
        Then::Read => t("rule-read"),
        Then::Star => t("rule-star"),
        Then::Label(name) | Then::List(name) => t("rule-label-as").with("name", name),
    }
}

pub fn scope(scope: &Scope, feeds: &[Subscription]) -> String {
    match scope {
        Scope::All => t("rule-everywhere").to_string(),
        Scope::Folder(name) | Scope::FolderTree(name) => name.clone(),
        Scope::Feed(id) => match feeds.iter().find(|feed| feed.id == *id) {
            Some(feed) => feed.title.clone(),
            None => t("rule-feed-left").to_string(),
        },
    }
}
