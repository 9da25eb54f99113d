//! A stream as an Atom feed, which is how Newsboat's `feedhq` source reads entries.

use std::io;

use quick_xml::Writer;
use serene_core::time::Wall;

use super::ids;
use crate::app::{Article, EntryId, Page};
use crate::http::atom::{Xml, describe, empty, html, text};

const TAG_SCHEME: &str = "http://www.google.com/reader/";

pub fn write(stream: &str, page: &Page<Article>, last_plain: EntryId, now: Wall) -> Vec<u8> {
    let mut xml = Writer::new(Vec::new());
    let namespaces = [
        ("xmlns", "http://www.w3.org/2005/Atom"),
        ("xmlns:gr", "http://www.google.com/schemas/reader/atom/"),
    ];
    xml.create_element("feed")
        .with_attributes(namespaces)
        .write_inner_content(|xml| {
            text(xml, "id", &format!("tag:google.com,2005:reader/{stream}"))?;
            text(xml, "title", stream)?;
            text(xml, "updated", &now.to_string())?;
            if let Some(next) = page.next {
                text(xml, "gr:continuation", &next.to_string())?;
            }
            for article in &page.items {
                let element = xml.create_element("entry");
                element.write_inner_content(|xml| entry(xml, article, last_plain))?;
            }
            Ok(())
        })
        .expect("a Vec takes any bytes");
    xml.into_inner()
}

fn entry(
    xml: &mut Xml,
    article @ Article { entry, content, .. }: &Article,
    last_plain: EntryId,
) -> io::Result<()> {
    text(xml, "id", &ids::long_form(ids::item(entry.id, last_plain)))?;
    describe(xml, article)?;
    // Newsboat keeps its own mark unless it is told either "read" or "fresh".
    let state = if entry.read { "read" } else { "fresh" };
    for label in [state]
        .into_iter()
        .chain(entry.starred.then_some("starred"))
    {
        let term = format!("user/-/state/com.google/{label}");
        let tag = [("scheme", TAG_SCHEME), ("term", &term), ("label", label)];
        empty(xml, "category", &tag)?;
    }
    html(xml, "content", content.as_str())
}
