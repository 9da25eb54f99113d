//! The parts of the Atom feeds that we write.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;

use super::sync;
use crate::app::Article;

pub type Xml = Writer<Vec<u8>>;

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

pub fn empty(xml: &mut Xml, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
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
