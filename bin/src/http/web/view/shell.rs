//! The frame around a signed-in reader's page, and its sidebar.

use std::collections::BTreeMap;

use crate::app::{LabelId, RuleId, Scope, Subscription};
use crate::http::web::rules::Collections;
use askama::Template;
use serene_core::bot::records::FeedId;

use super::{When, counts, needs_attention, words};
use crate::http::web::language::Translate;
use crate::http::web::read::Show;
use crate::http::web::reader::Visit;

/// With more feeds than this, folders start closed.
const UNFOLDED_FEEDS: usize = 40;
/// With more than this, only the folder in use lists its feeds, and no more than this many.
/// Every page carries the sidebar, so it must stay small.
const LISTED_FEEDS: usize = 300;

/// What the navigation marks as the current page.
#[derive(PartialEq)]
pub enum Spot {
    Entries(Scope, Show),
    Label(LabelId),
    SavedSearch(RuleId),
    Rules,
    Search,
    Discover,
    Feeds,
    Settings,
    Nowhere,
}

impl Spot {
    fn is_view(&self, show: Show) -> bool {
        *self == Spot::Entries(Scope::All, show)
    }

    fn is_folder(&self, name: &str) -> bool {
        matches!(self, Spot::Entries(Scope::FolderTree(folder), _) if folder == name)
    }

    fn is_label(&self, id: LabelId) -> bool {
        *self == Spot::Label(id)
    }

    fn is_search(&self, id: RuleId) -> bool {
        *self == Spot::SavedSearch(id)
    }

    fn is_feed(&self, id: FeedId) -> bool {
        matches!(self, Spot::Entries(Scope::Feed(feed), _) if *feed == id)
    }
}

#[derive(Template)]
#[template(path = "shell.html")]
pub struct Shell<'a> {
    reader: &'a Visit,
    title: &'a str,
    spot: Spot,
    sidebar: Sidebar<'a>,
    collections: &'a Collections,
    body: String,
    pub offline_since: Option<When>,
}

struct Sidebar<'a> {
    unread: u64,
    troubled: u64,
    folders: Vec<SidebarFolder<'a>>,
}

/// A folder, or the feeds that are in none.
struct SidebarFolder<'a> {
    folder: Option<&'a str>,
    unread: u64,
    troubled: bool,
    open: bool,
    feeds: Vec<&'a Subscription>,
    left_out: u64,
}

impl<'a> Shell<'a> {
    /// `feeds` are in the order of their folders.
    pub fn new(
        reader: &'a Visit,
        title: &'a str,
        spot: Spot,
        feeds: &'a [Subscription],
        collections: &'a Collections,
        body: String,
    ) -> Shell<'a> {
        let unread = counts::by_folder(feeds);
        let groups = feeds.chunk_by(|one, next| one.folder == next.folder);
        let folders = groups.map(|group| SidebarFolder::new(group, &spot, feeds.len(), &unread));
        let sidebar = Sidebar {
            unread: feeds
                .iter()
                .filter(|feed| !feed.options.keep_out_of_unread)
                .map(|feed| feed.unread)
                .sum(),
            troubled: feeds.iter().filter(|feed| needs_attention(feed)).count() as u64,
            folders: folders.collect(),
        };
        Shell {
            reader,
            title,
            spot,
            sidebar,
            collections,
            body,
            offline_since: None,
        }
    }
}

impl<'a> SidebarFolder<'a> {
    fn new(
        group: &'a [Subscription],
        spot: &Spot,
        all_feeds: usize,
        unread: &BTreeMap<&str, u64>,
    ) -> SidebarFolder<'a> {
        let folder = group[0].folder.as_deref();
        let in_use = folder.is_none_or(|name| spot.is_folder(name))
            || group.iter().any(|feed| spot.is_feed(feed.id));
        let mut feeds = Vec::new();
        if in_use || all_feeds <= LISTED_FEEDS {
            feeds.extend(group);
        }
        if feeds.len() > LISTED_FEEDS {
            feeds.retain(|feed| feed.unread > 0 || spot.is_feed(feed.id));
            feeds.truncate(LISTED_FEEDS);
        }
        SidebarFolder {
            folder,
            unread: folder
                .and_then(|name| unread.get(name))
                .copied()
                .unwrap_or(0),
            troubled: group.iter().any(needs_attention),
            open: in_use || all_feeds <= UNFOLDED_FEEDS,
            left_out: (group.len() - feeds.len()) as u64,
            feeds,
        }
    }
}
