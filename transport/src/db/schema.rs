//! Every table, with its key and its value. `docs/storage.md` explains the layout.
//!
//! Values are serialised by position, so any change to one of their types is a new format.

use serde::{Deserialize, Serialize};
use serene_core::bot::records::{
    AccountId, AddressRecord, FeedId, FeedRecord, HostKey, HostRecord, IconRecord, Intent,
    IntentId, PageRecord, RobotsRecord, UrlKey,
};
use serene_core::time::{Now, Time};

use super::accounts::{AccountRow, CredentialRow, SecretHash};
use super::error::Result;
use super::log::Edited;
use super::model::EntryId;
use super::pack::PackHead;
use super::shelf::{Identity, Line, Shelf};
use super::subscription::{Stars, SubscriptionRow};
use super::table::{Raw, Rows, Snapshot, Table};

macro_rules! tables {
    ($($(#[$doc:meta])* $table:ident $name:literal: $key:ty => $value:ty;)*) => {
        pub(super) const NAMES: &[&str] = &[$($name),*];

        tables!(@number 0; $($(#[$doc])* $table: $key => $value;)*);

        /// Reads every row as its type, and says how many there are.
        pub(super) fn read_every_row(rows: &Snapshot) -> Result<u64> {
            let mut count = 0;
            $(for row in rows.range($table, ..)? {
                row?;
                count += 1;
            })*
            Ok(count)
        }
    };
    (@number $index:expr;) => {};
    (@number $index:expr; $(#[$doc:meta])* $table:ident: $key:ty => $value:ty; $($rest:tt)*) => {
        $(#[$doc])*
        pub(super) const $table: Table<$key, $value> = Table::new($index);
        tables!(@number $index + 1; $($rest)*);
    };
}

tables! {
    /// The one table that no later format may change.
    FORMAT "format": () => u32;
    STATE "state": () => State;
    META "meta": String => Raw;

    FEEDS "feeds": FeedId => FeedRecord;
    ADDRESSES "addresses": UrlKey => AddressRecord;
    /// Feeds with credentials, by their address without them. One that was erased is also here
    /// under the key of its whole address, until that is forgotten.
    ALIASES "aliases": (UrlKey, FeedId) => ();
    HOSTS "hosts": HostKey => HostRecord;
    ROBOTS "robots": UrlKey => RobotsRecord;
    PAGES "pages": UrlKey => PageRecord;
    /// By host, whether the page has had a turn, and when it is due.
    PAGE_QUEUE "page_queue": ((HostKey, bool), (Time, UrlKey)) => ();
    ICONS "icons": UrlKey => IconRecord;
    IMAGES "icon_images": UrlKey => Raw;
    INTENTS "intents": IntentId => Intent;
    CATALOGUE "catalogue": FeedId => ();

    SHELVES "shelves": FeedId => Shelf;
    LINES "lines": (FeedId, u32) => Vec<Line>;
    /// `None` where an entry was forgotten, so that it may come back.
    IDENTITIES "identities": (FeedId, u32) => Vec<Option<Identity>>;
    /// By the id of the pack's first entry.
    PACKS "packs": EntryId => PackHead;
    PIECES "pieces": (EntryId, u32) => Raw;
    EDITS "edits": u64 => Edited;

    ACCOUNTS "accounts": AccountId => AccountRow;
    /// In lower case.
    ACCOUNT_NAMES "account_names": String => AccountId;
    CREDENTIALS "credentials": (AccountId, u64) => CredentialRow;
    SECRETS "secrets": SecretHash => (AccountId, u64);
    SUBSCRIPTIONS "subscriptions": (AccountId, FeedId) => SubscriptionRow;
    /// By the feed that the entries are stored under.
    STARS "stars": (AccountId, FeedId) => Stars;
}

/// The clocks and counters, which every commit stores.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// Tells this database from others, and from a restored copy of itself. Never zero.
    pub database: u64,
    pub now: Now,
    pub last_entry: EntryId,
    pub entries: u64,
    pub last_edit: u64,
    /// The edits up to this one have been dropped from the log.
    pub trimmed_edit: u64,
    pub last_account: u64,
    pub last_credential: u64,
    pub setup_token: Option<SecretHash>,
    pub last_housekeeping: Time,
    /// Whether a page may have lost its last entry since pages were last swept.
    pub pages_unlinked: bool,
}
