//! RSS 0.9x and 2.0, and RSS 1.0 (RDF), whose items stand beside the channel.

use std::time::Duration;

use url::Url;

use super::draft::{self, EntryDraft, FeedDraft, Rank};
use super::{atom, extensions};
use crate::content::xml::{Document, Element, Ns};
use crate::content::{Feed, FeedError, Format, text};

pub fn read<'a>(
    xml: &mut Document<'a>,
    root: &Element<'a>,
    format: Format,
    url: &Url,
) -> Result<Feed, FeedError> {
    let mut feed = FeedDraft::new(format, url, xml.context);
    let has_channel = read_channel(xml, root, &mut feed) || root.name == "channel";
    let feed = feed.finish();
    let is_feed = has_channel || !feed.entries.is_empty() || xml.is_cut_short();
    is_feed.then_some(feed).ok_or(FeedError::Unknown)
}

/// Reads the root or a channel, and tells whether there was a channel in it.
fn read_channel<'a>(
    xml: &mut Document<'a>,
    parent: &Element<'a>,
    feed: &mut FeedDraft<'_>,
) -> bool {
    let mut has_channel = false;
    atom::language_and_direction(xml, parent, Rank::Second, feed);
    while let Some(child) = xml.child(parent) {
        match (child.ns, &*child.name) {
            (Ns::Plain, "channel" | "items") => {
                has_channel = true;
                read_channel(xml, &child, feed);
            }
            (Ns::Plain, "item") => {
                let item = read_item(xml, &child);
                if !xml.is_cut_short() {
                    feed.push(item);
                }
            }
            (Ns::Plain, "title") => feed
                .title
                .offer(Rank::Own, text::loose_line(&xml.text(&child))),
            (Ns::Plain, "link") => feed.site_url.offer(Rank::Own, link(xml, &child)),
            (Ns::Plain, "image") => feed.icon_url.offer(Rank::Own, image(xml, &child)),
            (Ns::Plain, "language") => feed
                .language
                .offer(Rank::Own, text::language_tag(&xml.text(&child))),
            (Ns::Plain, "ttl") => {
                let minutes = xml
                    .text(&child)
                    .trim()
                    .parse::<u32>()
                    .ok()
                    .filter(|&minutes| minutes > 0);
                feed.feed.ttl = minutes.map(|minutes| Duration::from_mins(minutes.into()));
            }
            (Ns::Atom, _) => atom::feed_field(xml, &child, Rank::Extension, feed),
            _ => extensions::feed_field(xml, &child, feed),
        }
    }
    has_channel
}

fn read_item<'a>(xml: &mut Document<'a>, item: &Element<'a>) -> EntryDraft {
    let mut entry = EntryDraft::default();
    if let Some(about) = xml.attribute(item, "rdf:about") {
        entry.id.offer(Rank::Second, draft::id(&about));
        entry
            .url
            .offer(Rank::LastResort, xml.context.url(None, &about));
    }
    let mut permalink = None;
    while let Some(child) = xml.child(item) {
        let base = child.base.clone();
        match (child.ns, &*child.name) {
            (Ns::Plain, "title") => entry
                .title
                .offer(Rank::Own, text::loose_line(&xml.text(&child))),
            (Ns::Plain, "link") => entry.url.offer(Rank::Own, link(xml, &child)),
            (Ns::Plain, "guid") => {
                let guid = xml.text(&child);
                entry.id.offer(Rank::Own, draft::id(&guid));
                let says = |word: &str| {
                    xml.attribute(&child, "isPermaLink")
                        .is_some_and(|said| said.eq_ignore_ascii_case(word))
                };
                // Most who leave the attribute out, or at true, do not mean that `123` is a link.
                let is_path = guid.trim_start().starts_with('/');
                if !says("false") && (guid.contains("://") || is_path && says("true")) {
                    permalink = Some((child, guid));
                }
            }
            (Ns::Plain, "description") => entry.offer_summary(Rank::Own, xml.html(&child), base),
            (Ns::Plain, "pubdate") => entry
                .published
                .offer(Rank::Own, xml.context.date(&xml.text(&child))),
            (Ns::Plain, "author") => {
                let author = xml.text(&child);
                // Some write Atom's `<name>` in it.
                let name = author
                    .split_once("<name>")
                    .and_then(|(_, rest)| rest.split_once("</name>"));
                let name = text::person(name.map_or(&author, |(name, _)| name));
                entry.authors.offer(Rank::Extension, name);
            }
            (Ns::Plain, "category") => atom::category(xml, &child, &mut entry),
            (Ns::Plain, "comments") => {
                // Some put the number of comments here.
                let text = xml.text(&child);
                let page = text.contains('/').then(|| xml.url(&child, &text));
                entry.comments.offer(Rank::Own, page.flatten());
            }
            (Ns::Plain, "enclosure") => {
                entry.enclose(extensions::file(xml, &child, "url", "length"))
            }
            (Ns::Plain, "image") => entry.offer_image(draft::Picture::Banner, image(xml, &child)),
            // Atom's names turn up in RSS without their namespace too.
            (Ns::Atom, _) | (Ns::Plain, "id" | "published" | "updated" | "summary") => {
                atom::entry_field(xml, &child, Rank::Extension, &mut entry);
            }
            (Ns::Plain, "content") => entry.offer_content(Rank::LastResort, xml.html(&child), base),
            _ => extensions::entry_field(xml, &child, &mut entry),
        }
    }
    if let Some((element, guid)) = permalink.filter(|_| !entry.url.holds(Rank::Own)) {
        entry.url.offer(Rank::Second, xml.url(&element, &guid));
    }
    entry
}

fn link<'a>(xml: &mut Document<'a>, link: &Element<'a>) -> Option<Url> {
    xml.text_url(link)
        .or_else(|| atom::alternate(xml, link).map(|(_, url)| url))
}

/// `<image>` holds a `<url>`, or points to one, or simply is one.
fn image<'a>(xml: &mut Document<'a>, image: &Element<'a>) -> Option<Url> {
    let mut named = ["rdf:resource", "href", "url"].iter();
    let pointed = named.find_map(|name| xml.attribute_url(image, name));
    if !xml.has_children(image) {
        return pointed.or_else(|| xml.text_url(image).filter(|url| url.path().contains('.')));
    }
    let mut held = None;
    while let Some(child) = xml.child(image) {
        if child.name == "url" {
            held = xml.text_url(&child);
        }
    }
    held.or(pointed)
}
