//! Atom 1.0 and 0.3. RSS borrows its elements, at a lower rank.

use base64::Engine as _;
use url::Url;

use super::draft::{self, EntryDraft, FeedDraft, Rank};
use super::extensions;
use crate::content::xml::{Document, Element, Ns};
use crate::content::{Direction, Feed, Format, text};

pub fn read<'a>(xml: &mut Document<'a>, root: &Element<'a>, url: &Url) -> Feed {
    let mut feed = FeedDraft::new(Format::Atom, url, xml.context);
    language_and_direction(xml, root, Rank::Own, &mut feed);
    if root.name == "entry" {
        read_entry(xml, root, &mut feed);
    }
    while let Some(child) = xml.child(root) {
        match (child.ns, &*child.name) {
            (Ns::Atom | Ns::Plain, "entry") => read_entry(xml, &child, &mut feed),
            (Ns::Atom | Ns::Plain, _) => feed_field(xml, &child, Rank::Own, &mut feed),
            _ => extensions::feed_field(xml, &child, &mut feed),
        }
    }
    feed.finish()
}

/// Reads what the attributes of a feed's outermost elements say of its text.
pub fn language_and_direction<'a>(
    xml: &Document<'a>,
    element: &Element<'a>,
    rank: Rank,
    feed: &mut FeedDraft<'_>,
) {
    let [language, direction] = xml.attributes(element, ["xml:lang", "dir"]);
    feed.language
        .offer(rank, language.as_deref().and_then(text::language_tag));
    let direction = direction.as_deref().and_then(Direction::named);
    feed.feed.direction = direction.or(feed.feed.direction);
}

fn read_entry<'a>(xml: &mut Document<'a>, element: &Element<'a>, feed: &mut FeedDraft<'_>) {
    let mut entry = EntryDraft::default();
    while let Some(child) = xml.child(element) {
        match child.ns {
            ns if ns == element.ns => entry_field(xml, &child, Rank::Own, &mut entry),
            Ns::Atom | Ns::Plain => entry_field(xml, &child, Rank::Extension, &mut entry),
            _ => extensions::entry_field(xml, &child, &mut entry),
        }
    }
    if !xml.is_cut_short() {
        feed.push(entry);
    }
}

/// `rank` is the best that the element can have.
pub fn feed_field<'a>(
    xml: &mut Document<'a>,
    field: &Element<'a>,
    rank: Rank,
    feed: &mut FeedDraft<'_>,
) {
    match &*field.name {
        "title" => feed.title.offer(rank, title(xml, field)),
        "link" if relation(xml, field) == "hub" => {
            feed.feed.hub = feed.feed.hub.take().or(xml.attribute_url(field, "href"));
        }
        "link" if relation(xml, field) == "self" => {
            feed.feed.self_url = feed
                .feed
                .self_url
                .take()
                .or(xml.attribute_url(field, "href"));
        }
        "link" => {
            if let Some((fit, url)) = alternate(xml, field) {
                feed.site_url.offer(rank.min(fit), Some(url));
            }
        }
        "icon" => feed.icon_url.offer(rank, xml.text_url(field)),
        "logo" => feed
            .icon_url
            .offer(rank.min(Rank::Second), xml.text_url(field)),
        "author" => feed.authors.offer(rank, person(xml, field)),
        _ => {}
    }
}

/// `rank` is the best that the element can have.
pub fn entry_field<'a>(
    xml: &mut Document<'a>,
    field: &Element<'a>,
    rank: Rank,
    entry: &mut EntryDraft,
) {
    let context = xml.context;
    match &*field.name {
        "id" => {
            let id = xml.text(field);
            entry.id.offer(rank, draft::id(&id));
            if !entry.url.holds(Rank::LastResort) && id.trim_start().starts_with("http") {
                entry.url.offer(Rank::LastResort, context.url(None, &id));
            }
        }
        "title" => entry.title.offer(rank, title(xml, field)),
        "link" if relation(xml, field) == "enclosure" => {
            entry.enclose(extensions::file(xml, field, "href", "length"))
        }
        "link" if relation(xml, field) == "replies" => {
            // Without a type, RFC 4685 takes the replies to be another feed.
            let is_page = xml
                .attribute(field, "type")
                .is_some_and(|name| name.contains("html"));
            let page = is_page.then(|| xml.attribute_url(field, "href"));
            entry.comments.offer(rank, page.flatten());
        }
        "category" => category(xml, field, entry),
        "link" => {
            if let Some((fit, url)) = alternate(xml, field) {
                entry.url.offer(rank.min(fit), Some(url));
            }
        }
        "author" => entry.authors.offer(rank, person(xml, field)),
        "source" => {
            while let Some(child) = xml.child(field) {
                if child.name == "author" {
                    entry.authors.offer(Rank::LastResort, person(xml, &child));
                }
            }
        }
        "published" | "issued" => entry.published.offer(rank, context.date(&xml.text(field))),
        "created" | "pubdate" => entry
            .published
            .offer(Rank::LastResort, context.date(&xml.text(field))),
        "updated" | "modified" => entry.updated.offer(rank, context.date(&xml.text(field))),
        "content" => {
            match extensions::file(xml, field, "src", "length") {
                Some(file) if ["image", "audio", "video"].iter().any(|kind| file.is(kind)) => {
                    entry.enclose(Some(file))
                }
                Some(page) => entry.url.offer(rank.min(Rank::Extension), Some(page.url)),
                None => {}
            }
            entry.offer_content(rank, construct(xml, field).into_html(), field.base.clone());
        }
        "summary" => {
            entry.offer_summary(rank, construct(xml, field).into_html(), field.base.clone())
        }
        _ => {}
    }
}

/// Atom names a category in an attribute and RSS in the text, and each borrows the other's way.
pub fn category<'a>(xml: &mut Document<'a>, category: &Element<'a>, entry: &mut EntryDraft) {
    let [label, term, scheme] = xml.attributes(category, ["label", "term", "scheme"]);
    // Blogger files every post under the kind "post".
    if scheme.is_some_and(|scheme| scheme.ends_with("#kind")) {
        return;
    }
    let mut names = [label, term].into_iter().flatten();
    let name = names.find_map(|name| text::loose_line(&name));
    entry.add_category(name.or_else(|| text::loose_line(&xml.text(category))));
}

fn relation<'a>(xml: &Document<'a>, link: &Element<'a>) -> String {
    let rel = xml.attribute(link, "rel").unwrap_or("alternate".into());
    let bare = rel.strip_prefix("http://www.iana.org/assignments/relation/");
    bare.unwrap_or(&rel).to_ascii_lowercase()
}

/// The page that a link stands for, and how well: a web page is better than another form.
pub fn alternate<'a>(xml: &mut Document<'a>, link: &Element<'a>) -> Option<(Rank, Url)> {
    if relation(xml, link) != "alternate" {
        return None;
    }
    let is_page = xml
        .attribute(link, "type")
        .is_none_or(|name| name.contains("html"));
    let url = xml
        .attribute_url(link, "href")
        .or_else(|| xml.text_url(link))?;
    Some((if is_page { Rank::Own } else { Rank::Second }, url))
}

fn person<'a>(xml: &mut Document<'a>, person: &Element<'a>) -> Option<String> {
    if !xml.has_children(person) {
        return text::person(&xml.text(person));
    }
    let (mut name, mut mail) = (None, None);
    while let Some(child) = xml.child(person) {
        match (child.ns, &*child.name) {
            (Ns::Atom | Ns::Plain, "name") => name = text::loose_line(&xml.text(&child)),
            (Ns::Atom | Ns::Plain, "email") => mail = text::line(&xml.text(&child)),
            _ => {}
        }
    }
    name.or(mail)
}

fn title<'a>(xml: &mut Document<'a>, title: &Element<'a>) -> Option<String> {
    match construct(xml, title) {
        // Nobody means `It&#8217;s` to be read like that.
        Construct::Untyped(text) if text.contains("&#") => text::loose_line(&text),
        Construct::Text(text) | Construct::Untyped(text) => text::line(&text),
        Construct::Html(html) => text::html_line(&html),
    }
}

enum Construct {
    Text(String),
    /// Text, by the specification.
    Untyped(String),
    Html(String),
}

fn construct<'a>(xml: &mut Document<'a>, element: &Element<'a>) -> Construct {
    let kind = xml
        .attribute(element, "type")
        .unwrap_or_default()
        .to_ascii_lowercase();
    let mode = xml.attribute(element, "mode").unwrap_or_default();
    let is_html = kind.contains("html");
    if mode == "base64" {
        let digits: String = xml.text(element).split_ascii_whitespace().collect();
        let bytes = base64::engine::general_purpose::STANDARD.decode(digits);
        let decoded = String::from_utf8(bytes.unwrap_or_default()).unwrap_or_default();
        return if is_html {
            Construct::Html(decoded)
        } else {
            Construct::Text(decoded)
        };
    }
    if kind.contains("xhtml") && mode != "escaped" {
        Construct::Html(xml.xhtml(element))
    } else if is_html {
        Construct::Html(xml.html(element))
    } else if kind.is_empty() && element.name != "title" && xml.has_children(element) {
        Construct::Html(xml.xhtml(element))
    } else if kind.is_empty() {
        Construct::Untyped(xml.text(element))
    } else if kind.starts_with("text") || !kind.contains('/') {
        Construct::Text(xml.text(element))
    } else {
        // An inline file of some other type.
        Construct::Text(String::new())
    }
}

impl Construct {
    fn into_html(self) -> String {
        match self {
            Construct::Html(html) => html,
            // Whoever starts with a tag and closes paragraphs forgot to say `type="html"`.
            Construct::Untyped(html)
                if html.trim_start().starts_with('<') && html.contains("</p>") =>
            {
                html
            }
            Construct::Text(text) | Construct::Untyped(text) => text::to_html(&text),
        }
    }
}
