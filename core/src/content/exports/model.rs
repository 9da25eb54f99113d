//! The one shape that every export is read into.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::Address;
use crate::content::Entry;
use crate::library::rules::MAX_RULES;
use crate::time::Wall;

/// Everything that the files of one move hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Export {
    /// The feeds to subscribe to, each once. A feed that only entries name is not among them.
    pub feeds: Vec<Subscription>,
    /// Where the entries came from.
    pub origins: Vec<Origin>,
    pub batches: Vec<Batch>,
    pub entries: u64,
    pub starred: u64,
    /// Labels, rules and saved searches, in our own terms.
    pub own: super::archive::Settings,
    pub omissions: Omissions,
}

impl Export {
    /// For handing it to another process of the same build.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("an export is plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Export> {
        postcard::from_bytes(bytes).ok()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subscription {
    pub address: Address,
    /// The `http` twin of an address that was written without a scheme.
    pub fallback: Option<Address>,
    pub title: Option<String>,
    pub folder: Option<String>,
    pub site_url: Option<Url>,
    pub paused: bool,
    pub keep_out_of_unread: bool,
    pub full_text: bool,
    /// As [`Origin::read_before`].
    pub read_before: Option<Wall>,
}

impl Subscription {
    pub(super) fn new(address: Address) -> Subscription {
        Subscription {
            address,
            fallback: None,
            title: None,
            folder: None,
            site_url: None,
            paused: false,
            keep_out_of_unread: false,
            full_text: false,
            read_before: None,
        }
    }
}

/// What an export says of the feed that an entry came from, which may be nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub address: Option<Address>,
    pub site_url: Option<Url>,
    pub title: Option<String>,
    /// The old reader lists all that was unread, so what else is dated before this was read.
    pub read_before: Option<Wall>,
    /// The old reader puts a feed's folders among the labels of its entries.
    pub labels_hold_folders: bool,
}

/// An entry as another reader kept it, with its marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its index in [`Export::origins`].
    pub origin: usize,
    pub entry: Entry,
    /// The SHA-256 of the publisher's id, where only that was kept.
    pub id_hash: Option<[u8; 32]>,
    /// `None` if the export does not say.
    pub read: Option<bool>,
    pub starred: bool,
    pub labels: Vec<String>,
    pub overruled: Vec<Overruled>,
}

/// What the reader has taken from an entry, so that no rule may bring it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Overruled {
    Hide,
    Read,
    Star,
    Label(String),
}

/// About as many entries as one commit should store. They stay compressed until their turn, so
/// that an export takes no more memory than its zip would.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch(Vec<u8>);

impl Batch {
    pub(super) fn pack(items: &[Item]) -> Batch {
        let bytes = rmp_serde::to_vec(items).expect("an item is plain data");
        let mut packed = zstd::bulk::compress(&bytes, 1).expect("any bytes can be compressed");
        packed.shrink_to_fit();
        Batch(packed)
    }

    pub fn items(&self) -> Vec<Item> {
        let bytes = zstd::decode_all(&self.0[..]).expect("`pack` compressed these bytes");
        rmp_serde::from_slice(&bytes).expect("`pack` encoded these items")
    }
}

/// Another reader's rule, in that reader's language.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Filter {
    pub scope: Scope,
    pub kind: FilterKind,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Account,
    Folder(String),
    /// By its index in [`Export::feeds`].
    Feed(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FilterKind {
    /// Miniflux's one expression, tried on the link, title, author and tags.
    BlockList,
    KeepList,
    /// Miniflux's lines of `Field=expression`.
    BlockLines,
    KeepLines,
    /// FreshRSS's searches, one to a line, whose hits are marked as read.
    ReadSearches,
}

/// What did not come along, and why.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omissions {
    /// The first [`Omissions::MAX_LISTED`] feeds, entries and files that were left out.
    pub skipped: Vec<Skipped>,
    /// How many there were in all.
    pub skipped_count: u64,
    /// Each setting or kind of note that we lack, and how many feeds or entries had it.
    pub lacking: BTreeMap<String, u64>,
    /// A list of feeds ends early, so some may be missing.
    pub cut_short: bool,
    /// A file is not all in the encoding that it states, so names may hold `�`.
    pub garbled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Where to find it: its line and title, its address or its file.
    pub what: String,
    pub reason: String,
}

impl Omissions {
    pub const MAX_LISTED: usize = 10_000;
    const MAX_KINDS: usize = 100;

    pub fn skip(&mut self, what: impl Into<String>, reason: impl ToString) {
        self.skipped_count += 1;
        if self.skipped.len() < Omissions::MAX_LISTED {
            let (what, reason) = (what.into(), reason.to_string());
            self.skipped.push(Skipped { what, reason });
        }
    }

    /// Names the rules or saved searches that were not tried, since too many came before them.
    pub fn skip_surplus_rules(&mut self, count: usize) {
        if count > 0 {
            let why = format!("an account has at most {MAX_RULES} rules and saved searches");
            self.skip(format!("{count} more rules or saved searches"), why);
        }
    }

    pub fn lack(&mut self, setting: &str) {
        if self.lacking.len() < Omissions::MAX_KINDS || self.lacking.contains_key(setting) {
            *self.lacking.entry(setting.to_owned()).or_default() += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Omissions::default()
    }
}
