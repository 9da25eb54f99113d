//! What NewsBlur's API answers. A story names its feed by a number, which another file explains.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fields::Fields;
use super::file::Fault;
use super::{Importer, Item, Origin, Subscription};
use crate::content::{Entry, text};

pub(super) fn story(importer: &mut Importer, record: &Value) -> Result<(), Fault> {
    let feed = record.number("story_feed_id").unwrap_or_default();
    let was_starred = record
        .get("starred_timestamp")
        .or(record.get("starred_date"));
    let item = Item {
        origin: importer.origin_named(format!("newsblur {feed}"), Origin::default())?,
        entry: Entry {
            id: record.id("id").or(record.id("story_guid")),
            url: record.url("story_permalink"),
            title: record.loose_line("story_title"),
            author: record.loose_line("story_authors"),
            published: record.date("story_timestamp").or(record.date("story_date")),
            categories: record.lines("story_tags"),
            ..Entry::default()
        },
        read: record.flag("read_status"),
        starred: record.flag("starred").unwrap_or(was_starred.is_some()),
        labels: record.lines("user_tags"),
        ..Item::default()
    };
    if record.string("user_notes").is_some() || !record.list("highlights").is_empty() {
        importer.export.omissions.lack("notes and highlights");
    }
    importer.keep(item, record.string("story_content").unwrap_or_default())
}

/// The feeds beside a list of stories are those that the reader has left. Alone, they are the
/// subscriptions.
pub(super) fn feeds(importer: &mut Importer, head: &Value, has_stories: bool) -> Result<(), Fault> {
    let by_key = head["feeds"].as_object().into_iter().flatten();
    let by_key = by_key.map(|(key, feed)| (key.parse().ok(), feed));
    let listed = head
        .list("feeds")
        .iter()
        .map(|feed| (feed.number("id"), feed));
    let mut folders = BTreeMap::new();
    file(&head["folders"], None, &mut folders);
    file(&head["flat_folders"], None, &mut folders);
    for (id, feed) in by_key.chain(listed) {
        let (Some(id), Some(address)) = (id, feed.address("feed_address")) else {
            continue;
        };
        let (title, site_url) = (feed.loose_line("feed_title"), feed.url("feed_link"));
        let origin = Origin {
            address: Some(address.clone()),
            site_url: site_url.clone(),
            title: title.clone(),
            ..Origin::default()
        };
        importer.origin_named(format!("newsblur {id}"), origin)?;
        if !has_stories {
            importer.subscribe(Subscription {
                title,
                folder: folders.get(&id).copied().and_then(text::line),
                site_url,
                paused: feed.flag("active") == Some(false),
                ..Subscription::new(address)
            });
        }
    }
    Ok(())
}

/// Notes each feed's innermost folder. A folder is a list of feeds' numbers and named folders.
fn file<'a>(tree: &'a Value, folder: Option<&'a str>, folders: &mut BTreeMap<i64, &'a str>) {
    match tree {
        Value::Array(members) => members
            .iter()
            .for_each(|member| file(member, folder, folders)),
        Value::Object(named) => named
            .iter()
            .for_each(|(name, inner)| file(inner, Some(name), folders)),
        feed => folders.extend(feed.as_i64().zip(folder)),
    }
}
