//! Items in Google Reader's shape: FreshRSS's, Inoreader's, Feedly's and our own.

use serde::Deserialize;
use serde_json::Value;

use super::fields::Fields;
use super::file::Fault;
use super::{Importer, Item, Origin, miniflux};
use crate::address::Address;
use crate::content::link::web_url;
use crate::content::xml::decode_entities;
use crate::content::{Entry, text};

/// `head` has the other fields of the file that the item is in.
pub(super) fn item(importer: &mut Importer, record: &Value, head: &Value) -> Result<(), Fault> {
    // FreshRSS writes names and ids as it stores them, which is escaped once.
    let is_freshrss = record.get("guid").is_some();
    let name = |path| match is_freshrss {
        true => text::line(&decode_entities(record.string(path)?)),
        false => record.loose_line(path),
    };
    let is_feedly = record.get("originId").is_some() || record.get("unread").is_some();
    let stream = || {
        let address = record.string("origin/streamId")?.strip_prefix("feed/")?;
        Address::new(web_url(None, address)?).ok()
    };
    let origin = importer.origin(Origin {
        address: record.address("origin/feedUrl").or_else(stream),
        site_url: record.url("origin/htmlUrl"),
        title: name("origin/title"),
        labels_hold_folders: !is_freshrss && !is_feedly,
        ..Origin::default()
    })?;
    let files = record.list("enclosure").iter();
    let links = ["alternate/0/href", "canonical/0/href", "canonicalUrl"];
    let mut item = Item {
        origin,
        entry: Entry {
            id: (record.id("guid").as_deref().map(decode_entities)).or(record.id("originId")),
            url: links.into_iter().find_map(|path| record.url(path)),
            title: name("title"),
            author: match is_freshrss {
                true => record.string("author").and_then(authors),
                false => name("author"),
            },
            published: (["published", "crawled", "crawlTimeMsec"].into_iter())
                .find_map(|path| record.date(path)),
            updated: record.date("updated"),
            image: record.url("serene/image").or(record.url("visual/url")),
            enclosures: files
                .filter_map(|file| file.enclosure("href", "type", "length"))
                .collect(),
            categories: record.lines("keywords"),
            comments: record.url("serene/comments"),
            ..Entry::default()
        },
        id_hash: record.string("serene/hash").and_then(miniflux::digest),
        read: record.flag("unread").map(|unread| !unread),
        starred: record.flag("starred") == Some(true),
        overruled: Vec::deserialize(record.at("serene/overruled")).unwrap_or_default(),
        ..Item::default()
    };
    for tag in record.list("categories").iter().filter_map(Value::as_str) {
        apply(&mut item, tag, is_freshrss);
    }
    for tag in record.list("tags") {
        match tag.string("id").and_then(|id| id.split_once("/tag/")) {
            Some((_, "global.saved")) => item.starred = true,
            Some((_, "global.read")) => item.read = item.read.or(Some(true)),
            Some((_, name)) if name.starts_with("global.") => {}
            Some((_, name)) => item.labels.extend(tag.line("label").or(text::line(name))),
            None => {}
        }
    }
    // A file of stars need not repeat the star on each item, but FreshRSS's also has the entries
    // that are only labelled.
    let list = head.string("id").unwrap_or_default();
    item.starred |= match list.ends_with("/org.freshrss/starred") {
        true => item.labels.is_empty(),
        false => list.ends_with("/com.google/starred") || list.ends_with("/global.saved"),
    };
    if !record.list("annotations").is_empty() {
        importer.export.omissions.lack("notes and highlights");
    }
    let bodies = ["content/content", "summary/content", "content", "summary"];
    let html = bodies.into_iter().find_map(|path| record.string(path));
    importer.keep(item, html.unwrap_or_default())
}

/// FreshRSS joins names with semicolons, and our feeds' entries with commas.
fn authors(names: &str) -> Option<String> {
    let names = decode_entities(names).replace("; ", ", ");
    text::line(names.trim_start_matches(';'))
}

/// One list holds the reader's states and labels, and the publisher's categories.
fn apply(item: &mut Item, tag: &str, is_escaped: bool) {
    let name = |name: &str| match is_escaped {
        true => text::line(&decode_entities(name)),
        false => text::line(name),
    };
    let Some((_user, own)) = tag
        .strip_prefix("user/")
        .and_then(|rest| rest.split_once('/'))
    else {
        return item.entry.categories.extend(name(tag));
    };
    match own.strip_prefix("state/com.google/") {
        Some("starred") => item.starred = true,
        Some("read") => item.read = Some(true),
        // An item of the reading list is unread unless it says otherwise.
        Some("unread" | "kept-unread" | "fresh" | "reading-list") => {
            item.read.get_or_insert(false);
        }
        _ => item
            .labels
            .extend(own.strip_prefix("label/").and_then(name)),
    }
}
