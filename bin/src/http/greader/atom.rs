//! A stream as an Atom feed, which is how Newsboat's `feedhq` source reads entries.

use std::io;

use crate::app::{Article, EntryId, Page};
use crate::http::sync;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use serene_core::time::Wall;

use super::ids;

const TAG_SCHEME: &str = "http://www.google.com/reader/";

pub type Xml = Writer<Vec<u8>>;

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

/// The elements that an entry has in every Atom feed that we write.
pub fn describe(xml: &mut Xml, Article { entry, .. }: &Article) -> io::Result<()> {
    text(xml, "title", &sync::title(entry))?;
    text(xml, "published", &entry.date.to_string())?;
    text(xml, "updated", &entry.date.to_string())?;
    let author = entry.author.as_ref().unwrap_or(&entry.feed_title);
    xml.create_element("author")
        .write_inner_content(|xml| text(xml, "name", author))?;
    if let Some(url) = &entry.url {
        empty(xml, "link", &[("rel", "alternate"), ("href", url.as_str())])?;
    }
    for enclosure in &entry.enclosures {
        let mut link = vec![("rel", "enclosure"), ("href", enclosure.url.as_str())];
        link.extend(enclosure.media_type.as_deref().map(|name| ("type", name)));
        empty(xml, "link", &link)?;
    }
    Ok(())
}

pub fn html(xml: &mut Xml, name: &str, html: &str) -> io::Result<()> {
    xml.create_element(name)
        .with_attribute(("type", "html"))
        .write_text_content(BytesText::new(&legal(html)))?;
    Ok(())
}

pub fn text(xml: &mut Xml, name: &str, text: &str) -> io::Result<()> {
    let element = xml.create_element(name);
    element.write_text_content(BytesText::new(&legal(text)))?;
    Ok(())
}

fn empty(xml: &mut Xml, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
    let mut element = xml.create_element(name);
    for &(name, value) in attributes {
        element = element.with_attribute((name, legal(value).as_str()));
    }
    element.write_empty()?;
    Ok(())
}

/// Without the characters that XML has no way to write.
fn legal(text: &str) -> String {
    let is_legal = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..);
    text.replace(|c| !is_legal(c), "")
}
