//! What is wrong with a request. Each has a name, so that the web reader can translate it.

use serene_core::address::BadAddress;
use serene_core::bot::hosts::BadHostName;
use serene_core::content::exports::ExportError;
use serene_core::library::BadCursor;
use serene_core::library::labels::MAX_LABELS;
use serene_core::library::rules::MAX_RULES;
use serene_core::library::shared_lists::MAX_SHARED_LISTS;
use serene_core::library::webhooks::MAX_WEBHOOKS;
use serene_core::query::Problem;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Objection {
    #[error(transparent)]
    Address(BadAddress),
    #[error("{}", BadHostName)]
    HostName,
    #[error("{}", BadCursor)]
    Cursor,
    #[error(transparent)]
    File(ExportError),
    #[error("{0}")]
    Query(Problem),
    #[error("the {what} is longer than {most} characters; shorten it")]
    TooLong { what: &'static str, most: usize },
    #[error("the name is empty; give one")]
    EmptyName,
    #[error("an account's name is 1 to {0} letters, digits and . _ - @ +; choose another")]
    AccountName(usize),
    #[error("a password has {least} to {most} characters; choose another")]
    PasswordLength { least: usize, most: usize },
    #[error("a password needs a name to go with it; give that too")]
    PasswordWithoutName,
    #[error("that is no API token; make one in Miniflux, under Settings and then API Keys")]
    MinifluxToken,
    #[error("the delay must be from 0 to {0} seconds; for longer, pause the host")]
    Delay(u64),
    #[error("there is already an account named {0}; choose another name")]
    AccountTaken(String),
    #[error("another label has that name; choose another")]
    LabelTaken,
    #[error("another saved search has that name; choose another")]
    SearchTaken,
    #[error(
        "an account has at most {most} feeds, and that would make {wanted}; remove some, or ask \
         the operator to raise max_feeds"
    )]
    TooManyFeeds { most: usize, wanted: usize },
    #[error("an account has at most {MAX_LABELS} labels; delete some")]
    TooManyLabels,
    #[error(
        "an account has at most {MAX_RULES} rules and saved searches; remove some, or join them \
         with OR"
    )]
    TooManyRules,
    #[error("an account has at most {0} tokens; revoke one first")]
    TooManyTokens(usize),
    #[error("an account has at most {MAX_WEBHOOKS} webhooks; remove one")]
    TooManyWebhooks,
    #[error("an account shares at most {MAX_SHARED_LISTS} lists; revoke one")]
    TooManySharedLists,
    #[error("that feed is paused; resume it first")]
    FeedPaused,
    #[error("full articles are off on this server; its owner can turn them on")]
    FullTextOff,
    /// One that no page or form of the web reader leads to.
    #[error("{0}")]
    Other(String),
}

impl From<String> for Objection {
    fn from(why: String) -> Objection {
        Objection::Other(why)
    }
}

impl From<&str> for Objection {
    fn from(why: &str) -> Objection {
        Objection::Other(why.into())
    }
}
