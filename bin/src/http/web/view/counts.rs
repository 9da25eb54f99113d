//! Unread counts, by the names that the page and its script know them by.

use std::collections::BTreeMap;

use serene_core::bot::records::FeedId;
use serene_core::library::folders;
use serene_core::library::options::FeedOptions;

use crate::app::{FeedCount, Overview, Scope};

/// As in `all`, `folder:News` and `feed:7`.
pub fn name(scope: &Scope) -> String {
    match scope {
        Scope::All => "all".into(),
        Scope::Folder(folder) | Scope::FolderTree(folder) => format!("folder:{folder}"),
        Scope::Feed(feed) => format!("feed:{feed}"),
    }
}

/// The counts that a feed's unread entries are part of.
pub fn names(feed: FeedId, folder: Option<&str>, options: FeedOptions) -> Vec<String> {
    let folders = folder.into_iter().flat_map(folders::lineage);
    let folders = folders.map(|name| Scope::FolderTree(name.into()));
    let all = (!options.keep_out_of_unread).then_some(Scope::All);
    let scopes = all.into_iter().chain([Scope::Feed(feed)]);
    scopes.chain(folders).map(|scope| name(&scope)).collect()
}

/// Every count that is not zero.
pub fn unread(overview: &Overview) -> BTreeMap<String, u64> {
    let feeds = &overview.feeds;
    let folders = by_folder(feeds).into_iter();
    let scopes = (feeds.iter().map(|it| (Scope::Feed(it.id), it.unread)))
        .chain(folders.map(|(name, unread)| (Scope::FolderTree(name.into()), unread)))
        .chain([(Scope::All, within(feeds, &Scope::All))]);
    let (labels, searches) = (overview.labels.iter(), overview.searches.iter());
    (scopes.map(|(scope, unread)| (name(&scope), unread)))
        .chain(labels.map(|it| (format!("label:{}", it.id.0), it.unread)))
        .chain(searches.map(|it| (format!("saved:{}", it.id), it.unread)))
        .filter(|(_, unread)| *unread > 0)
        .collect()
}

pub fn within(feeds: &[FeedCount], scope: &Scope) -> u64 {
    let is_counted = |feed: &&FeedCount| match scope {
        Scope::All => !feed.options.keep_out_of_unread,
        _ => scope.holds(feed.id, feed.folder.as_deref()),
    };
    feeds.iter().filter(is_counted).map(|it| it.unread).sum()
}

/// A folder's count takes in its subfolders'.
pub fn by_folder(feeds: &[FeedCount]) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    for feed in feeds {
        for name in feed.folder.iter().flat_map(|name| folders::lineage(name)) {
            *counts.entry(name).or_default() += feed.unread;
        }
    }
    counts
}
