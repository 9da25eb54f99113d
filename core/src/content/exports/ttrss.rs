//! Tiny Tiny RSS's articles, in JSON or in the older XML.

use serde_json::{Map, Value};

use super::fields::Fields;
use super::file::Fault;
use super::{Importer, Item, Origin};
use crate::content::context::ParseContext;
use crate::content::xml::Document;
use crate::content::{Entry, text};

const MAX_FIELDS: usize = 64;

/// Its `guid` is not the publisher's, and its `published` is a flag and no date.
pub(super) fn article(importer: &mut Importer, record: &Value) -> Result<(), Fault> {
    let origin = importer.origin(Origin {
        address: record.address("feed_url"),
        title: record.loose_line("feed_title"),
        ..Origin::default()
    })?;
    let labels = record
        .string("label_cache")
        .filter(|json| json.len() < 1 << 16);
    let labels: Option<Value> = labels.and_then(|json| serde_json::from_str(json).ok());
    let labels = labels
        .as_ref()
        .unwrap_or(record.at("label_cache"))
        .as_array();
    let tags = record.string("tag_cache").unwrap_or_default().split(',');
    let item = Item {
        origin,
        entry: Entry {
            url: record.url("link"),
            title: record.loose_line("title"),
            author: record.loose_line("author"),
            published: record.date("updated"),
            categories: tags.filter_map(text::line).collect(),
            ..Entry::default()
        },
        read: record.flag("unread").map(|unread| !unread),
        starred: record.flag("marked") == Some(true),
        labels: (labels
            .into_iter()
            .flatten()
            .filter_map(|label| label.line("1")))
        .collect(),
        ..Item::default()
    };
    if record.string("note").is_some() {
        importer.export.omissions.lack("notes and highlights");
    }
    importer.keep(item, record.string("content").unwrap_or_default())
}

pub(super) fn read_xml(importer: &mut Importer, source: &str) -> Result<(), Fault> {
    let (source, context) = (
        text::without_controls(source),
        ParseContext::new(source.as_bytes()),
    );
    let mut xml = Document::new(&source, None, &context);
    let root = xml.root(&["articles"]).ok_or(Fault::Unknown)?;
    importer.recognised += 1;
    while let Some(element) = xml.child(&root) {
        let mut record = Map::new();
        while let Some(field) = xml.child(&element).filter(|_| record.len() < MAX_FIELDS) {
            let value = match &*field.name {
                "content" => xml.html(&field),
                _ => xml.text(&field),
            };
            record.insert(field.name.into_owned(), value.into());
        }
        article(importer, &record.into())?;
    }
    match context.exceeded() {
        Some(limit) => Err(Fault::Damaged(limit.to_string())),
        None if !xml.finish() => Err(Fault::Damaged("it ends early".into())),
        None => Ok(()),
    }
}
