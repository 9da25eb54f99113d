//! The frame around a signed-in reader's page, and its sidebar.

use std::collections::BTreeMap;

use askama::Template;
use serene_core::bot::records::FeedId;
use serene_core::library::overview::NAMED_FEEDS;

use super::{When, counts, needs_attention, words};
use crate::app::{FeedCount, FeedName, LabelId, Overview, RuleId, Scope};
use crate::http::web::language::Translate;
use crate::http::web::read::Show;
use crate::http::web::reader::Visit;

/// With more feeds than this, folders start closed.
const UNFOLDED_FEEDS: usize = 40;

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
    pub fn scope(&self) -> &Scope {
        match self {
            Spot::Entries(scope, _) => scope,
            _ => &Scope::All,
        }
    }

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
    overview: &'a Overview,
    body: String,
    offline_since: Option<When>,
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
    feeds: Vec<(&'a FeedCount, &'a FeedName)>,
    left_out: u64,
}

impl<'a> Shell<'a> {
    pub fn new(
        reader: &'a Visit,
        title: &'a str,
        spot: Spot,
        overview: &'a Overview,
        body: String,
    ) -> Shell<'a> {
        let (feeds, mut groups) = (&overview.feeds, BTreeMap::<_, Vec<_>>::new());
        for feed in feeds {
            groups.entry(&feed.folder).or_default().push(feed);
        }
        let unread = counts::by_folder(feeds);
        let folders = groups.values();
        let folders = folders.map(|group| SidebarFolder::new(group, &spot, feeds.len(), &unread));
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_cached_key(|it| (it.folder.is_none(), it.folder.map(str::to_lowercase)));
        let sidebar = Sidebar {
            unread: counts::within(feeds, &Scope::All),
            troubled: feeds.iter().filter(|feed| is_troubled(feed)).count() as u64,
            folders,
        };
        Shell {
            reader,
            title,
            spot,
            sidebar,
            overview,
            body,
            offline_since: overview.offline_since.map(When::clock),
        }
    }
}

fn is_troubled(feed: &FeedCount) -> bool {
    needs_attention(feed.state, feed.options)
}

impl<'a> SidebarFolder<'a> {
    fn new(
        group: &[&'a FeedCount],
        spot: &Spot,
        all_feeds: usize,
        unread: &BTreeMap<&str, u64>,
    ) -> SidebarFolder<'a> {
        let folder = group[0].folder.as_deref();
        let in_use = folder.is_none_or(|name| spot.is_folder(name))
            || group.iter().any(|feed| spot.is_feed(feed.id));
        let named = group.iter().filter_map(|&it| Some((it, it.name.as_ref()?)));
        let mut feeds = Vec::from_iter(named);
        feeds.sort_by_cached_key(|(_, name)| name.title.to_lowercase());
        // Every page carries the sidebar, so it must stay small.
        feeds.truncate(NAMED_FEEDS);
        SidebarFolder {
            folder,
            unread: folder
                .and_then(|name| unread.get(name))
                .copied()
                .unwrap_or(0),
            troubled: group.iter().copied().any(is_troubled),
            open: in_use || all_feeds <= UNFOLDED_FEEDS,
            left_out: (group.len() - feeds.len()) as u64,
            feeds,
        }
    }
}
