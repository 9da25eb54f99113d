//! A feed and its entries while they are read. Several elements may offer the same field, in any
//! order, and the best offer wins.

use std::rc::Rc;

use url::Url;
use xxhash_rust::xxh3::xxh3_128;

use super::gallery::Gallery;
use crate::bot::policy::FEED_MAX_ENTRIES;
use crate::content::context::ParseContext;
use crate::content::html::image;
use crate::content::limits::{
    CATEGORIES_MAX, CATEGORY_MAX_CHARS, ENCLOSURES_MAX, ENCLOSURES_MAX_BYTES, ID_MAX_BYTES,
};
use crate::content::{Content, Direction, Enclosure, Entry, Feed, FeedError, Format, text};
use crate::time::Wall;

const AUTHORS_MAX: usize = 20;
const MEDIA_TYPE_MAX_BYTES: usize = 128;

/// How well a source speaks for a field, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    LastResort,
    Extension,
    Second,
    Own,
}

/// The first of the best offers.
pub struct Best<T, R = Rank>(Option<(R, T)>);

impl<T, R> Default for Best<T, R> {
    fn default() -> Self {
        Best(None)
    }
}

impl<T, R: Ord> Best<T, R> {
    pub fn offer(&mut self, rank: R, value: Option<T>) {
        if let Some(value) = value
            && self.0.as_ref().is_none_or(|(held, _)| rank > *held)
        {
            self.0 = Some((rank, value));
        }
    }

    pub fn holds(&self, rank: R) -> bool {
        self.0.as_ref().is_some_and(|(held, _)| *held >= rank)
    }

    pub fn take(self) -> Option<T> {
        self.0.map(|(_, value)| value)
    }
}

/// All the names of the best rank.
#[derive(Default)]
pub struct Authors(Best<Vec<String>>);

impl Authors {
    pub fn offer(&mut self, rank: Rank, name: Option<String>) {
        match (&mut self.0.0, name) {
            (Some((held, names)), Some(name)) if *held == rank => {
                if names.len() < AUTHORS_MAX && !names.contains(&name) {
                    names.push(name);
                }
            }
            (_, name) => self.0.offer(rank, name.map(|name| vec![name])),
        }
    }

    fn take(self) -> Option<String> {
        let mut names = self.0.take()?;
        if names.len() == 1 {
            names.pop()
        } else {
            text::line(&names.join(", "))
        }
    }
}

/// Where an entry's image may come from, worst first. Its content comes after all of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Picture {
    Banner,
    Artwork,
    Enclosure,
    Thumbnail { width: u64 },
    Media { width: u64 },
}

struct Body {
    html: String,
    base: Option<Rc<Url>>,
}

#[derive(Default)]
pub struct EntryDraft {
    pub id: Best<String>,
    pub url: Best<Url>,
    pub title: Best<String>,
    pub authors: Authors,
    pub published: Best<Wall>,
    pub updated: Best<Wall>,
    pub comments: Best<Url>,
    categories: Vec<String>,
    /// Audio and video from Media RSS, which mostly repeats the enclosures if there are any.
    pub media: Vec<Enclosure>,
    pub gallery: Gallery,
    enclosures: Vec<Enclosure>,
    full: Best<Body>,
    summary: Best<Body>,
    image: Best<Url, Picture>,
}

impl EntryDraft {
    pub fn offer_content(&mut self, rank: Rank, html: String, base: Option<Rc<Url>>) {
        self.full.offer(rank, Body::new(html, base));
    }

    pub fn offer_summary(&mut self, rank: Rank, html: String, base: Option<Rc<Url>>) {
        self.summary.offer(rank, Body::new(html, base));
    }

    pub fn offer_image(&mut self, source: Picture, url: Option<Url>) {
        self.image.offer(source, url.filter(image::is_picture));
    }

    pub fn add_category(&mut self, name: Option<String>) {
        if let Some(name) = name.and_then(|name| text::short_line(&name, CATEGORY_MAX_CHARS))
            && self.categories.len() < CATEGORIES_MAX
            && !self.categories.contains(&name)
        {
            self.categories.push(name);
        }
    }

    pub fn enclose(&mut self, file: Option<Enclosure>) {
        if let Some(file) = file.as_ref().filter(|file| file.is("image")) {
            self.offer_image(Picture::Enclosure, Some(file.url.clone()));
        }
        add_file(&mut self.enclosures, file);
    }

    /// `None` if there is nothing in it at all.
    fn finish(self, feed_url: &Url, context: &ParseContext) -> Option<Entry> {
        let url = self.url.take();
        // Content is copied from the article's page, so that is what its links are relative to.
        let page = url.as_ref().unwrap_or(feed_url);
        let mut bodies = [self.full.take(), self.summary.take()]
            .into_iter()
            .flatten();
        let body = bodies.next();
        let first_image =
            |body: &Body| image::first(&body.html, body.base.as_deref().unwrap_or(page), context);
        let image = (self.image.take())
            .or_else(|| first_image(body.as_ref()?))
            .or_else(|| first_image(&bodies.next()?));
        let content =
            body.map(|body| Content::new(body.html, body.base.as_deref().unwrap_or(page)));
        let mut content = content.unwrap_or_default();
        let title = self.title.take();
        if let Some(html) = self.gallery.appended_to(&content.html, title.is_some()) {
            content.html = html;
        }
        context.spend(content.base.len() + image.as_ref().map_or(0, |url| url.as_str().len()));
        let entry = Entry {
            id: self.id.take(),
            url,
            title,
            author: self.authors.take(),
            published: self.published.take(),
            updated: self.updated.take(),
            content,
            image,
            enclosures: if self.enclosures.is_empty() {
                self.media
            } else {
                self.enclosures
            },
            categories: self.categories,
            comments: self.comments.take(),
        };
        (entry != Entry::default()).then_some(entry)
    }
}

impl Body {
    fn new(mut html: String, base: Option<Rc<Url>>) -> Option<Body> {
        html.truncate(html.trim_end().len());
        html.drain(..html.len() - html.trim_start().len());
        (!html.is_empty()).then_some(Body { html, base })
    }
}

pub fn add_file(files: &mut Vec<Enclosure>, file: Option<Enclosure>) {
    let bytes = |file: &Enclosure| {
        file.url.as_str().len() + file.media_type.as_ref().map_or(0, String::len)
    };
    let is_new = |file: &Enclosure| {
        files.len() < ENCLOSURES_MAX
            && files.iter().chain([file]).map(bytes).sum::<usize>() <= ENCLOSURES_MAX_BYTES
            && files.iter().all(|known| known.url != file.url)
    };
    let file = file.filter(is_new);
    files.extend(file);
}

pub fn enclosure(
    url: Option<Url>,
    media_type: Option<&str>,
    length: Option<&str>,
) -> Option<Enclosure> {
    let media_type = media_type.filter(|name| name.len() <= MEDIA_TYPE_MAX_BYTES);
    Some(Enclosure {
        url: url?,
        media_type: media_type.and_then(text::line),
        // Publishers write 0 for a length that they do not know.
        length: length
            .and_then(|digits| digits.trim().parse().ok())
            .filter(|&length| length > 0),
    })
}

/// An id as written, but for the white space around it.
pub fn id(text: &str) -> Option<String> {
    match text.trim() {
        "" => None,
        id if id.len() > ID_MAX_BYTES => Some(format!("{:032x}", xxh3_128(id.as_bytes()))),
        id => Some(id.to_owned()),
    }
}

pub struct FeedDraft<'a> {
    pub feed: Feed,
    pub title: Best<String>,
    pub site_url: Best<Url>,
    pub icon_url: Best<Url>,
    pub language: Best<String>,
    /// For the entries that name none.
    pub authors: Authors,
    url: &'a Url,
    context: &'a ParseContext,
    entries_seen: usize,
}

impl<'a> FeedDraft<'a> {
    pub fn new(format: Format, url: &'a Url, context: &'a ParseContext) -> FeedDraft<'a> {
        FeedDraft {
            feed: Feed::new(format),
            title: Best::default(),
            site_url: Best::default(),
            icon_url: Best::default(),
            language: Best::default(),
            authors: Authors::default(),
            url,
            context,
            entries_seen: 0,
        }
    }

    pub fn push(&mut self, entry: EntryDraft) {
        self.entries_seen += 1;
        if self.entries_seen > FEED_MAX_ENTRIES {
            self.context.exceed(FeedError::TooManyEntries);
        }
        self.feed
            .entries
            .extend(entry.finish(self.url, self.context));
    }

    pub fn finish(mut self) -> Feed {
        let author = self.authors.take();
        for entry in self
            .feed
            .entries
            .iter_mut()
            .filter(|entry| entry.author.is_none())
        {
            self.context.spend(author.as_ref().map_or(0, String::len));
            if !self.context.is_over() {
                entry.author.clone_from(&author);
            }
        }
        let language = self.language.take();
        let implied = language.as_deref().and_then(Direction::of_language);
        Feed {
            direction: self.feed.direction.or(implied),
            title: self.title.take(),
            site_url: self.site_url.take(),
            icon_url: self.icon_url.take(),
            language,
            ..self.feed
        }
    }
}
