//! The modules that RSS and Atom share: content, Dublin Core, iTunes and Media RSS.

use super::draft::{self, EntryDraft, FeedDraft, Picture, Rank};
use crate::content::html::image;
use crate::content::xml::{Document, Element, Ns};
use crate::content::{Enclosure, text};

pub fn feed_field<'a>(xml: &mut Document<'a>, field: &Element<'a>, feed: &mut FeedDraft<'_>) {
    match (field.ns, &*field.name) {
        (Ns::DublinCore, "title") => feed
            .title
            .offer(Rank::Extension, text::loose_line(&xml.text(field))),
        (Ns::DublinCore, "language") => feed
            .language
            .offer(Rank::Extension, text::language_tag(&xml.text(field))),
        (Ns::Itunes, "author") => feed
            .authors
            .offer(Rank::LastResort, text::person(&xml.text(field))),
        (Ns::Itunes, "image") => feed.icon_url.offer(Rank::LastResort, artwork(xml, field)),
        _ => {}
    }
}

pub fn entry_field<'a>(xml: &mut Document<'a>, field: &Element<'a>, entry: &mut EntryDraft) {
    let (context, base) = (xml.context, field.base.clone());
    match (field.ns, &*field.name) {
        (Ns::Content, "encoded") => entry.offer_content(Rank::Second, xml.html(field), base),
        (Ns::Xhtml, "body") => entry.offer_content(Rank::Extension, xml.xhtml(field), base),
        (Ns::DublinCore | Ns::Itunes, "title") => {
            entry
                .title
                .offer(Rank::Extension, text::loose_line(&xml.text(field)));
        }
        (Ns::DublinCore, "creator") => entry
            .authors
            .offer(Rank::Second, text::person(&xml.text(field))),
        (Ns::DublinCore, "subject") => entry.add_category(text::loose_line(&xml.text(field))),
        (Ns::DublinCore, "date" | "issued") => entry
            .published
            .offer(Rank::Second, context.date(&xml.text(field))),
        (Ns::DublinCore, "created") => entry
            .published
            .offer(Rank::LastResort, context.date(&xml.text(field))),
        (Ns::DublinCore, "modified") => entry
            .updated
            .offer(Rank::Extension, context.date(&xml.text(field))),
        (Ns::DublinCore, "description") | (Ns::Itunes, "summary") => {
            entry.offer_summary(Rank::Extension, xml.html(field), base);
        }
        (Ns::Itunes, "subtitle") => entry.offer_summary(Rank::LastResort, xml.html(field), base),
        (Ns::Itunes, "author") => entry
            .authors
            .offer(Rank::LastResort, text::person(&xml.text(field))),
        (Ns::Itunes, "image") => entry.offer_image(Picture::Artwork, artwork(xml, field)),
        (Ns::Media, _) => _ = media(xml, field, entry),
        _ => {}
    }
}

fn artwork<'a>(xml: &mut Document<'a>, image: &Element<'a>) -> Option<url::Url> {
    let pointed = ["href", "url"]
        .iter()
        .find_map(|name| xml.attribute_url(image, name));
    pointed.or_else(|| {
        if xml.has_children(image) {
            None
        } else {
            xml.text_url(image)
        }
    })
}

/// The file that an element describes, given what it calls its address and length.
pub fn file<'a>(
    xml: &Document<'a>,
    element: &Element<'a>,
    address: &str,
    length: &str,
) -> Option<Enclosure> {
    let url = xml.attribute_url(element, address)?;
    let [media_type, length] = xml.attributes(element, ["type", length]);
    draft::enclosure(Some(url), media_type.as_deref(), length.as_deref())
}

/// Reads an element of Media RSS. If it is a description, gives its words.
fn media<'a>(
    xml: &mut Document<'a>,
    element: &Element<'a>,
    entry: &mut EntryDraft,
) -> Option<String> {
    let size = |xml: &Document<'a>| {
        ["width", "height"].map(|name| image::pixels(&xml.attribute(element, name)?))
    };
    match &*element.name {
        "group" => {
            // The files of a group are one recording in several forms.
            let keep = entry.media.len() + 1;
            let first_picture = entry.gallery.count();
            media_children(xml, element, entry);
            entry.media.truncate(keep);
            entry.gallery.merge_from(first_picture);
        }
        "content" => {
            let mut picture = None;
            if let Some(file) = file(xml, element, "url", "fileSize") {
                let medium = xml.attribute(element, "medium").unwrap_or_default();
                let is =
                    |kind: &str| file.is(kind) || (medium == kind && file.media_type.is_none());
                let size = size(xml);
                if is("audio") || is("video") {
                    draft::add_file(&mut entry.media, Some(file));
                } else if (is("image") || medium == "image") && !image::is_tiny(size) {
                    let width = size[0].unwrap_or(0);
                    entry.offer_image(Picture::Media { width }, Some(file.url.clone()));
                    picture = Some((file.url, width));
                }
            }
            let description = media_children(xml, element, entry);
            if let Some((url, width)) = picture {
                entry.gallery.add(url, width, description);
            }
        }
        "thumbnail" if !image::is_tiny(size(xml)) => {
            let width = size(xml)[0].unwrap_or(0);
            entry.offer_image(
                Picture::Thumbnail { width },
                xml.attribute_url(element, "url"),
            );
        }
        "description" => {
            let html = match xml.attribute(element, "type").as_deref() {
                Some("html") => xml.html(element),
                _ => text::to_html(&xml.text(element)),
            };
            let description = text::html_line(&html);
            entry.offer_summary(Rank::LastResort, html, element.base.clone());
            return description;
        }
        _ => {}
    }
    None
}

/// Gives the first description among them.
fn media_children<'a>(
    xml: &mut Document<'a>,
    parent: &Element<'a>,
    entry: &mut EntryDraft,
) -> Option<String> {
    let mut description = None;
    while let Some(child) = xml.child(parent) {
        if child.ns == Ns::Media {
            description = description.or(media(xml, &child, entry));
        } else if child.ns == Ns::Plain && parent.name == "content" {
            // The end tag of `<media:content>` is missing, and this is the entry's own field.
            xml.disown(parent, &child);
            break;
        }
    }
    description
}
