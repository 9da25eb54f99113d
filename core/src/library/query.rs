//! How a list of entries is asked for, and paged.

use std::fmt;
use std::str::FromStr;

use crate::bot::records::FeedId;
use crate::time::Wall;
use serde::{Deserialize, Serialize};

use super::RuleId;
use super::model::{EntryId, LabelId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    /// Every subscription and, if only starred or labelled entries are asked for, former ones too.
    #[default]
    All,
    Folder(String),
    Feed(FeedId),
    /// A folder with its subfolders.
    FolderTree(String),
}

impl Scope {
    /// Whether it takes in the subscription to `feed`, which is in `folder`.
    pub fn holds(&self, feed: FeedId, folder: Option<&str>) -> bool {
        match self {
            Scope::All => true,
            Scope::Folder(name) => folder == Some(name),
            Scope::Feed(id) => feed == *id,
            Scope::FolderTree(name) => folder.is_some_and(|it| super::folders::is_within(it, name)),
        }
    }
}

impl Scope {
    pub fn feed(&self) -> Option<FeedId> {
        match self {
            Scope::Feed(feed) => Some(*feed),
            _ => None,
        }
    }

    pub fn folder(&self) -> Option<&str> {
        match self {
            Scope::Folder(name) | Scope::FolderTree(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// By [`Entry::date`](super::model::Entry::date).
    #[default]
    Newest,
    Oldest,
}

/// Which of an account's entries. The default is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub scope: Scope,
    pub read: Option<bool>,
    pub starred: Option<bool>,
    pub label: Option<LabelId>,
    /// Only the matches of this saved search.
    pub search: Option<RuleId>,
    /// The entries that rules hide, in place of those that they do not.
    pub hidden: bool,
    /// Bounds on [`Entry::date`](super::model::Entry::date), both inclusive.
    pub since: Option<Wall>,
    pub until: Option<Wall>,
    /// Bounds on [`Entry::arrived`](super::model::Entry::arrived), both inclusive.
    pub arrived_since: Option<Wall>,
    pub arrived_until: Option<Wall>,
    /// Leaves out entries with a greater id, such as those after a [`Page::horizon`].
    pub up_to: Option<EntryId>,
    /// Lets a list of all unread entries have the feeds that are kept out of Unread.
    pub with_kept_out: bool,
}

/// One page of a list. The default is the 50 newest entries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryQuery {
    pub filter: Filter,
    pub order: Order,
    pub after: Option<Cursor>,
    /// Held between 1 and [`EntryQuery::MAX_ENTRIES`], or [`EntryQuery::MAX_IDS`] for ids alone.
    pub limit: usize,
}

impl EntryQuery {
    pub const MAX_ENTRIES: usize = 1_000;
    pub const MAX_IDS: usize = 50_000;
}

impl Default for EntryQuery {
    fn default() -> Self {
        EntryQuery {
            filter: Filter::default(),
            order: Order::Newest,
            after: None,
            limit: 50,
        }
    }
}

/// An entry's place in every list. It never changes, so paging neither skips nor repeats.
/// It prints as URL-safe text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cursor {
    pub date: Wall,
    pub id: EntryId,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.date.0, self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not a cursor; use the one from the last page")]
pub struct BadCursor;

impl FromStr for Cursor {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Cursor, BadCursor> {
        let (date, id) = text.split_once('_').ok_or(BadCursor)?;
        Ok(Cursor {
            date: Wall(date.parse().or(Err(BadCursor))?),
            id: EntryId(id.parse().or(Err(BadCursor))?),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Where the next page starts, if there is one.
    pub next: Option<Cursor>,
    /// The greatest id stored when the page was read, for [`Filter::up_to`].
    pub horizon: EntryId,
}
