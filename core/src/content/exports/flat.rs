//! The exports that are one flat record for each entry: Feedbin's and Nextcloud News's.

use serde_json::Value;

use super::fields::Fields;
use super::file::Fault;
use super::{Importer, Item, Origin};
use crate::content::Entry;

/// Feedbin exports only stars, and nothing names their feeds.
pub(super) fn feedbin_entry(importer: &mut Importer, record: &Value) -> Result<(), Fault> {
    let item = Item {
        origin: importer.origin(Origin::default())?,
        entry: Entry {
            url: record.url("url"),
            title: record.loose_line("title"),
            author: record.loose_line("author"),
            published: record.date("published").or(record.date("created_at")),
            ..Entry::default()
        },
        starred: true,
        ..Item::default()
    };
    importer.keep(item, record.string("content").unwrap_or_default())
}

pub(super) fn nextcloud_item(importer: &mut Importer, record: &Value) -> Result<(), Fault> {
    let item = Item {
        origin: importer.origin(Origin {
            site_url: record.url("feedLink"),
            ..Origin::default()
        })?,
        entry: Entry {
            id: record.id("guid"),
            url: record.url("url"),
            title: record.loose_line("title"),
            author: record.loose_line("author"),
            published: record.date("pubDate"),
            updated: record.date("updatedDate"),
            image: record.url("mediaThumbnail"),
            enclosures: Vec::from_iter(record.enclosure("enclosureLink", "enclosureMime", "")),
            ..Entry::default()
        },
        read: record.flag("unread").map(|unread| !unread),
        starred: record.flag("starred") == Some(true),
        ..Item::default()
    };
    let html = record.string("body").or(record.string("mediaDescription"));
    importer.keep(item, html.unwrap_or_default())
}
