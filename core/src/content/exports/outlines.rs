//! An OPML list, and the settings that Miniflux and FreshRSS write on its outlines.

use super::{FilterKind, Importer, Scope, Subscription};
use crate::content::opml::List;

const MAX_NAME_BYTES: usize = 64;

pub(super) fn read(importer: &mut Importer, list: List) {
    importer.recognised += 1;
    let omissions = &mut importer.export.omissions;
    omissions.cut_short |= !list.complete;
    omissions.garbled |= list.garbled;
    for skipped in list.skipped {
        let what = match skipped.title {
            Some(title) => format!("line {} ({title})", skipped.line),
            None => format!("line {}", skipped.line),
        };
        omissions.skip(what, skipped.reason);
    }
    importer.export.feeds.reserve_exact(list.feeds.len());
    let indexes = Vec::from_iter(list.feeds.into_iter().map(|outline| {
        importer.subscribe(Subscription {
            title: outline.title,
            folder: outline.folder,
            site_url: outline.site_url,
            fallback: outline.fallback,
            ..Subscription::new(outline.address)
        })
    }));
    for extension in list.extensions {
        let scope = match (extension.feed, extension.folder) {
            (Some(feed), _) => Scope::Feed(indexes[feed]),
            (None, Some(folder)) => Scope::Folder(folder),
            (None, None) => continue,
        };
        for (name, value) in extension.attributes {
            set(importer, &scope, &name, &value);
        }
    }
}

/// Carries a setting over, or notes that we lack it. Only its name is noted: it may be a cookie.
pub(super) fn set(importer: &mut Importer, scope: &Scope, name: &str, value: &str) {
    if matches!(value.trim(), "" | "false") {
        return;
    }
    let feed = match *scope {
        Scope::Feed(index) => importer.export.feeds.get_mut(index),
        _ => None,
    };
    let kind = match (name, feed) {
        ("disabled", Some(feed)) => return feed.paused = true,
        ("hideGlobally", Some(feed)) => return feed.keep_out_of_unread = true,
        // FreshRSS's value is a selector. We find the article without one.
        ("crawler" | "cssFullContent", Some(feed)) => return feed.full_text = true,
        ("priority", Some(feed)) => {
            return feed.keep_out_of_unread |= matches!(value, "category" | "feed" | "hidden");
        }
        ("blocklistRules", _) => FilterKind::BlockList,
        ("keeplistRules", _) => FilterKind::KeepList,
        ("blockFilterEntryRules", _) => FilterKind::BlockLines,
        ("keepFilterEntryRules", _) => FilterKind::KeepLines,
        ("filtersActionRead", _) => FilterKind::ReadSearches,
        _ => {
            return (importer.export.omissions)
                .lack(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        }
    };
    importer.filter(scope.clone(), kind, value);
}
