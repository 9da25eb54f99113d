//! A feed as `serene parse` prints it.

use serde::Serialize;
use url::Url;

use super::{Enclosure, Entry, Feed, Format, SafeHtml};

/// Serialises to the JSON of `serene parse`.
#[derive(Serialize)]
pub struct FeedView<'a> {
    format: Format,
    title: &'a Option<String>,
    site_url: &'a Option<Url>,
    icon_url: &'a Option<Url>,
    #[serde(serialize_with = "one_at_a_time")]
    entries: &'a [Entry],
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct EntryView<'a> {
    id: &'a Option<String>,
    url: &'a Option<Url>,
    title: &'a Option<String>,
    author: &'a Option<String>,
    published: Option<String>,
    updated: Option<String>,
    content: Option<SafeHtml>,
    image: &'a Option<Url>,
    enclosures: &'a [Enclosure],
    categories: &'a [String],
    comments: &'a Option<Url>,
}

impl Feed {
    pub fn view(&self) -> FeedView<'_> {
        FeedView {
            format: self.format,
            title: &self.title,
            site_url: &self.site_url,
            icon_url: &self.icon_url,
            entries: &self.entries,
            warnings: self.warnings.iter().map(ToString::to_string).collect(),
        }
    }
}

/// Sanitises each entry as it is written, so that no second copy of the feed is held.
fn one_at_a_time<S: serde::Serializer>(entries: &[Entry], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(entries.iter().map(|entry| EntryView {
        id: &entry.id,
        url: &entry.url,
        title: &entry.title,
        author: &entry.author,
        published: entry.published.map(|date| date.to_string()),
        updated: entry.updated.map(|date| date.to_string()),
        content: Some(entry.content.sanitize()).filter(|html| !html.as_str().is_empty()),
        image: &entry.image,
        enclosures: &entry.enclosures,
        categories: &entry.categories,
        comments: &entry.comments,
    }))
}
