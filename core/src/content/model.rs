//! The one shape that every feed format is read into.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Content, Direction, text};
use crate::address;
use crate::bot::policy;
use crate::time::Wall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Rss,
    Atom,
    Rdf,
    Json,
}

/// Titles and names are plain text on one line, never empty. Addresses are `http` or `https`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feed {
    pub format: Format,
    pub title: Option<String>,
    pub site_url: Option<Url>,
    pub icon_url: Option<Url>,
    /// Its WebSub hub.
    pub hub: Option<Url>,
    /// The address that it gives as its own.
    pub self_url: Option<Url>,
    /// RSS `<ttl>`.
    pub ttl: Option<Duration>,
    /// A language tag such as `en-GB`: only letters, digits and hyphens.
    pub language: Option<String>,
    /// Which way its text runs, if it says so or its language does.
    pub direction: Option<Direction>,
    /// False if the document was cut short.
    pub complete: bool,
    /// The kinds of damage that were repaired.
    pub warnings: BTreeSet<Warning>,
    /// In document order.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// As the publisher wrote it. Use [`identify`](super::identify) to tell entries apart.
    pub id: Option<String>,
    pub url: Option<Url>,
    pub title: Option<String>,
    pub author: Option<String>,
    pub published: Option<Wall>,
    pub updated: Option<Wall>,
    pub content: Content,
    /// The entry's own image.
    pub image: Option<Url>,
    pub enclosures: Vec<Enclosure>,
    /// The publisher's categories or tags, each once.
    pub categories: Vec<String>,
    /// The page where the entry is discussed.
    pub comments: Option<Url>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enclosure {
    pub url: Url,
    #[serde(rename = "type")]
    pub media_type: Option<String>,
    /// In bytes.
    pub length: Option<u64>,
}

/// Damage that did not stop a document from being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Warning {
    Encoding,
    Junk,
    ControlCharacters,
    Entities,
    UndeclaredPrefix,
    Markup,
    Date,
    CutShort,
}

impl Feed {
    pub(super) fn new(format: Format) -> Feed {
        Feed {
            format,
            title: None,
            site_url: None,
            icon_url: None,
            hub: None,
            self_url: None,
            ttl: None,
            language: None,
            direction: None,
            complete: true,
            warnings: BTreeSet::new(),
            entries: Vec::new(),
        }
    }

    /// P7: the pages to read for a preview image, newest first and each once.
    pub fn preview_pages(&self, now: Wall) -> Vec<Url> {
        self.newest_pages(now, |entry| entry.image.is_none())
    }

    /// The pages to read for their articles (A1), in the same way.
    pub fn article_pages(&self, now: Wall) -> Vec<Url> {
        self.newest_pages(now, |_| true)
    }

    fn newest_pages(&self, now: Wall, counts: fn(&Entry) -> bool) -> Vec<Url> {
        let mut entries: Vec<&Entry> = self.entries.iter().filter(|entry| counts(entry)).collect();
        entries.sort_by_key(|entry| Reverse(entry.sort_time(now)));
        let mut pages = Vec::new();
        let links = entries.into_iter().filter_map(Entry::page);
        for page in links.take(policy::PAGES_PER_RESPONSE) {
            if !pages.contains(&page) {
                pages.push(page);
            }
        }
        pages
    }
}

impl Entry {
    /// The date to show.
    pub fn date(&self) -> Option<Wall> {
        self.published.or(self.updated)
    }

    /// Where the entry stands in a timeline. A missing or future date never pins it to the top.
    pub fn sort_time(&self, first_seen: Wall) -> Wall {
        self.date().map_or(first_seen, |date| date.min(first_seen))
    }

    /// P1: the article page, as the bot would request it.
    pub fn page(&self) -> Option<Url> {
        address::fetchable(self.url.clone()?)
    }
}

impl Enclosure {
    /// Whether this is an `image`, `audio` or `video` file: by its type, else by its name.
    pub fn is(&self, kind: &str) -> bool {
        let stated = self
            .media_type
            .as_deref()
            .filter(|name| !name.ends_with("octet-stream"));
        if let Some(stated) = stated {
            return text::starts_with(stated, kind);
        }
        let endings: &[&str] = match kind {
            "image" => &["avif", "gif", "jpeg", "jpg", "png", "webp"],
            "audio" => &["aac", "flac", "m4a", "mp3", "oga", "ogg", "opus", "wav"],
            "video" => &["m4v", "mov", "mp4", "ogv", "webm"],
            _ => &[],
        };
        let (_, ending) = self.url.path().rsplit_once('.').unwrap_or_default();
        text::is_one_of(ending, endings)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Warning::Encoding => "some bytes do not fit the stated encoding",
            Warning::Junk => "there is junk before or after the document",
            Warning::ControlCharacters => "control characters were removed",
            Warning::Entities => "there are bare ampersands or undefined entities",
            Warning::UndeclaredPrefix => "a namespace prefix is used without being declared",
            Warning::Markup => "some markup is unescaped or unbalanced",
            Warning::Date => "a date could not be read",
            Warning::CutShort => "the document is cut short",
        })
    }
}
