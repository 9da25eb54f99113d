//! Why the service said no, in the reader's language.

use serene_core::address::BadAddress;
use serene_core::bot::reason::Outcome;
use serene_core::content::exports::Fault;
use serene_core::content::opml::OpmlError;
use serene_core::library::labels::MAX_LABELS;
use serene_core::library::rules::MAX_RULES;
use serene_core::library::shared_lists::MAX_SHARED_LISTS;
use serene_core::library::webhooks::MAX_WEBHOOKS;

use super::bot::Words;
use super::{Language, Message, t};
use crate::app::Objection;
use crate::http::web::rules;
use crate::http::web::view::words;

/// A cause that comes as English text, with a word of introduction for readers of other languages.
pub fn technical(cause: impl std::fmt::Display) -> Message {
    t("technical").with("detail", words::sentence(cause))
}

/// A request that brought no feed. The bot's own words say more, so English readers get those.
pub fn failure(outcome: Option<Outcome>, detail: &str) -> Message {
    match outcome.filter(|_| super::current() != Language::English) {
        Some(Outcome::NotAFeed) => t("refused-not-a-feed"),
        Some(outcome) => t("refused-failed").with("outcome", outcome.words()),
        None => technical(detail),
    }
}

impl Words for Objection {
    fn words(&self) -> Message {
        match self {
            Objection::Address(BadAddress::Scheme(_)) => t("wrong-scheme"),
            Objection::Address(BadAddress::TooLong) => t("wrong-address-length"),
            Objection::Address(_) => t("wrong-address"),
            Objection::HostName => t("wrong-host"),
            Objection::Cursor => t("not-understood"),
            Objection::File(error) => {
                (t("wrong-file").with("file", &error.file)).with("fault", error.fault.words())
            }
            Objection::Query(problem) => rules::problem(problem),
            Objection::TooLong { most, .. } => t("wrong-length").with("most", most),
            Objection::EmptyName => t("wrong-empty-name"),
            Objection::AccountName(most) => t("wrong-account-name").with("most", most),
            Objection::PasswordLength { least, most } => {
                (t("wrong-password-length").with("least", least)).with("most", most)
            }
            Objection::PasswordWithoutName => t("wrong-password-alone"),
            Objection::MinifluxToken => t("wrong-miniflux-token"),
            Objection::Delay(most) => t("wrong-delay").with("most", most),
            Objection::AccountTaken(_) => t("account-name-taken"),
            Objection::LabelTaken => t("taken-label"),
            Objection::SearchTaken => t("taken-search"),
            Objection::TooManyFeeds { most, wanted } => {
                (t("too-many-feeds").with("most", most)).with("wanted", wanted)
            }
            Objection::TooManyLabels => t("too-many-labels").with("most", MAX_LABELS),
            Objection::TooManyRules => t("too-many-rules").with("most", MAX_RULES),
            Objection::TooManyTokens(most) => t("too-many-tokens").with("most", most),
            Objection::TooManyWebhooks => t("too-many-webhooks").with("most", MAX_WEBHOOKS),
            Objection::TooManySharedLists => t("too-many-shared").with("most", MAX_SHARED_LISTS),
            Objection::FeedPaused => t("refused-feed-paused"),
            Objection::FullTextOff => t("refused-full-text-off"),
            Objection::Other(why) => technical(why),
        }
    }
}

impl Words for Fault {
    fn words(&self) -> Message {
        match self {
            Fault::Unknown | Fault::Opml(OpmlError::NotOpml) => t("file-unknown"),
            Fault::Empty => t("file-empty"),
            Fault::Feed | Fault::Opml(OpmlError::Feed) => t("file-feed"),
            Fault::Gzip | Fault::Encrypted => t("file-packed"),
            Fault::Damaged(detail) => t("file-damaged").with("detail", detail),
            Fault::NotUtf8 => t("file-not-utf8"),
            Fault::TooLarge(most) | Fault::UnpacksTooLarge(most) => {
                t("file-too-large").with("size", words::size(*most))
            }
            Fault::EntryTooLarge => t("file-entry-too-large"),
            Fault::TooManyFiles
            | Fault::TooManyEntries(_)
            | Fault::TooManyFeeds(_)
            | Fault::TooManyOrigins => t("file-too-many"),
            Fault::Opml(OpmlError::TooDeep | OpmlError::TooCostly) => t("file-tangled"),
        }
    }
}
