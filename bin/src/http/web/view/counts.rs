//! Unread counts, by the names that the page and its script know them by.

use std::collections::BTreeMap;

use serene_core::library::folders;

use crate::app::{Scope, Subscription};

/// As in `all`, `folder:News` and `feed:7`.
pub fn name(scope: &Scope) -> String {
    match scope {
        Scope::All => "all".into(),
        Scope::Folder(folder) | Scope::FolderTree(folder) => format!("folder:{folder}"),
        Scope::Feed(feed) => format!("feed:{feed}"),
    }
}

/// The counts that a feed's unread entries are part of.
pub fn names(feed: &Subscription) -> Vec<String> {
    let folders = feed.folder.iter().flat_map(|name| folders::lineage(name));
    let folders = folders.map(|name| Scope::FolderTree(name.into()));
    let all = (!feed.options.keep_out_of_unread).then_some(Scope::All);
    let scopes = all.into_iter().chain([Scope::Feed(feed.id)]);
    scopes.chain(folders).map(|scope| name(&scope)).collect()
}

/// Leaves out those that are zero.
pub fn unread(feeds: &[Subscription]) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for feed in feeds.iter().filter(|feed| feed.unread > 0) {
        for name in names(feed) {
            *counts.entry(name).or_default() += feed.unread;
        }
    }
    counts
}

/// A folder's count takes in its subfolders'.
pub fn by_folder(feeds: &[Subscription]) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    for feed in feeds {
        for name in feed.folder.iter().flat_map(|name| folders::lineage(name)) {
            *counts.entry(name).or_default() += feed.unread;
        }
    }
    counts
}
