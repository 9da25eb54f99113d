//! Why the service said no.

use serene_core::address::BadAddress;
use serene_core::bot::command::Refusal;
use serene_core::bot::hosts::BadHostName;
use serene_core::library::BadCursor;
use serene_core::storage::StoreError;

use super::Objection;

/// One line that names the cause and the remedy. It never holds a password.
///
/// What belongs to someone else gets the same error as what does not exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ServiceError {
    /// A bad address, name, password, cursor or file. Nothing changed.
    #[error("{0}")]
    Invalid(Objection),
    /// The request contradicts what is stored, as a name that is taken does.
    #[error("{0}")]
    Conflict(Objection),
    #[error(transparent)]
    NotFound(#[from] Missing),
    #[error("the name or password is wrong; try again, or ask the owner to set a new password")]
    WrongPassword,
    #[error("only the owner may do that; ask them")]
    OwnerOnly,
    /// The bot would not send the request, or the request failed.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Our fault, not the caller's.
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Missing {
    #[error("there is no such account; check the name in the list of accounts")]
    Account,
    #[error(
        "that feed is not among your subscriptions; check its address or id in your list of feeds"
    )]
    Feed,
    #[error("that feed is not in the catalogue; check its address or id in the catalogue's list")]
    Listing,
    #[error("you have no folder of that name; check it in your list of feeds")]
    Folder,
    #[error("you have no such entry; it may have been removed, so reload the list")]
    Entry,
    #[error("you have no such rule; check its id in your list of rules")]
    Rule,
    #[error("you have no such label; check it in your list of labels")]
    Label,
    #[error("you have no such saved search; check it in your list of saved searches")]
    Search,
    #[error("you have no such webhook; check its id in your list of webhooks")]
    Webhook,
    #[error("there is no such shared list; it may have been revoked")]
    SharedList,
    #[error("no icon is stored for that feed; the bot looks again by itself")]
    Icon,
    #[error("that is not one of your feeds, nor a page or icon of theirs; check the address")]
    Address,
    #[error(
        "the bot has no record of that address, so check it in your list of feeds; if it is an \
         article's page, those are read only for a feed's newest entries that have no image of \
         their own, and only if previews are on"
    )]
    Record,
    #[error(
        "that is not one of this account's sessions or tokens; it may have been revoked, so check \
         the account's list"
    )]
    Credential,
    #[error(
        "this set-up link is wrong or has been used; sign in, or restart the server for a new one"
    )]
    SetupLink,
}

impl From<BadAddress> for ServiceError {
    fn from(error: BadAddress) -> ServiceError {
        ServiceError::Invalid(Objection::Address(error))
    }
}

impl From<BadHostName> for ServiceError {
    fn from(_: BadHostName) -> ServiceError {
        ServiceError::Invalid(Objection::HostName)
    }
}

impl From<BadCursor> for ServiceError {
    fn from(_: BadCursor) -> ServiceError {
        ServiceError::Invalid(Objection::Cursor)
    }
}
